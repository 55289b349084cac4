"""What keys and phone can ask of the kiosk. Places are in camera pixels; `mark=None` means the selected mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from vision.reading import Box, Kind

Point = tuple[float, float]
Lift = Literal["off", "ends-turn", "starts-turn"]
LIFTS: tuple[Lift, ...] = ("off", "ends-turn", "starts-turn")


class Intent:
    """One gesture of the GM's."""

    from_phone: ClassVar[bool] = True


class Key(Intent):
    """A gesture that only the kiosk's own keys and mouse make."""

    from_phone = False


@dataclass(frozen=True)
class Next(Intent):
    """The one key: takes what is typed or highlighted, else confirms, else ends the turn, else closes the round."""


@dataclass(frozen=True)
class Confirm(Intent):
    """Accepts exactly the counters on show, and opens the round. Refused in mid-round."""


@dataclass(frozen=True)
class Advance(Intent):
    """Confirms, or ends the turn of `id` or of the first to act. Unlike `Next`, it never answers the map's menu."""

    id: str | None = None


@dataclass(frozen=True)
class Back(Intent):
    """Returns to the turn before, undoing whatever was done since."""


@dataclass(frozen=True)
class Undo(Intent):
    pass


@dataclass(frozen=True)
class Redo(Intent):
    pass


@dataclass(frozen=True)
class Digit(Key):
    """A typed digit: picks an option of the menu, corrects the selected die, or goes into `View.typed`."""

    digit: int


@dataclass(frozen=True)
class Character(Key):
    """A key that types `text` while a name is asked for, and means `otherwise` at any other time."""

    text: str
    otherwise: Intent | None = None


@dataclass(frozen=True)
class Minus(Key):
    """The sign of a typed d20 total; otherwise the same as `Ignore()`, so that a numpad is enough."""


@dataclass(frozen=True)
class Plus(Key):
    """At counters out, adds a missed counter; in mid-round, knocks the selected counter back."""


@dataclass(frozen=True)
class Cancel(Key):
    """Drops what is typed, closes the menu, the help or the QR code. Never quits."""


@dataclass(frozen=True)
class Move(Key):
    """Arrow keys: moves the highlight in the menu if one is open, else the selection among the marks."""

    by: int


@dataclass(frozen=True)
class Select(Key):
    mark: int | None


@dataclass(frozen=True)
class Click(Key):
    """A click on the table: selects the die there, or adds a missed one."""

    at: Point


@dataclass(frozen=True)
class OpenMenu(Key):
    """Opens `View.menu`, through which a keyboard reaches everything else."""

    page: str = "main"
    """The name of one of the session's menus."""


@dataclass(frozen=True)
class Choose(Intent):
    """Picks an action of a named menu, by the names on the way to it. `value` answers one that asks for it."""

    menu: str
    path: tuple[str, ...]
    subject: str = ""
    value: int | str | None = None


@dataclass(frozen=True)
class Correct(Intent):
    """Says what a die shows. A d20 total may be any whole number."""

    mark: int | None
    value: int
    kind: Kind | None = None


@dataclass(frozen=True)
class AddDie(Intent):
    """A counter that the camera missed. Without a value it waits, selected, for a digit."""

    at: Point | None = None
    value: int | None = None
    kind: Kind | None = None
    owner: str | None = None


@dataclass(frozen=True)
class Ignore(Intent):
    """Ignores a die while it lies still, or counts an ignored one after all."""

    mark: int | None = None


@dataclass(frozen=True)
class Assign(Intent):
    """Says whose counter a die is: a combatant's id, or None for nobody's."""

    mark: int | None
    owner: str | None


@dataclass(frozen=True)
class SetPool(Intent):
    """Says, at counters out, which of a caster's pools its die is rolled for."""

    owner: str
    pool: Literal["physical", "mental"]


@dataclass(frozen=True)
class SetZones(Intent):
    """Replaces the zones in which dice are ignored."""

    zones: tuple[Box, ...]


@dataclass(frozen=True)
class Answer(Intent):
    """Picks an option, counted from 0, of one of `View.questions`."""

    question: str
    option: int


@dataclass(frozen=True)
class Do(Intent):
    """Commands of the fight file, applied together or not at all, and undone as one."""

    commands: tuple[Mapping[str, object], ...]
    override: bool = False
    closes_round: bool = False
    """If they end the last turn, and nothing is left to look at, the round closes too."""


@dataclass(frozen=True)
class RollForMonsters(Intent):
    """The kiosk rolls for each monster that has a roll due and no die on the table."""


@dataclass(frozen=True)
class NewFight(Intent):
    """Pauses the open fight and starts another; `commands` (such as `add`) follow the party's."""

    rules: str
    options: Mapping[str, object] = field(default_factory=dict)
    party: bool = True
    commands: tuple[Mapping[str, object], ...] = ()
    title: str = ""


@dataclass(frozen=True)
class NextFight(Intent):
    """What the one key does between fights: starts one, or asks which if there is a choice."""

    from_phone = False


@dataclass(frozen=True)
class ResumeFight(Intent):
    fight: int


@dataclass(frozen=True)
class SaveParty(Intent):
    """Saves these combatants of the open fight in the party. Its other members stay."""

    members: tuple[str, ...]


@dataclass(frozen=True)
class Teach(Intent):
    """Teaches the reader the face that a die on the table shows now."""

    mark: int | None
    kind: Kind
    value: int


@dataclass(frozen=True)
class Forget(Intent):
    lesson: str


@dataclass(frozen=True)
class SetCorners(Intent):
    """Aligns by hand: where the camera sees the projection's top left, top right, bottom right and bottom left."""

    corners: tuple[Point, Point, Point, Point]


@dataclass(frozen=True)
class Calibrate(Intent):
    """Aligns the projector with the camera now."""


@dataclass(frozen=True)
class SetLift(Intent):
    lift: Lift


@dataclass(frozen=True)
class SetSetting(Intent):
    section: str
    key: str
    value: bool | int | str


@dataclass(frozen=True)
class ToggleHelp(Key):
    pass


@dataclass(frozen=True)
class ToggleCrib(Key):
    pass


@dataclass(frozen=True)
class ToggleBlackout(Key):
    pass


@dataclass(frozen=True)
class TogglePairingCode(Key):
    pass


@dataclass(frozen=True)
class ToggleTrack(Key):
    """Hides the track from the players, or shows it again."""


@dataclass(frozen=True)
class NextLanguage(Key):
    pass


@dataclass(frozen=True)
class Quit(Key):
    pass
