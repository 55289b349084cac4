"""A fight at one moment. The store keeps these as snapshots: add fields with defaults, and never rename one."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from kiosk.rules.commands import Attack, Clock, Cost, Pool, Restraint, Rules, Use
from kiosk.rules.dice import Due, Size
from kiosk.rules.errors import RuleError
from kiosk.rules.maps import MapState

Tick = int | Fraction
NO_MAP = MapState()


def tick_text(tick: Tick) -> str:
    return str(tick) if tick.denominator == 1 else f"{round(float(tick), 3):g}"


def folded(name: str) -> str:
    """The same for every letter case and Unicode spelling of a name, no-break spaces included."""
    return unicodedata.normalize("NFKC", name.casefold())


@dataclass(frozen=True, slots=True)
class Options:
    reroll: bool = False
    durations: bool = False
    recovering: bool = False
    knockback: bool = False
    restrained: bool = False
    mixed: bool = False
    clock: Clock = "countdown"
    others: tuple[tuple[str, bool | str], ...] = ()
    """A rule system's options that have no field here."""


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
    passed_at: int | None = None
    """Its counter when it last passed, which players still see until the others on that tick have declared."""


@dataclass(frozen=True, slots=True)
class UseCount:
    """How much of a limited use is spent."""

    use: Use
    spent: int = 0
    refilled: int = 0
    """What its owner's turn gave back. It is spent again if that turn is put off before it is taken."""
    roll_due: bool = False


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
    alias: str = ""
    """Its name with another number, where its own would give a hidden monster away."""
    base_ap: int | None = None
    """What `ap` was before any wound. None until it has changed."""
    base_mental: int | None = None
    effect_steps: int = 0
    """The sum of its effects' steps."""

    hp: int | None = None
    """The maximum."""
    hp_lost: int = 0
    hp_temporary: int = 0
    ac: int | None = None
    checks: tuple[int, ...] = ()
    """The DCs of the concentration checks that it has yet to make."""
    uses: tuple[UseCount, ...] = ()
    uses_refilled: bool = False
    """Its turn in this round has refilled them."""

    counter: int | None = None
    due: Due | None = None
    """Its own next die. A group rolls the largest of these."""
    aside: int | None = None
    """The roll for the coming round."""
    aside_pool: Pool = "physical"
    rolled_die: Due | None = None
    """The die that was due for its latest roll."""
    apart: bool = False
    """It has a counter of its own for the coming round, apart from its group's."""
    late: bool = False
    """It has no place in the open round, and its roll may still earn one."""
    joined_in: int = 0
    """The round that was open when it joined."""
    turn: Turn = Turn()
    plan: Plan | None = None
    last: Cost | None = None
    aiming: bool = False

    @property
    def shown_name(self) -> str:
        return self.label or self.alias or self.name

    @property
    def hp_left(self) -> int | None:
        return None if self.hp is None else self.hp - self.hp_lost


@dataclass(frozen=True, slots=True)
class ActiveEffect:
    label: str
    owner: str | None
    rounds: int | None = None
    until: str | None = None
    edge: Literal["start", "end"] = "start"
    armed: bool = True
    """False during the turn in which it began, which is not the turn that it waits for."""
    steps: int = 0
    concentration: str | None = None


@dataclass(frozen=True, slots=True)
class NamedAttack:
    """An attack or spell that ended a turn. Its dice are rolled afterwards, so it may still knock somebody back."""

    attacker: str
    label: str = ""
    damage: tuple[str, ...] = ()
    restrain: Restraint | None = None


@dataclass(frozen=True, slots=True)
class Dead:
    name: str
    hidden: bool = False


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
    alias: str = ""
    aim: bool = False
    """It is the Aim that gave its owner the bonus. `aimed` marks the shot that uses it."""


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
    effects: tuple[ActiveEffect, ...] = ()
    actions: tuple[Declared, ...] = ()
    span: int = 0
    """The highest action-point total when the round began, not counting the hidden."""
    reached: int = 0
    """The continuous clock's furthest tick."""
    veiled: bool = False
    lapsed: tuple[ActiveEffect, ...] = ()
    """Effects that ended as a turn came up. They return if that turn is put off before it is taken."""
    last_attack: NamedAttack | None = None
    dead: tuple[Dead, ...] = ()
    finished: bool = False
    map: MapState = NO_MAP
    held: "Fight | None" = None
    """While only the hidden act: the fight as it was before, which is what players still see."""

    def get(self, id: str | None) -> Combatant | None:
        return next((each for each in self.combatants if each.id == id), None)

    def named(self, name: str) -> Combatant:
        """By name, then in any letter case, then by group: its first member with a turn left."""
        wanted = folded(name)
        matches = (
            [each for each in self.combatants if each.name == name]
            or [each for each in self.combatants if folded(each.name) == wanted]
            or [each for each in self.combatants if folded(each.group) == wanted]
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
