"""Tells whether the map shows where a die lay, or something only hides the die."""

import math
from dataclasses import replace

import cv2
import numpy as np

from kiosk.table.cells import edges, share
from kiosk.table.dice import Followed, Place, gap
from kiosk.table.minis import Minis
from kiosk.table.motion import Motion
from kiosk.table.register import Register
from kiosk.table.relit import Relit
from kiosk.table.surface import BareMap
from vision.reading import Array

ROUGH_MATCH = 12
"""In levels: how far off a map may be that was learnt in another light, or before the camera was bumped."""
NO_PIECE = 0.45
"""Below this `prominence`, a spot whose map was never seen is taken to be bare."""


class BareSpots:
    def __init__(self, motion: Motion, bare: BareMap, minis: Minis, register: Register) -> None:
        self._motion, self._bare, self._minis, self._register = motion, bare, minis, register

    def find(self) -> None:
        """Takes each hidden die for gone whose place is bare."""
        motion = self._motion
        for followed in self._register.followed:
            if followed.die.presence != "covered" or not motion.is_at_rest(followed.box):
                continue
            stirred_at = motion.moved_at[followed.place.window].max()
            if stirred_at < followed.sought_at - 1 and motion.now < followed.sought_at + 1:
                continue
            followed.sought_at = motion.now
            if self._is_bare(followed):
                followed.die = replace(followed.die, presence="gone", dark=False)

    def _is_bare(self, followed: Followed) -> bool:
        """Another die in its place counts too."""
        motion, grid, box, place = self._motion, self._motion.grid, followed.box, followed.place
        others = (each.die for each in self._register.in_sight() if gap(each.box, box) < 0.5)
        if any(die.reading.sure or (followed.guessed and not die.provisional) for die in others):
            return True
        # Only what came after the die can be hiding it.
        later = [each.mini for each in self._minis.standing if each.mini.placed_at > followed.die.placed_at]
        if any(math.dist(mini.at, box.centre) < 0.8 * mini.radius for mini in later):
            return False
        window, bare = place.window, self._bare.picture[place.window]
        dice = self._register.circles(but=followed)
        pieces = grid.discs(dice + self._minis.circles(1.15))[window]
        core = grid.disc(window, box.centre, 0.38 * box.size)
        core &= ~grid.discs(dice + [(mini.at, 1.15 * mini.radius) for mini in later])[window]
        ring = ~grid.disc(window, box.centre, 0.8 * box.size) & ~pieces & ~motion.blind[window]
        if not (core.any() and ring.any()):
            return False
        picture = _without_shade(motion.picture[window], bare, ring)
        # A hand can be much the colour of the mat, but it also hides the lines that are printed round the die.
        hidden = picture.differs(place.picture) & picture.differs(bare)
        lines = ring & (edges(bare.colours).max(axis=2) > 24) & (bare.error.max(axis=2) < 20)
        under_arm, lines_hidden = motion.arms[window][core].any(), np.count_nonzero(hidden[lines])
        if share(hidden[ring]) > 0.25 or lines_hidden > max(6, 0.35 * np.count_nonzero(lines)):
            return False
        if under_arm and share(~hidden[lines]) < 0.9:
            return False
        as_before = _without_shade(picture, place.before, ring)
        if _shows(picture, bare, place, core & ~pieces) or _shows(as_before, place.before, place, core):
            return True
        # In the projector's glare, the map does not look as it did in another light.
        known = place.map_known and share(picture.lit_differently(bare)[core]) < 0.5
        if known or motion.arms[window].any() or share(picture.differs(place.picture)[core]) < 0.25:
            return False
        if self._minis.prominence(motion.picture, box.centre, 0.6 * box.size) >= NO_PIECE:
            return False
        pieces = grid.discs(dice + self._minis.circles(1.1))
        self._bare.picture.take(motion.picture, grid.discs([(box.centre, box.size)]) & ~pieces)
        return True


def _shows(picture: Relit, ground: Relit, place: Place, core: Array) -> bool:
    """Whether the cells on which a die lay match the ground, and much better than they did with the die."""
    if not core.any():
        return False
    known = cv2.GaussianBlur(ground.colours, (3, 3), 0)[core].astype(np.float32)

    def distance(seen: Relit) -> float:
        # Under another projection, the whole spot may be off by one tint.
        apart = cv2.GaussianBlur(seen.colours, (3, 3), 0)[core] - known
        leeway = (cv2.max(seen.error, ground.error)[core] * known).mean(axis=0) / 255
        return float(np.abs(apart - np.clip(apart.mean(axis=0), -leeway, leeway)).mean())

    now, then = distance(picture), distance(place.picture)
    return now < (0.6 * then if share(picture.differs(ground)[core]) < 0.15 else min(0.35 * then, ROUGH_MATCH))


def _without_shade(picture: Relit, bare: Relit, cells: Array) -> Relit:
    """The picture, as bright in these cells as the bare map is."""
    ratios = (bare.colours[cells].sum(axis=1) + 3.0) / (picture.colours[cells].sum(axis=1) + 3.0)
    return picture.brightened(float(np.clip(np.median(ratios), 0.8, 1.6)))
