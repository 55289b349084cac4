"""Where a map lies: from its squares, to inches on the table, to the screen's pixels."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.geometry import Matrix, as_matrix, transform
from calibration.model import Calibration
from calibration.pose import INCH_MM
from calibration.spaces import Array, Size
from kiosk.maps.ruler import Measurement, line_on
from kiosk.rules.fog import Point
from kiosk.rules.maps import MapState

_GUESSED_LINE_MM = 190.0
"""Until the GM measures it, the screen is taken to be 30 squares wide."""


@dataclass(frozen=True)
class Screen:
    """What the map is drawn on."""

    size: Size
    play_area: tuple[Point, ...]
    """Its corners in pixels, clockwise from the far left for whoever sits at the lane."""
    calibration: Calibration | None = None
    """For that size. None on a plain monitor."""

    @property
    def white(self) -> int:
        return self.calibration.light.white if self.calibration else 255

    @property
    def needs_ruler(self) -> bool:
        return self.calibration is None or self.calibration.table is None


@dataclass(frozen=True)
class Tabletop:
    """The table in inches from the play area's middle, with x to the right and y down for whoever sits at the lane."""

    screen: Screen
    to_screen: Matrix
    true_to_scale: bool

    def from_squares(self, state: MapState) -> Array:
        """The homography from the map's squares to the screen."""
        return np.asarray(self.to_screen @ to_inches(state))

    def in_squares(self, state: MapState, pixels: Array) -> Array:
        return transform(np.linalg.inv(self.from_squares(state)), pixels)

    def on_show(self, state: MapState) -> Array:
        """The play area's corners, in the map's squares."""
        return self.in_squares(state, np.array(self.screen.play_area, float))

    @property
    def pixels_an_inch(self) -> float:
        middle, right, below = transform(self.to_screen, np.array([[0.0, 0], [1, 0], [0, 1]]))
        return math.sqrt(abs(np.linalg.det([right - middle, below - middle])))


@lru_cache(maxsize=8)
def tabletop(screen: Screen, measurement: Measurement | None) -> Tabletop:
    calibration, corners = screen.calibration, np.array(screen.play_area, float)
    middle, right = corners.mean(axis=0) - 0.5, (corners[1] - corners[0]) / math.dist(corners[1], corners[0])
    to_plane = np.linalg.inv(calibration.homography) if calibration else np.eye(3)
    if calibration and calibration.table:
        to_mm, true = np.array(calibration.table.homography) @ to_plane, True
    else:  # the camera is taken to look straight down, which undoes the projector's keystone
        measured = measurement.millimetres if measurement and measurement.holds_for(calibration) else None
        scale = (measured or _GUESSED_LINE_MM) / math.dist(*transform(to_plane, line_on(screen.size)))
        to_mm, true = np.diag([scale, scale, 1]) @ to_plane, measured is not None
    steps = np.array([(0, 0), right, (-right[1], right[0])], float)
    origin, along, below = transform(to_mm, steps + middle)
    across = (along - origin) * INCH_MM / math.dist(along, origin)
    down = np.array([-across[1], across[0]])
    down *= np.sign(down @ (below - origin))  # it reads the same way round as the lane's lettering
    to_table = np.vstack([np.column_stack([across, down, origin]), (0, 0, 1)])
    return Tabletop(screen, as_matrix(np.linalg.inv(to_mm) @ to_table), true)


def to_inches(state: MapState) -> Array:
    """The homography from the map's squares to a `Tabletop`'s inches."""
    across, down = state.squares or (0, 0)
    cos, sin = (round(part(math.radians(state.turn))) for part in (math.cos, math.sin))
    centred = np.array([[1, 0, -across / 2 - state.x], [0, 1, -down / 2 - state.y], [0, 0, 1]])
    return np.asarray(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ centred)


def within_reach(state: MapState, x: int, y: int) -> tuple[int, int]:
    """The nearest position that keeps some of the map in the middle of the table."""
    across, down = (math.ceil(each / 2) for each in state.squares or (0, 0))
    return min(max(x, -across), across), min(max(y, -down), down)


def on_map(state: MapState, right: int, down: int) -> tuple[int, int]:
    """A step on the table, in the squares of a map that may be turned."""
    x, y = (int(each) for each in to_inches(state)[:2, :2].T @ (right, down))
    return x, y


def panned(state: MapState, right: int, down: int) -> tuple[int, int]:
    """The position that shows what lies so many squares further right and down on the table."""
    x, y = on_map(state, right, down)
    return within_reach(state, state.x + x, state.y + y)


def middle_of(state: MapState) -> tuple[float, float]:
    """The corner of a square that is nearest to the middle of the table."""
    (across, down), (x, y) = state.squares or (0, 0), state.offset
    return round(across / 2 - x) + x + state.x, round(down / 2 - y) + y + state.y
