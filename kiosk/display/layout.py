"""How large the lettering and the lane are on this table, and what to advise where the lane cannot be read."""

import math
from functools import lru_cache
from typing import NamedTuple, get_args

from pygame import Rect

from calibration.model import Calibration
from calibration.spaces import ProjectorPoint
from kiosk.display.canvas import Canvas, Edge
from kiosk.display.compensation import Compensation
from kiosk.display.fonts import CAPITAL
from kiosk.rules.track import Track
from kiosk.text import Text

NAME_MM = 8.0
"""The least height of a name's capitals on the table."""
NAME, HEADLINE, CELLS, FOOTER, SCALE, STAVE = 25, 44, 110, 32, 28, 36
"""In text units: a name's font size, and the heights of the lane's parts."""
THINNEST, THICKEST, THICKEST_BARREL = 262, 334, 454
_SMALLEST_NAME, _LARGEST_NAME = 30, 56
"""These and the thicknesses are in pixels of a 1080p screen."""
BUSY, QUIET_AGAIN, UNREADABLE = 0.15, 0.13, 0.27
"""Difficulties of the surface under the lane. The gap between the first two keeps the layout from flapping."""


class Advice(NamedTuple):
    text: Text
    edge: Edge | None
    """Where to offer to move the lane. None if no other edge is much better."""


def text_unit(canvas: Canvas, mapping: Calibration | None) -> float:
    """Screen pixels to a text unit. `mapping` is None on a plain monitor."""
    wanted = NAME_MM / CAPITAL * _pixels_per_mm(mapping) if mapping else 0
    return math.ceil(min(max(wanted, _SMALLEST_NAME * canvas.unit), _LARGEST_NAME * canvas.unit)) / NAME


@lru_cache(maxsize=4)
def _pixels_per_mm(mapping: Calibration) -> float:
    """Where a tilted projector's pixels are smallest. 0 without a scale."""
    if mapping.table is None:
        return 0
    width, height = mapping.projector_size
    corners = [(x * width, y * height) for x in (0.1, 0.9) for y in (0.1, 0.9)]
    steps = [[mapping.to_table(mapping.to_camera(ProjectorPoint(x, y + step))) for step in (0, 1)] for x, y in corners]
    return 1 / max(1e-3, min(math.dist(*step) for step in steps))


def thickness(track: Track, canvas: Canvas, unit: float, mirrored: bool, busy: bool) -> int:
    """The same in every stage of a round, so that the light on the map stays steady."""
    barrel = track.unit == "tick" and not track.veiled and not busy
    body = max(CELLS, SCALE + STAVE * len(track.entries)) if barrel else CELLS
    wanted = math.inf if busy and not mirrored else (HEADLINE + body + FOOTER) * unit
    most = THICKEST_BARREL if barrel and not mirrored else THICKEST
    return round(min(max(wanted, THINNEST * canvas.unit), most * canvas.unit))


def lane_difficulty(surface: Compensation, canvas: Canvas) -> float:
    """Of the strip that the thickest lane would take, so that the lane's own growth does not change the answer."""
    bounds, depth = canvas.bounds, round(THICKEST * canvas.unit)
    return surface.usual_difficulty(canvas.on_screen(Rect(0, bounds.h - depth, bounds.w, depth)))


def advice(surface: Compensation, canvas: Canvas) -> Advice | None:
    difficulties = {edge: lane_difficulty(surface, Canvas(canvas.screen, edge)) for edge in get_args(Edge)}
    here, best = difficulties[canvas.edge], min(difficulties, key=difficulties.__getitem__)
    if here < UNREADABLE:
        return None
    if difficulties[best] < min(0.75 * here, UNREADABLE):
        return Advice(Text("display.advice.edge", (Text(f"display.edge.{best}"),)), best)
    return Advice(Text("display.advice.paper"), None)
