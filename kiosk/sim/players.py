"""Scripted players. They go by what the kiosk projects, as people do, and they are as untidy as people."""

import math
from collections.abc import Callable
from typing import cast

from kiosk.model.view import View
from kiosk.rules.offers import Traits
from kiosk.rules.track import Entry
from kiosk.sim.camera import SimulatedCamera
from kiosk.sim.canvas import MARGIN_MM
from kiosk.sim.people import BESIDE, Fighter, Gestures, Script, Timeline
from kiosk.sim.world import Piece
from vision.reading import KINDS, Kind, values_of

DAMAGE: tuple[Kind, ...] = ("d4", "d6", "d6", "d8", "d8", "d10", "d12")
GLOW_MM = 13.0
"""How near a mark must be for a player to take it as meant for that die."""

# How often each thing happens in a turn, or for the last four to a counter going out, at full mess.
MARCH, ATTACK, LEAVE_DICE, KEEP_NEXT, FORGET, MEDDLE, KNOCK, BUMP = 0.45, 0.6, 0.1, 0.2, 0.05, 0.35, 0.15, 0.015
REST_HAND, MOVE_TOKEN, SWITCH_LAMP = 0.15, 0.2, 0.15
LEAVE_OLD, LEAVE_KEPT, COCKED, USE_D10 = 0.4, 0.15, 0.015, 0.08


