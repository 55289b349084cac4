"""Finds each label a place near its die: off the pieces and other labels, on quiet map, and where it was before."""

import math
from collections.abc import Callable, Hashable
from typing import NamedTuple

from pygame import Rect

from kiosk.display.compensation import PLAIN
from kiosk.display.spots import Circle

Size = tuple[float, float]


class Slot(NamedTuple):
    """A way from the die, and a gap in text units."""

    dx: float
    dy: float
    gap: float
    cost: float


class Place(NamedTuple):
    anchor: Circle
    slot: Slot
    growth: float


Memory = dict[Hashable, Place]

_GROWTHS = ((1.0, 0.15), (1.2, 0.24), (1.45, 0.31), (1.7, 0.36), (2.0, math.inf))
"""How much larger a label is drawn, and the greatest difficulty for which that is enough."""
_WAYS = (
    (1, 0), (-1, 0), (0, -1), (0, 1), (1, -0.6), (-1, -0.6), (1, 0.6), (-1, 0.6),
    (0.6, -1), (-0.6, -1), (0.6, 1), (-0.6, 1)
)  # fmt: skip
_SLOTS = [
    Slot(dx, dy, gap, gap / 100 + order / 200)
    for gap in (0, 22, 48, 80, 120, 170, 220)
    for order, (dx, dy) in enumerate(_WAYS)
]
_PER_DIFFICULTY, _PER_MINI_CROSSED, _PER_MISLEADING, _PER_OVERLAP = 16.0, 0.45, 4.0, 8.0
"""What a place costs, against 1 for a gap of 100 text units."""


class Placer:
    """For one picture. `keep` every label first, and then `place` those that could not stay."""

    def __init__(
        self, area: Rect, dice: list[Circle], minis: list[Circle], unit: float, difficulty: Callable[[Rect], float]
    ) -> None:
        self._area, self._unit, self._difficulty = area, unit, difficulty
        self._taken = [die.square(10 * unit) for die in dice] + [mini.square() for mini in minis]
        self._minis = [mini.square(-0.2 * mini.radius) for mini in minis]
        self._misleading = [die.square(-0.1 * die.radius) for die in dice]
        """Dice and labels: a leader that runs through one seems to end there."""
        self._leaders: list[tuple[Size, Size]] = []

    def keep(self, place: Place, anchor: Circle, size: Size) -> Rect | None:
        """The label's old place, unless its die has moved or something else now lies there."""
        rect = self._rect(place.anchor, place.slot, size)
        if math.dist(place.anchor[:2], anchor[:2]) > 8 * self._unit or rect.collidelist(self._taken) >= 0:
            return None
        return self.take(place, size)

    def place(self, anchor: Circle, size: Size) -> Place:
        """`size` is the label's before it grows."""
        place = Place(anchor, self._best(anchor, size), 1.0)
        difficulty = self._difficulty(self._rect(anchor, place.slot, size))
        for growth, _ in reversed(_GROWTHS[1 : 1 + sum(difficulty > most for _, most in _GROWTHS)]):
            grown = (size[0] * growth, size[1] * growth)
            slot = self._best(anchor, grown)
            if self._rect(anchor, slot, grown).collidelist(self._taken) < 0:
                return Place(anchor, slot, growth)
        return place

    def take(self, place: Place, size: Size) -> Rect:
        rect = self._rect(place.anchor, place.slot, size)
        self._taken.append(rect)
        self._misleading.append(rect)
        self._leaders.append(leader(place.anchor, rect))
        return rect

    def _best(self, anchor: Circle, size: Size) -> Slot:
        best, least = _SLOTS[0], math.inf
        near = anchor.square(_SLOTS[-1].gap * self._unit + max(size) + 20 * self._unit)
        taken = [self._taken[index] for index in near.collidelistall(self._taken)]
        minis, misleading = (
            [rect for rect in rects if near.colliderect(rect) and not rect.collidepoint(anchor[:2])]
            for rects in (self._minis, self._misleading)
        )
        for slot in _SLOTS:
            if slot.cost >= least:
                break
            rect = self._rect(anchor, slot, size).inflate(5 * self._unit, 5 * self._unit)
            cost = slot.cost
            for index in rect.collidelistall(taken):
                cost += _PER_OVERLAP * (1 + math.prod(rect.clip(taken[index]).size) / (size[0] * size[1] + 1) * 4)
            if cost < least:
                cost += _PER_DIFFICULTY * max(0, self._difficulty(rect) ** 2 - (1.3 * PLAIN) ** 2)
            if cost < least:
                line = leader(anchor, rect)
                cost += _PER_MINI_CROSSED * sum(bool(other.clipline(line)) for other in minis)
                cost += _PER_MISLEADING * sum(bool(other.clipline(line)) for other in misleading)
                cost += _PER_MISLEADING * sum(bool(rect.clipline(line)) for line in self._leaders)
            if cost < least:
                best, least = slot, cost
        return best

    def _rect(self, anchor: Circle, slot: Slot, size: Size) -> Rect:
        """Touches, from outside, the square round the anchor that is `slot.gap` away."""
        reach = anchor.radius + (slot.gap + 12) * self._unit
        x, y = anchor.x + slot.dx * (reach + size[0] / 2), anchor.y + slot.dy * (reach + size[1] / 2)
        return Rect(x - size[0] / 2, y - size[1] / 2, *size).clamp(self._area)


def leader(anchor: Circle, label: Rect) -> tuple[Size, Size]:
    """From the anchor's rim to the nearest point on the label's middle line."""
    end = (min(max(anchor.x, label.x + label.h / 2), label.right - label.h / 2), label.centery)
    share = min(1, anchor.radius / max(1, math.dist(anchor[:2], end)))
    return (anchor.x + (end[0] - anchor.x) * share, anchor.y + (end[1] - anchor.y) * share), end
