"""Follows the minis, and whatever else is put down that is not read as a die."""

import itertools
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from kiosk.table.appearance import histogram, likeness, rarity, roundness
from kiosk.table.assignment import cheapest_assignment
from kiosk.table.cells import Point, Window, border, density, fill_gaps, grow, outline_step, share
from kiosk.table.motion import Motion
from kiosk.table.relit import Relit
from kiosk.table.surface import BareMap
from vision.reading import Array, Box

BASE = 0.63
"""The radius of an ordinary base, in die widths."""
SAME_MINI = 0.62
"""The least likeness of a mini's colours before and after it is moved."""
STANDS_OUT = 0.62
"""From this `prominence` up, something beside a die is taken for a mini although it was never seen to move."""
IN_HAND_S, ONE_MOVE_S = 60.0, 3.0
MOST_THINGS = 200
Circle = tuple[Point, float]


@dataclass(frozen=True)
class Mini:
    id: int
    at: Point
    radius: float
    """Both are in camera pixels."""
    placed_at: float = -math.inf


@dataclass(eq=False)
class Thing:
    """The watcher's own notes on a mini, a token, or a die that could not be read."""

    mini: Mini
    colours: Array
    small: bool = False
    """It fills too little of a base to be a mini."""
    in_map: bool = False
    """It stood there from the start, so the bare map has it too."""
    moved: bool = False
    """It is known to have come from elsewhere on the table."""
    came_from: Point | None = None
    taken_at: float = math.inf
    away_for: float = math.inf
    """How long it was off the table before it was put here."""
    guessed_at: float | None = None
    """When it was taken for a mini only because a die was put beside it."""

    @property
    def may_be_a_die(self) -> bool:
        """Colours alone do not make it a mini: a black die looks much like a dark mini that left long ago."""
        return not self.moved or self.away_for > ONE_MOVE_S


