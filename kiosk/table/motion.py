"""Finds what moves over the table, what has changed and come to rest, and where arms reach in."""

import cv2
import numpy as np

from kiosk.table.cells import (
    Grid,
    Point,
    border,
    density,
    fill_gaps,
    grow,
    label,
    outline_step,
    patches_at,
    share,
    without_specks,
)
from kiosk.table.relit import Relit
from vision.reading import Array, Box

REST_S = 0.28
"""How long a spot must be still before it is read."""
PATIENCE_S = 1.5
"""How long a still spot waits for an arm or a moving thing that it touches."""
LYING_S = 30.0
"""Whatever reaches in from the edge and keeps still for this long is no arm, but something that lies there."""
LEAST_ARM = 4
"""In squares of a die's width."""
WRIST_GAP = 3
"""In die widths: how much of an arm may be all but invisible."""
SKIPPED_S = 0.5
NEVER = -1e9


class Motion:
    def __init__(self, picture: Relit, grid: Grid, now: float) -> None:
        self.grid, self.now, self.picture = grid, now, picture
        self.die_cells = 10.0
        """A die's width."""
        self.settled = picture.copy()
        """Each cell as it was when last read. Arms are kept out of it."""
        self.moved_at = np.full(grid.shape, NEVER)
        self.unread = ~grid.mask()
        """To be read whether or not it has changed."""
        self.blind = grid.mask()
        """Where the light is changing, so that nothing can be told."""
        self.moving, self.changed, self.arms = grid.mask(), grid.mask(), grid.mask()
        self.new_arms = grid.mask()
        """Those that overlap no arm in the picture before."""
        self.still = ~grid.mask()
        self.waiting = grid.mask()
        """Moving, blind, or changed and not yet read."""
        self.patches = np.zeros(grid.shape, np.int32)
        """Numbers the connected patches of what has changed or is moving."""
        self.skipped = False
        """The last picture came so late that a hand may have been anywhere."""
        self._read_at = np.full(grid.shape, NEVER - 1)
        self.lanes = grid.mask()
        """An arm may not show in their dim light, so what reaches in from them is an arm too."""
        self._border = border(grid.shape)

    def see(self, picture: Relit, now: float, blind: Array) -> Array:
        """Takes the next picture. Gives the cells that are due to be read."""
        if blind.any():
            picture = picture.copy()
            picture.take(self.picture, blind)
        moving = picture.differs(self.picture) & ~self.blind
        self.skipped = now - self.now > SKIPPED_S
        self.picture, self.now, self.blind = picture, now, blind
        if moving.any():
            moving = grow(without_specks(moving), 0.3 * self.die_cells)
            self.moved_at[moving] = now
        self.moving, self.still = moving, self.moved_at <= now - REST_S
        self.changed = without_specks(picture.differs(self.settled))
        restless = ~self.still | blind
        # What only the light has changed, and by no more than could be expected, needs no reading.
        relit = picture.lit_differently(self.settled) & ~restless
        if relit.any():
            self.settled.take(picture, relit & ~grow(self.changed, 2))
        due: Array = self.unread & ~restless
        if not (self.changed.any() or moving.any()):
            self.arms, self.waiting, self.patches = self.grid.mask(), restless, np.zeros_like(self.patches)
            self.new_arms = self.arms
            return due
        filled = self._joined_up()
        self.patches = label(filled | moving)
        before, self.arms = self.arms, self._find_arms(filled)
        self.new_arms = self.arms & ~patches_at(label(self.arms), before) if self.arms.any() else self.arms
        unsettled = self.changed & ~(self.arms & (self._read_at > self.moved_at))
        held_up = (self.arms | patches_at(self.patches, self.changed & restless)) & (self.moved_at > now - PATIENCE_S)
        due |= unsettled & ~restless & ~held_up
        self.waiting = restless | (unsettled & ~due)
        return due

    def accept(self, cells: Array) -> None:
        """These cells have been read."""
        taken = grow(cells, 2) & ~self.waiting & ~self.arms
        self.settled.take(self.picture, taken)
        self.changed = self.changed & ~taken
        self._read_at[cells] = self.now
        self.unread &= ~cells

    def start_afresh(self, picture: Relit) -> None:
        self.picture, self.settled, self.unread = picture, picture.copy(), ~self.grid.mask()
        self.changed, self.arms = self.grid.mask(), self.grid.mask()

    def is_at_rest(self, box: Box) -> bool:
        return not self.waiting[self.grid.window(box, 0.6)].any()

    def last_moved(self, box: Box) -> float:
        return float(self.moved_at[self.grid.window(box, 0.6)].max())

    def glare(self, picture: Relit) -> Array:
        """Washed-out spots that are wider than a piece, where the map mirrors the projector's lens."""
        washed_out = np.equal(cv2.inRange(picture.clipped, (1,) * 3, (255,) * 3), 255)
        if np.count_nonzero(washed_out) < 1.5 * self.die_cells**2:
            return self.grid.mask()
        wide = density(washed_out, 1.7 * self.die_cells) > 0.6
        return np.asarray(wide & (density(washed_out, 7 * self.die_cells) < 0.3))

    def is_changed_all_over(self) -> bool:
        """As when the camera is bumped, the map is swapped, or the light is nothing like what was expected."""
        rows, columns = (side // 6 for side in self.grid.shape)
        changed = (self.changed & self.still)[: 6 * rows, : 6 * columns]
        return share(changed) > 0.006 and share(changed.reshape(6, rows, 6, columns).mean(axis=(1, 3)) > 0.01) > 0.6

    def _joined_up(self) -> Array:
        """The changed cells, with the gaps between them that are narrow, or that have faintly changed too.

        A wrist of the mat's colour would otherwise part a hand from its arm, and the hand would be read as pieces.
        """
        filled = fill_gaps(self.changed, 0.3 * self.die_cells)
        gaps = fill_gaps(filled, WRIST_GAP / 2 * self.die_cells) & ~filled
        if not gaps.any():
            return filled
        faint = self.picture.differs(self.settled, leeway=0.5)
        return np.asarray(filled | (gaps & (density(faint, self.die_cells) > 0.6)))

    def _find_arms(self, filled: Array) -> Array:
        arms = self.grid.mask()
        for number in np.unique(self.patches[self._border | self.lanes]).tolist():
            patch = (self.patches == number) & filled if number else arms[:0]
            if np.count_nonzero(patch) < LEAST_ARM * self.die_cells**2:
                continue
            still_for = self.now - self.moved_at[patch].max()
            if still_for < REST_S or (still_for < LYING_S and not self._has_left(patch)):
                arms |= patch
        return arms

    def _has_left(self, patch: Array) -> bool:
        """Thin lines are left out: those that a hand of the mat's colour hides would outweigh its own outline."""
        before, now = (outline_step(cv2.medianBlur(each.colours, 5), patch) for each in (self.settled, self.picture))
        return before > 1.6 * now


class Trail:
    """Follows the hand that covered a die until it leaves, and every cell that it hid until that has been seen."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.started_at, self._before = motion.now, motion.settled.copy()
        self.labels_tried = False
        """The lettering that it passed over has been tried in white light."""
        self.place_searched = False
        """The full picture has been read all round the die's place."""
        self.may_hide_die = False
        """It went on to the die's mini, round which the map has the die's own colour."""
        self.glimpsed_at: Point | None = None
        """Where on its way the die's face was read, if only for a moment and in a poor light."""
        self._hand, self._swept, self._unseen = (motion.grid.mask() for _ in range(3))

    def follow(self, start: Box | None) -> None:
        """Takes the next picture. Until the die is known to be gone, any hand at `start` may be the one."""
        motion = self._motion
        if start:
            self._hand[motion.grid.window(start, 0.6)] = True
        if motion.skipped and (start or not self.is_over(motion.grid.mask())):
            self._swept[:] = self._unseen[:] = True
            self._hand |= motion.arms
        if self._hand.any():
            # A quick hand jumps from frame to frame, and its arm may join up only outside the picture.
            met = patches_at(motion.patches, self._hand | motion.new_arms)
            self._swept |= met
            self._unseen |= met
            self._hand = patches_at(motion.patches, met & (motion.moving | motion.arms)) | (self._hand & motion.blind)
        self._unseen &= motion.changed | motion.blind

    def is_over(self, margins: Array) -> bool:
        """Nothing can have been put down unseen. A hand may go on resting in the margins."""
        motion = self._motion
        unseen = (self._unseen & (motion.changed | motion.blind)) | (self._swept & motion.unread)
        open_cells = np.count_nonzero(unseen & ~margins) + np.count_nonzero(self._hand & ~margins)
        rolling = (self._hand & motion.moving & ~grow(motion.arms, motion.die_cells)).any()
        return bool(open_cells < 0.1 * motion.die_cells**2 and not rolling)

    def newness(self, width: float) -> Array:
        """For each cell that the hand has been over, how unlike its pattern is to what it was before."""
        return np.asarray(self._motion.picture.unlikeness(self._before, width) * self._swept)

    def passed(self, point: Point) -> bool:
        grid = self._motion.grid
        return bool(self._swept[grid.window(Box.around(point, self._motion.die_cells * grid.cell))].any())
