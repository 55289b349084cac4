"""Where the dice and minis that the camera sees lie on the canvas."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from pygame import Rect

from calibration.model import TOP_FACE_MM, Calibration
from calibration.spaces import CameraPoint, TablePoint
from kiosk.display.canvas import Canvas
from kiosk.model.view import Mark, View
from vision.reading import Box, Kind

CLEARANCE = 0.75
"""Nothing but white falls within this many die widths of a die's centre, so that the camera sees it unchanged."""


class Mini(Protocol):
    """In camera pixels."""

    @property
    def at(self) -> tuple[float, float]: ...

    @property
    def radius(self) -> float: ...


class Circle(NamedTuple):
    x: float
    y: float
    radius: int

    def square(self, beyond: float = 0.0) -> Rect:
        reach = self.radius + beyond
        return Rect(self.x - reach, self.y - reach, 2 * reach, 2 * reach)


class Spot(NamedTuple):
    mark: Mark
    patch: Circle
    mini: Circle | None


def spots_of(view: View, canvas: Canvas, mapping: Calibration) -> list[Spot]:
    spots = []
    step = max(1, round(3 * canvas.unit))  # few sizes of ring, so that they stay cached
    for mark in sorted(view.marks, key=lambda mark: mark.id):
        if mark.box is not None:
            x, y, radius = _footprint(mark.box, mark.kind, mapping)
            if canvas.screen.get_rect().collidepoint(x, y):
                radius = step * math.ceil(min(max(radius, 12 * canvas.unit), 300 * canvas.unit) / step)
                mini = mark.mini and Circle(*canvas.from_screen(*_projected(CameraPoint(*mark.mini), mapping)), radius)
                spots.append(Spot(mark, Circle(*canvas.from_screen(x, y), radius), mini))
    return spots


def mini_circles(minis: Sequence[Mini], canvas: Canvas, mapping: Calibration) -> list[Circle]:
    circles = []
    for mini in minis:
        x, y = mini.at
        centre, rim = (_projected(CameraPoint(x + step, y), mapping) for step in (0, mini.radius))
        circles.append(Circle(*canvas.from_screen(*centre), round(math.dist(centre, rim))))
    return circles


@lru_cache(maxsize=512)
def _projected(point: CameraPoint, mapping: Calibration) -> tuple[float, float]:
    x, y = np.clip(np.nan_to_num(mapping.to_projector(point)), -1e6, 1e6).tolist()
    return x, y


@lru_cache(maxsize=512)
def _footprint(box: Box, kind: Kind | None, mapping: Calibration) -> tuple[float, float, float]:
    """Light lands on the table, so the ring goes round the die's foot, wide enough to clear its leaning top."""
    seen = foot = box.centre
    if mapping.table:  # as `mapping.footprint`, to a fraction of a millimetre, in a fraction of the time
        below, share = _below_camera(mapping), TOP_FACE_MM[kind or "d6"] / 2 / mapping.table.camera_height_mm
        foot = (seen[0] + (below.x - seen[0]) * share, seen[1] + (below.y - seen[1]) * share)
    reach = CLEARANCE * box.size + math.dist(seen, foot)
    x, y = foot
    centre, *rim = mapping.project(np.array([[x, y], [x + reach, y], [x, y + reach]])).tolist()
    radius = max(math.dist(centre, point) for point in rim)
    return (centre[0] + 0.5, centre[1] + 0.5, radius) if math.hypot(*centre, radius) < 1e6 else (-1, -1, 0)


@lru_cache(maxsize=4)
def _below_camera(mapping: Calibration) -> CameraPoint:
    return mapping.from_table(TablePoint(0, 0))
