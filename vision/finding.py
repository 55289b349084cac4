"""Proposes boxes that may hold dice, from a small copy of the picture."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from vision.geometry import FINDER_DIE_PX, FINDER_STRIDE, for_finder
from vision.networks import Network, sigmoid
from vision.reading import Array, Box

MOST_CANDIDATES = 1000
_LEAST_SCORE = 0.13
_SMALLEST_SEARCHED_PX, _SEARCH_STEP = 44, 1.8
_TILE, _TILE_MARGIN = 960, 32
_Thing = TypeVar("_Thing")


class Candidate(NamedTuple):
    box: Box
    score: float


def shrunk(image: Array, scale: float) -> Array:
    """Halving is many times quicker than averaging by an odd ratio."""
    width, height = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    while image.shape[1] > 6 * width and image.shape[0] > 6 * height:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if scale > 0.75:
        return cv2.resize(image, (width, height))
    return cv2.resize(cv2.resize(image, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)


def _same_place(a: Box, b: Box) -> bool:
    return math.dist(a.centre, b.centre) < 0.4 * max(a.size, b.size)


def one_for_each_place(best_first: Iterable[_Thing], box_of: Callable[[_Thing], Box]) -> list[_Thing]:
    """Drops whatever lies on a better thing. Only neighbours are compared, so time is linear."""
    things = list(best_first)
    pitch = max((box_of(thing).size for thing in things), default=1)
    cells: dict[tuple[int, int], list[Box]] = defaultdict(list)
    kept = []
    for thing in things:
        box = box_of(thing)
        column, row = (int(at // pitch) for at in box.centre)
        near = (other for dx, dy in product((-1, 0, 1), repeat=2) for other in cells[column + dx, row + dy])
        if not any(_same_place(box, other) for other in near):
            cells[column, row].append(box)
            kept.append(thing)
    return kept


class Finder:
    def __init__(self) -> None:
        self._net = Network("finder")

    def find(self, image: Array, die_px: float | None) -> list[Candidate]:
        """Best first. With no `die_px`, every size is tried."""
        sizes = [die_px or _SMALLEST_SEARCHED_PX]
        while die_px is None and sizes[-1] * _SEARCH_STEP < min(image.shape[:2]) * 1.2:
            sizes.append(sizes[-1] * _SEARCH_STEP)
        found = sorted((c for size in sizes for c in self._at_size(image, size)), key=lambda c: -c.score)
        return found[:MOST_CANDIDATES]

    def _at_size(self, image: Array, die_px: float) -> list[Candidate]:
        small = shrunk(image, FINDER_DIE_PX / die_px)
        back = np.tile(np.divide(image.shape[1::-1], small.shape[1::-1]), 2)
        found = []
        for top, left in product(*(range(0, side, _TILE) for side in small.shape[:2])):
            x, y = max(left - _TILE_MARGIN, 0), max(top - _TILE_MARGIN, 0)
            tile = small[y : top + _TILE + _TILE_MARGIN, x : left + _TILE + _TILE_MARGIN]
            found += [
                Candidate(Box(*((box + np.array([x, y, 0, 0])) * back).tolist()), s) for box, s in self._peaks(tile)
            ]
        return one_for_each_place(sorted(found, key=lambda c: -c.score), lambda c: c.box)

    def _peaks(self, tile: Array) -> Iterator[tuple[Array, float]]:
        below, right = (-side % (2 * FINDER_STRIDE) for side in tile.shape[:2])
        tile = cv2.copyMakeBorder(tile, 0, below, 0, right, cv2.BORDER_REPLICATE)
        cells = self._net(for_finder(tile))[0][0]
        heat = sigmoid(cells[0])
        for row, column in np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > _LEAST_SCORE)):
            centre = (cells[1:3, row, column] + (column, row)) * FINDER_STRIDE
            size = np.exp(np.clip(cells[3:, row, column], -1, 1)) * FINDER_DIE_PX
            yield np.concatenate([centre - size / 2, size]), float(heat[row, column])
