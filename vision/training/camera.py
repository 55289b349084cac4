"""What uneven light, a cheap lens and a JPEG encoder do to a picture."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render.textures import LUMA, any_colour, noise, pen, to_bytes


@cache
def _grain() -> Array:
    return np.random.default_rng(0).normal(size=(512, 512, 3)).astype(np.float32)


def _uneven_light(rng: Generator, image: Array) -> Array:
    """The edge of a shadow, or of something that the projector paints."""
    if rng.random() < 0.6:
        dark = np.clip(noise(rng, image.shape, image.shape[0] / 14, 3.0) * rng.uniform(0.5, 5), 0, 1)
        light = cv2.cvtColor(to_bytes(255 - dark * rng.uniform(40, 140)), cv2.COLOR_GRAY2BGR)
    else:
        light = np.full_like(image, rng.integers(130, 255))
        side = image.shape[0]
        centre = rng.normal(side / 2, side / 6, 2).astype(int).tolist()
        cv2.circle(light, centre, int(side * rng.uniform(0.35, 0.6)), [255, 255, 255], -1)
        cv2.circle(light, centre, int(side * rng.uniform(0.38, 0.6)), pen(0.45 + 0.55 * any_colour(rng)), side // 14)
    return cv2.multiply(image, light, scale=1 / 255)


def _tones(rng: Generator, image: Array) -> Array:
    saturation = np.exp(rng.normal(0, 0.25)) if rng.random() < 0.97 else 0
    gain = np.exp(rng.normal(0, 0.08, 3) + np.clip(rng.normal(0, 0.22), -1, 0.35))
    if rng.random() < 0.06:
        gain, saturation = gain * rng.choice([0.35, 1.5]), saturation * 1.4
    image = cv2.transform(image, gain[:, None] * (saturation * np.eye(3) + (1 - saturation) * LUMA))
    veil = rng.uniform(-0.1, 0.15) * (rng.random() < 0.4)
    return cv2.LUT(image, to_bytes(255 * (veil + (1 - veil) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2)))))


def _compressed(rng: Generator, image: Array) -> Array:
    packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def _sharpened(rng: Generator, image: Array) -> Array:
    amount = rng.uniform(0.3, 1.4)
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), rng.uniform(0.8, 2)), -amount, 0)


def _blown_up(rng: Generator, image: Array, die_px: float) -> Array:
    """A small picture, with a small picture's faults, made large again."""
    size, native = image.shape[1::-1], rng.uniform(17, 40)
    fewer = [round(side * min(native * rng.uniform(0.85, 1.2) / die_px, 1)) for side in size]
    small = cv2.resize(image, fewer, interpolation=cv2.INTER_AREA if rng.random() < 0.7 else cv2.INTER_LINEAR)
    for spoil in (_sharpened, _compressed):
        small = spoil(rng, small) if rng.random() < 0.5 else small
    return cv2.resize(small, size, interpolation=int(rng.integers(3)))


def photograph(rng: Generator, image: Array, die_px: float, coarse: float = 0.12) -> Array:
    """`coarse` is the chance that it was taken with too few pixels."""
    if rng.random() < 0.2:
        image = _uneven_light(rng, image)
    image = _tones(rng, image)
    blur = die_px * (0.002 + 0.021 * rng.random() ** 3.5)
    if blur > 0.35:
        image = cv2.GaussianBlur(image, (0, 0), blur)
    if rng.random() < 0.1:
        streak = np.zeros((9, 9), np.float32)
        dx, dy = np.clip(np.rint(rng.normal(0, die_px * 0.02, 2)), -4, 4).astype(int).tolist()
        cv2.line(streak, (4 - dx, 4 - dy), (4 + dx, 4 + dy), [1])
        image = cv2.filter2D(image, -1, streak / streak.sum())
    if rng.random() < coarse:
        image = _blown_up(rng, image, die_px)
    x, y = rng.integers(0, 512 - max(image.shape), 2)
    grain = _grain()[y : y + image.shape[0], x : x + image.shape[1]]
    image = cv2.addWeighted(image, 1, grain, 0.5 + 7 * rng.random() ** 3, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.35:
        image = _sharpened(rng, image)
    if rng.random() < 0.65:
        image = _compressed(rng, image)
    return image
