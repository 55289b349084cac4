"""A die that is followed over time, and the rules by which a new reading is or is not that die."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from kiosk.table.looks import Beside, colour_gap, face_likeness
from kiosk.table.motion import Trail
from vision.consensus import combine
from vision.reading import Array, Box, Reading

Presence = Literal["seen", "covered", "gone", "lifted"]
"""`gone`: there is bare map in its place, but the hand that took it is still about. `lifted`: it was not put down."""
SAME_COLOUR = 24.0
SAME_COLOUR_ELSEWHERE = 70.0
"""For a die that shows the same face as one that has just gone: it may have been carried into or out of a glare."""
MOST_LOOKS = 3
CARRY_S = 10.0
"""The longest that a die may be out of sight and still be known again elsewhere."""


@dataclass(frozen=True)
class Die:
    id: int
    reading: Reading
    face: int
    """Changes when the top face does."""
    placed_at: float
    """When it was last put down, moved or turned."""
    presence: Presence = "seen"
    left_at: float = 0.0
    """When it was last in sight, unless it is `seen`."""
    lifted_at: float = 0.0
    tinted: bool = False
    """It was read under projected colour, so that its own is unknown."""
    provisional: bool = False
    """It may be only a projected number or a patch of glare, and is to be read again in another light."""
    dark: bool = False
    """It glares, and is to be tried without its patch of light."""
    beside: Beside = field(default=Beside(()), compare=False)
    closeup: Array | None = field(default=None, compare=False, repr=False)
    closeup_box: Box = field(default=Box(0, 0, 0, 0), compare=False)
    """The die's box within `closeup`."""


@dataclass(eq=False)
class Followed:
    """The watcher's own notes on a die."""

    die: Die
    frames: list[Reading]
    body: Array
    top_face: Array
    around: Array
    checked_at: float
    arrived_at: float
    looks: int = 1
    """How many frames have been read since it last changed."""
    tried_dark: bool = False
    dark_until: float = 0.0
    trail: Trail | None = None

    @property
    def box(self) -> Box:
        return self.die.reading.box

    @property
    def wants_another_look(self) -> bool:
        return self.die.presence == "seen" and self.looks < (2 if self.die.reading.sure else MOST_LOOKS)

    def add_frame(self, reading: Reading | None) -> None:
        """Another frame of the unchanged die. One in which it was not found is a disagreement."""
        self.looks += 1
        self.frames.append(reading or replace(self.frames[-1], sure=False, confidence=0.0))
        agreed = combine(self.frames)
        # The first box stays, or the ring would twitch.
        agreed = replace(agreed, box=self.box, top=self.die.reading.top, colour=self.die.reading.colour)
        self.die = replace(self.die, reading=agreed if reading else replace(agreed, sure=False))


def gap(first: Box, second: Box) -> float:
    """The distance between two dice, in die widths."""
    return math.dist(first.centre, second.centre) / max(first.size, second.size)


def could_be(die: Die, reading: Reading, tinted: bool, colours_within: float = SAME_COLOUR) -> bool:
    """Whether these may be one die, whatever it shows."""
    known = die.reading
    same_kind = known.kind == reading.kind or not (known.sure and reading.sure)
    return same_kind and (die.tinted or tinted or colour_gap(known.colour, reading.colour) < colours_within)


def same_face(known: Followed, reading: Reading, top_face: Array) -> bool:
    before = known.die.reading
    agree = (before.kind, before.value) == (reading.kind, reading.value)
    if reading.sure and (before.sure or not agree):
        return agree
    return face_likeness(known.top_face, top_face) > (0.5 if agree else 0.85)


def pair_up(
    known: list[Followed], readings: list[Reading], tinted: list[bool], untouched: set[int]
) -> dict[int, Followed]:
    """For each reading, by index, the die that lay there or was nudged from close by. Nearest pairs win."""
    options = []
    for followed in known:
        before = followed.die.reading
        for index, reading in enumerate(readings):
            apart = gap(before.box, reading.box)
            if apart > 1.5:
                continue
            alike = could_be(followed.die, reading, tinted[index])
            in_place = apart < 0.5 and (followed.die.id in untouched or alike)
            nudged = alike and before.value == reading.value and (reading.sure or not tinted[index])
            if in_place or nudged:
                options.append((apart, index, followed.die.id, followed))
    pairs: dict[int, Followed] = {}
    for _, index, _, followed in sorted(options, key=lambda option: option[:3]):
        if index not in pairs and followed not in pairs.values():
            pairs[index] = followed
    return pairs


def _may_have_become(missing: Followed, other: Followed) -> bool:
    before, after, left_at = missing.die.reading, other.die.reading, missing.die.left_at
    shows_the_same, gone = (before.kind, before.value) == (after.kind, after.value), missing.die.presence == "gone"
    colours_within = SAME_COLOUR_ELSEWHERE if shows_the_same and gone else SAME_COLOUR
    return (
        other.die.presence == "seen"
        and not other.die.provisional
        and left_at < other.arrived_at < left_at + CARRY_S
        and could_be(missing.die, after, other.die.tinted, colours_within)
        and (shows_the_same or (gone and not (before.sure and after.sure)))
    )


def _unlikeness(missing: Followed, other: Followed) -> float:
    return colour_gap(missing.die.reading.colour, other.die.reading.colour) + gap(missing.box, other.box)


def carried_to(missing: Followed, dice: list[Followed]) -> Followed | None:
    """The die that is this one put down elsewhere: it came after this one left, and no other is more like it."""
    rivals = [each for each in dice if each.die.presence == "gone"]
    for other in sorted((o for o in dice if _may_have_become(missing, o)), key=lambda o: _unlikeness(missing, o)):
        claims = (_unlikeness(rival, other) for rival in rivals if _may_have_become(rival, other))
        own = math.inf if missing.die.presence == "lifted" else _unlikeness(missing, other)
        if own <= min(claims, default=math.inf):
            return other
    return None
