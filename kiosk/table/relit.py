"""A picture of the table with the light divided out, and how two such pictures are compared."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kiosk.table.cells import Window, any_colour, edges, grow, warped
from vision.reading import Array

LEVEL_SHARE = 0.06
"""By how much of their brightness two cells may differ and still be the same thing."""
SWAY_SHARE = 0.35
"""By how much of an edge's contrast they may differ, because a swaying camera moves it by part of a cell."""
PATTERN_NOISE = 0.03
UNLIKE = 0.4
"""From this `unlikeness` up, two pictures show different things."""
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 20)


@dataclass(frozen=True, eq=False)
class Relit:
    """Every array is uint8, with three colours to a cell."""

    colours: Array
    """The table as it would look in steady, even, white light."""
    thrown: Array
    """What the projector threw on each cell, where 255 is its white."""
    error: Array
    """How far off `colours` may be, in 255ths of itself: nothing under plain white, and most at projected edges."""
    noise: Array
    """How far the sensor's noise may move `colours`, in levels."""
    clipped: Array
    """How much brighter than `colours` a cell may be, because the camera cannot tell its brightest pixels apart."""

    @property
    def _arrays(self) -> tuple[Array, ...]:
        return self.colours, self.thrown, self.error, self.noise, self.clipped

    def __getitem__(self, window: Window) -> "Relit":
        return Relit(*(array[window] for array in self._arrays))

    def copy(self) -> "Relit":
        return Relit(*(array.copy() for array in self._arrays))

    def take(self, other: "Relit", cells: Array) -> None:
        """Overwrites these cells with the other picture's."""
        for own, others in zip(self._arrays, other._arrays, strict=True):
            cv2.copyTo(others, cells.view(np.uint8), own)

    def fill(self, other: "Relit") -> None:
        for own, others in zip(self._arrays, other._arrays, strict=True):
            own[:] = others

    def shifted(self, matrix: Array) -> "Relit":
        return Relit(*(warped(array, matrix) for array in self._arrays))

    def brightened(self, gain: float) -> "Relit":
        return replace(self, colours=cv2.convertScaleAbs(self.colours, alpha=gain))

    def lit_differently(self, other: "Relit") -> Array:
        if self.thrown is other.thrown:
            return np.zeros(self.thrown.shape[:2], bool)
        return grow(any_colour(cv2.threshold(cv2.absdiff(self.thrown, other.thrown), 4, 1, cv2.THRESH_BINARY)[1]), 1)

    def differs(self, other: "Relit", leeway: float = 1.0) -> Array:
        """The cells that differ by more than `leeway` times what noise, sway and the light could explain."""
        level = cv2.max(self.colours, other.colours)
        apart = cv2.max(
            cv2.subtract(self.colours, cv2.add(other.colours, other.clipped)),
            cv2.subtract(other.colours, cv2.add(self.colours, self.clipped)),
        )
        excess = cv2.addWeighted(apart, 1 / leeway, cv2.max(self.noise, other.noise), -1, 0)
        excess = cv2.addWeighted(excess, 1, level, -LEVEL_SHARE, 0)
        if not excess.any():
            return np.zeros(level.shape[:2], bool)
        excess = cv2.addWeighted(excess, 1, cv2.min(edges(self.colours), edges(other.colours)), -SWAY_SHARE, 0)
        error = cv2.max(self.error, other.error)
        # Under one and the same projection, the two pictures share most of their error.
        allowed = cv2.multiply(level, error, scale=0.25 / 255)
        relit = self.lit_differently(other)
        if relit.any():
            cv2.copyTo(cv2.multiply(level, error, scale=1 / 255), relit.view(np.uint8), allowed)
        return any_colour(cv2.subtract(excess, allowed))

    def unlikeness(self, other: "Relit", width: float) -> Array:
        """How unlike the two patterns are within `width` cells: 0 if they are the same, and about 1 if unrelated.

        Brightness plays no part, so it sees through a shadow, and sees a die that is the colour of the map.
        """
        first, second = (_pattern(each.colours) for each in (self, other))
        doubt = cv2.cvtColor(cv2.max(self.error, other.error), cv2.COLOR_BGR2GRAY) * np.float32(0.25 / 255)
        side = (2 * round(width / 2) + 1,) * 2
        apart, whole = (first - second) ** 2, first * first + second * second + doubt * doubt + PATTERN_NOISE**2
        return np.asarray(cv2.blur(apart, side) / cv2.blur(whole, side))


def _pattern(colours: Array) -> Array:
    levels = cv2.LUT(cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY), _LOGARITHM)
    return np.asarray(cv2.GaussianBlur(levels, (3, 3), 0.7) - cv2.blur(levels, (7, 7)))
