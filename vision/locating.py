"""Looks at a close-up, and says what shape the die is and where its top face lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision import geometry
from vision.classes import ORNATE, OUTLINE, UNSOUND
from vision.closeup import CloseUp
from vision.geometry import LOCATOR_CELLS, OUTLINE_POINTS
from vision.networks import Network, sigmoid, softmax
from vision.reading import Array, Box

_VARIATIONS = ((1.0, 0.0), (1.0, 0.0), (1.07, 0.16), (0.95, -0.16))
"""Zoom and turn of successive glances at one die; every other one is mirrored too."""
MOST_GLANCES = len(_VARIATIONS)
_LEAST_RIVAL_MASS = 0.1


class Glance(NamedTuple):
    close_up: CloseUp
    box: Box
    number: int = 0


class Top(NamedTuple):
    """A face that may be the top one."""

    centre: Array
    face: Array
    mass: float


@dataclass(frozen=True)
class Pose:
    image: Array
    box: Box
    shapes: Array
    """The chance of each shape, and last of no die."""
    ornate: float
    unsound: float
    tops: list[Top]
    corners: Array


def _take_peak(heat: Array, reach: int) -> tuple[Array, float]:
    """The middle and mass of the highest peak, which is then wiped from `heat`."""
    row, column = divmod(int(heat.argmax()), LOCATOR_CELLS)
    top, left = max(row - reach, 0), max(column - reach, 0)
    window = heat[top : row + reach + 1, left : column + reach + 1]
    mass = float(window.sum()) + 1e-12
    x = left + window.sum(0) @ np.arange(window.shape[1]) / mass
    y = top + window.sum(1) @ np.arange(window.shape[0]) / mass
    window[:] = 0
    return np.array([x, y]), mass


def _outline_corners(reaches: Array) -> Array:
    """Where each line that touches the outline meets the next."""
    ways = geometry.compass(OUTLINE_POINTS)
    step = 2 * np.pi / OUTLINE_POINTS
    along = (np.roll(reaches, -1) - reaches * np.cos(step)) / np.sin(step)
    return np.asarray(ways * reaches[:, None] + ways[:, ::-1] * (-1, 1) * along[:, None])


def _pose(image: Array, centre: Array, axes: Array, maps: Array, facts: Array) -> Pose:
    def in_image(cell: Array) -> Array:
        return np.asarray(centre + axes @ ((cell + 0.5) * 2 / LOCATOR_CELLS - 1))

    top_heat, corner_heat = softmax(maps[:2].reshape(2, -1)).reshape(2, LOCATOR_CELLS, LOCATOR_CELLS)
    tops: list[Top] = []
    while len(tops) < 2 and (not tops or top_heat.sum() > _LEAST_RIVAL_MASS):
        cell, mass = _take_peak(top_heat, 1)
        column, row = np.rint(cell).astype(int)
        a, b, c = maps[2:, row, column] / 4
        stretch = np.array([[max(a, 0.1), b], [b, max(c, 0.1)]])
        tops.append(Top(in_image(cell), geometry.unturned(axes @ stretch), mass))
    corners = np.array([in_image(_take_peak(corner_heat, 2)[0]) for _ in range(3)])
    outline = _outline_corners(np.clip(facts[OUTLINE:] / 4 + 0.7, 0.3, 1.2)) @ axes.T + centre
    box = Box(*outline.min(0).tolist(), *np.ptp(outline, axis=0).tolist())
    ornate, unsound = sigmoid(facts[[ORNATE, UNSOUND]]).tolist()
    return Pose(image, box, softmax(facts[:ORNATE]), ornate, unsound, tops, corners)


class Locator:
    def __init__(self) -> None:
        self._net = Network("locator", "maps", "facts")

    def locate(self, glances: Sequence[Glance]) -> list[Pose]:
        if not glances:
            return []
        placed, codes = [], []
        for close_up, box, number in glances:
            (zoom, turn), lean = _VARIATIONS[number], close_up.lean
            turn = turn if lean is None else geometry.turn_to_up(lean)
            axes = geometry.locator_axes(box.size * zoom, turn, mirrored=number % 2 == 1)
            placed.append((close_up.image, np.array(box.centre), axes))
            codes.append(geometry.lean_code(None if lean is None else float(np.hypot(*lean))))
        views = geometry.normalised([geometry.locator_view(*place) for place in placed])
        maps, facts = self._net(geometry.with_lean(views, np.array(codes)))
        return [_pose(*place, m, f.ravel()) for place, m, f in zip(placed, maps, facts, strict=True)]
