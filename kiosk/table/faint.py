"""Looks for dice that hardly change the picture: under lettering, in glare, or on ground of their own colour."""

from collections.abc import Callable

import cv2
import numpy as np

from kiosk.table.cells import density, grow
from kiosk.table.minis import Minis
from kiosk.table.motion import NEVER, Motion
from kiosk.table.projection import Throw
from kiosk.table.register import Register
from kiosk.table.relit import UNLIKE
from kiosk.table.surface import BareMap
from vision.reading import Array, Box

FAINT_LEVELS = 6
STRANGE_UNDER_LABEL = 0.3
"""The `unlikeness` from which a spot under projected colour is tried in white."""
RETRY_S = 5.0
"""How long such a spot is left alone if no hand comes. The white light changes it, so it would blink for ever."""
Capture = Callable[[], Array | None]


class FaintDice:
    def __init__(self, motion: Motion, throw: Throw, bare: BareMap, minis: Minis, register: Register) -> None:
        self._motion, self._throw, self._bare, self._minis, self._register = motion, throw, bare, minis, register
        self._compared_at = np.full(motion.grid.shape, motion.now)
        self._tried_at = np.full(motion.grid.shape, NEVER)

    def follow_hands(self) -> None:
        self._tried_at[self._motion.arms] = NEVER

    def look_under_labels(self, image: Array, due: Array) -> None:
        """Under lettering a die may be neither read nor counted as a thing, but it hides the map's pattern."""
        motion, grid, width = self._motion, self._motion.grid, self._motion.die_cells
        spots = due & self._throw.tinted & ~grow(motion.arms | self._throw.lanes, 0.5 * width)
        spots &= ~grid.discs([(at, 1.3 * radius) for at, radius in self._register.circles() + self._minis.circles(1.0)])
        spots &= self._tried_at < motion.now - RETRY_S
        if not spots.any():
            return
        spots &= density(motion.changed, 2.5 * width) < 0.35  # or it is a shadow
        strange, new = (motion.picture.unlikeness(each, 0.7 * width) for each in (self._bare.picture, motion.settled))
        _, most, _, peak = cv2.minMaxLoc(np.minimum(strange, new) * spots)
        if most > STRANGE_UNDER_LABEL:
            box = Box.around(grid.point(*peak), width * grid.cell)
            self._register.probe(image, box, dark=False)
            self._tried_at[grid.discs([(box.centre, 0.7 * box.size)])] = motion.now

    def look_for_camouflage(self, pieces: Array) -> None:
        """Has each spot read that a hand has been at, and that has kept the map's colours but lost its pattern."""
        motion = self._motion
        handled = (motion.moved_at > self._compared_at) & motion.still
        if not handled.any():
            return
        handled &= ~grow(motion.waiting | motion.changed | motion.arms, 0.5 * motion.die_cells)
        np.copyto(self._compared_at, motion.now, where=handled)
        unlike = motion.picture.unlikeness(self._bare.picture, 0.7 * motion.die_cells) > UNLIKE
        motion.unread |= unlike & handled & ~pieces & ~self._throw.lanes

    def look_into_glare(self, capture: Capture) -> None:
        """A pale die there hardly changes the picture, so a faint mark is tried in the dark."""
        motion, grid = self._motion, self._motion.grid
        glare = motion.glare(motion.settled)
        if not glare.any() or (motion.waiting | motion.arms)[grow(glare, motion.die_cells)].any():
            return
        glare = grow(glare, 0.3 * motion.die_cells) & ~self._throw.tinted & ~grid.discs(self._register.circles())
        darker = cv2.cvtColor(cv2.subtract(motion.settled.colours, motion.picture.colours), cv2.COLOR_BGR2GRAY)
        marked = glare & (darker > FAINT_LEVELS + np.median(darker[glare])) if glare.any() else glare
        _, most, _, peak = cv2.minMaxLoc(density(marked, motion.die_cells))
        if most > 0.08 and (image := capture()) is not None:
            self._register.probe(image, Box.around(grid.point(*peak), motion.die_cells * grid.cell), dark=True)
            motion.accept(glare)
