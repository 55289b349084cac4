"""What the systems with one turn a round have in common: a counter shows each combatant's place."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from kiosk.rules import timing
from kiosk.rules.commands import Act, Command, Correct, Hit, Targeted, Trigger, TurnAction
from kiosk.rules.dice import Due, parse_damage
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.sharing import on_same_counter, shared_counters, sharers
from kiosk.rules.state import Combatant, Fight, NamedAttack, Tick, Turn
from kiosk.rules.systems.base import System
from kiosk.rules.track import Slot


class CounterSystem(System):
    @abstractmethod
    def next_die(self, who: Combatant, done: TurnAction) -> Due | None:
        """The roll that follows this done."""

    @abstractmethod
    def between_rounds(self, who: Combatant) -> Combatant:
        """What the round's end does to one whose turn is over."""

    def check_action(self, done: TurnAction | Hit) -> None:
        for damage in (done.damage,) if isinstance(done, Hit) else done.damage:
            parse_damage(damage)

    def hit(self, fight: Fight, who: Combatant, command: Hit) -> Fight:
        return fight

    def tick_of(self, who: Combatant) -> Tick:
        assert who.counter is not None
        return who.counter

    def join(self, fight: Fight, who: Combatant) -> Fight:
        if who.lair is not None:
            who = replace(who, lair=(place := self.checked_value(who, who.lair)))
            return fight.updated([who if self.has_passed(fight, place) else _placed(who, place)])
        mates = [each for each in sharers(fight, who) if each.id != who.id]
        if who.rider is not None:
            mates = [each for each in mates if each.id == who.rider]
        for mate in mates:
            if mate.turn.waiting and (who.rider is not None or not mate.turn.knocked):
                return fight.updated([_placed(who, int(self.tick_of(mate)))])
        for mate in mates:
            if mate.aside is not None or (mate.counter is not None and not mate.turn.waiting):
                return fight.updated([replace(who, aside=mate.counter if mate.aside is None else mate.aside)])
        late = fight.open and all(mate.late for mate in mates)
        return fight.updated([replace(who, due=self.first_die(who), late=late)])

    def join_late(self, fight: Fight, members: Sequence[Combatant]) -> Fight:
        place = members[0].aside
        if place is None or self.has_passed(fight, place):
            return fight
        return fight.updated(_placed(each, place) for each in members)

    def at_last_turn(self, fight: Fight) -> Fight:
        places = (each.turn.place for each in fight.combatants if each.turn.place is not None and not each.hidden)
        return replace(fight, now=max(places, key=self.rank, default=None))

    def correct(self, fight: Fight, who: Combatant, command: Correct) -> Fight:
        """A turn still to come is never skipped: if its new place has passed, the track goes back for it."""
        value = self.checked_value(who, command.value)
        if who.lair is not None:
            who = replace(who, lair=value)
            return fight.updated([_placed(who, value) if who.turn.waiting else who])
        if who.turn.waiting:
            return fight.updated(moved(each, value) for each in on_same_counter(fight, who))
        if who.late and who.aside is None:
            return fight.updated(_placed(each, value) for each in sharers(fight, who) if each.late)
        if who.aside is None and who.counter is not None:
            return fight.updated(moved(each, value) for each in sharers(fight, who) if not each.turn.waiting)
        if who.aside is not None or not fight.open:
            return self.keep_aside(fight, who, command)
        insist(False, command.override, "no_counter", who)
        return fight.updated([_placed(who, value)])

    def open_round(self, fight: Fight) -> Fight:
        opened: list[Combatant] = []
        for members in shared_counters(fight):
            rollers = [each for each in members if each.rider is None]
            shown = [rollers[0].lair, *(each.aside for each in rollers), *(each.counter for each in rollers)]
            place = next((value for value in shown if value is not None), None)
            opened += (self._left_out(each) if place is None else _placed(each, place) for each in members)
        return fight.updated(replace(each, apart=False) if each.apart else each for each in opened)

    def _left_out(self, who: Combatant) -> Combatant:
        return replace(who, late=True, counter=None, aside=None, due=who.due or self.first_die(who))

    def play(self, fight: Fight, who: Combatant, command: Targeted) -> Fight:
        if isinstance(command, Act | Trigger | Hit):
            self.check_action(command)
        match command:
            case Act():
                return self._act(fight, who, command)
            case Trigger():
                return self._trigger(fight, who, command)
            case Hit():
                return self.hit(fight, who, command)
        raise RuleError("foreign_command", do=getattr(command, "do", ""))

    def _act(self, fight: Fight, who: Combatant, act: Act) -> Fight:
        """Overridden after the turn, it names the action again and so changes the die."""
        self.insist_on_turn(fight, who, act.override)
        done = self._spent(who, self.next_die(who, act))
        readied = act.bonus + act.object if act.action == "ready" else None
        finished = [replace(done, surprised=False, turn=replace(done.turn, readied=readied))]
        finished += (self.forfeit(each) for each in on_same_counter(fight, who) if each.rider == who.id)
        fight = replace(fight.updated(finished), last_attack=_named_attack(who, act))
        return timing.turns_taken(fight, {each.id for each in finished}) if who.turn.waiting else fight

    def _trigger(self, fight: Fight, who: Combatant, trigger: Trigger) -> Fight:
        if not fight.open:
            raise RuleError("round_closed")
        if trigger.action == "ready":
            raise RuleError("ready_again")
        insist(who.turn.readied is not None, trigger.override, "not_readied", who)
        if who.turn.waiting:
            return fight
        done = self._spent(who, self.next_die(who, trigger))
        fight = fight.updated([replace(done, turn=replace(done.turn, readied=None))])
        return replace(fight, last_attack=_named_attack(who, trigger))

    def plain_turns(self, acting: Sequence[Combatant]) -> tuple[Command, ...]:
        ids = {each.id for each in acting}
        return tuple(Act(id=each.id) for each in acting if each.rider not in ids)

    def forfeit(self, who: Combatant) -> Combatant:
        return self._spent(who, self.next_die(who, Act(id=who.id, action="other")))

    def _spent(self, who: Combatant, die: Due | None) -> Combatant:
        stands = self.traits.counters_stand
        rolls = who.lair is None and who.aside is None
        return replace(
            who,
            counter=who.counter if stands else None,
            due=(who.due if stands else die) if rolls else None,
            late=False,
            turn=replace(who.turn, waiting=False),
        )

    def close_round(self, fight: Fight) -> Fight:
        def closed(who: Combatant) -> Combatant:
            if who.turn.waiting:
                who = replace(self._spent(who, self.next_die(who, Act(id=who.id))), surprised=False)
            return replace(self.between_rounds(who), late=False, turn=Turn())

        return fight.updated(map(closed, fight.combatants))

    def slots(self, fight: Fight, values: Iterable[int]) -> tuple[Slot, ...]:
        """`fight` may lack whoever is acting; then nothing here tells how far the round has really come."""
        placed: dict[int | None, list[Combatant]] = {}
        for each in sorted(fight.combatants, key=lambda each: each.lair is not None):
            placed.setdefault(each.turn.place if fight.open else each.counter, []).append(each)
        now = fight.now if self.active(fight) else None
        upcoming = next((each.counter for each in self.upcoming(fight)), None)
        done = (each.turn.place for each in fight.combatants if not each.turn.waiting)
        edge = now if now is not None else max((n for n in done if n is not None), key=self.rank, default=None)

        def when(value: int) -> Literal["past", "now", "next", "later"]:
            if value in (now, upcoming):
                return "now" if value == now else "next"
            over = fight.open and now is None and upcoming is None
            gone = edge is not None and self.rank(value) <= self.rank(edge)
            return "past" if over or (gone and not any(e.turn.waiting for e in placed.get(value, ()))) else "later"

        return tuple(Slot(value, when(value), tuple(each.id for each in placed.get(value, ()))) for value in values)


def _named_attack(who: Combatant, done: TurnAction) -> NamedAttack | None:
    strikes = done.damage or done.action in ("attack", "cantrip", "spell", "upcast")
    return NamedAttack(who.id, done.label, done.damage, done.restrain) if strikes else None


def _placed(who: Combatant, place: int) -> Combatant:
    return replace(who, counter=place, aside=None, due=None, late=False, turn=Turn(place, waiting=True))


def moved(who: Combatant, place: int, knocked: int = 0) -> Combatant:
    shown = None if who.turn.place is None else place
    return replace(who, counter=place, turn=replace(who.turn, place=shown, knocked=who.turn.knocked + knocked))
