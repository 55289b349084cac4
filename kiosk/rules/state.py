"""A fight at one moment. The store keeps these as snapshots: add fields with defaults, and never rename one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from kiosk.rules.commands import Attack, Clock, Cost, Pool, Rules
from kiosk.rules.dice import Due, Size
from kiosk.rules.errors import RuleError

Tick = int | Fraction


def tick_text(tick: Tick) -> str:
    return str(tick) if tick.denominator == 1 else f"{round(float(tick), 3):g}"


@dataclass(frozen=True, slots=True)
class Options:
    reroll: bool = False
    durations: bool = False
    recovering: bool = False
    knockback: bool = False
    restrained: bool = False
    mixed: bool = False
    clock: Clock = "countdown"


@dataclass(frozen=True, slots=True)
class Turn:
    """One combatant's share of the round. A new round starts from a blank one."""

    place: int | None = None
    """Its phase or count, remembered after the counter comes off."""
    waiting: bool = False
    """It has a turn to come, or points to spend."""
    knocked: int = 0
    delayed: bool = False
    readied: int | None = None
    """The Ready turn's own steps, until it triggers."""
    rolled: int = 0
    total: int = 0
    mental_total: int = 0
    pool: Pool = "physical"


@dataclass(frozen=True, slots=True)
class Plan:
    """What is left of a chain."""

    actions: tuple[Cost, ...] = ()
    repeating: Cost | None = None


@dataclass(frozen=True, slots=True)
class Combatant:
    id: str
    name: str
    """Unique in the fight. An anonymous counter gets `#1`, `#2` and so on."""
    anonymous: bool = False
    label: str = ""
    size: Size | None = None
    steps: int = 0
    initiative: int = 0
    ap: int | None = None
    mental: int | None = None
    group: str = ""
    rider: str | None = None
    lair: int | None = None
    hidden: bool = False
    down: bool = False
    surprised: bool = False
    player: bool = False
    attacks: tuple[Attack, ...] = ()
    costs: tuple[Cost, ...] = ()

    counter: int | None = None
    due: Due | None = None
    """Its own next die. A group rolls the largest of these."""
    aside: int | None = None
    """The roll for the coming round."""
    aside_pool: Pool = "physical"
    late: bool = False
    """It has no place in the open round, and its roll may still earn one."""
    turn: Turn = Turn()
    plan: Plan | None = None
    last: Cost | None = None
    aiming: bool = False


@dataclass(frozen=True, slots=True)
class Running:
    """An effect."""

    label: str
    owner: str | None
    rounds: int | None = None
    until: str | None = None
    edge: Literal["start", "end"] = "start"
    armed: bool = True
    """False during the turn in which it began, which is not the turn that it waits for."""


@dataclass(frozen=True, slots=True)
class Declared:
    """An action in action points. `start` and `end` are its owner's counter; below 0, it runs on."""

    owner: str
    name: str
    label: str
    cost: int
    start: int
    end: int
    total: int
    pool: Pool = "physical"
    landed: bool = False
    carried: bool = False
    aimed: bool = False
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Fight:
    rules: Rules
    options: Options = Options()
    round: int = 0
    open: bool = False
    now: Tick | None = None
    """None between rounds, and once nobody is left."""
    combatants: tuple[Combatant, ...] = ()
    """In the order that settles ties."""
    effects: tuple[Running, ...] = ()
    actions: tuple[Declared, ...] = ()
    span: int = 0
    """The highest action-point total when the round began."""
    reached: int = 0
    """The continuous clock's furthest tick."""
    veiled: bool = False

    def get(self, id: str | None) -> Combatant | None:
        return next((each for each in self.combatants if each.id == id), None)

    def named(self, name: str) -> Combatant:
        """By name, then in any letter case, then by group: its first member with a turn left."""
        folded = name.casefold()
        matches = (
            [each for each in self.combatants if each.name == name]
            or [each for each in self.combatants if each.name.casefold() == folded]
            or [each for each in self.combatants if each.group.casefold() == folded]
        )
        if not matches:
            raise RuleError("unknown", name=name)
        return min(matches, key=lambda each: not each.turn.waiting)

    def find(self, id_or_name: str) -> Combatant:
        return self.get(id_or_name) or self.named(id_or_name)

    def updated(self, changed: Iterable[Combatant]) -> "Fight":
        by_id = {each.id: each for each in changed}
        if not by_id:
            return self
        return replace(self, combatants=tuple([by_id.get(each.id, each) for each in self.combatants]))
