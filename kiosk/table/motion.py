"""Finds, on a small picture, what has changed on the table and come to rest."""

from functools import lru_cache

import cv2
import numpy as np

from vision.reading import Array, Box

REST_S = 0.35
"""How long a spot must be still before it is read."""
PATIENCE_S = 2.0
"""How long a still spot waits for a moving thing that it touches, such as the hand at the end of a resting arm."""
THRESHOLD = 12
NEVER = -1e9


def differs(first: Array, second: Array, by: int = THRESHOLD) -> Array:
    """Where any one colour differs by more than that."""
    _, over = cv2.threshold(cv2.absdiff(first, second), by, 255, cv2.THRESH_BINARY)
    return np.greater(cv2.cvtColor(over, cv2.COLOR_BGR2GRAY), 0)


def copy_where(target: Array, source: Array, mask: Array) -> None:
    cv2.copyTo(source, mask.view(np.uint8), target)


def grow(mask: Array, radius: int) -> Array:
    grown: Array = cv2.dilate(mask.view(np.uint8), np.ones((2 * radius + 1,) * 2, np.uint8)).view(bool)
    return grown


def label(mask: Array) -> Array:
    """Numbers the connected patches from 1."""
    return cv2.connectedComponents(mask.view(np.uint8))[1]


@lru_cache(maxsize=4096)
def _cells(box: Box, scale: float, cell: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    def span(middle: float, length: float, limit: int) -> slice:
        start = min(max(round((middle - length * scale / 2) / cell), 0), limit - 1)
        return slice(start, min(max(round((middle + length * scale / 2) / cell), start + 1), limit))

    return span(box.centre[1], box.h, shape[0]), span(box.centre[0], box.w, shape[1])


class Motion:
    """Works in cells: the pixels of the small picture, each `cell` camera pixels wide."""

    def __init__(self, picture: Array, cell: float, now: float) -> None:
        self.cell = cell
        self.now = now
        self.picture = picture
        self.reference = picture.copy()
        """Each cell as it was when last read."""
        shape: tuple[int, ...] = picture.shape[:2]
        self.moved_at = np.full(shape, NEVER)
        self.relit_until = np.full(shape, NEVER)
        """Until when the kiosk's own light may still be changing in the camera's eyes."""
        self.unread = np.ones(shape, bool)
        """To be read whether or not it differs from the reference."""
        self.lanes = np.zeros(shape, bool)
        self.light: Array | None = None
        self.coloured = np.zeros(shape, bool)
        """Where the projector throws anything but its plain white."""
        self.moving = np.zeros(shape, bool)
        self.changed = np.zeros(shape, bool)
        self.waiting = np.zeros(shape, bool)
        """Changed, but not yet at rest."""
        self._relit = np.zeros(shape, bool)
        self._touched = np.zeros(shape, bool)

    def cells(self, box: Box, scale: float = 1.0) -> tuple[slice, slice]:
        """The cells of a box scaled about its centre: never none."""
        return _cells(box, scale, self.cell, self.moved_at.shape)

    def project(self, light: Array, white: int, lanes: Array, until: float) -> None:
        """Takes note of what the projector now throws on each cell, so that the change is not taken for motion."""
        if self.light is not None:
            relit = grow(differs(light, self.light, 6), 2)
            self.relit_until[relit] = until
            self._relit |= relit
        self.unread |= self.lanes & ~lanes
        self.light, self.lanes = light, lanes
        self.coloured = differs(light, np.full_like(light, white), 24)

    def see(self, picture: Array, now: float, die_px: float) -> Array:
        """Takes the next picture. Gives the cells that are due to be read."""
        picture = self._levelled(picture)
        steady = (self.relit_until < now) & ~self.lanes
        # A change of light shows between two frames, the earlier of which may be long past.
        moving = differs(picture, self.picture) & (self.relit_until < self.now) & ~self.lanes
        self.picture, self.now = picture, now
        self.moving = grow(moving, max(1, round(0.4 * die_px / self.cell))) if moving.any() else moving
        np.copyto(self.moved_at, now, where=self.moving)
        self._touched |= self.moving

        ours = self._relit & steady
        if ours.any():
            copy_where(self.reference, picture, ours & ~self._touched)
            self._relit &= ~ours
        self.changed = (differs(picture, self.reference) | self.unread) & steady
        still = self.moved_at <= now - REST_S
        self._touched &= ~still | self.changed | ~steady
        due: Array = self.changed & still
        if due.any() and not still.all():
            labels = label(self.changed)
            restless = np.zeros(labels.max() + 1, bool)
            restless[labels[self.changed & ~still]] = True
            due[due] = ~restless[labels[due]] | (self.moved_at[due] <= now - PATIENCE_S)
        self.waiting = (self.changed & ~due) | ~still
        return due

    def accept(self, cells: Array) -> None:
        """These cells have been read."""
        copy_where(self.reference, self.picture, cells)
        self.unread &= ~cells

    def regions(self, cells: Array, die_px: float) -> list[Box]:
        """Boxes that hold the centre of every die that could have changed these cells."""
        grown = grow(cells, max(1, round(0.5 * die_px / self.cell)))
        _, _, stats, _ = cv2.connectedComponentsWithStats(grown.view(np.uint8))
        return [Box(*(self.cell * float(side) for side in row[:4])) for row in stats[1:]]

    def changed_all_over(self) -> bool:
        rows, columns = (side // 6 for side in self.changed.shape)
        tiles = self.changed[: 6 * rows, : 6 * columns].reshape(6, rows, 6, columns)
        return bool(np.mean(tiles.any(axis=(1, 3))) > 0.4)

    def _levelled(self, picture: Array) -> Array:
        """Undoes a flicker or a change of exposure."""
        ratios = ((self.reference[::12, ::12, 1] + 1.0) / (picture[::12, ::12, 1] + 1.0)).ravel()
        gain = float(np.partition(ratios, len(ratios) // 2)[len(ratios) // 2])
        return cv2.convertScaleAbs(picture, alpha=gain) if 0.02 < abs(gain - 1) < 0.4 else picture


class Trail:
    """Follows the motion that took a die away, until it has all died down: until then the die may be put down."""

    def __init__(self, motion: Motion, box: Box) -> None:
        cells = np.zeros_like(motion.moving)
        cells[motion.cells(box, 1.5)] = True
        self._cells = coarse(cells)
        self.last_moved = motion.now

    def follow(self, labels: Array, now: float) -> None:
        """`labels` numbers the connected patches of recent motion, on the coarse grid."""
        met = np.zeros(labels.max() + 1, bool)
        met[labels[self._cells]] = True
        met[0] = False
        if met.any():
            self._cells, self.last_moved = met[labels], now


def coarse(mask: Array) -> Array:
    return np.ascontiguousarray(mask[::3, ::3])
