"""What there is to show of a fight, in terms that fit every system. The map, strip and phone draw only this."""

from dataclasses import dataclass
from typing import Literal

from kiosk.rules.commands import Pool, Refill
from kiosk.rules.dice import Due
from kiosk.text import Text, plain

Stage = Literal["rolling", "playing", "over"]
"""Counters out; turns under way; nobody left, but the round not yet closed."""
Status = Literal["out", "waiting", "next", "acting", "done"]
"""`out` has no place in this round, as everybody between rounds."""
Light = Literal["dark", "dim", "bright"]
SEGMENTS = 10
_DARK: Light = "dark"


@dataclass(frozen=True, slots=True)
class EffectShown:
    label: str
    rounds: int | None
    until: str | None
    """The name of the combatant whose turn ends it."""
    ending: bool
    """It runs out with this round or at a coming turn."""
    steps: int = 0


@dataclass(frozen=True, slots=True)
class Health:
    left: int | None
    """None for a combatant with no maximum, whose damage is only added up."""
    most: int | None
    lost: int
    temporary: int


@dataclass(frozen=True, slots=True)
class UseShown:
    label: str
    left: int
    most: int
    refill: Refill
    on: int


@dataclass(frozen=True, slots=True)
class Entry:
    """One combatant."""

    id: str
    name: str
    """For an anonymous counter: its label, or else `#1`, `#2` and so on."""
    status: Status = "out"
    counter: int | None = None
    die: Due | None = None
    """What it must roll next, if a roll is due."""
    rolled: int | None = None
    """Its roll for the coming round."""
    shares: str = ""
    """The id of the first of those on its counter: its own, unless it is in a group or a mount."""
    group: str = ""
    anonymous: bool = False
    player: bool = False
    mount: bool = False
    lair: bool = False
    hidden: bool = False
    down: bool = False
    surprised: bool = False
    recovering: bool = False
    knocked: int = 0
    delayed: bool = False
    readied: bool = False
    aiming: bool = False
    effects: tuple[EffectShown, ...] = ()
    bloodied: bool = False
    """It has half of its hit points or fewer, and is not down."""

    # Only the GM's track fills in the rest.
    given_name: str = ""
    """The name that commands know it by. `name` differs when hiding a monster has renumbered its kind."""
    health: Health | None = None
    ac: int | None = None
    uses: tuple[UseShown, ...] = ()
    wounds: int = 0
    """How far its action points are below its own base."""
    concentrating: bool = False


@dataclass(frozen=True, slots=True)
class Slot:
    """A phase or an initiative count, with who is or was in it, in the order of their turns."""

    value: int
    when: Literal["past", "now", "next", "later"]
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Bar:
    """An action from its start to its landing. `left` and `right` run from 0 to 1 along the barrel, with time."""

    label: str
    cost: int
    left: float
    right: float
    lands: str
    """The landing tick as text; empty if it runs on."""
    landed: bool
    pool: Pool = "physical"
    carried: bool = False
    """It began in an earlier round."""
    shortfall: int = 0
    aimed: bool = False
    secret: bool = False
    """Others on its tick have yet to declare. The players' track leaves it out."""


@dataclass(frozen=True, slots=True)
class Landing:
    tick: str
    """Empty for a planned action that will run on into the next round."""
    name: str
    label: str


@dataclass(frozen=True, slots=True)
class Stave:
    """One combatant's row of the barrel."""

    id: str
    total: int
    left: float
    """Where its points begin."""
    paid: float
    """How far they are spent."""
    bars: tuple[Bar, ...]
    pool: Pool = "physical"
    planned: tuple[str, ...] = ()
    """The labels of its chain, for the GM; a last `...` means that it repeats."""
    planned_landings: tuple[Landing, ...] = ()
    """Where its chain will land, for the GM."""


@dataclass(frozen=True, slots=True)
class ScaleLabel:
    """A number on the barrel's scale of ticks."""

    at: float
    label: str


@dataclass(frozen=True, slots=True)
class Barrel:
    """The action-point chart: a row for each combatant, along a scale of ticks."""

    staves: tuple[Stave, ...]
    marks: tuple[ScaleLabel, ...]
    now: float | None


@dataclass(frozen=True, slots=True)
class CribLine:
    """Which die an action leaves. `key` is in the catalogues, and so is `die` if it starts with `crib.`."""

    key: str
    die: str

    @property
    def text(self) -> Text:
        return Text(self.key)

    @property
    def die_text(self) -> Text:
        return Text(self.die) if self.die.startswith("crib.") else plain(self.die)


@dataclass(frozen=True, slots=True)
class Result:
    """The summary of a fight, by name."""

    rounds: int
    standing: tuple[str, ...]
    down: tuple[str, ...]
    dead: tuple[str, ...]
    damage: tuple[tuple[str, int], ...] = ()
    """The hit points that each survivor is short of, for the GM."""


@dataclass(frozen=True, slots=True)
class Track:
    """Has `slots` or a `barrel`; the players' has neither while the track is veiled."""

    rules: str
    round: int
    stage: Stage
    unit: Literal["phase", "count", "tick"]
    entries: tuple[Entry, ...] = ()
    now: str = ""
    """The phase, count or tick as text; empty when nobody in view is acting."""
    slots: tuple[Slot, ...] = ()
    barrel: Barrel | None = None
    summary: tuple[Landing, ...] = ()
    """What has landed this round, in landing order."""
    effects: tuple[EffectShown, ...] = ()
    """Those on nobody in particular."""
    progress: float = 0.0
    lights: tuple[Light, ...] = (_DARK,) * SEGMENTS
    """The strip's ten segments."""
    veiled: bool = False
    crib: tuple[CribLine, ...] = ()
    finished: bool = False
    result: Result | None = None
    """Set once the fight is finished."""
    held: bool = False
    """On the GM's track: only the hidden act, and the players' track stays as it was."""

    def entry(self, id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == id), None)

    @property
    def acting(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.status == "acting")
