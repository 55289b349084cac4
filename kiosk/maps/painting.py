"""Paints what the projector throws for a map: its picture, grid, fog and templates, in that order."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.geometry import corners_of, transform
from calibration.spaces import Array
from kiosk.maps.images import decoded
from kiosk.maps.outlines import fog_outlines, template_outline
from kiosk.maps.placement import Tabletop
from kiosk.rules.fog import MOST_SQUARES, Point
from kiosk.rules.maps import MapState, Template

DARKEST = 48
"""The level at which a map's black is projected, so that the camera still sees a die that is put down on it."""
FOG = (72, 62, 58)
"""Blue, green and red, as are the other colours. The table round the map is lit the same."""
_BLACK, _WHITE, _SPELL = (0, 0, 0), (255, 255, 255), (0, 80, 255)
_TINT = 0.3
_SHARPNESS = 1.2
"""Pixels of the picture to one of the screen, at which a warp neither blurs it nor skips its thin lines."""
_SHIFT = 4
"""OpenCV takes points in sixteenths of a pixel."""


class Painter:
    """For one thread. It keeps the picture that was last opened, and its last warp."""

    def __init__(self) -> None:
        self._opened: tuple[object, Array] | None = None
        self._ground: tuple[object, Array] | None = None

    def paint(self, path: Path | None, state: MapState, table: Tabletop) -> Array:
        """The whole screen, in its own layout: blue, green, red, unused. With no `path`, there is no picture."""
        to_screen, stroke = table.from_squares(state), max(1, round(table.pixels_an_inch / 40))
        seen = table.in_squares(state, corners_of(table.screen.size)).clip(-MOST_SQUARES, 2 * MOST_SQUARES)
        low, high = seen.min(axis=0) - 1, seen.max(axis=0) + 1
        if state.squares:
            low, high = low.clip(0, state.squares), high.clip(0, state.squares)
        placed = (path, replace(state, fog=(), templates=()), table)
        if self._ground is None or self._ground[0] != placed:
            ground = self._warped(path, state, table)
            if state.grid:
                _draw_grid(ground, [transform(to_screen, line) for line in _grid(state.offset, low, high)], stroke)
            if state.map:
                edge = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
                _draw_fog(ground, [corners_of(table.screen.size) * 3 - table.screen.size, transform(to_screen, edge)])
            self._ground = placed, ground
        frame = self._ground[1].copy()
        _draw_fog(frame, [transform(to_screen, each) for each in fog_outlines(state.fog, low, high)])
        for template in state.templates:
            _draw_template(frame, to_screen, template, seen, stroke)
        white, darkest = table.screen.white, DARKEST * table.screen.white / 255
        return np.asarray(cv2.convertScaleAbs(frame, frame, (white - darkest) / 255, darkest))

    def forget(self) -> None:
        self._opened = self._ground = None

    def _warped(self, path: Path | None, state: MapState, table: Tabletop) -> Array:
        width, height = table.screen.size
        if path is None or state.squares is None:
            self.forget()
            return np.full((height, width, 4), (*(FOG if state.map else _WHITE), 0), np.uint8)
        side = round(_SHARPNESS * max(state.squares) * table.pixels_an_inch)
        if self._opened is None or self._opened[0] != (path, side):
            self.forget()  # first, so that two maps are never in memory
            self._opened = (path, side), decoded(path.read_bytes(), side)
        image = self._opened[1]
        x, y = np.array(state.squares) / image.shape[1::-1]
        matrix = table.from_squares(state) @ [[x, 0, x / 2], [0, y, y / 2], [0, 0, 1]]
        return cv2.cvtColor(cv2.warpPerspective(image, matrix, (width, height), borderValue=FOG), cv2.COLOR_BGR2BGRA)


def _fixed(lines: list[Array]) -> list[Array]:
    return [np.rint(line.clip(-3e4, 3e4) * 2**_SHIFT).astype(np.int32) for line in lines]


def _grid(offset: Point, low: Array, high: Array) -> list[Array]:
    xs, ys = (np.arange(np.ceil(a - at), b - at) + at for at, a, b in zip(offset, low, high, strict=True))
    return [np.array([(x, low[1]), (x, high[1])]) for x in xs] + [np.array([(low[0], y), (high[0], y)]) for y in ys]


def _draw_grid(frame: Array, lines: list[Array], stroke: int) -> None:
    """Black with a pale edge, so that it shows on light ground and on dark."""
    ruled = frame.copy()
    cv2.polylines(ruled, _fixed(lines), False, _WHITE, stroke + 2, cv2.LINE_AA, _SHIFT)
    cv2.addWeighted(ruled, _TINT, frame, 1 - _TINT, 0, frame)
    cv2.polylines(frame, _fixed(lines), False, _BLACK, max(1, stroke - 1), cv2.LINE_AA, _SHIFT)


def _draw_fog(frame: Array, outlines: list[Array]) -> None:
    if outlines:
        cv2.fillPoly(frame, _fixed(outlines), FOG, cv2.LINE_8, _SHIFT)
        cv2.polylines(frame, _fixed(outlines), True, FOG, 2, cv2.LINE_AA, _SHIFT)


def _draw_template(frame: Array, to_screen: Array, template: Template, seen: Array, stroke: int) -> None:
    """`seen` is the screen in squares. What lies far outside it may be beyond the horizon of a tilted projector."""
    near = (seen + 0.05 * (seen - seen.mean(axis=0))).astype(np.float32)
    area, visible = cv2.intersectConvexConvex(template_outline(template).astype(np.float32), near)
    if area <= 0:
        return
    outline = _fixed([transform(to_screen, visible[:, 0])])
    rows = (outline[0][:, 1] >> _SHIFT).clip(0, len(frame) - 1)
    band = frame[rows.min() : rows.max() + 1]
    before = band.copy()
    cv2.fillPoly(frame, outline, _SPELL, cv2.LINE_8, _SHIFT)
    cv2.addWeighted(band, _TINT, before, 1 - _TINT, 0, band)
    for colour, width in ((_BLACK, 3 * stroke + 3), (_WHITE, 2 * stroke + 1)):
        cv2.polylines(frame, outline, True, colour, width, cv2.LINE_AA, _SHIFT)
