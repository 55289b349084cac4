"""What a rule system must provide, and what all of them do alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from kiosk.rules import effects, timing
from kiosk.rules.commands import Command, Correct, End, Pool, Restraint, Roll, Targeted
from kiosk.rules.dice import Due, sides
from kiosk.rules.errors import RuleError, insist, listed
from kiosk.rules.sharing import due_die, shared_counters, sharers
from kiosk.rules.state import Combatant, Fight, Options, Tick
from kiosk.rules.track import SEGMENTS, CribLine, Light, Track


@dataclass(frozen=True, slots=True)
class Traits:
    """What the camera, the keys and the phone need to know of a system."""

    counter_kinds: tuple[str, ...]
    values: range
    """What the GM may type for a counter."""
    lair: int
    """The usual place of a lair action."""
    single_digit: bool = True
    """One digit is a whole value, and 0 is 10."""
    counters_stand: bool = False
    lifts: bool = False
    """A counter comes off after its turn."""
    costs: bool = False
    base_points: bool = False
    """A combatant needs base action points."""
    declares: bool = False
    """A turn is the declaring of an action with a cost."""
    die_shows_counter: bool = True
    """The die on the table shows the counter, and not just the roll that it began from."""
    barrel: bool = False
    """The track is a barrel, and has no slots."""
    actions: bool = False
    """Naming an action sets the next die."""
    knockback: bool = False
    restraint: bool = False
    pools: bool = False


@dataclass(frozen=True, slots=True)
class Toggles:
    bonus: bool = False
    object: bool = False
    restrain: Restraint | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """A one-tap action. `key` is a word to translate, `label` the user's own text, `die` the roll that follows."""

    key: str
    label: str
    command: Command
    die: Due | None = None
    detail: str = ""


