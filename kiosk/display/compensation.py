"""Evens out the map's pattern under lettering, and says how hard each place is to read on.

The eye sees the map's colour times the light. So a dark ground gets some light on the map's dark cracks, and a light
ground loses some on its bright specks. The letters stay at full black or white.
"""

from typing import Protocol

import cv2
import numpy as np
import pygame
from pygame import Rect, Surface

from calibration.model import Calibration
from calibration.spaces import Array
from kiosk.display.window import surface_of

PLAIN = 0.1
"""The difficulty of a plain mat with a grid, in a lit room."""
_FINE, _COARSE = 640, 320
"""The widths at which the pattern is cancelled, and at which it is judged: a stroke of a letter is a coarse pixel."""
_NEIGHBOURHOOD = 15
_GAMMA = 2.2
_NOISE = 0.04
"""Smaller differences, as a share of the brightness, are the camera's own."""
_LOG = np.log(np.arange(256, dtype=np.float32) + 4)
_STEPS = 128
_POWER = 4
"""Means are taken of this power, since a word is as hard to read as its worst letter."""


class BareMap(Protocol):
    """The surface that the camera has learnt."""

    @property
    def picture(self) -> Array:
        """The camera's whole frame, at any size, as it would be under projected white."""

    @property
    def room(self) -> tuple[float, float, float]:
        """Projected black against projected white, in the camera's levels: blue, green, red."""


def yellow_on_blue(picture: Surface) -> None:
    """Turns white to yellow and black to blue, in place.

    A map's pattern is mostly one of brightness, so a change of hue shows through it. Blue adds little brightness,
    so nearly all of the contrast stays for a reader who cannot tell the hues apart.
    """
    np.subtract(255, pygame.surfarray.pixels_green(picture), out=pygame.surfarray.pixels_blue(picture))


