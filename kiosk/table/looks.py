"""Compares how dice, and the minis beside them, look."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array, Box, Reading

Colour = tuple[int, int, int]
BINS = 8
_DIE = 10
"""A die's width in the picture of its neighbourhood."""
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)


def crop(image: Array, centre: tuple[float, float], side: float, size: int) -> Array:
    """A square of the picture at `size` pixels a side. Past the picture's edge, the edge repeats."""
    whole = max(2, round(side))
    return cv2.resize(cv2.getRectSubPix(image, (whole, whole), centre), (size, size), interpolation=cv2.INTER_AREA)


def body(image: Array, box: Box) -> Array:
    return crop(image, box.centre, 0.7 * box.size, 20)


def unchanged(before: Array, after: Array) -> bool:
    """Whether two pictures from `body` show the same die, unmoved."""
    gain = float(np.clip((before.mean() + 1) / (after.mean() + 1), 0.85, 1.18))
    return bool(cv2.blur(cv2.absdiff(before, cv2.convertScaleAbs(after, alpha=gain)), (2, 2)).max() < 26)


def top_face(image: Array, reading: Reading) -> Array:
    centre = reading.top if reading.top != (0.0, 0.0) else reading.box.centre
    return cv2.cvtColor(crop(image, centre, 0.6 * reading.box.size, 32), cv2.COLOR_BGR2GRAY)


def face_likeness(first: Array, second: Array) -> float:
    """The best correlation of the markings in two pictures from `top_face`, however they are turned."""
    first, second = (face - cv2.blur(face, (7, 7)) for face in (first.astype(np.float32), second.astype(np.float32)))
    turns = (cv2.warpAffine(first, cv2.getRotationMatrix2D((15.5, 15.5), a, 1), (32, 32)) for a in range(0, 360, 8))
    return max(float(cv2.matchTemplate(second, turned[5:27, 5:27], cv2.TM_CCOEFF_NORMED).max()) for turned in turns)


def is_flat(image: Array, box: Box) -> bool:
    """Ink on the map has the map's own colour between its strokes, where a die has shaded faces."""
    around = crop(image, box.centre, 2 * box.size, 48).astype(np.int16)
    paper = np.median(np.concatenate([around[:8], around[-8:]]).reshape(-1, 3), axis=0)
    return bool((np.abs(around[15:33, 15:33] - paper).max(axis=2) < 14).mean() > 0.6)


def glares(face: Array) -> bool:
    return bool((face >= 245).mean() > 0.2)


def colour_gap(first: Colour, second: Colour) -> float:
    """About 10 between two sights of one die, and over 25 between dice that a player would tell apart."""
    one, other = cv2.cvtColor(np.array([[first, second]], np.uint8), cv2.COLOR_BGR2Lab)[0].astype(float)
    return float(np.linalg.norm((one - other) * (0.25, 1, 1)))


def colour_name(colour: Colour) -> str:
    hue, saturation, value = cv2.cvtColor(np.array([[colour]], np.uint8), cv2.COLOR_BGR2HSV)[0, 0].tolist()
    if value < 55 or (saturation < 60 and value < 80):
        return "black"
    if saturation < 60 or (saturation < 90 and 10 < hue < 35 and value > 165):  # ivory passes for white
        return "white" if value > 165 else "grey"
    if hue >= 150 or hue < 8:
        if 150 <= hue < 168:
            return "pink" if value > 150 else "purple"
        return "pink" if saturation < 150 and value > 170 else "red"
    if hue < 20:
        return "orange" if value > 160 else "brown"
    return "yellow" if hue < 35 else "green" if hue < 85 else "blue" if hue < 128 else "purple"


class Spot(NamedTuple):
    at: tuple[float, float]
    colours: Array
    """How much of each colour that is rare on this map lies there."""


@dataclass(frozen=True, eq=False)
class Beside:
    """What stands round a die. A mini shows as colours that the map has little of."""

    spots: tuple[Spot, ...]
    """The likeliest to be a mini first."""

    @property
    def mini(self) -> Spot | None:
        return self.spots[0] if self.spots else None

    def likeness(self, mini: Spot) -> float:
        """0 to 1."""
        return max((_shared(spot.colours, mini.colours) for spot in self.spots), default=0.0)


def rarity(picture: Array) -> Array:
    """For each bin of colour: 0 if the picture is full of it, up to 1 if it has next to none."""
    share = _softened(np.bincount(_binned(picture[::2, ::2]).ravel(), minlength=BINS**3)[None])[0]
    rare: Array = np.clip(np.log10(0.02 * share.sum() / (share + 1e-6)), 0, 1)
    return rare


def look_beside(image: Array, box: Box, dice: Iterable[Box], rare: Array, coloured: Array, cell: float) -> Beside:
    """`coloured` marks, in cells of `cell` pixels, where projected colour makes the picture useless."""
    side, (x, y), step = 5 * _DIE, box.centre, box.size / _DIE
    bins = _binned(crop(image, (x, y), side * step, side))
    rows, columns = (np.mgrid[:side, :side] - (side - 1) / 2) * step
    usable = crop(coloured.view(np.uint8), (x / cell, y / cell), side * step / cell, side) == 0
    for die in dice:
        if abs(die.centre[0] - x) < 3.5 * box.size and abs(die.centre[1] - y) < 3.5 * box.size:
            usable &= np.hypot(x + columns - die.centre[0], y + rows - die.centre[1]) > 0.62 * die.size
    places = 1.7 * box.size * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    discs = [usable & (np.hypot(columns - dx, rows - dy) < 0.8 * box.size) for dx, dy in places]
    colours = _softened(np.array([np.bincount(bins[disc], minlength=BINS**3) for disc in discs])) * rare
    amounts = colours.sum(axis=1) / (np.pi * (0.8 * _DIE) ** 2)
    best = [index for index in np.argsort(-amounts) if amounts[index] > max(0.1, 0.65 * amounts.max())]
    colours *= _vividness()
    return Beside(tuple(Spot((x + places[i, 0], y + places[i, 1]), colours[i].astype(np.float32)) for i in best))


def _vividness() -> Array:
    """Most minis have a dark base and grey shadows, which tell them apart less than their paint does."""
    levels = np.indices((BINS,) * 3).reshape(3, -1)
    vivid: Array = 0.1 + np.minimum(np.ptp(levels, axis=0) / 3, 1) ** 2 + 0.3 * (levels.min(axis=0) > 2)
    return vivid


def _binned(picture: Array) -> Array:
    levels = picture.astype(np.intp) * BINS // 256
    bins: Array = (levels[..., 0] * BINS + levels[..., 1]) * BINS + levels[..., 2]
    return bins


def _softened(counts: Array) -> Array:
    """Spreads each row of counts to the neighbouring bins, so that a change of light does not empty them."""
    cube = counts.reshape(-1, BINS, BINS, BINS).astype(float)
    near = np.eye(BINS) * 0.8 + (np.eye(BINS, k=1) + np.eye(BINS, k=-1)) * 0.1
    for _ in range(3):
        cube = np.moveaxis(cube @ near, 3, 1)
    return cube.reshape(len(counts), -1)


def _shared(first: Array, second: Array) -> float:
    return float(np.sqrt(first * second).sum() / np.sqrt(first.sum() * second.sum()))