class System(ABC):
    """One fight's rules. The engine handles who is in the fight and their effects, and leaves turns to this."""

    OPTIONS: ClassVar[Mapping[str, tuple[bool | str, ...]]] = {}
    """The values of each option, its default first."""

    CRIB: ClassVar[tuple[CribLine, ...]] = ()

    def __init__(self, options: Options) -> None:
        self.options = options

    @property
    @abstractmethod
    def traits(self) -> Traits: ...

    @abstractmethod
    def first_die(self, who: Combatant) -> Due: ...

    @abstractmethod
    def tick_of(self, who: Combatant) -> Tick:
        """When a waiting combatant acts."""

    @abstractmethod
    def rank(self, tick: Tick) -> Tick:
        """Grows as the round goes on."""

    @abstractmethod
    def join(self, fight: Fight, who: Combatant) -> Fight:
        """Gives a newcomer its roll, or the place that it shares."""

    @abstractmethod
    def join_late(self, fight: Fight, members: Sequence[Combatant]) -> Fight:
        """Puts the roll that latecomers have aside into the open round, unless its place has passed."""

    @abstractmethod
    def at_last_turn(self, fight: Fight) -> Fight:
        """A round with nobody left, its clock put back to the last turn that players saw."""

    @abstractmethod
    def correct(self, fight: Fight, who: Combatant, command: Correct) -> Fight: ...

    @abstractmethod
    def open_round(self, fight: Fight) -> Fight: ...

    @abstractmethod
    def play(self, fight: Fight, who: Combatant, command: Targeted) -> Fight:
        """Turns, hits, and whatever else the system has of its own."""

    @abstractmethod
    def forfeit(self, who: Combatant) -> Combatant:
        """Takes a surprised combatant's turn away."""

    @abstractmethod
    def close_round(self, fight: Fight) -> Fight: ...

    @abstractmethod
    def choices(self, fight: Fight, who: Combatant, toggles: Toggles) -> Iterable[Choice]: ...

    @abstractmethod
    def draw(self, fight: Fight, track: Track, gm: bool) -> Track:
        """Fills in the slots or the barrel, the progress and the lights."""

    @property
    def rounds_a_minute(self) -> int:
        return 10

    @property
    def has_rounds(self) -> bool:
        return True

    @property
    def keeps_anonymous(self) -> bool:
        return False

    @property
    def last_tick(self) -> Tick | None:
        """What the clock reads once nobody is left."""
        return None

    def recovering(self, fight: Fight, who: Combatant) -> bool:
        return False

    def knockable(self, targets: Iterable[Combatant], damage: str, restrain: Restraint | None) -> list[Combatant]:
        """Those of the targets whom this hit would knock back, taking one with no size for Medium."""
        return []

    def place_of_roll(self, who: Combatant, rolled: int) -> Tick:
        """Equal for those whose rolls make a tie."""
        return rolled

    @property
    def early_end(self) -> Choice:
        return Choice("menu.end", "", End(override=True))

    @abstractmethod
    def plain_turns(self, acting: Sequence[Combatant]) -> tuple[Command, ...]:
        """Ends these turns without saying what was done."""

    def missed(self, fight: Fight, who: Combatant, value: int) -> Fight:
        """Gives a newcomer its turn in the open round, even if its place has passed."""
        return self.correct(fight, who, Correct(id=who.id, value=value))

    def rollable(self, die: Due) -> range:
        return range(1, sides(die) + 1)

    def face(self, value: int) -> int:
        return value

    def pool_of_roll(self, fight: Fight, who: Combatant, command: Roll | Correct) -> Pool:
        return "physical"

    def drop(self, fight: Fight) -> Fight:
        raise RuleError("foreign_command", do="drop")

    def stop(self, fight: Fight) -> Fight:
        """Closes the round at once, whoever is left."""
        return self.end(fight, override=True)

    def stand_in_die(self, who: Combatant) -> Due:
        """What the kiosk rolls for one whose action was not named."""
        return self.first_die(who)

    def roll_modifier(self, who: Combatant) -> int:
        return 0

    def active(self, fight: Fight) -> list[Combatant]:
        """In the order that they act: a lair action loses ties."""
        if fight.now is None:
            return []
        acting = (each for each in self.waiting(fight) if self.tick_of(each) == fight.now)
        return sorted(acting, key=lambda each: each.lair is not None)

    def upcoming(self, fight: Fight) -> list[Combatant]:
        ticks = [(self.tick_of(each), each) for each in self.waiting(fight)]
        soonest = min((tick for tick, _ in ticks if tick != fight.now), key=self.rank, default=None)
        return [each for tick, each in ticks if tick == soonest]

    @staticmethod
    def waiting(fight: Fight) -> list[Combatant]:
        return [each for each in fight.combatants if each.turn.waiting and not each.surprised]

    def has_passed(self, fight: Fight, tick: Tick) -> bool:
        return fight.now is None or self.rank(tick) < self.rank(fight.now)

    def insist_on_turn(self, fight: Fight, who: Combatant, override: bool) -> None:
        if not fight.open:
            raise RuleError("round_closed")
        in_turn = who.turn.waiting and not who.surprised and self.tick_of(who) == fight.now
        insist(in_turn, override, "out_of_turn", who)

    def settle(self, fight: Fight) -> Fight:
        """Moves to the first place where somebody waits. The surprised lose their turn as it goes by."""
        if not fight.open:
            return fight
        fight = replace(fight, now=min(map(self.tick_of, self.waiting(fight)), key=self.rank, default=None))
        lost = [
            each
            for each in fight.combatants
            if each.surprised and each.turn.waiting and self.has_passed(fight, self.tick_of(each))
        ]
        if not lost:
            return fight
        fight = fight.updated(replace(self.forfeit(each), surprised=False) for each in lost)
        return System.settle(self, effects.turns_lost(fight, {each.id for each in lost}))

    def roll(self, fight: Fight, who: Combatant, command: Roll) -> Fight:
        members = sharers(fight, who)
        die = due_die(members)
        value = self.face(command.value)
        insist(die is not None, command.override, "roll_not_due", who)
        if die is not None and value not in self.rollable(die):
            overridable = value in self.traits.values
            if not (overridable and command.override):
                shown = "d10" if die == "any" else die
                raise RuleError("cannot_show", who, overridable=overridable, die=shown, value=command.value)
        return self.keep_aside(fight, who, command)

    def keep_aside(self, fight: Fight, who: Combatant, command: Roll | Correct) -> Fight:
        value = self.checked_value(who, command.value)
        members = sharers(fight, who)
        die = due_die(members) or who.rolled_die
        members = [
            replace(each, aside=value, aside_pool=self.pool_of_roll(fight, each, command), due=None, rolled_die=die)
            for each in members
        ]
        fight = fight.updated(members)
        latecomers = [each for each in members if each.late]
        if not (fight.open and latecomers):
            return fight
        if fight.now is None and isinstance(command, Roll) and command.awaited:
            fight = self.at_last_turn(fight)
        return self.join_late(fight, latecomers)

    def checked_value(self, who: Combatant, typed: int) -> int:
        """No override reaches outside the system's own values: there is no phase 11."""
        if self.face(typed) not in self.traits.values:
            raise RuleError("cannot_show", who, die=self.traits.counter_kinds[-1], value=typed)
        return self.face(typed)

    def begin(self, fight: Fight, override: bool) -> Fight:
        if fight.open:
            raise RuleError("round_open")
        missing = [members[0] for members in shared_counters(fight) if due_die(members)]
        names = listed([each.group or each.shown_name for each in missing])
        insist(not missing, override, "roll_missing", *missing, name=names)
        return self.open_round(replace(fight, round=fight.round + 1, open=True))

    def end(self, fight: Fight, override: bool) -> Fight:
        if not fight.open:
            raise RuleError("round_closed")
        left = [each for each in fight.combatants if each.turn.waiting]
        insist(not left, override, "turns_left", *left)
        fight = timing.rounds_ended(effects.turns_lost(fight, {each.id for each in left}))
        return replace(self.close_round(fight), open=False, now=None, last_attack=None)


def progress_lights(progress: float, acting: bool) -> tuple[Light, ...]:
    """For systems without phases: what is gone of the round is dark, and what is left is dim."""
    head = min(int(progress * SEGMENTS), SEGMENTS - 1)
    return tuple("dark" if n < head else "bright" if n == head and acting else "dim" for n in range(SEGMENTS))
