"""A die that is followed over time, and the rules by which a new reading is or is not that die."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from kiosk.table.appearance import colour_gap, face_likeness
from kiosk.table.cells import Window
from kiosk.table.motion import Trail
from kiosk.table.relit import Relit
from vision.consensus import combine
from vision.reading import Array, Box, Reading

Presence = Literal["seen", "covered", "gone", "lifted"]
"""`gone`: the map shows in its place, but it may yet be put down elsewhere. `lifted`: it was not put down."""
SAME_COLOUR = 24.0
SAME_COLOUR_ELSEWHERE = 45.0
"""For a die that a hand has carried: it may have come into a shadow or a glare."""
MOST_LOOKS = 3
NUDGE = 1.3
"""In die widths: as far as the ring that is projected round a die."""


@dataclass(frozen=True)
class Die:
    id: int
    reading: Reading
    """Its colour is the one that it would have in steady white light."""
    face: int
    """Changes when the top face does."""
    placed_at: float
    """When it was last put down, moved or turned."""
    presence: Presence = "seen"
    left_at: float = 0.0
    """When it was last in sight, unless it is `seen`."""
    lifted_at: float = 0.0
    brought: bool = True
    """It was seen to arrive. Otherwise it lay there from the start, and may be a picture on the map."""
    tinted: bool = False
    """It was read under projected colour, so that its own is uncertain."""
    provisional: bool = False
    """It may be only a projected number or a patch of glare, and is to be read again in another light."""
    dark: bool = False
    """It glares, and is to be tried without its patch of light."""
    closeup: Array | None = field(default=None, compare=False, repr=False)
    closeup_box: Box = field(default=Box(0, 0, 0, 0), compare=False)
    """The die's box within `closeup`."""


@dataclass(frozen=True, eq=False)
class Place:
    """The spot where a die lies, as it looked with the die on it."""

    window: Window
    picture: Relit
    map_known: bool
    """The map under the die had been seen before the die came."""
    before: Relit
    """The same cells just before it came, whatever the bare map makes of them."""

    def before_in(self, other: "Place") -> Relit:
        """`before`, in the window of a place that overlaps this one."""
        shared = [
            slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(self.window, other.window, strict=True)
        ]

        def within(window: Window) -> Window:
            rows, columns = (slice(a.start - b.start, a.stop - b.start) for a, b in zip(shared, window, strict=True))
            return rows, columns

        before, part = other.picture.copy(), self.before[within(self.window)]
        before[within(other.window)].fill(part)
        return before


@dataclass(eq=False)
class Followed:
    """The watcher's own notes on a die."""

    die: Die
    frames: list[Reading]
    body: Array
    top_face: Array
    place: Place
    checked_at: float
    arrived_at: float
    looks: int = 1
    """How many frames have been read since it last changed."""
    tried_dark: bool = False
    dark_until: float = 0.0
    trail: Trail | None = None
    sought_at: float = -math.inf
    """When its place was last examined for the bare map."""
    guessed: bool = False
    """It was never read in this place: its hand put down something here that could not be read."""

    @property
    def box(self) -> Box:
        return self.die.reading.box

    @property
    def wants_another_look(self) -> bool:
        return self.die.presence == "seen" and self.looks < (2 if self.die.reading.sure else MOST_LOOKS)

    def add_frame(self, reading: Reading | None) -> None:
        """Another frame of the unchanged die. One in which it was not found is a disagreement."""
        self.looks += 1
        self.frames.append(reading or replace(self.die.reading, sure=False, confidence=0.0))
        del self.frames[:-MOST_LOOKS]
        agreed = combine(self.frames)
        # The first box stays, or the ring would twitch.
        agreed = replace(agreed, box=self.box, top=self.die.reading.top, colour=self.die.reading.colour)
        self.die = replace(self.die, reading=agreed if reading else replace(agreed, sure=False))

    def move_to(self, centre: tuple[float, float]) -> None:
        reading = self.die.reading
        dx, dy = (to - at for to, at in zip(centre, reading.box.centre, strict=True))
        box = reading.box._replace(x=reading.box.x + dx, y=reading.box.y + dy)
        self.die = replace(self.die, reading=replace(reading, box=box, top=(reading.top[0] + dx, reading.top[1] + dy)))


def gap(first: Box, second: Box) -> float:
    """The distance between two dice, in die widths."""
    return math.dist(first.centre, second.centre) / max(first.size, second.size)


def could_be(die: Die, reading: Reading, tinted: bool, colours_within: float = SAME_COLOUR) -> bool:
    """Whether these may be one die, whatever it shows."""
    known = die.reading
    same_kind = known.kind == reading.kind or (not (known.sure and reading.sure) and may_be_misread(known, reading))
    return same_kind and (die.tinted or tinted or colour_gap(known.colour, reading.colour) < colours_within)


def may_be_misread(first: Reading, second: Reading) -> bool:
    """Whether the reader could give one die these two kinds. A d20 that it is sure of was never a counter."""
    if first.sure and second.sure:
        return first.kind == second.kind or ({first.kind, second.kind} == {"d8", "d10"} and first.value == second.value)
    return first.kind == second.kind or not any(each.sure and each.kind in ("d12", "d20") for each in (first, second))


def shows_the_same(first: Reading, second: Reading) -> bool:
    return (first.kind, first.value) == (second.kind, second.value)


def same_face(known: Followed, reading: Reading, top_face: Array) -> bool:
    before = known.die.reading
    agree = shows_the_same(before, reading)
    if reading.sure and (before.sure or not agree):
        return agree
    return face_likeness(known.top_face, top_face) > (0.5 if agree else 0.85)


def pair_up(
    known: list[Followed], readings: list[Reading], tinted: list[bool], untouched: set[int]
) -> dict[int, Followed]:
    """For each reading, by index, the die that lay there or was nudged from close by. The nearest and likest win."""
    options = []
    for followed in known:
        before = followed.die.reading
        for index, reading in enumerate(readings):
            apart = gap(before.box, reading.box)
            if apart > 1.0:
                continue
            alike = could_be(followed.die, reading, tinted[index])
            # A shadow or a finger changes a die's colour, but no hand swaps two dice on the very spot.
            same = alike or apart < 0.25 or shows_the_same(before, reading)
            in_place = apart < 0.5 and (followed.die.id in untouched or followed.die.provisional or same)
            nudged = alike and before.value == reading.value and followed.die.id not in untouched
            if in_place or (nudged and (reading.sure or not tinted[index])):
                unlike = (not alike) + (not shows_the_same(before, reading))
                options.append((apart + 0.15 * unlike, index, followed.die.id, followed))
    pairs: dict[int, Followed] = {}
    for _, index, _, followed in sorted(options, key=lambda option: option[:3]):
        if index not in pairs and followed not in pairs.values():
            pairs[index] = followed
    return pairs
