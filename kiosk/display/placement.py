"""Finds each label a place near its die: off the pieces and other labels, on quiet map, and where it was before."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from pygame import Rect

from calibration.spaces import Array
from kiosk.display.spots import Circle

Size = tuple[float, float]
Line = tuple[Size, Size]


class Judge(Protocol):
    """Says how hard a place is to read on: one rectangle, or rows of left, top, right and bottom."""

    def difficulty(self, rect: Rect) -> float: ...
    def difficulties(self, boxes: Array) -> Array: ...


class Place(NamedTuple):
    anchor: Circle
    slot: int
    """Which of the ways, gaps and growths below."""
    size: Size
    """The label's, before it grows."""
    rect: Rect
    leader: Line

    @property
    def growth(self) -> float:
        return _SLOTS[self.slot][3]

    @property
    def stands_away(self) -> bool:
        return _SLOTS[self.slot][2] > 0


Memory = dict[Hashable, Place]

_GROWTHS = ((1.0, 0.13), (1.3, 0.17), (1.7, 0.22), (2.1, 0.27))
"""How much larger a label is drawn, and the greatest difficulty for which that is enough."""
_GAPS = (0, 22, 48, 80, 120, 170, 220)
"""In text units."""
_WAYS = (
    (1, 0), (-1, 0), (0, -1), (0, 1), (1, -0.6), (-1, -0.6), (1, 0.6), (-1, 0.6),
    (0.6, -1), (-0.6, -1), (0.6, 1), (-0.6, 1), (0.25, -1), (-0.25, -1), (0.25, 1), (-0.25, 1)
)  # fmt: skip
_PER_GROWTH, _PER_DIFFICULTY, _PER_MINI_CROSSED = 0.5, 1.2, 0.6
_PER_NEARER_DIE, _PER_MISLEADING, _PER_OVERLAP = 1, 7, 14
"""What a place costs, against 1 for a gap of 100 text units."""
_SLOTS = [
    (dx, dy, gap, growth, bearable, gap / 100 + order / 200 + _PER_GROWTH * (growth - 1))
    for growth, bearable in _GROWTHS
    for gap in _GAPS
    for order, (dx, dy) in enumerate(_WAYS)
]
_COLUMNS = np.array(_SLOTS, np.float32).T
_MOST_TRIED = 30


