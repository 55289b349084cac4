"""The bare map. It is learnt from the first picture, and put right wherever the table shows that to be wrong."""

from dataclasses import dataclass

import cv2
import numpy as np

from kiosk.table.cells import Window, border, density, fill_gaps, grow, label, patches_at, share, without_specks
from kiosk.table.light import Light
from kiosk.table.motion import Motion
from vision.reading import Array, Box

LEARN_EVERY_S = 1.0
LOOKS_TO_LEARN = 6
"""For how many looks something that is no piece, such as a line in marker pen, must stay to become part of the map."""
SURFACE_EVERY_S = 3.0
SHIFTED_ERROR = 30
WIDEST_PIECE = 3.5
"""In die widths."""
_GUESSED_ERROR = 50


@dataclass(frozen=True, eq=False)
class Surface:
    """What the projection falls on."""

    picture: Array
    """The camera's whole view of the bare map under projected white, at the size of its previews."""
    room: tuple[float, float, float]
    """How bright projected black looks to the camera beside projected white: blue, green and red, from 0 to 1."""


class BareMap:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.picture = motion.picture.copy()
        self._strange_for = np.zeros(motion.grid.shape, np.uint8)
        self.under_dice = motion.grid.mask()
        """Never learnt, or a hand that rests on a die would come to be the map that shows when it is lifted."""
        self._learnt_at = motion.now
        self._surface: Surface | None = None
        self._surface_at, self._published = motion.now, self.picture.colours

    def covered(self, window: Window | None = None) -> Array:
        """The cells that do not show the map."""
        if window:
            return self._motion.picture[window].differs(self.picture[window])
        return without_specks(self._motion.picture.differs(self.picture))

    def unlikeness(self, box: Box) -> float:
        """Of the map's pattern and what is seen in this box."""
        motion = self._motion
        window = motion.grid.window(box, 2)
        unlike = motion.picture[window].unlikeness(self.picture[window], 0.7 * motion.die_cells)
        return float(unlike[motion.grid.disc(window, box.centre, 0.2 * box.size)].mean())

    def is_only_shaded(self, box: Box) -> bool:
        """Whether the middle of this box shows a pattern of the map's, in more or less light."""
        window = self._motion.grid.window(box, 0.6)
        seen, known = self._motion.picture[window], self.picture[window]
        gain = float(np.median((known.colours + 3.0) / (seen.colours + 3.0)))
        return bool(known.colours.std(axis=(0, 1)).max() > 8) and share(seen.brightened(gain).differs(known)) < 0.15

    def adopt(self, cells: Array) -> None:
        """What these cells show now is the map."""
        self.picture.take(self._motion.picture, cells & ~(self._motion.waiting | self._motion.arms | self.under_dice))

    def too_large(self, cells: Array) -> Array:
        """The patches of these cells that cannot be pieces, such as a book or a new sheet of the map."""
        width = self._motion.die_cells
        if np.count_nonzero(cells) < 4 * width**2:
            return self._motion.grid.mask()
        filled = fill_gaps(cells, 0.2 * width)
        seeds = (density(filled, WIDEST_PIECE * width) > 0.9) | (
            border(cells.shape) & (density(filled, 2 * width) > 0.8)
        )
        return patches_at(label(filled), seeds)

    def is_due(self) -> bool:
        return self._motion.now - self._learnt_at >= LEARN_EVERY_S

    def learn(self, covered: Array, pieces: Array) -> None:
        """Takes one look at the cells on which no piece stands."""
        motion = self._motion
        self._learnt_at = motion.now
        in_sight = ~(pieces | grow(motion.waiting | motion.changed | motion.arms, 2))
        covered = grow(covered, 1)
        self._strange_for = (self._strange_for + in_sight) * (covered & ~pieces)
        better_lit = cv2.subtract(self.picture.error, motion.picture.error).max(axis=2) > 8
        self.adopt(in_sight & ((self._strange_for >= LOOKS_TO_LEARN) | (better_lit & ~covered)))

    def shift(self, matrix: Array) -> None:
        """Moving a picture blurs it, so each cell is learnt again when it is next in sight."""
        self.picture = self.picture.shifted(matrix)
        np.maximum(self.picture.error, SHIFTED_ERROR, out=self.picture.error)

    def start_afresh(self, pieces: Array) -> bool:
        """Gives whether it is the same map as before. If so, what is known of it under the pieces is kept."""
        before, self.picture = self.picture, self._motion.picture.copy()
        before = before.brightened(float(np.median((self.picture.colours + 3.0) / (before.colours + 3.0))))
        same = share(without_specks(self.picture.differs(before))[~pieces]) < 0.03
        if same:
            self.picture.take(before, pieces)
        return same

    def surface(self, light: Light, preview: Array) -> Surface:
        """One object for as long as it is nearly right, since the projection that is made from it must be steady."""
        known, motion = self._surface, self._motion
        if known and (motion.now - self._surface_at < SURFACE_EVERY_S or motion.waiting.any()):
            return known
        self._surface_at = motion.now
        room = light.under(np.zeros(3)) / light.under(np.full(3, 255))
        # Under projected lettering the map's own colour is uncertain, and is taken from round about.
        sure = np.equal(cv2.inRange(self.picture.error, (0,) * 3, (_GUESSED_ERROR,) * 3), 255)
        weights, colours = cv2.merge([sure + np.float32(0.01)] * 3), self.picture.colours.astype(np.float32)
        small = cv2.divide(cv2.blur(colours * weights, (9, 9)), cv2.blur(weights, (9, 9)), dtype=cv2.CV_8U)
        cv2.copyTo(self.picture.colours, sure.view(np.uint8), small)
        if known and np.abs(room - known.room).max() < 0.12 and share(cv2.absdiff(small, self._published) > 30) < 0.02:
            return known
        # Where the map is in plain view, the preview has finer detail than the cells.
        size = preview.shape[1::-1]
        in_view = ~grow(self.covered() | motion.blind | (motion.picture.error.max(axis=2) > _GUESSED_ERROR), 1)
        picture = cv2.resize(small, size, interpolation=cv2.INTER_CUBIC)
        sharp = cv2.divide(preview, cv2.resize(light.on_cells, size), dtype=cv2.CV_8U)
        cv2.copyTo(sharp, cv2.resize(in_view.view(np.uint8), size, interpolation=cv2.INTER_NEAREST), picture)
        blue, green, red = room.tolist()
        self._published, self._surface = small, Surface(picture, (blue, green, red))
        return self._surface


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
    if matrix is None or inliers.sum() < 0.4 * len(corners):
        return None
    travel = np.linalg.norm(cv2.transform(corners, matrix) - corners, axis=2).max()
    return np.asarray(matrix) if travel >= 0.3 else None
