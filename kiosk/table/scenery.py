"""Tells a die from what the reader finds in a printed map or on a mini. A die is something that a hand brought."""

import math
import statistics

import numpy as np

from kiosk.table.cells import share
from kiosk.table.dice import Followed, gap, shows_the_same
from kiosk.table.minis import Minis
from kiosk.table.motion import Motion
from kiosk.table.projection import Throw
from kiosk.table.relit import UNLIKE
from kiosk.table.surface import BareMap
from vision.reading import Box, Reading

LIKELY, LIKELY_ON_A_MAP = 0.4, 0.75
"""The least confidence of a doubtful die that lay among sure ones from the start: in a photo, and under a projector."""
BELIEVED = 0.55
SHOWS_THROUGH = 0.2
"""Below this `unlikeness`, what is seen is the map."""


class Scenery:
    def __init__(self, motion: Motion, throw: Throw, bare: BareMap, minis: Minis) -> None:
        self._motion, self._throw, self._bare, self._minis = motion, throw, bare, minis
        self.known_dice: tuple[Box, ...] = ()
        """Where dice lay before a restart."""
        self.relearnt = False
        """The map was learnt anew while its dice were being followed."""

    def is_false_find(self, followed: Followed, reading: Reading, readings: list[Reading]) -> bool:
        """Whether what is read in a die's place is only the map that it lay on, a hand, or a mini that was probed."""
        if followed.die.dark:
            return False
        if followed.die.provisional and not followed.frames:
            return not reading.sure and not self.origin(reading, readings, probed=True)
        if shows_the_same(followed.die.reading, reading):
            return False
        if not reading.sure and self._is_under_arm(reading.box):
            return True
        if not followed.place.map_known:
            return False
        covered = self._bare.covered(self._motion.grid.window(reading.box, 0.6))
        return share(covered) < 0.15 and self._bare.unlikeness(reading.box) < UNLIKE

    def is_likely(self, reading: Reading, sure_sizes: list[float]) -> bool:
        """Whether something doubtful that lay there from the start is a die rather than scenery."""
        in_company = bool(sure_sizes) and 0.75 < reading.box.size / statistics.median(sure_sizes) < 1.3
        likely = reading.confidence > (LIKELY_ON_A_MAP if self._throw.is_on else LIKELY)
        known = any(gap(reading.box, box) < 0.4 for box in self.known_dice)
        return known or (in_company and likely and not self.relearnt)

    def origin(self, reading: Reading, readings: list[Reading], probed: bool = False) -> bool | None:
        """True if a hand brought this die, None if it is the map or a mini, and False if that cannot be told."""
        motion, grid, box = self._motion, self._motion.grid, reading.box
        core = grid.window(box, 0.6)
        if self._is_under_arm(box):
            return False
        covered = self._bare.covered(core)
        unlike = self._bare.unlikeness(box)
        if unlike < SHOWS_THROUGH and self._bare.is_only_shaded(box):
            return None  # a picture on the map, in a shadow
        if reading.sure:
            brought = share(covered) >= 0.1 or unlike > UNLIKE
            return True if brought else False if share(motion.changed[core]) > 0.3 else None
        # A doubtful die must be more than a part of a mini, or of a die that was read better.
        better = [other.box for other in readings if other.confidence > reading.confidence]
        if any(gap(box, other) < 0.62 for other in better):
            return None
        others = [(other.centre, 0.5 * other.size) for other in better]
        unchanged = not probed and share(motion.changed[core] | motion.unread[core]) < 0.1
        others += [
            each for each in self._minis.circles(1.1) if unchanged or math.dist(each[0], box.centre) > 0.4 * box.size
        ]
        # A cocked die is nearly as round as a base, so one that the reader believes in is left to the GM.
        base = self._minis.base_near(box)
        if base and (reading.confidence < BELIEVED or math.dist(base[0], box.centre) > 0.35 * box.size):
            others.append(base)
        elsewhere = grid.discs(others)[core]
        if unlike > UNLIKE and reading.confidence > LIKELY and share(elsewhere) < 0.25:
            return True  # it may be of the map's own colour
        new = covered & ~elsewhere
        halves = (half for axis in (0, 1) for half in np.array_split(new, 2, axis))
        return (share(new) >= 0.3 and all(share(half) >= 0.2 for half in halves if half.size)) or None

    def _is_under_arm(self, box: Box) -> bool:
        motion, grid = self._motion, self._motion.grid
        return share(motion.arms[grid.window(box, 0.6)]) > 0.5 or share(motion.changed[grid.window(box, 3.5)]) > 0.6
