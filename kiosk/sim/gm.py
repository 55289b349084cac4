"""A scripted GM at the keyboard. It looks at the real dice only when the kiosk asks; the score is kept beside it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from kiosk.errors import KioskError
from kiosk.model import intents
from kiosk.model.view import Mark, Question, View
from kiosk.rules.track import Entry
from kiosk.sim.people import Fighter, Script
from kiosk.sim.players import FORGET, KNOCK, Players
from kiosk.text import Text

GLANCE_S = 1.5
"""How long the GM looks at the table before confirming, or before going on from a turned counter."""
PATIENCE_S = 3.0
"""How long the GM waits for a lifted counter to move the track, before pressing the key."""
KEY_S = 0.25
MOST_KEYS = 150


@dataclass
class Score:
    rounds: int = 0
    turns: int = 0
    counters: int = 0
    asked: int = 0
    """Amber dice and questions that the GM had to look at."""
    touches: int = 0
    """Every key press."""
    errors: list[str] = field(default_factory=list)
    """What went wrong without the kiosk asking."""


class ScriptedGM:
    def __init__(self, players: Players, press: Callable[[intents.Intent], object], clock: Callable[[], float]) -> None:
        self.score = Score()
        self.log: Callable[[str], None] = lambda line: None
        self.halfway: Callable[[], None] = lambda: None
        """Is called in the middle of each round."""
        self._players, self._press, self._clock = players, press, clock
        self._fighters: dict[str, Fighter] = {}
        self._unfinished: set[str] = set()
        """The combatants whose turn is not really over."""
        self._seen: set[object] = set()
        self._renamed: set[tuple[int, str]] = set()
        self._round = 0

    @property
    def _view(self) -> View:
        return self._players.view()

    def play_round(self) -> Script:
        self._seen.clear()
        self._renamed.clear()
        if self._view.stage == "counters":
            yield from self._players.counters_out()
            yield GLANCE_S
            yield from self._confirm()
            self._score_counters()
        yield from self._play()
        self.score.rounds += 1

    def _key(self, intent: intents.Intent, why: str) -> Script:
        self.score.touches += 1
        self.log(f"key {intent}: {why}")
        self._press(intent)
        yield KEY_S

    def _type(self, number: int, why: str, in_full: bool) -> Script:
        for digit in str(number) if in_full else str(number % 10):
            yield from self._key(intents.Digit(int(digit)), why)
        if in_full:
            yield from self._key(intents.Next(), why)

    def _notice(self, thing: object) -> None:
        self.score.asked += thing not in self._seen
        self._seen.add(thing)

    def _owner(self, mark: Mark | None) -> Fighter | None:
        """Of two rings that touch one die, the nearer is round it, and the other round something beside it."""
        piece = self._players.piece_under(mark.box.centre) if mark and mark.box else None
        if piece is None:
            return None
        at = self._players.camera.to_pixels(piece.at)
        rings = ((math.dist(each.box.centre, at), each.id) for each in self._view.marks if each.box)
        nearest = mark is not None and min(rings)[1] == mark.id
        return next((fighter for fighter in self._players.fighters if nearest and fighter.counter is piece), None)

    def _is_right(self, mark: Mark) -> bool:
        owner = self._owner(mark)
        if mark.role != "proposed":
            return owner is None and self._view.questions == ()
        return owner is not None and owner.counter is not None and owner.counter.value == mark.value

    def _confirm(self) -> Script:
        for _ in range(MOST_KEYS):
            view = self._view
            if view.stage != "counters":
                return
            doubts = [mark for mark in view.marks if mark.doubt and mark.doubt.key != "doubt.owner"]
            for mark in doubts:
                self._notice(mark.id)
            selected = next((mark for mark in view.marks if mark.id == view.selected), None)
            if view.menu:
                yield from self._answer(view.menu)
            elif view.prompt.key == "ask.points":
                yield from self._key(intents.Next(), "the usual action points")
            elif selected and selected in doubts and not all(map(self._is_right, doubts)):
                yield from self._settle(selected)
            elif misnamed := self._misnamed():
                yield from self._rename(misnamed)
            elif not any(mark.role == "proposed" for mark in view.marks):
                yield from self._add_by_hand()
            else:
                yield from self._key(intents.Next(), "confirm")
        raise KioskError("the scripted GM could not get the round started")

    def _misnamed(self) -> Mark | None:
        """Looks at each die whose owner is only amber, and gives the first that bears the wrong name."""
        for mark in self._view.marks:
            entry = self._view.track.entry(mark.owner or "")
            if mark.doubt and mark.box and entry and not entry.anonymous:
                self._notice(mark.id)
                if (
                    self._owner(mark) is not self._players.fighter_of(entry)
                    and (mark.id, entry.id) not in self._renamed
                ):
                    self._renamed.add((mark.id, entry.id))
                    return mark
        return None

    def _rename(self, mark: Mark) -> Script:
        yield from self._key(intents.Select(mark.id), "a wrong name")
        yield from self._say_owner(self._owner(mark))

    def _settle(self, mark: Mark) -> Script:
        owner, why = self._owner(mark), mark.doubt.key if mark.doubt else ""
        if owner and owner.counter:
            yield from self._type(owner.counter.value, why, not self._players.traits().single_digit)
        else:
            yield from self._key(intents.Minus(), why)

    def _uncounted(self) -> list[Fighter]:
        proposed = [mark for mark in self._view.marks if mark.role == "proposed"]
        names = {entry.name for entry in self._view.track.entries if any(mark.owner == entry.id for mark in proposed)}
        if any(not entry.anonymous for entry in self._view.track.entries):
            return [fighter for fighter in self._players.fighters if fighter.name not in names]
        owners = [self._owner(mark) for mark in proposed]
        return [each for each in self._players.fighters if each not in owners][sum(not m.box for m in proposed) :]

    def _add_by_hand(self, begun: bool = False) -> Script:
        counter = self._uncounted()[0].counter
        if not begun:
            yield from self._key(intents.Plus(), "a missed counter")
        yield from self._type(
            counter.value if counter else 1, "a missed counter", not self._players.traits().single_digit
        )

    def _answer(self, question: Question) -> Script:
        self._notice(question.mark or question.id)
        mark = next((mark for mark in self._view.marks if mark.id == question.mark), None)
        owner, keys = self._owner(mark), [option.key for option in question.options]
        if question.id == "short" and self._uncounted():
            counter = self._uncounted()[0].counter
            yield from self._key(intents.Digit(1 + keys.index("short.add")), "a missed counter")
            yield from self._type(counter.value if counter else 1, "missed", not self._players.traits().single_digit)
            return
        if question.text.key in ("ask.owner", "ask.spare"):
            yield from self._say_owner(owner)
            return
        wanted = question.options[0]
        if question.text.key in ("ask.knock", "ask.turned") and mark:
            fighter = self._fighters.get(mark.owner or "")
            turned = fighter and fighter.counter and fighter.counter.value != mark.value
            wanted = next(option for option in question.options if (option.key != "turned.keep") == bool(turned))
        yield from self._key(intents.Digit(1 + question.options.index(wanted)), question.text.key)

    def _say_owner(self, owner: Fighter | None) -> Script:
        names = {fighter: entry.name for entry in self._view.track.entries if (fighter := self._fighters.get(entry.id))}
        wanted = Text("plain", (names.get(owner, owner.name),)) if owner else Text("owner.ignore")
        if owner is None:
            yield from self._key(intents.Minus(), "nobody's die")
            return
        for menu in (False, True):
            if menu:  # the kiosk has given that name to another die
                yield from self._key(intents.OpenMenu("owner"), "ask.owner")
            for _ in range(2):
                options = self._view.menu.options if self._view.menu else ()
                if wanted in options:
                    yield from self._key(intents.Digit(1 + options.index(wanted)), "ask.owner")
                    return
                if Text("menu.more") in options:
                    yield from self._key(intents.Digit(len(options)), "ask.owner")
        yield from self._key(intents.Next(), "ask.owner")

    def _error(self, what: str) -> None:
        self.score.errors.append(f"round {self._view.track.round}: {what}")
        self.log(f"ERROR {what}")

    def _score_counters(self) -> None:
        view, fighters = self._view, self._players.fighters
        self.score.counters += len(fighters)
        marks = {mark.owner: mark for mark in view.marks if mark.owner}
        before, self._fighters = self._fighters, {}
        for entry in sorted(view.track.entries, key=lambda entry: entry.id not in marks or not marks[entry.id].box):
            mark = marks.get(entry.id)
            if mark is None:
                continue
            left = [each for each in fighters if each not in self._fighters.values()]
            by_value = (each for each in left if not mark.box and each.counter and each.counter.value == mark.value)
            fighter = before.get(entry.id) or self._players.fighter_of(entry) or next(by_value, None)
            if fighter is None or fighter not in left or fighter.counter is None:
                self._error(f"a phantom counter showing {mark.value}")
                continue
            self._fighters[entry.id] = fighter
            if mark.box and self._owner(mark) is not fighter:
                self._error(f"{fighter.name} was given another die")
            elif mark.value not in (None, fighter.counter.value):
                self._error(f"{fighter.name}'s {fighter.counter.kind} shows {fighter.counter.value}, not {mark.value}")
        for fighter in fighters:
            if fighter not in self._fighters.values():
                self._error(f"{fighter.name}'s counter was missed")

    def watch_for_early_ends(self) -> None:
        """To be called after every step of the simulation."""
        track = self._view.track
        for id in list(self._unfinished):
            entry = track.entry(id)
            if entry is None or entry.status in ("done", "out") or track.round != self._round:
                self._unfinished.remove(id)
                if not (entry and entry.delayed):
                    self._error(f"{self._fighters[id].name}'s turn was ended early")

    def _play(self) -> Script:
        self._round = self._view.track.round
        traits, turns = self._players.traits(), 0
        self._unfinished = set() if traits.costs else set(self._fighters)
        lift = self._view.lift if traits.lifts else "off"
        while (view := self._view).stage != "counters" and view.track.round == self._round:
            if view.menu:
                yield from self._answer(view.menu)
            elif not view.track.acting:
                yield from self._key(intents.Next(), "close the round")
            else:
                if turns == (len(self._fighters) if traits.costs else len(self._fighters) // 3):
                    yield 0.5
                    self.halfway()
                turns += 1
                self.score.turns += 1
                yield from self._declare(view.track.acting[0]) if traits.costs else self._turn(lift)

    def _declare(self, entry: Entry) -> Script:
        if (fighter := self._fighters.get(entry.id)) and self._players.happens(0.2):
            yield from self._players.take_turn(fighter)
        yield from self._type(self._players.chance.randint(3, 7), "an action's cost", in_full=True)

    def _turn(self, lift: intents.Lift) -> Script:
        players, acting = self._players, self._view.track.acting
        out_of_order = lift == "ends-turn" and players.happens(0.2)
        entry = players.chance.choice(acting) if out_of_order else acting[0]
        fighter, patience = self._fighters.get(entry.id), 0.0
        if fighter:
            if lift == "starts-turn":
                yield from players.lift(fighter)
            yield from players.take_turn(fighter, fighter.counter if lift == "starts-turn" else None)
            if players.traits().knockback and players.happens(KNOCK):
                yield from self._knock_somebody()
            self._unfinished.discard(entry.id)
            lifter = self._next_up(entry) if lift == "starts-turn" else fighter
            if lifter and players.traits().lifts and not players.happens(FORGET):
                if lift == "off":
                    players.timeline.start(players.lift(lifter))
                else:
                    yield from players.lift(lifter)
                    patience = PATIENCE_S
        deadline = self._clock() + patience
        while self._is_acting(entry) and self._clock() < deadline:
            yield 0.1
        yield from self._end_by_key(entry, "lift missed" if patience else "end the turn")

    def _next_up(self, after: Entry) -> Fighter | None:
        entries = sorted(self._view.track.entries, key=lambda entry: entry.status != "acting")
        coming = (entry for entry in entries if entry.status in ("acting", "next") and entry.id != after.id)
        return next((self._fighters.get(entry.id) for entry in coming), None)

    def _knock_somebody(self) -> Script:
        waiting = [entry for entry in self._view.track.entries if entry.status in ("next", "waiting")]
        entry = self._players.chance.choice(waiting) if waiting else None
        target = self._fighters.get(entry.id) if entry else None
        if entry and target and target.counter and target.counter.value == entry.counter:
            yield from self._players.knock_back(target)
            yield GLANCE_S
            while self._view.menu:
                yield from self._answer(self._view.menu)
            now = self._view.track.entry(entry.id)
            if (
                now
                and now.counter != target.counter.value
                and not any(m.owner == now.id and not m.colour for m in self._view.marks)
            ):
                self._error(f"{target.name}'s counter was turned up unnoticed")

    def _is_acting(self, entry: Entry) -> bool:
        track = self._view.track
        return track.round == self._round and any(each.id == entry.id for each in track.acting)

    def _end_by_key(self, entry: Entry, why: str) -> Script:
        for _ in range(MOST_KEYS):
            view = self._view
            if not self._is_acting(entry):
                return
            chosen = next((m.owner for m in view.marks if m.id == view.selected and m.role == "acting"), None)
            if view.menu:
                yield from self._answer(view.menu)
            elif (chosen or view.track.acting[0].id) == entry.id:
                yield from self._key(intents.Next(), why)
            else:
                yield from self._key(intents.Move(1), why)
        raise KioskError("the scripted GM could not end a turn")
