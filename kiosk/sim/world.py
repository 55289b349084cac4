"""What is really on the simulated table, in millimetres from the middle of the camera's view."""

import math
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, get_args

from vision.reading import Kind
from vision.render.sprite import Sprite

Place = tuple[float, float]
HALF_WIDTH, HALF_HEIGHT = 320.0, 180.0
CLEARANCE = 27.0
"""Between the centres of two pieces."""
Hardship = Literal[
    "printed", "clutter", "melee", "shadows", "flicker", "lamp", "exposure", "dim", "sway", "optics", "slow"
]
HARDSHIPS: tuple[Hardship, ...] = get_args(Hardship)
Prop = Literal["mini", "token", "terrain"]
Drawing = Callable[[float], Sprite]
"""Draws one particular mini, at so many pixels a millimetre."""


@dataclass(eq=False)
class Piece:
    """A die, or with no kind a prop."""

    look: int
    kind: Kind | None = None
    value: int = 0
    pose: int = 0
    at: Place = (0.0, 0.0)
    cocked: bool = False
    prop: Prop = "mini"
    drawing: Drawing | None = None


@dataclass(eq=False)
class Hand:
    shoulder: Place
    """Out of the camera's sight."""
    skin: tuple[int, int, int]
    sleeve: tuple[int, int, int]
    _from: Place = (0.0, 0.0)
    _to: Place | None = None
    _times: tuple[float, float] = (0.0, 0.0)

    def at(self, now: float) -> Place:
        if self._to is None:
            return self.shoulder
        start, end = self._times
        share = min(1.0, (now - start) / (end - start))
        share = share * share * (3 - 2 * share)
        (x, y), (to_x, to_y) = self._from, self._to
        return x + (to_x - x) * share, y + (to_y - y) * share

    def move(self, to: Place, now: float, speed: float) -> float:
        """Gives the seconds that it takes."""
        self._from = self.at(now)
        seconds = 0.2 + math.dist(self._from, to) / speed
        self._to, self._times = to, (now, now + seconds)
        return seconds


@dataclass
class World:
    area: tuple[float, float, float, float] = (-285.0, -140.0, 285.0, 55.0)
    """Left, top, right and bottom of where pieces go: the map, clear of the track's lane."""
    pieces: list[Piece] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    glare: Place | None = None
    """Where the laminated map mirrors the projector's lens."""
    knocked: tuple[int, int] = (0, 0)
    """How many millimetres the camera's view has been bumped aside."""
    hardships: frozenset[Hardship] = frozenset()
    blank_mat: bool = False
    """Plain and white, for a projected map."""
    lamp: bool = False
    """A second lamp is on."""
    leant_at: float = -math.inf
    """When somebody last leant on the table, which shakes the camera's mount."""
    lock: threading.RLock = field(default_factory=threading.RLock)

    def put(self, piece: Piece, at: Place) -> Piece:
        piece.at = at
        if piece not in self.pieces:
            self.pieces.append(piece)
        return piece

    def take(self, piece: Piece) -> None:
        if piece in self.pieces:
            self.pieces.remove(piece)

    def piece_at(self, at: Place, within: float, dice_only: bool = False) -> Piece | None:
        near = (p for p in self.pieces if math.dist(p.at, at) <= within and (p.kind or not dice_only))
        return min(near, key=lambda piece: math.dist(piece.at, at), default=None)

    def free_place(
        self, chance: random.Random, near: Place, nearest: float, furthest: float, room: float = CLEARANCE
    ) -> Place:
        """In a crowd, it looks ever further afield, and makes do with less room."""
        left, top, right, bottom = self.area
        while True:
            angle, reach = chance.uniform(0, math.tau), chance.uniform(nearest, furthest)
            x, y = near[0] + reach * math.cos(angle), near[1] + reach * math.sin(angle)
            if left <= x <= right and top <= y <= bottom and self.piece_at((x, y), room) is None:
                return x, y
            furthest, room = furthest + 0.3, room - (0.1 if room > CLEARANCE else 0.002)