class Players:
    def __init__(
        self,
        fighters: list[Fighter],
        gestures: Gestures,
        timeline: Timeline,
        camera: SimulatedCamera,
        view: Callable[[], View],
        traits: Callable[[], Traits],
        mess: float = 1.0,
    ) -> None:
        self.fighters, self.do, self.timeline, self.camera = fighters, gestures, timeline, camera
        self.view, self.traits, self._mess = view, traits, mess
        self.world, self.chance = gestures.world, gestures.chance

    def happens(self, share: float) -> bool:
        return self.chance.random() < share * self._mess

    def fighter_of(self, entry: Entry) -> Fighter | None:
        """By name, or else by whose die is ringed."""
        if not entry.anonymous:
            return next((fighter for fighter in self.fighters if fighter.name == entry.name), None)
        mark = next((mark for mark in self.view().marks if mark.owner == entry.id and mark.box), None)
        piece = self.piece_under(mark.box.centre) if mark and mark.box else None
        return next((fighter for fighter in self.fighters if piece and fighter.counter is piece), None)

    def piece_under(self, pixel: tuple[float, float]) -> Piece | None:
        return self.world.piece_at(self.camera.to_table(pixel), GLOW_MM, dice_only=True)

    def counters_out(self) -> Script:
        scripts = [
            self.do.with_hand(fighter.hand, self._put_out(fighter), after=self.chance.uniform(0.3, 3.0))
            for fighter in self.fighters
        ]
        yield from self.timeline.together(scripts)

    def _put_out(self, fighter: Fighter) -> Script:
        hand, old, kept = fighter.hand, fighter.counter, fighter.kept
        for piece in list(fighter.litter):
            if not self.happens(0.5):
                fighter.litter.remove(piece)
                yield from self.do.take(hand, piece)
        if old and old in self.world.pieces and self.traits().lifts and self.happens(LEAVE_OLD):
            fighter.litter.append(old)
        elif old:
            yield from self.do.take(hand, old)
        fighter.counter, fighter.kept = kept or self.new_counter(fighter), None
        if kept and kept in self.world.pieces:
            if math.dist(kept.at, fighter.mini.at) < 2 * BESIDE[1] and self.happens(LEAVE_KEPT):
                return
            yield from self.do.take(hand, kept)
            kept.pose += 1
        fighter.counter.cocked = self.happens(COCKED)
        yield from self.do.put(hand, fighter.counter, fighter.mini.at)

    def new_counter(self, fighter: Fighter) -> Piece:
        kinds = [kind for kind in KINDS if kind in self.traits().counter_kinds]
        due = next((entry.die for entry in self.view().track.entries if entry.name == fighter.name), None)
        die = self.do.die(fighter, cast(Kind, due) if due in kinds else self.chance.choice(kinds))
        return self.do.die(fighter, "d10", die.value) if "d10" in kinds and self.happens(USE_D10) else die

    def take_turn(self, fighter: Fighter, own_die: Piece | None = None) -> Script:
        """Everything but lifting the counter. `own_die` is a lifted counter that is rolled for damage."""
        other = self.chance.choice([each for each in self.fighters if each.hand is not fighter.hand] or [None])
        scripts = [self.do.with_hand(fighter.hand, self._act(fighter, own_die), after=self.chance.uniform(0.3, 1.0))]
        if other and self.happens(MEDDLE):
            scripts.append(self.do.with_hand(other.hand, self._meddle(other), after=self.chance.uniform(0, 2)))
        if self._mess >= 1 and self.happens(BUMP):
            self.bump()
        if "lamp" in self.world.hardships and self.happens(SWITCH_LAMP):
            self.world.lamp = not self.world.lamp
        yield from self.timeline.together(scripts)

    def bump(self) -> None:
        def knocked(now: int) -> int:
            return self.chance.choice([to for to in range(1 - MARGIN_MM, MARGIN_MM) if 1 <= abs(to - now) <= 5])

        self.world.knocked = (knocked(self.world.knocked[0]), knocked(self.world.knocked[1]))

    def lift(self, fighter: Fighter) -> Script:
        if fighter.counter:
            yield from self.do.with_hand(fighter.hand, self.do.take(fighter.hand, fighter.counter))

    def knock_back(self, target: Fighter) -> Script:
        die = target.counter
        if die and die.kind and die in self.world.pieces and die.value + 1 in values_of(die.kind):
            yield from self.do.with_hand(target.hand, self.do.turn_to(target.hand, die, die.value + 1))

    def _act(self, fighter: Fighter, own_die: Piece | None) -> Script:
        hand = fighter.hand
        if self.happens(MARCH):
            foes = [each for each in self.fighters if each.hero != fighter.hero and "melee" in self.world.hardships]
            yield from self.do.march(fighter, self.chance.choice(foes) if foes else None)
        if fighter.counter and self.world.hardships and self.happens(REST_HAND):
            yield from self.do.rest_on(hand, fighter.counter)
        tokens = [piece for piece in self.world.pieces if piece.prop == "token"]
        if tokens and self.happens(MOVE_TOKEN):
            token = self.chance.choice(tokens)
            yield from self.do.take(hand, token)
            yield from self.do.put(hand, token, self.chance.choice(self.fighters).mini.at)
        if self.happens(ATTACK):
            damage = own_die.kind if own_die and own_die.kind else self.chance.choice(DAMAGE)
            rolled = [self.do.die(fighter, "d20"), self.do.die(fighter, damage)][: self.chance.choice((1, 2, 2))]
            for die in rolled:
                yield from self.do.roll(hand, die, fighter.mini.at)
                yield self.chance.uniform(0.5, 1.2)
            for die in rolled:
                if len(fighter.litter) < 2 and self.happens(LEAVE_DICE):
                    fighter.litter.append(die)
                else:
                    yield from self.do.take(hand, die)
        if self.traits().lifts and fighter.kept is None and self.happens(KEEP_NEXT):
            fighter.kept = self.new_counter(fighter)
            yield from self.do.put(hand, fighter.kept, fighter.mini.at, (50, 65))

    def _meddle(self, fighter: Fighter) -> Script:
        """What somebody does out of turn."""
        choice = self.chance.random()
        if choice < 0.2:
            yield from self.do.march(fighter)
        elif choice < 0.4 and fighter.counter:
            yield from self.do.nudge(fighter.hand, fighter.counter)
        else:
            yield from self.do.point(fighter.hand)

    def follow_a_person(self) -> Script:
        """For a GM who is a person, and may do anything at any time."""
        called: tuple[object, ...] = ()
        played: set[tuple[int, str]] = set()
        while True:
            view = self.view()
            if view.stage == "counters" and called != (view.rules, view.track.round):
                if not (self.traits().counters_stand and view.track.round):
                    yield from self.counters_out()
                called, played = (view.rules, view.track.round), set()
            elif view.stage == "play":
                called = (view.rules, view.track.round - 1)  # undoing the confirmation calls for no new roll
                yield from self._follow_turn(view, played)
            yield 0.2

    def _follow_turn(self, view: View, played: set[tuple[int, str]]) -> Script:
        for entry in view.track.entries:
            fighter, turn = self.fighter_of(entry), (view.track.round, entry.id)
            if fighter is None:
                continue
            if entry.status == "done" and self.traits().lifts and fighter.counter in self.world.pieces:
                yield from self.lift(fighter)
                return
            if entry.status == "acting" and turn not in played and entry is view.track.acting[0]:
                played.add(turn)
                yield from self.take_turn(fighter)
                return
