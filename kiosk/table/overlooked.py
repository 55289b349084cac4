"""At "counters out", reads once more what hands have left behind, for a die that the first look missed."""

from kiosk.table.cells import grow
from kiosk.table.dice import gap
from kiosk.table.missing import NEW_UNDER_LABEL, Probe, Search
from kiosk.table.motion import Motion
from kiosk.table.projection import Throw
from kiosk.table.register import Register
from kiosk.table.scenery import LIKELY_ON_A_MAP, SHOWS_THROUGH
from kiosk.table.surface import BareMap

QUIET_S = 0.4
"""How long the whole table must have been at rest, so that this holds up no other reading."""


class OverlookedDice:
    def __init__(self, motion: Motion, throw: Throw, bare: BareMap, register: Register) -> None:
        self._motion, self._throw, self._bare, self._register = motion, throw, bare, register
        self._handled = motion.grid.mask()

    def follow_hands(self, counters_out: bool) -> None:
        self._handled = (self._handled | self._motion.arms) & counters_out

    def find(self, probe: Probe, search: Search) -> None:
        """Has each such die read again, in white light if it lies under a label."""
        if not self._handled.any():
            return
        motion, grid, width = self._motion, self._motion.grid, self._motion.die_cells
        spots = self._handled & ~(motion.arms | self._throw.lanes | grid.discs(self._register.circles()))
        self._handled &= motion.arms
        if not spots.any():
            return
        spots &= motion.picture.unlikeness(self._bare.picture, 0.7 * width) > NEW_UNDER_LABEL
        for found in (each for region in grid.boxes(grow(spots, 0.3 * width)) for each in search(region)):
            if any(gap(each.box, found.box) < 0.6 for each in self._register.in_sight()):
                continue
            unlike = self._bare.unlikeness(found.box)
            if self._throw.is_tinted(found.box) and found.confidence > LIKELY_ON_A_MAP and unlike > NEW_UNDER_LABEL:
                probe(found.box.centre)
            elif found.sure and unlike > SHOWS_THROUGH:
                motion.unread[grid.window(found.box, 0.8)] = True
