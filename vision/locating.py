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


def _take_peaks(heat: Array, reach: int) -> tuple[Array, Array]:
    """The middle and mass of each map's highest peak, which is then wiped from `heat`."""
    cells = np.arange(LOCATOR_CELLS)
    rows, columns = (
        np.abs(cells - at[:, None]) <= reach for at in np.divmod(heat.reshape(len(heat), -1).argmax(1), LOCATOR_CELLS)
    )
    peaks = heat * (rows[:, :, None] & columns[:, None])
    heat -= peaks
    masses = peaks.sum((1, 2)) + 1e-12
    return np.column_stack([peaks.sum(1) @ cells, peaks.sum(2) @ cells]) / masses[:, None], masses


def _outline_corners(reaches: Array) -> Array:
    """Where each line that touches an outline meets the next."""
    ways = geometry.compass(OUTLINE_POINTS)
    step = 2 * np.pi / OUTLINE_POINTS
    along = (np.roll(reaches, -1, 1) - reaches * np.cos(step)) / np.sin(step)
    return np.asarray(ways * reaches[..., None] + ways[:, ::-1] * (-1, 1) * along[..., None])


def _poses(images: Sequence[Array], centres: Array, axes: Array, maps: Array, facts: Array) -> list[Pose]:
    """All at once: one by one, this took half as long as the network."""

    def in_image(points: Array) -> Array:
        return np.asarray(points @ axes.transpose(0, 2, 1) + centres[:, None])

    count = len(images)
    heat = softmax(maps[:, :2].reshape(count, 2, -1)).reshape(maps[:, :2].shape)
    first, first_mass = _take_peaks(heat[:, 0], 1)
    rival, rival_mass = _take_peaks(heat[:, 0], 1)
    cells = np.stack([first, rival, *(_take_peaks(heat[:, 1], 2)[0] for _ in range(3))], 1)
    points = in_image((cells + 0.5) * 2 / LOCATOR_CELLS - 1)
    columns, rows = np.rint(cells[:, :2]).astype(int).transpose(2, 0, 1)
    a, b, c = maps[np.arange(count)[:, None], 2:, rows, columns].transpose(2, 0, 1) / 4
    faces = axes[:, None] @ np.stack([np.maximum(a, 0.1), b, b, np.maximum(c, 0.1)], 2).reshape(count, 2, 2, 2)
    outlines = in_image(_outline_corners(np.clip(facts[:, OUTLINE:] / 4 + 0.7, 0.3, 1.2)))
    boxes = np.hstack([outlines.min(1), np.ptp(outlines, axis=1)]).tolist()
    shapes, flags = softmax(facts[:, :ORNATE]), sigmoid(facts[:, [ORNATE, UNSOUND]]).tolist()
    poses = []
    for n, (image, (ornate, unsound)) in enumerate(zip(images, flags, strict=True)):
        masses = [first_mass[n], rival_mass[n]][: 1 + int(1 - first_mass[n] > _LEAST_RIVAL_MASS)]
        tops = [Top(points[n, k], geometry.unturned(faces[n, k]), float(mass)) for k, mass in enumerate(masses)]
        poses.append(Pose(image, Box(*boxes[n]), shapes[n], ornate, unsound, tops, points[n, 2:]))
    return poses


class Locator:
    def __init__(self, network: str) -> None:
        self._net = Network(network)

    def locate(self, glances: Sequence[Glance]) -> list[Pose]:
        if not glances:
            return []
        placed, codes = [], []
        for close_up, box, number in glances:
            (zoom, turn), lean = _VARIATIONS[number], np.array(close_up.lean)
            turn += geometry.turn_to_up(lean) if close_up.lean_is_known else 0
            axes = geometry.locator_axes(box.size * zoom, turn, mirrored=number % 2 == 1)
            placed.append((close_up.image, np.array(box.centre), axes))
            codes.append(geometry.lean_code(lean, close_up.lean_is_known, axes))
        views = geometry.normalised([geometry.square_view(*place, geometry.LOCATOR_PX) for place in placed], 3)
        views[:, 3:] = np.array(codes)[..., None, None]
        maps, facts = self._net(views)
        images, centres, all_axes = zip(*placed, strict=True)
        return _poses(images, np.array(centres), np.array(all_axes), maps, facts[..., 0, 0])
