"""The immutable snapshot from which display, strip and phone draw."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeVar

from kiosk.model.intents import Lift, Point
from kiosk.model.maps import MapView
from kiosk.rules.track import Track
from kiosk.store.settings import DisplaySettings
from kiosk.text import Text
from vision.reading import Box, Kind

Stage = Literal["counters", "play", "round-end"]
STAGES: dict[str, Stage] = {"rolling": "counters", "playing": "play", "over": "round-end"}
Role = Literal["proposed", "waiting", "next", "acting", "done", "ignored", "other"]
"""`proposed`: at counters out. `waiting` to `done`: confirmed. `other`: a die that is no counter, such as a d12."""
_COUNTER, _DISPLAY, _NO_MAP = Text("counter"), DisplaySettings(), MapView()


@dataclass(frozen=True)
class Mark:
    """One die, or one counter added by hand. The id follows the die as it moves."""

    id: int
    role: Role
    kind: Kind | None
    value: int | None
    box: Box | None = None
    """The whole die in camera pixels. None for a counter with no place: list it in the lane instead."""
    top: Point | None = None
    mini: Point | None = None
    """Where the mini beside it seems to stand."""
    colour: tuple[int, int, int] | None = None
    """Blue, green, red."""
    label: Text = _COUNTER
    """The owner's name, or "red d8"."""
    owner: str | None = None
    """The id of a named combatant at counters out, and of any combatant once confirmed."""
    doubt: Text | None = None
    """Why it is amber."""
    hint: Text | None = None
    """Worth a glance but not amber, such as "d8 was due"."""
    corrected: bool = False
    covered: bool = False
    """Something hides it just now."""
    dark: bool = False
    """Leave its patch unlit: it glares."""
    secret: bool = False
    """A hidden monster's."""


@dataclass(frozen=True)
class Question:
    """Also the keyboard's menu. Digit N picks `options[N - 1]`; `Next` picks the highlighted one."""

    id: str
    text: Text
    options: tuple[Text, ...]
    highlighted: int = 0
    mark: int | None = None
    secret: bool = False
    disabled: frozenset[int] = frozenset()
    """The places, from 0, of the options that are not available just now."""


@dataclass(frozen=True)
class Sign:
    """A panel on the map, until a key takes it down."""

    title: Text
    lines: tuple[Text, ...] = ()
    codes: tuple[tuple[Text, str], ...] = ()
    """QR codes: each one's caption and content."""


@dataclass(frozen=True)
class Notice:
    text: Text
    level: Literal["info", "warning"] = "info"
    secret: bool = False


@dataclass(frozen=True)
class Health:
    device: Literal["camera", "projector", "strip", "disk"]
    state: Literal["ok", "off", "starting", "failing"]
    detail: str = ""


@dataclass(frozen=True)
class View:
    revision: int
    """Rises with every change to the fight and every gesture, but not with the camera's proposals."""
    stage: Stage
    rules: str
    track: Track
    """The GM's, hidden monsters included."""
    players_track: Track
    prompt: Text
    """What to do now, and what the one key will do."""
    marks: tuple[Mark, ...] = ()
    """Doubtful ones first."""
    players_marks: tuple[Mark, ...] | None = None
    """With their roles on the players' track. None: the GM's marks, less the secret ones."""
    proposal: int = 0
    """Rises when the proposed counters' values or owners change, so that a stale `Confirm` can be refused."""
    count: Text | None = None
    """At counters out: "7 counters", or "7 counters; last round 8"."""
    selected: int | None = None
    typed: str = ""
    asking: bool = False
    """The prompt asks for a number or a name."""
    questions: tuple[Question, ...] = ()
    menu: Question | None = None
    """What the keys act on now: the open menu, or else the first question."""
    notices: tuple[Notice, ...] = ()
    health: tuple[Health, ...] = ()
    mental: frozenset[str] = frozenset()
    """The combatants whose coming round is a mental one."""
    zones: tuple[Box, ...] = ()
    camera_size: tuple[int, int] | None = None
    corners: tuple[Point, ...] = ()
    """Where the camera sees the projection's corners; empty until aligned."""
    turn_started: float | None = None
    """On the kiosk's clock (`time.monotonic` at a real table), for the turn timer."""
    can_undo: bool = False
    can_redo: bool = False
    lift: Lift = "off"
    language: str = "en"
    display: DisplaySettings = _DISPLAY
    map: MapView = _NO_MAP
    calm: Literal["map", "light", "black"] | None = None
    """What the table shows between fights, with no lane and no rings. None in a fight."""
    blackout: bool = False
    show_crib: bool = False
    sign: Sign | None = None
    track_hidden: bool = False
    show_help: bool = False
    qr: str | None = None
    """The pairing address, while the GM has called it up."""
    phone_access: bool = False
    simulated: bool = False

    def for_players(self) -> "View":
        """What the map, the strip and the players' link may show. Prompt, menu and selection are public already."""
        marks = public(self.marks) if self.players_marks is None else self.players_marks
        if self.track_hidden:  # the GM may still check a die by selecting it
            marks = tuple(mark if mark.id == self.selected else replace(mark, value=None, hint=None) for mark in marks)
        return replace(
            self,
            stage=self.stage if self.players_track.stage == self.track.stage else STAGES[self.players_track.stage],
            track=self.players_track,
            marks=marks,
            players_marks=None,
            questions=public(self.questions),
            notices=public(self.notices),
            map=self.map.for_players(),
        )


class _MaybeSecret(Protocol):
    @property
    def secret(self) -> bool: ...


S = TypeVar("S", bound=_MaybeSecret)


def public(things: Iterable[S]) -> tuple[S, ...]:
    """Those that give no hidden monster away."""
    return tuple(each for each in things if not each.secret)
