"""Liebig's barrel: initiative is a stock of action points, and an action lands when it is paid for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from kiosk.rules import timing
from kiosk.rules.commands import Act, Cancel, Chain, Change, Command, Correct, Drop, Hit, Pass, Pool, Roll, Targeted
from kiosk.rules.dice import Due, parse_damage
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.sharing import shared_counters, sharers
from kiosk.rules.state import Combatant, Declared, Fight, Options, Tick, Turn
from kiosk.rules.systems import declaring
from kiosk.rules.systems.barrel import draw_barrel
from kiosk.rules.systems.base import Choice, System, Toggles, Traits
from kiosk.rules.systems.clocks import CLOCKS
from kiosk.rules.track import Track

MAX_CHAINED = 1000
"""Actions that chains declare on one command, after which the GM is asked."""
KEPT_LANDINGS = 300
"""The continuous clock never clears its landed actions, so only the latest are kept."""


class ActionPoints(System):
    OPTIONS: ClassVar[Mapping[str, tuple[bool | str, ...]]] = {
        "mixed": (False, True),
        "clock": ("countdown", "continuous", "scaled"),
    }

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.clock = CLOCKS[options.clock]

    @property
    def traits(self) -> Traits:
        return Traits(
            ("d6",), range(1, 11), lair=10, costs=True, base_points=True, declares=True, die_shows_counter=False,
            barrel=True, pools=not self.options.mixed,
        )  # fmt: skip

    @property
    def has_rounds(self) -> bool:
        return self.clock.has_rounds

    @property
    def keeps_anonymous(self) -> bool:
        return True

    @property
    def last_tick(self) -> Tick | None:
        return self.clock.last_tick

    def first_die(self, who: Combatant) -> Due:
        return "d6"

    def tick_of(self, who: Combatant) -> Tick:
        return self.clock.tick(who.counter or 0, who.turn.total)

    def rank(self, tick: Tick) -> Tick:
        return self.clock.rank(tick)

    def pool_of_roll(self, fight: Fight, who: Combatant, command: Roll | Correct) -> Pool:
        if self.options.mixed or who.rider is not None:
            return "physical"
        running = next((each.pool for each in declaring.under_way(fight, who) if self.clock.shortfall(each)), None)
        kept = who.aside_pool if who.aside is not None else None
        pool = (
            command.pool or running or kept or ("mental" if who.ap is None and who.mental is not None else "physical")
        )
        insist(running in (None, pool), command.override, "keeps_pool", who, pool=running)
        if (who.mental if pool == "mental" else who.ap) is None:
            raise RuleError("no_mental" if pool == "mental" else "no_ap", who)
        return pool

    def join(self, fight: Fight, who: Combatant) -> Fight:
        if who.lair is not None:
            return self.join_late(fight, [who]) if fight.open else fight
        if who.ap is None and who.rider is None and (who.mental is None or self.options.mixed):
            raise RuleError("no_ap", who)
        mates = [each for each in sharers(fight, who) if each.id != who.id]
        rolls = (each.aside or (each.turn.rolled if fight.open else 0) for each in mates)
        rolled = next(filter(None, rolls), None)
        pool: Pool = "mental" if who.ap is None and who.mental is not None else "physical"
        who = replace(who, aside=rolled, aside_pool=pool, due=None if rolled else "d6", late=fight.open)
        fight = fight.updated([who])
        return self.join_late(fight, [who]) if fight.open and any(each.turn.rolled for each in mates) else fight

    def join_late(self, fight: Fight, members: Sequence[Combatant]) -> Fight:
        for who in members:
            if who.rider is not None:
                continue
            entered, actions = self._entered(fight, who, fight.actions)
            if self.has_passed(fight, self.clock.tick(entered.turn.place or 0, entered.turn.total)):
                if self.has_rounds:
                    continue
                first = fight.reached + max(entered.counter or 0, 0)
                entered = replace(entered, counter=first, turn=replace(entered.turn, place=first))
            fight = replace(fight.updated([entered]), actions=actions)
        return fight

    def at_last_turn(self, fight: Fight) -> Fight:
        turns = [each.turn for each in fight.combatants if not each.hidden]
        ticks = [self.clock.tick(turn.passed_at, turn.total) for turn in turns if turn.passed_at is not None]
        ticks += (self.clock.tick(each.start, each.total) for each in fight.actions if not each.hidden)
        actions = tuple(replace(each, landed=False) for each in fight.actions)  # `settle` lands them anew
        return replace(fight, now=max(ticks, key=self.rank, default=None), actions=actions)

    def _total(self, who: Combatant) -> int:
        return max(((who.mental if who.aside_pool == "mental" else who.ap) or 0) + (who.aside or 0), 1)

    def _entered(
        self, fight: Fight, who: Combatant, actions: Iterable[Declared]
    ) -> tuple[Combatant, tuple[Declared, ...]]:
        """Turns the roll aside into points, and takes any shortfall off them."""
        if who.lair is not None:
            points = min(max(who.lair, 1), fight.span)
            turn = Turn(self.clock.first_counter(points, fight.span), total=fight.span)
        else:
            total, rolled = self._total(who), who.aside or 0
            mental = 0 if who.mental is None else max(who.mental + rolled, 1)
            first = self.clock.first_counter(total, fight.span)
            if not who.hidden:  # one who joins late may be the fastest, and the timeline still starts at 0
                first = max(first, 0)
            turn = Turn(first, rolled=rolled, total=total, mental_total=mental, pool=who.aside_pool)
        counter = turn.place or 0
        carried = []
        for action in actions:
            if action.owner == who.id and self.clock.shortfall(action):
                action = replace(action, start=counter, end=action.end + turn.total, total=turn.total, carried=True)
                counter = action.end
            carried.append(action)
        who = replace(who, aside=None, due=None, late=False, turn=turn)
        return declaring.at_counter(fight, who, counter), tuple(carried)

    def open_round(self, fight: Fight) -> Fight:
        ready: list[Combatant] = []
        left_out: list[Combatant] = []
        for members in shared_counters(fight):
            rolled = next((each.aside for each in members if each.rider is None and each.aside is not None), None)
            for each in members:
                if each.rider is None and (rolled is not None or each.lair is not None):
                    ready.append(replace(each, aside=rolled))
                else:
                    left_out.append(replace(each, aside=None, due="d6", late=True, turn=Turn()))
        rolled_for = [each for each in ready if each.lair is None]
        span = max(map(self._total, [each for each in rolled_for if not each.hidden] or rolled_for), default=1)
        fight = replace(fight, span=span, reached=0)
        actions = tuple(replace(action, carried=True) for action in fight.actions if not action.landed)
        entered = []
        for each in ready:
            who, actions = self._entered(fight, each, actions)
            entered.append(who)
        return replace(fight.updated(entered + left_out), actions=actions)

    def correct(self, fight: Fight, who: Combatant, command: Correct) -> Fight:
        """In the open round, the points and whatever they have paid for shift with the d6."""
        if who.lair is not None:
            return fight.updated([replace(who, lair=command.value)])
        who = fight.get(who.rider) or who
        if not (fight.open and who.turn.total):
            return self.keep_aside(fight, who, command)
        value = self.checked_value(who, command.value)
        for each in sharers(fight, who):
            if each.turn.total:
                fight = self._rerolled(fight, each, value)
        return fight

    def _rerolled(self, fight: Fight, who: Combatant, value: int) -> Fight:
        turn = who.turn
        total = max(turn.total + value - turn.rolled, 1)
        shift = self.clock.after(0, turn.total - total)
        if not (self.has_rounds or who.hidden):
            shift = max(shift, -(turn.place or 0))  # the timeline starts at 0
        mental = turn.mental_total and max(turn.mental_total + value - turn.rolled, 1)
        owed = min((each.end for each in fight.actions if each.owner == who.id and each.end <= 0), default=None)
        counter = (who.counter or 0) + shift if turn.waiting else 0 if owed is None else owed + shift
        turn = replace(turn, place=(turn.place or 0) + shift, rolled=value, total=total, mental_total=mental)
        actions = (
            replace(each, start=each.start + shift, end=each.end + shift, total=total, landed=False)
            if each.owner == who.id
            else each
            for each in fight.actions
        )
        fight = fight.updated([declaring.at_counter(fight, replace(who, turn=turn), counter)])
        span = max(fight.span, total) if self.has_rounds and not who.hidden else fight.span
        return replace(fight, actions=tuple(actions), span=span)

    def play(self, fight: Fight, who: Combatant, command: Targeted) -> Fight:
        if isinstance(command, Hit):
            parse_damage(command.damage)
            return fight
        if not who.turn.total:
            who = fight.get(who.rider) or who  # a mount spends its rider's points
        match command:
            case Act() | Pass():
                self.insist_on_turn(fight, who, command.override)
                if who.counter is None:
                    raise RuleError("no_counter", who)
                return (
                    declaring.acted(fight, who, command) if isinstance(command, Act) else declaring.passed(fight, who)
                )
            case Chain():
                return declaring.chained(fight, who, command)
            case Cancel():
                return declaring.cancelled(fight, who)
        raise RuleError("foreign_command", do=getattr(command, "do", ""))

    def plain_turns(self, acting: Sequence[Combatant]) -> tuple[Command, ...]:
        return tuple(Pass(id=each.id) for each in acting)

    def missed(self, fight: Fight, who: Combatant, value: int) -> Fight:
        fight = super().missed(fight, who, value)
        who = fight.find(who.id)
        if not who.late:
            return fight
        who, actions = self._entered(fight, who, fight.actions)
        return replace(fight.updated([who]), actions=actions, span=max(fight.span, who.turn.total))

    def forfeit(self, who: Combatant) -> Combatant:
        if self.has_rounds:
            return replace(who, counter=0, turn=replace(who.turn, waiting=False))
        return replace(who, counter=(who.counter or 0) + who.turn.total)

    def settle(self, fight: Fight) -> Fight:
        """Also lands what is paid for, and lets chains declare until somebody has to be asked."""
        if not fight.open:
            return fight
        budget = min(MAX_CHAINED, declaring.MAX_ACTIONS - len(fight.actions))
        while True:
            fight = self._timed(super().settle(fight))
            planned = [(each, each.plan) for each in self.active(fight) if each.plan]
            if not planned:
                return self._landed(fight)
            for who, plan in planned:
                budget -= 1
                fight = (
                    declaring.followed(fight, who, plan) if budget >= 0 else fight.updated([replace(who, plan=None)])
                )

    def _timed(self, fight: Fight) -> Fight:
        """Without rounds, effects tick each time that the highest total has gone by."""
        if self.has_rounds or fight.now is None or fight.now <= fight.reached:
            return fight
        now = int(fight.now)
        return replace(timing.rounds_ended(fight, now // fight.span - fight.reached // fight.span), reached=now)

    def _landed(self, fight: Fight) -> Fight:
        def landed(action: Declared) -> Declared:
            if action.landed or self.clock.shortfall(action):
                return action
            reached = fight.now is None or self.rank(self.clock.tick(action.end, action.total)) <= self.rank(fight.now)
            return replace(action, landed=True) if reached else action

        actions = list(map(landed, fight.actions))
        if not self.has_rounds and len(actions) > KEPT_LANDINGS:
            for hidden in (False, True):  # apart, or the hidden would shorten what players see
                ticks = sorted(each.end for each in actions if each.landed and each.hidden == hidden)
                for oldest in ticks[-KEPT_LANDINGS:][:1]:
                    actions = [a for a in actions if a.end >= oldest or not a.landed or a.hidden != hidden]
        return replace(fight, actions=tuple(actions))

    def end(self, fight: Fight, override: bool) -> Fight:
        if self.has_rounds:
            return super().end(fight, override)
        insist(False, override, "no_rounds")
        return self.drop(fight)

    def drop(self, fight: Fight) -> Fight:
        fight = fight.updated(replace(each, plan=None) for each in fight.combatants)
        landed = tuple(action for action in fight.actions if action.landed)
        return super().end(replace(fight, actions=landed), override=True)

    @property
    def early_end(self) -> Choice:
        return Choice("menu.drop", "", Drop())

    def place_of_roll(self, who: Combatant, rolled: int) -> Tick:
        return self._total(replace(who, aside=rolled))

    def stop(self, fight: Fight) -> Fight:
        return self.drop(fight)

    def close_round(self, fight: Fight) -> Fight:
        def closed(who: Combatant) -> Combatant:
            rolls = who.lair is None and who.aside is None
            plan = who.plan if who.plan and who.plan.actions else None
            turn = replace(who.turn, waiting=False, passed_at=None)
            return replace(who, counter=None, due="d6" if rolls else None, late=False, turn=turn, plan=plan)

        return self._landed(replace(fight.updated(map(closed, fight.combatants)), now=None))

    def choices(self, fight: Fight, who: Combatant, toggles: Toggles) -> Iterable[Choice]:
        if who.lair is not None:
            yield Choice("other", "", Act(id=who.id))
        else:
            presets = (("preset", declaring.with_own_pool(who, step)) for step in who.costs)
            for key, step in (*presets, ("repeat", who.last)):
                if step is not None and declaring.affordable(fight, who, step):
                    act = Act(id=who.id, label=step.label, cost=step.cost, pool=step.pool, shot=step.shot)
                    yield Choice(key, step.label, act, detail=str(declaring.price(fight, who, step)))
            yield Choice("aim", "", Act(id=who.id, action="aim"), detail="+3")
            if who.aiming:
                yield Choice("aim_used", "", Change(id=who.id, aiming=False))
        yield Choice("pass", "", Pass(id=who.id))
        if who.plan or declaring.under_way(fight, who):
            yield Choice("cancel", "", Cancel(id=who.id))

    def draw(self, fight: Fight, track: Track, gm: bool) -> Track:
        return draw_barrel(fight, track, gm)
