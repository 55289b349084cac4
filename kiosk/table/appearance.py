"""Compares how dice and minis look."""

from functools import lru_cache

import cv2
import numpy as np

from vision.reading import Array, Box, Reading

Colour = tuple[int, int, int]
BINS = 8
_BODY, _SLACK = 36, 3
"""The side of a picture of a die's middle, and how far within it the die may seem to move when the camera sways."""


def crop(image: Array, centre: tuple[float, float], side: float, size: int) -> Array:
    """A square of the picture at `size` pixels a side. Past the picture's edge, the edge repeats."""
    whole = max(2, round(side))
    return cv2.resize(cv2.getRectSubPix(image, (whole, whole), centre), (size, size), interpolation=cv2.INTER_AREA)


def body(image: Array, box: Box) -> Array:
    """The middle of a die, smoothed, by which to tell later that it has not been moved."""
    return cv2.GaussianBlur(crop(image, box.centre, 0.75 * box.size, _BODY), (0, 0), 1.0)


def unchanged(before: Array, after: Array) -> bool:
    """Whether two pictures from `body` show the same die, unmoved, in more or less light."""
    inner = before[_SLACK:-_SLACK, _SLACK:-_SLACK]
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(after, inner, cv2.TM_CCOEFF_NORMED))
    after = after[y : y + len(inner), x : x + len(inner)]
    gain = float(np.clip((inner.mean() + 1) / (after.mean() + 1), 0.5, 2.0))
    worst = cv2.blur(cv2.absdiff(inner, cv2.convertScaleAbs(after, alpha=gain)), (3, 3)).max()
    return bool(likeness > 0.8 and worst < 10 + 0.5 * inner.std(axis=(0, 1)).max())


def top_face(image: Array, reading: Reading) -> Array:
    centre = reading.top if reading.top != (0.0, 0.0) else reading.box.centre
    return cv2.cvtColor(crop(image, centre, 0.6 * reading.box.size, 32), cv2.COLOR_BGR2GRAY)


def face_likeness(first: Array, second: Array) -> float:
    """The best correlation of the markings in two pictures from `top_face`, however they are turned."""
    first, second = (face - cv2.blur(face, (7, 7)) for face in (first.astype(np.float32), second.astype(np.float32)))
    turns = (cv2.warpAffine(first, cv2.getRotationMatrix2D((15.5, 15.5), a, 1), (32, 32)) for a in range(0, 360, 8))
    return max(float(cv2.matchTemplate(second, turned[5:27, 5:27], cv2.TM_CCOEFF_NORMED).max()) for turned in turns)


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


def histogram(colours: Array) -> Array:
    """The share of these colours in each bin, spread a little so that a change of light does not empty a bin."""
    cube = np.bincount(_binned(colours).ravel(), minlength=BINS**3).reshape(BINS, BINS, BINS).astype(float)
    near = np.eye(BINS) * 0.8 + (np.eye(BINS, k=1) + np.eye(BINS, k=-1)) * 0.1
    for _ in range(3):
        cube = np.moveaxis(cube @ near, 2, 0)
    return np.asarray(cube.ravel() / max(cube.sum(), 1))


def likeness(first: Array, second: Array) -> float:
    """Of two histograms, from 0 to 1."""
    return float(np.sqrt(first * second).sum())


def rarity(picture: Array) -> Array:
    """For each cell: 0 if the picture is full of its colour, up to 1 if it has next to none elsewhere."""
    rare: Array = np.clip(np.log10(0.06 / (histogram(picture) + 1e-6)), 0, 1).astype(np.float32)[_binned(picture)]
    return rare


def roundness(picture: Array, radius: float) -> Array:
    """For each cell, how well the edges round it follow a circle of that radius: near 1 for a mini's base."""
    levels = np.log(picture + np.float32(20))
    dx, dy = (cv2.Sobel(levels, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.transform(product, np.ones((1, 3))) for product in (dx * dx, dx * dy, dy * dy))
    strength = xx + yy + 0.006
    cosine, sine = _ring(round(2 * radius) / 2)
    return np.asarray(cv2.filter2D((xx - yy) / strength, -1, cosine) + cv2.filter2D(2 * xy / strength, -1, sine))


@lru_cache(maxsize=16)
def _ring(radius: float) -> tuple[Array, Array]:
    """Twice the direction of each cell on a circle, as its cosine and sine. An edge's two sides count alike."""
    y, x = np.mgrid[(slice(-int(radius) - 2, int(radius) + 3),) * 2]
    weights, angle = np.exp(-((np.hypot(x, y) - radius) ** 2)), 2 * np.arctan2(y, x)
    weights /= weights.sum()
    return (weights * np.cos(angle)).astype(np.float32), (weights * np.sin(angle)).astype(np.float32)


def _binned(picture: Array) -> Array:
    levels = picture.astype(np.intp) * BINS // 256
    bins: Array = (levels[..., 0] * BINS + levels[..., 1]) * BINS + levels[..., 2]
    return bins