class Placer:
    """For one picture. `keep` every label first, and then `place` those that could not stay."""

    def __init__(self, area: Rect, dice: list[Circle], minis: list[Circle], unit: float, surface: Judge | None) -> None:
        """With no `surface` no label grows."""
        self._area, self._unit, self._surface = area, unit, surface
        self._pieces = [die.square(10 * unit) for die in dice] + [mini.square() for mini in minis]
        self._dice = [die.square(-0.1 * die.radius) for die in dice]
        self._minis = [mini.square(-0.2 * mini.radius) for mini in minis]
        self._taken: list[Place] = []

    def keep(self, place: Place, anchor: Circle, size: Size) -> Place | None:
        """The label's old place, unless its die has moved or something else now lies there."""
        if math.dist(place.anchor[:2], anchor[:2]) > 8 * self._unit:
            return None
        if size != place.size or not self._area.contains(place.rect):
            place = self._at(place.anchor, place.slot, size)
        if (
            place.rect.collidelist(self._pieces) >= 0
            or place.rect.collidelist([other.rect for other in self._taken]) >= 0
        ):
            return None
        self._taken.append(place)
        return place

    def place(self, wanted: Sequence[tuple[Circle, Size]]) -> list[Place]:
        """Each label first gets a small place, so that none grows into the only room that another has."""
        first, unsettled = len(self._taken), []
        for anchor, size in wanted:
            if (place := self._obvious(anchor, size)) is None:
                unsettled.append(len(self._taken))
            self._taken.append(place or self._best(anchor, size, len(_SLOTS) // len(_GROWTHS)))
        for index in unsettled if self._surface else ():
            small = self._taken.pop(index)
            self._taken.insert(index, self._best(small.anchor, small.size, len(_SLOTS)))
        return self._taken[first:]

    def _at(self, anchor: Circle, slot: int, size: Size) -> Place:
        """The label touches, from outside, the square round the anchor that is the slot's gap away."""
        dx, dy, gap, growth, *_ = _SLOTS[slot]
        width, height, reach = size[0] * growth, size[1] * growth, anchor.radius + (gap + 12) * self._unit
        x, y = anchor.x + dx * (reach + width / 2), anchor.y + dy * (reach + height / 2)
        rect = Rect(x - width / 2, y - height / 2, width, height).clamp(self._area)
        return Place(anchor, slot, size, rect, leader(anchor, rect))

    def _obvious(self, anchor: Circle, size: Size) -> Place | None:
        """A free and quiet place right beside the die, which spares the search."""
        for place in (self._at(anchor, slot, size) for slot in range(4)):
            rect = place.rect.inflate(5 * self._unit, 5 * self._unit)
            if (
                rect.collidelist(self._pieces) < 0
                and rect.inflate(27 * self._unit, 27 * self._unit).collidelist(self._dice) < 0
                and not any(rect.colliderect(other.rect) or rect.clipline(other.leader) for other in self._taken)
                and not (self._surface and self._surface.difficulty(rect) > _GROWTHS[0][1])
            ):
                return place
        return None

    def _best(self, anchor: Circle, size: Size, slots: int) -> Place:
        near = anchor.square((_GAPS[-1] + 20) * self._unit + _GROWTHS[-1][0] * max(size))
        dice, minis = (
            [rect for rect in near.collideobjectsall(rects) if not rect.collidepoint(anchor[:2])]
            for rects in (self._dice, self._minis)
        )
        labels = near.collideobjectsall([other.rect for other in self._taken])
        leaders = [other.leader for other in self._taken if other.stands_away and near.clipline(other.leader)]
        costs = self._costs(anchor, size, slots, near.collideobjectsall(self._pieces) + labels, dice)
        best, least = 0, math.inf
        for slot in np.argsort(costs)[:_MOST_TRIED].tolist():
            if (cost := costs.item(slot)) >= least:
                break
            *_, rect, line = self._at(anchor, slot, size)
            cost += sum(_PER_MINI_CROSSED for other in minis if other.clipline(line))
            # A leader that runs through a die or a label seems to end there.
            cost += sum(_PER_MISLEADING for other in dice + labels if other.clipline(line))
            cost += sum(_PER_MISLEADING for other in leaders if rect.clipline(other) or _cross(line, other))
            if cost < least:
                best, least = slot, cost
        return self._at(anchor, best, size)

    def _costs(self, anchor: Circle, size: Size, slots: int, taken: list[Rect], dice: list[Rect]) -> Array:
        """Of the first so many slots, all at once, but for their leaders."""
        columns, area = _COLUMNS[:, :slots], self._area
        gap, growth, bearable, costs = columns[2:]
        half = np.array(size, np.float32)[:, None] / 2 * growth
        middle, low, high = np.array([anchor[:2], area.topleft, area.bottomright], np.float32)[..., None]
        centre = middle + columns[:2] * (anchor.radius + (gap + 12) * self._unit + half)
        centre = np.clip(centre, low + half, high - half)
        if taken:
            shared = _shared(centre, half + 2.5 * self._unit, taken)
            costs = costs + _PER_OVERLAP * (np.sign(shared) + shared / (half[0] * half[1] + 1)).sum(0)
        if dice:
            costs = costs + _PER_NEARER_DIE * _shared(centre, half + (gap / 2 + 16) * self._unit, dice).any(0)
        if self._surface:
            difficulty = self._surface.difficulties(np.concatenate([centre - half, centre + half]))
            costs = costs + _PER_DIFFICULTY * np.maximum((difficulty / bearable) ** 2 - 1, 0)
        return np.asarray(costs)


def _shared(centre: Array, half: Array, rects: list[Rect]) -> Array:
    """The area that each of the rectangles, a row, shares with each slot, a column."""
    edges = np.array([(rect.topleft, rect.bottomright) for rect in rects], np.float32)[..., None]
    sides = np.maximum(np.minimum(edges[:, 1], centre + half) - np.maximum(edges[:, 0], centre - half), 0)
    return np.asarray(sides[:, 0] * sides[:, 1])


def leader(anchor: Circle, label: Rect) -> Line:
    """From the anchor's rim to the nearest point on the label's middle line."""
    end = (min(max(anchor.x, label.x + label.h / 2), label.right - label.h / 2), label.centery)
    share = min(1, anchor.radius / max(1, math.dist(anchor[:2], end)))
    return (anchor.x + (end[0] - anchor.x) * share, anchor.y + (end[1] - anchor.y) * share), end


def _cross(one: Line, other: Line) -> bool:
    def parts(line: Line, ends: Line) -> bool:
        (x, y), (to_x, to_y) = line
        first, second = ((to_x - x) * (end[1] - y) - (to_y - y) * (end[0] - x) for end in ends)
        return first * second < 0

    return parts(one, other) and parts(other, one)