class Compensation:
    """For one surface and one calibration. Rectangles are in pixels of the screen."""

    def __init__(self, bare: BareMap, mapping: Calibration) -> None:
        self.mapping, self._size = mapping, mapping.projector_size
        self._room = np.clip(bare.room, 0.1, 0.95)
        fine = _as_projector_sees(bare.picture, mapping)
        coarse = self._coarse = _resized(fine, _COARSE)
        fine = cv2.GaussianBlur(fine, (0, 0), 0.9)  # a sharp correction that is slightly off would double each line
        level = cv2.medianBlur(coarse, _NEIGHBOURHOOD)
        grey = cv2.LUT(cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY), _LOG)
        pattern = cv2.blur(np.abs(grey - cv2.blur(grey, (9, 9))), (5, 5))
        murk = 3 * np.exp(-cv2.blur(grey, (9, 9)))  # a dark place gives little of any light back
        difficulty = (pattern + murk) / -np.log(self._room.mean())
        self._worst, self._usual = cv2.integral(difficulty**_POWER), cv2.integral(difficulty)

        # The busier the place, the more contrast is given up for an even ground.
        margin = np.minimum(0.1, 0.5 * cv2.blur(pattern, (11, 11))) - _NOISE
        above = grey - cv2.LUT(cv2.cvtColor(level, cv2.COLOR_BGR2GRAY), _LOG)
        self._specks, self._cracks = (cv2.integral(np.maximum(side - margin, 0) ** _POWER) for side in (above, -above))
        size = fine.shape[1::-1]
        excess = cv2.LUT(fine, _LOG) - cv2.LUT(cv2.resize(level, size), _LOG)
        margin = cv2.merge([cv2.resize(margin, size)] * 3)
        change = np.exp(np.arange(256) / _STEPS)[:, None]
        self._floor = self._levels(margin - excess, self._room * change, mapping.light.white)
        self._ceiling = self._levels(margin + excess, 1 / change, 255)

    def _levels(self, wanted: Array, light: Array, white: int) -> Surface:
        """What to project so that the light changes by `wanted`, a logarithm. `light` is the light for each step."""
        room = self._room**_GAMMA
        table = white * np.clip((light**_GAMMA - room) / (1 - room), 0, 1) ** (1 / _GAMMA)
        steps = cv2.convertScaleAbs(np.maximum(wanted, 0), alpha=_STEPS)
        return surface_of(cv2.resize(cv2.LUT(steps, table.round().astype(np.uint8)[None]), self._size))

    def still_fits(self, bare: BareMap) -> bool:
        """Whether a newer picture of the surface differs too little to be worth a change in the projection."""
        coarse = _resized(_as_projector_sees(bare.picture, self.mapping), _COARSE)
        change = (cv2.LUT(coarse, _LOG) - cv2.LUT(self._coarse, _LOG))[..., 1]
        differing = np.mean(np.abs(change - np.median(change)) > 0.15)
        return bool(differing < 0.01 and np.abs(np.clip(bare.room, 0.1, 0.95) - self._room).max() < 0.08)

    def even_out(self, screen: Surface, rect: Rect, light_ground: bool) -> None:
        """Changes what has been drawn in `rect`."""
        if light_ground:
            screen.blit(self._ceiling, rect, rect, pygame.BLEND_RGB_MULT)
        else:
            screen.blit(self._floor, rect, rect, pygame.BLEND_RGB_MAX)

    def difficulty(self, rect: Rect) -> float:
        """The map's own contrast at the scale of letters, as a share of the contrast that the projector can make."""
        return self._mean(self._worst, rect)

    def difficulties(self, boxes: Array) -> Array:
        """Like `difficulty`, for rows of left, top, right and bottom."""
        sums, cells = self._worst, (boxes * (_COARSE / self._size[0])).astype(int)
        last = np.array(sums.shape[::-1])[:, None] - 1
        left, top = start = np.clip(cells[:2], 0, last - 1)
        right, bottom = np.clip(cells[2:], start + 1, last)
        total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return np.asarray((np.maximum(total, 0) / ((right - left) * (bottom - top))) ** (1 / _POWER))

    def usual_difficulty(self, rect: Rect) -> float:
        """Like `difficulty`, but a pencil on a plain mat does not count for much."""
        return self._mean(self._usual, rect, 1)

    def wants_light_ground(self, rect: Rect) -> bool:
        """Bright specks shine through a dark ground, and nothing projected can dim them."""
        return self._mean(self._specks, rect) > max(0.1, 2.5 * self._mean(self._cracks, rect))

    def _mean(self, sums: Array, rect: Rect, power: int = _POWER) -> float:
        scale, (rows, columns), at = _COARSE / self._size[0], sums.shape, sums.item
        left, top = min(max(int(rect.x * scale), 0), columns - 2), min(max(int(rect.y * scale), 0), rows - 2)
        right = min(max(int(rect.right * scale), left + 1), columns - 1)
        bottom = min(max(int(rect.bottom * scale), top + 1), rows - 1)
        total = at(bottom, right) - at(top, right) - at(bottom, left) + at(top, left)
        return float((max(total, 0) / ((right - left) * (bottom - top))) ** (1 / power))


def _as_projector_sees(picture: Array, mapping: Calibration) -> Array:
    width, height = mapping.projector_size
    size = (_FINE, max(8, round(_FINE * height / width)))
    columns, rows = size[0] // 8, size[1] // 8
    x, y = np.meshgrid((np.arange(columns) + 0.5) * width / columns, (np.arange(rows) + 0.5) * height / rows)
    seen = mapping.resized(picture.shape[1::-1]).observe(np.column_stack([x.ravel(), y.ravel()]) - 0.5)
    lookup = cv2.resize(np.nan_to_num(seen).reshape(rows, columns, 2).astype(np.float32), size)
    return np.asarray(cv2.remap(picture, lookup[..., 0], lookup[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


def _resized(picture: Array, width: int) -> Array:
    size = (width, max(1, round(picture.shape[0] * width / picture.shape[1])))
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
