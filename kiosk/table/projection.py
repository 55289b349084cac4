"""What the projector throws on each cell, and which cells the camera may still be seeing in an earlier light."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.model import Calibration
from kiosk.table.cells import Grid, any_colour, grow, share, warped
from vision.reading import Array, Box

LATE_MARGIN_S = 0.2
"""How long past the measured delay a change of light is awaited, if the picture does not tell whether it has come."""
LATEST_S = 1.5
"""How long it is awaited while the picture plainly shows the earlier light."""
GAMMA = 2.2
_SAMPLES = 200
_NEVER = -1e9
Rectangle = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Projection:
    """What the projector began to show at some moment."""

    picture: Array
    lanes: tuple[Rectangle, ...]
    calibration: Calibration
    shown_at: float


@dataclass(frozen=True, eq=False)
class _Change:
    cells: Array
    before: Array
    after: Array
    due_at: float


class Throw:
    """The projection, cell by cell. With no projector, it is plain white everywhere."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.light: Array = np.full((*grid.shape, 3), 255, np.uint8)
        """In proportion to the light's power, where 255 is the projector's white."""
        self.lanes = grid.mask()
        self.tinted = grid.mask()
        """Where the projector throws anything but its plain white."""
        self.changing = grid.mask()
        """Where a change of light has not yet reached the camera."""
        self.changed_at = np.full(grid.shape, _NEVER)
        self._projection: Projection | None = None
        self._reached = grid.mask()
        self._lookup = np.zeros((*grid.shape, 2), np.float32)
        self._changes: deque[_Change] = deque()

    @property
    def is_on(self) -> bool:
        return self._projection is not None

    def is_tinted(self, box: Box) -> bool:
        return share(self.tinted[self.grid.window(box, 0.8)]) > 0.1

    def follow(self, projection: Projection, camera_size: tuple[int, int]) -> None:
        earlier, self._projection = self._projection, projection
        if earlier is None or earlier.calibration != projection.calibration:
            rows, columns = self.grid.shape
            centres = (np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5) * self.grid.cell - 0.5
            points = projection.calibration.resized(camera_size=camera_size).project(centres.reshape(-1, 2))
            self._lookup = points.reshape(rows, columns, 2).astype(np.float32)
            earlier = None
        before = self.light
        self._look_up(projection, lanes=earlier is None or earlier.lanes != projection.lanes)
        cells = grow(any_colour(cv2.threshold(cv2.absdiff(before, self.light), 2, 1, cv2.THRESH_BINARY)[1]), 1)
        if cells.any():
            due_at = projection.shown_at + projection.calibration.light.delay_s + LATE_MARGIN_S
            self._changes.append(_Change(cells, before, self.light, due_at))
            self.changing = self.changing | cells

    def shift(self, matrix: Array) -> None:
        """The camera has moved, and the projector has not."""
        if self._projection:
            self._lookup = warped(self._lookup, matrix)
            self._look_up(self._projection, lanes=True)

    def catch_up(self, frame: Array, now: float, expect: Callable[[Array, Array], Array] | None) -> None:
        """Takes the changes that this frame shows as done. `expect` gives some cells' colours under a light."""
        done = False
        while self._changes and self._has_come(frame, now, expect):
            self.changed_at[self._changes.popleft().cells] = now
            done = True
        if done:
            self.changing = np.logical_or.reduce([self.grid.mask(), *(change.cells for change in self._changes)])

    def _has_come(self, frame: Array, now: float, expect: Callable[[Array, Array], Array] | None) -> bool:
        change, *later = self._changes
        if now > change.due_at + LATEST_S:
            return True
        telling = cv2.absdiff(change.before, change.after).max(axis=2) > 100
        for other in later:
            telling &= ~other.cells
        cells = np.flatnonzero(telling)
        if expect is None or len(cells) < 6:
            return now > change.due_at
        cells = cells[:: 1 + len(cells) // _SAMPLES]
        seen = frame.reshape(-1, 3)[cells]
        old, new = (expect(cells, light.reshape(-1, 3)[cells]) for light in (change.before, change.after))
        near = 0.4 * np.abs(new - old).sum(axis=1)
        if share(np.abs(seen - new).sum(axis=1) < near) > 0.7:
            return True
        return now > change.due_at and share(np.abs(seen - old).sum(axis=1) < near) < 0.7

    def _look_up(self, projection: Projection, lanes: bool) -> None:
        picture, lookup = projection.picture, self._lookup
        white = projection.calibration.light.white
        power = np.clip(255 * (np.arange(256) / white) ** GAMMA, 0, 255).round().astype(np.uint8)
        while picture.shape[1] >= 5 * lookup.shape[1]:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        picture = cv2.LUT(picture, power)
        if picture.shape[1] >= 2 * lookup.shape[1]:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale = picture.shape[1] / projection.picture.shape[1]
        self.light = cv2.remap(picture, (lookup + 0.5) * scale - 0.5, None, cv2.INTER_LINEAR)
        if lanes:
            x, y = lookup[..., 0], lookup[..., 1]
            height, width = projection.picture.shape[:2]
            self._reached = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            self.lanes = self.grid.mask()
            for left, top, width, height in projection.lanes:
                self.lanes |= (x >= left) & (x < left + width) & (y >= top) & (y < top + height)
            self.lanes = grow(self.lanes, 1)
        # Beyond the projection's edge there is no better light to wait for.
        self.tinted = np.equal(cv2.inRange(self.light, (200,) * 3, (255,) * 3), 0) & self._reached
