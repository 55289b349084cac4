"""Remembers the bare map, to tell a die that was lifted from one that is hidden."""

import cv2
import numpy as np

from kiosk.table.motion import Motion, copy_where, differs
from vision.reading import Array, Box

LEARN_EVERY_S = 1.0
MAX_CREDIT = 20
"""How many looks in a row it takes for a new thing, such as a parked mini, to count as part of the map."""
ALIKE = 13
ONLY_LIGHT = 9


class Surface:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.bare = motion.picture.copy()
        self._credit = np.ones(self.bare.shape[:2], np.int8)
        self._learnt_at = motion.now

    def learn(self, dice: list[Box]) -> None:
        motion = self._motion
        if motion.now - self._learnt_at < LEARN_EVERY_S:
            return
        self._learnt_at = motion.now
        open_cells = ~motion.waiting & ~motion.coloured
        for box in dice:
            open_cells[motion.cells(box, 1.2)] = False
        agrees = ~differs(motion.picture, self.bare, ALIKE)
        self._credit += open_cells & agrees & (self._credit < MAX_CREDIT)
        self._credit -= open_cells & ~agrees
        outvoted = self._credit < 0
        copy_where(self.bare, motion.picture, outvoted)
        self._credit[outvoted] = 1

    def is_known_map(self, box: Box, looks: int = 1) -> bool:
        """The middle of the box is as it was, with no die on it, at that many looks or more."""
        core = self._motion.cells(box, 0.6)
        same = ~differs(self._motion.picture[core], self.bare[core], ALIKE)
        return bool((same & (self._credit[core] >= looks)).mean() >= 0.8)

    def is_only_light(self, box: Box) -> bool:
        """The bare map and the projection account for all that is seen in the box."""
        motion, cells = self._motion, self._motion.cells(box, 0.8)
        if motion.light is None:
            return False
        seen, bare, light = (
            each[cells].reshape(-1, 3).astype(float) for each in (motion.picture, self.bare, motion.light)
        )
        # How much the projector adds to the room's light is unknown, and is fitted.
        parts = np.column_stack([bare.ravel(), (bare * light).ravel() / 255])
        fitted = parts @ np.linalg.lstsq(parts, seen.ravel(), rcond=None)[0]
        return bool(np.abs(fitted - seen.ravel()).mean() < ONLY_LIGHT)

    def forget(self, box: Box) -> None:
        """What was taken for map here is a die."""
        self._credit[self._motion.cells(box, 1.2)] = 0

    def is_bare(self, box: Box, around: Array) -> bool:
        """`around` is `surroundings(box)` from when the die was last seen."""
        motion = self._motion
        outer = motion.cells(box, 4.0)
        picture = motion.picture[outer]
        ring = ~motion.coloured & (motion.relit_until < motion.now)
        ring[motion.cells(box, 1.3)] = False
        ring = ring[outer]
        if around.shape != picture.shape:  # the view has shifted at its edge
            around = self.bare[outer]
        kept = ring & ~differs(picture, around, ALIKE)
        # A hand can be much the colour of parchment, but it also lies over what is round the die.
        if (ring & ~kept & differs(picture, self.bare[outer], ALIKE)).sum() > 0.3 * ring.sum():
            return False
        if self.is_known_map(box) or not kept.any():
            return self.is_known_map(box)
        # The map under this die was never seen, and should look like that round it.
        core = motion.picture[motion.cells(box, 0.6)].reshape(-1, 1, 3).astype(np.int16)
        palette = around[kept].reshape(1, -1, 3).astype(np.int16)
        core, palette = core[:: 1 + len(core) // 64], palette[:, :: 1 + palette.shape[1] // 400]
        share_alike = (np.abs(core - palette).max(axis=2) <= ALIKE).mean(axis=1)
        return bool((share_alike >= 0.03).mean() >= 0.7)

    def surroundings(self, box: Box) -> Array:
        return self._motion.picture[self._motion.cells(box, 4.0)].copy()

    def shift(self, matrix: Array) -> None:
        self.bare = warped(self.bare, matrix)


def warped(picture: Array, matrix: Array) -> Array:
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def find_shift(before: Array, after: Array) -> Array | None:
    """The 2 x 3 matrix by which the whole view has moved, if it has."""
    first, second = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (before, after))
    corners = cv2.goodFeaturesToTrack(first, 120, 0.02, 8)
    if corners is None or len(corners) < 12:
        return None
    found, status, _ = cv2.calcOpticalFlowPyrLK(first, second, corners, corners.copy(), winSize=(21, 21), maxLevel=2)
    tracked = status.ravel() == 1
    if tracked.sum() < 12:
        return None
    matrix, inliers = cv2.estimateAffinePartial2D(corners[tracked], found[tracked], ransacReprojThreshold=0.5)
    if matrix is None or inliers.sum() < 0.5 * len(corners):
        return None
    travel = np.linalg.norm(cv2.transform(corners, matrix) - corners, axis=2).max()
    return np.asarray(matrix) if travel >= 0.2 else None
