"""The small picture on which the table is followed. Its pixels are called cells, about ten to a die's width."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.reading import Array, Box

Point = tuple[float, float]
Window = tuple[slice, slice]


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, int]
    """Rows and columns."""
    cell: float
    """A cell's width in camera pixels."""

    def mask(self) -> Array:
        return np.zeros(self.shape, bool)

    def window(self, box: Box, scale: float = 1.0) -> Window:
        """The cells of a box scaled about its centre: never none."""
        return _window(self, box, scale)

    def point(self, column: float, row: float) -> Point:
        """The middle of a cell, in camera pixels."""
        return float((column + 0.5) * self.cell), float((row + 0.5) * self.cell)

    def disc(self, window: Window, centre: Point, radius: float) -> Array:
        """Which cells of a window lie within a circle that is given in camera pixels."""
        rows, columns = (np.arange(span.start, span.stop) + 0.5 for span in window)
        x, y = (at / self.cell for at in centre)
        inside: Array = ((rows - y) ** 2)[:, None] + (columns - x) ** 2 <= max(radius / self.cell, 0.75) ** 2
        return inside

    def discs(self, circles: list[tuple[Point, float]]) -> Array:
        """The cells within any of these circles."""
        mask = np.zeros(self.shape, np.uint8)
        for (x, y), radius in circles:
            centre = round(16 * (x / self.cell - 0.5)), round(16 * (y / self.cell - 0.5))
            cv2.circle(mask, centre, round(16 * radius / self.cell), [1], cv2.FILLED, shift=4)
        return mask.view(bool)

    def boxes(self, mask: Array) -> list[Box]:
        """A box round each connected patch."""
        stats = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2]
        return [Box(*(self.cell * float(side) for side in row[:4])) for row in stats[1:]]


@lru_cache(maxsize=4096)
def _window(grid: Grid, box: Box, scale: float) -> Window:
    def span(middle: float, length: float, limit: int) -> slice:
        start = min(max(round((middle - length * scale / 2) / grid.cell), 0), limit - 1)
        return slice(start, min(max(round((middle + length * scale / 2) / grid.cell), start + 1), limit))

    return span(box.centre[1], box.h, grid.shape[0]), span(box.centre[0], box.w, grid.shape[1])


def _square(radius: float) -> Array:
    return np.ones((2 * max(1, math.floor(radius + 0.5)) + 1,) * 2, np.uint8)


def grow(mask: Array, radius: float) -> Array:
    grown: Array = cv2.dilate(mask.view(np.uint8), _square(radius)).view(bool)
    return grown


def fill_gaps(mask: Array, radius: float) -> Array:
    filled: Array = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, _square(radius)).view(bool)
    return filled


def density(mask: Array, width: float) -> Array:
    """The share of marked cells in the square of that width round each cell."""
    side = 2 * round((width - 1) / 2) + 1
    return cv2.blur(mask.astype(np.float32), (max(side, 1),) * 2)


def without_specks(mask: Array) -> Array:
    neighbours = cv2.boxFilter(mask.view(np.uint8), -1, (3, 3), normalize=False)
    kept: Array = mask & (neighbours > 2)
    return kept


def share(mask: Array) -> float:
    """The share of cells that are marked: 0 if there are no cells."""
    return int(np.count_nonzero(mask)) / max(mask.size, 1)


def label(mask: Array) -> Array:
    """Numbers the connected patches from 1."""
    return cv2.connectedComponents(mask.view(np.uint8))[1]


def patches_at(labels: Array, seeds: Array) -> Array:
    """The whole of each numbered patch that has a cell among the seeds."""
    met = np.zeros(labels.max() + 1, bool)
    met[labels[seeds]] = True
    met[0] = False
    return met.take(labels)


def border(shape: tuple[int, ...]) -> Array:
    """The outermost cells."""
    mask = np.ones(shape[:2], bool)
    mask[1:-1, 1:-1] = False
    return mask


def edges(picture: Array) -> Array:
    """The range of levels round each cell."""
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _square(1))


def outline_step(picture: Array, patch: Array) -> float:
    """How much the colour changes across a patch's outline. It is greater in the picture that has the thing."""
    outline = patch & grow(~patch, 1)
    inside, outside = (cv2.merge([side.astype(np.float32)] * 3) for side in (patch, ~patch))
    within, beyond = (
        cv2.blur(picture * side, (5, 5))[outline] / cv2.blur(side, (5, 5))[outline] for side in (inside, outside)
    )
    return 1 + float(np.abs(within - beyond).sum())


def any_colour(picture: Array) -> Array:
    """The cells that are not zero in all three colours."""
    return np.equal(cv2.inRange(picture, (0, 0, 0), (0, 0, 0)), 0)


def warped(picture: Array, matrix: Array) -> Array:
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