class Minis:
    def __init__(self, motion: Motion, bare: BareMap, serials: "itertools.count[int]") -> None:
        self._motion, self._bare, self._serials = motion, bare, serials
        self.standing: list[Thing] = []
        self.in_hand: list[Thing] = []

    @property
    def _base(self) -> float:
        return BASE * self._motion.die_cells * self._motion.grid.cell

    def circles(self, scale: float) -> list[Circle]:
        return [(thing.mini.at, scale * thing.mini.radius) for thing in self.standing]

    def update(self, due: Array, dice: Array) -> list[Thing]:
        """Takes the cells that have changed and come to rest, and those of dice and lanes. Gives what was put down."""
        motion, grid = self._motion, self._motion.grid
        due = due & motion.changed & ~motion.arms
        if not due.any():
            return []
        covered = self._bare.covered() & ~motion.waiting & ~motion.arms & ~dice
        scenery = self._bare.too_large(due)
        # The projector's glare comes and goes with the light on it, and is no thing.
        scenery |= grow(motion.glare(motion.picture) | motion.glare(motion.settled), 1.2 * motion.die_cells)
        taken = [thing for thing in self.standing if self._share_of(due & ~dice, thing.mini) > 0.3]
        for thing in taken:
            self.standing.remove(thing)
            thing.taken_at = motion.now
        self.in_hand = [each for each in self.in_hand + taken if motion.now - each.taken_at < IN_HAND_S][-MOST_THINGS:]
        known = [(each.mini.at, 1.25 * each.mini.radius) for each in self.standing if not each.in_map]
        covered &= grow(due, BASE * motion.die_cells) & ~scenery & ~grid.discs(known)
        covered &= ~grow(border(grid.shape), 0.7 * motion.die_cells)  # where only shoulders and their shadows come
        arrived = []
        for at, radius, small in self._blobs(covered):
            if self._share_of(due & covered, Mini(0, at, radius)) < 0.1:
                continue  # an old flaw in the bare map, beside what has changed
            if self._is_vacated(at, radius, covered, taken):
                if all(math.dist(thing.mini.at, at) > 1.5 * radius for thing in taken) and not small:
                    self.in_hand.append(replace(self._thing(self._bare.picture, at, radius), taken_at=motion.now))
                self._bare.adopt(grid.discs([(at, 1.8 * radius)]) & ~dice & ~grid.discs(self.circles(1.1)))
            elif len(self.standing) < MOST_THINGS:
                arrived.append(replace(self._thing(motion.picture, at, radius), small=small))
                arrived[-1].mini = replace(arrived[-1].mini, placed_at=motion.now)
                self.standing.append(arrived[-1])
        self._recognise()
        return arrived

    def look_beside(self, die: Box, dice: Array) -> None:
        """Finds the mini that a die was put beside, if that has stood still since before the kiosk was watching."""
        motion, grid, base = self._motion, self._motion.grid, self._base
        beside = (thing for thing in self.standing if not thing.small)
        if any(math.dist(each.mini.at, die.centre) < each.mini.radius + 1.7 * base for each in beside):
            return
        window = self._surroundings(die.centre)
        taken = dice | motion.waiting | motion.arms | grid.discs(self.circles(1.0))
        usable = grid.disc(window, die.centre, 3.4 * base) & ~grow(taken[window], 0.4 * base / grid.cell)
        _, best, _, (column, row) = cv2.minMaxLoc(self._prominences(motion.picture, window, base) * usable)
        if best > STANDS_OUT and len(self.standing) < MOST_THINGS:
            at = grid.point(window[1].start + column, window[0].start + row)
            self.standing.append(replace(self._thing(motion.picture, at, base), in_map=True, guessed_at=motion.now))

    def prominence(self, picture: Relit, at: Point, radius: float) -> float:
        """How much like a piece the thing at that spot is, by its outline and its colours. A bare map gives near 0."""
        window = self._surroundings(at)
        near = self._motion.grid.disc(window, at, 0.45 * radius)
        return float(self._prominences(picture, window, radius)[near].max(initial=0))

    def base_near(self, box: Box) -> Circle | None:
        """Something put in or against this box that is as round and as wide as a mini's base."""
        motion, grid = self._motion, self._motion.grid
        if self._base < 0.52 * box.size:
            return None
        window = grid.window(Box.around(box.centre, 5.5 * self._base))
        round_by = roundness(motion.picture.colours[window], self._base / grid.cell)
        _, best, _, (column, row) = cv2.minMaxLoc(round_by * grid.disc(window, box.centre, 1.35 * self._base))
        at = grid.point(window[1].start + column, window[0].start + row)
        filled = share(fill_gaps(self._bare.covered(window), 1)[grid.disc(window, at, 0.9 * self._base)])
        return (at, 1.15 * self._base) if filled > (0.8 if best > 0.45 else 0.95) and best > 0.25 else None

    def drop_stale(self, covered: Array) -> None:
        """Forgets each thing in whose place the map shows: it was a shadow, or went too gradually to be noticed."""
        there = covered | self._motion.waiting | self._motion.changed
        self.standing = [each for each in self.standing if each.in_map or self._share_of(there, each.mini) > 0.1]

    def drop_guessed_at(self, moment: float) -> None:
        self.standing = [each for each in self.standing if each.guessed_at != moment]

    def drop_at(self, dice: list[Box]) -> None:
        """What stands in these places has turned out to be a die."""
        self.standing = [
            each for each in self.standing if all(math.dist(each.mini.at, die.centre) > 0.6 * die.size for die in dice)
        ]

    def shift(self, matrix: Array) -> None:
        """The whole view has moved by this matrix, in camera pixels."""
        for thing in self.standing:
            x, y = (matrix @ (*thing.mini.at, 1)).tolist()
            thing.mini = replace(thing.mini, at=(x, y))

    def start_afresh(self) -> None:
        """The bare map has been learnt anew, with whatever stands on it."""
        for thing in self.standing:
            thing.in_map = True
        picture = self._motion.picture
        self.standing = [
            thing
            for thing in self.standing
            if likeness(thing.colours, self._thing(picture, thing.mini.at, thing.mini.radius).colours) > SAME_MINI
        ]

    def _surroundings(self, at: Point) -> Window:
        return self._motion.grid.window(Box.around(at, 12 * self._base))

    def _prominences(self, picture: Relit, window: Window, radius: float) -> Array:
        colours, cells = picture.colours[window], radius / self._motion.grid.cell
        side = 2 * round(0.7 * cells) + 1
        return np.asarray(roundness(colours, cells) + 0.5 * cv2.blur(rarity(colours), (side, side)))

    def _share_of(self, cells: Array, mini: Mini) -> float:
        window = self._motion.grid.window(Box.around(mini.at, 2 * mini.radius))
        return share(cells[window][self._motion.grid.disc(window, mini.at, mini.radius)])

    def _blobs(self, covered: Array) -> list[tuple[Point, float, bool]]:
        """The centre and radius of each patch that could be a part of a die, and whether it is small for a mini."""
        grid, width = self._motion.grid, self._motion.die_cells
        blobs: list[tuple[Point, float, bool]] = []
        while len(blobs) < MOST_THINGS and density(covered, 0.7 * width).max() > 0.27:
            filled = fill_gaps(covered, 0.15 * width)
            fullness = density(filled, 1.1 * width) + 0.5 * density(covered, 0.7 * width)
            depth = cv2.distanceTransform(filled.view(np.uint8), cv2.DIST_L2, 3)
            _, _, _, (column, row) = cv2.minMaxLoc(cv2.scaleAdd(depth, 1 / width, fullness))
            at, radius = grid.point(column, row), float(depth[row, column]) * grid.cell
            radius = radius if radius > 1.4 * self._base else self._base
            blobs.append((at, radius, self._share_of(filled, Mini(0, at, radius)) < 0.45))
            covered = covered & ~grid.discs([(at, 1.35 * radius)])
        return blobs

    def _is_vacated(self, at: Point, radius: float, covered: Array, taken: list[Thing]) -> bool:
        """A spot that differs from the bare map may be one that a piece has left, which was there from the start."""
        pictures, grid = (self._bare.picture, self._motion.picture), self._motion.grid
        was, now = (self.prominence(picture, at, radius) for picture in pictures)
        window = grid.window(Box.around(at, 4 * radius))
        patch = fill_gaps(covered[window], 2) & grid.disc(window, at, 1.4 * radius)
        step_was, step_now = (outline_step(picture.colours[window], patch) for picture in pictures)
        expected = any(thing.in_map and math.dist(thing.mini.at, at) < radius for thing in taken)
        return was - now + 0.5 * math.log(step_was / step_now) > (0.05 if expected else 0.15)

    def _thing(self, picture: Relit, at: Point, radius: float) -> Thing:
        window = self._motion.grid.window(Box.around(at, 2 * radius))
        colours = picture.colours[window][self._motion.grid.disc(window, at, 0.85 * radius)]
        return Thing(Mini(next(self._serials), at, radius), histogram(colours))

    def _recognise(self) -> None:
        """Gives each thing that has just been put down the id of the one like it that was picked up."""
        now = self._motion.now
        new = [each for each in self.standing if not each.moved and now - each.mini.placed_at < 3]
        if not (new and self.in_hand):
            return
        costs = np.full((len(new), len(self.in_hand) + len(new)), 1 - SAME_MINI)
        for (row, thing), (column, old) in itertools.product(enumerate(new), enumerate(self.in_hand)):
            waited = 0.1 * (now - old.taken_at) / IN_HAND_S
            costs[row, column] = 1 - likeness(thing.colours, old.colours) + waited + 0.1 * (thing.small != old.small)
            if _is_unmoved(thing, old):  # only the light on it has changed
                costs[row, column] -= 0.4
        in_hand = list(self.in_hand)
        for thing, column in zip(new, cheapest_assignment(costs), strict=True):
            if column < len(in_hand):
                old = in_hand[column]
                placed_at = old.mini.placed_at if _is_unmoved(thing, old) else thing.mini.placed_at
                thing.mini = replace(thing.mini, id=old.mini.id, placed_at=placed_at)
                thing.moved, thing.small = not old.small, thing.small and old.small
                thing.away_for, thing.came_from = now - old.taken_at, old.mini.at
                self.in_hand.remove(old)


def _is_unmoved(new: Thing, old: Thing) -> bool:
    return math.dist(new.mini.at, old.mini.at) < 0.4 * old.mini.radius and new.mini.placed_at - old.taken_at < 3
