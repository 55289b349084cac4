"""Decides what became of a die that is out of sight: it is hidden, it was carried elsewhere, or it was lifted.

A lift ends a turn, so it needs evidence for each of these: the map shows in the die's place; the hand has left; all
that the hand hid has been seen since; and nothing was put down there that could be the die.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from kiosk.table.carried import CarriedDice
from kiosk.table.cells import Point, border, grow, share
from kiosk.table.dice import NUDGE, Followed, could_be, gap, shows_the_same
from kiosk.table.minis import Circle, Minis
from kiosk.table.motion import Motion, Trail
from kiosk.table.projection import Throw
from kiosk.table.register import Register
from kiosk.table.scenery import BELIEVED
from kiosk.table.surface import BareMap
from vision.reading import Array, Box, Reading

WITH_MINI_S = 6.0
"""How long a lift waits while a mini that left together with the die is still in the air."""
FORGET_S = 300.0
"""Longer than a turn, during which a lifted counter still means that the turn has started."""
ROLLED_S = 8.0
"""A die that lies no longer than this was only rolled, and says nothing of where a mini stands."""
MOST_LIFTED = 64
NEW_PATTERN = 0.45
NEW_UNDER_LABEL = 0.1
"""A dark or clear die under lettering changes the pattern as little as this."""
MOVED_S, BESIDE = 8.0, 2.5
"""A counter may follow its mini this long after, and be put this many die widths from it."""
CAMOUFLAGE = 30
"""In levels: on ground this close to its own colour, a die may be neither noticed nor read."""
Probe = Callable[[Point], None]
"""Has a spot tried in white light."""
Search = Callable[[Box], list[Reading]]
"""Reads a region of the full picture, whether or not it seems to have changed."""


class MissingDice:
    def __init__(self, motion: Motion, throw: Throw, bare: BareMap, minis: Minis, register: Register) -> None:
        self._motion, self._throw, self._bare, self._minis, self._register = motion, throw, bare, minis, register
        self._carried = CarriedDice(motion, throw, register)

    def follow_hands(self) -> None:
        motion = self._motion
        for followed in self._register.followed:
            lying = followed.die.presence in ("seen", "covered")
            disturbed = lying and share(motion.changed[motion.grid.window(followed.box, 0.6)]) > 0.15
            if disturbed and followed.trail is None:
                followed.trail = Trail(motion)
            if followed.trail:
                followed.trail.follow(followed.box if disturbed else None)

    def review(self, probe: Probe, search: Search) -> None:
        dice, now = self._register.followed, self._motion.now
        self._carried.follow()
        for followed in list(dice):
            self._note_glimpse(followed)
            if followed.die.presence == "gone" and self._carried.hand_is_done(followed):
                self._hide_or_lift(followed, probe, search)
            if followed.die.presence != "seen" and now - followed.die.left_at > FORGET_S:
                dice.remove(followed)
        lifted = sorted((each for each in dice if each.die.presence == "lifted"), key=lambda each: each.die.lifted_at)
        for followed in lifted[:-MOST_LIFTED]:  # or in quick play they would fill the register
            dice.remove(followed)

    def _hide_or_lift(self, followed: Followed, probe: Probe, search: Search) -> None:
        """The die is gone from its place, and its hand has left."""
        die, motion = followed.die, self._motion
        if followed.trail and not followed.guessed and self._may_be_camouflaged(followed, followed.trail):
            followed.trail.may_hide_die = True
        if at := self._put_down_unread(followed):
            self._hide_at(followed, at)
        elif followed.trail and (at := followed.trail.glimpsed_at):
            followed.trail.glimpsed_at = None
            self._hide_at(followed, at)
        elif at := self._read_nearby(followed, search):
            self._hide_at(followed, at)
            motion.unread[motion.grid.window(followed.box, 0.8)] = True
        elif at := self._new_pattern(followed):
            if self._has_settled(at):
                self._hide_at(followed, at)
        elif followed.trail and (at := self._under_label(followed.trail)):
            if self._has_settled(at):
                followed.trail.labels_tried = True
                probe(at)
        elif followed.trail and followed.trail.may_hide_die:
            return
        elif not (self._mini_in_the_air(followed) or self._put_down_alike(followed)):
            followed.die, followed.trail = replace(die, presence="lifted", lifted_at=motion.now, closeup=None), None
            if die.left_at - followed.arrived_at < ROLLED_S:
                self._minis.drop_guessed_at(followed.arrived_at)

    def _has_settled(self, at: Point) -> bool:
        """Until then, what is new there may be the edge of the hand's shadow."""
        motion = self._motion
        return motion.is_at_rest(Box.around(at, 3 * motion.die_cells * motion.grid.cell))

    def _put_down_unread(self, followed: Followed) -> Point | None:
        """Something that the same hand has put down, and that is neither a known mini nor a die that could be read."""
        trail = followed.trail
        new = (each for each in self._minis.standing if each.mini.placed_at > followed.die.left_at)
        return next((t.mini.at for t in new if t.may_be_a_die and (trail is None or trail.passed(t.mini.at))), None)

    def _put_down_alike(self, followed: Followed) -> bool:
        """Whether the same hand has put down a die with the same face, whichever die that has been taken for."""
        die, trail = followed.die, followed.trail
        new = (each.die for each in self._register.in_sight() if each.die.placed_at > die.left_at)
        alike = (each.reading.box for each in new if shows_the_same(each.reading, die.reading))
        return trail is not None and any(trail.passed(box.centre) for box in alike)

    def _read_nearby(self, followed: Followed, search: Search) -> Point | None:
        """Where the reader finds the die after all: nudged under its own ring, or beside a mini that was just moved."""
        die, trail = followed.die, followed.trail
        regions = [Box.around(at, 2 * reach) for at, reach in self._just_moved() if trail is None or trail.passed(at)]
        if trail and not trail.place_searched:
            trail.place_searched = True
            regions.append(Box.around(followed.box.centre, 2 * NUDGE * followed.box.size))
        for region in regions:
            for found in search(region):
                known = any(gap(each.box, found.box) < 0.5 for each in self._register.in_sight())
                if known or found.confidence <= BELIEVED:
                    continue
                # A mini of the die's colour, which has stood there all along, can pass for a doubtful die.
                new = self._bare.unlikeness(found.box) > NEW_UNDER_LABEL
                if shows_the_same(found, die.reading) or (new and could_be(die, found, False)):
                    return found.box.centre
        return None

    def _may_be_camouflaged(self, followed: Followed, trail: Trail) -> bool:
        """Whether the hand went on to where the die's mini now stands, and the die might not show there."""
        motion, box, place = self._motion, followed.box, followed.place
        since, reach = max(followed.die.placed_at, motion.now - MOVED_S), BESIDE * box.size
        moved = ((each.mini, each.came_from) for each in self._minis.standing if each.came_from)
        own = (mini for mini, came_from in moved if math.dist(came_from, box.centre) < reach)
        spots = [(mini.at, reach) for mini in own if mini.placed_at > since and trail.passed(mini.at)]
        if not spots:
            return False
        colour = place.picture.colours[motion.grid.disc(place.window, box.centre, 0.38 * box.size)].mean(axis=0)
        ground = cv2.blur(self._bare.picture.colours, (5, 5))[motion.grid.discs(spots)]
        return share(np.abs(ground - colour).max(axis=1) < CAMOUFLAGE) > 0.05

    def _note_glimpse(self, followed: Followed) -> None:
        """Elsewhere than beside a mini that was just moved, such a face is most likely a label's own number."""
        die, trail = followed.die, followed.trail
        if trail is None or die.presence == "seen":
            return
        for other in self._register.in_sight():
            at, alike = other.box.centre, other.die.provisional and shows_the_same(other.die.reading, die.reading)
            if alike and trail.passed(at) and any(math.dist(at, mini) < reach for mini, reach in self._just_moved()):
                trail.glimpsed_at = at

    def _just_moved(self) -> list[Circle]:
        """Where a counter that follows its mini may be put."""
        motion = self._motion
        reach = BESIDE * motion.die_cells * motion.grid.cell
        return [(each.mini.at, reach) for each in self._minis.standing if each.mini.placed_at > motion.now - MOVED_S]

    def _new_pattern(self, followed: Followed) -> Point | None:
        """Where the same hand has left something that has the map's colours, and that the reader has not found."""
        return self._newest(followed.trail, NEW_PATTERN) if followed.trail else None

    def _under_label(self, trail: Trail) -> Point | None:
        """Once for each hand: where under lettering it may have left the die, beside a mini that was just moved."""
        if trail.labels_tried:
            return None
        within = self._throw.tinted & self._motion.grid.discs(self._just_moved())
        return self._newest(trail, NEW_UNDER_LABEL, within) if within.any() else None

    def _newest(self, trail: Trail, least: float, within: Array | bool = True) -> Point | None:
        """The spot with no known piece whose pattern the hand has changed most, if by more than `least`."""
        motion, grid, width = self._motion, self._motion.grid, self._motion.die_cells
        new = np.minimum(trail.newness(0.7 * width), motion.picture.unlikeness(self._bare.picture, 0.7 * width))
        dice = (each for each in self._register.followed if each.die.presence != "lifted")
        known = grid.discs([(each.box.centre, 1.1 * each.box.size) for each in dice] + self._minis.circles(1.6))
        unsure = motion.changed | motion.arms | self._throw.lanes | border(grid.shape)
        _, most, _, peak = cv2.minMaxLoc(new * (within & ~(known | grow(unsure, width))))
        return grid.point(*peak) if most > least else None

    def _hide_at(self, followed: Followed, at: Point) -> None:
        followed.move_to(at)
        followed.die = replace(followed.die, presence="covered", placed_at=self._motion.now)
        followed.place, followed.guessed = self._register.place_of(followed.box, brought=True), True

    def _mini_in_the_air(self, followed: Followed) -> bool:
        left_at = followed.die.left_at
        return self._motion.now - left_at < WITH_MINI_S and any(
            not thing.small
            and thing.taken_at > left_at - 1
            and math.dist(thing.mini.at, followed.box.centre) < thing.mini.radius + 1.6 * followed.box.size
            for thing in self._minis.in_hand
        )
