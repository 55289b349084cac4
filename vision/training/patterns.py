"""Busy backdrops, full of shapes as large as a die that are none: checked cloth, tiles and heaps of clutter."""

from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import compass
from vision.reading import Array
from vision.render.textures import any_colour, hsv, noise, pen, to_bytes

SIDE = 448


def _checked_cloth(rng: Generator) -> Array:
    """Stripes that cross, each woven as a twill."""
    ground = hsv(0.11, rng.uniform(0, 0.35), rng.uniform(0.6, 1)) if rng.random() < 0.5 else any_colour(rng)
    image, dyes = np.tile(ground, (SIDE, SIDE, 1)), [any_colour(rng) for _ in range(rng.integers(1, 4))]
    y, x = np.indices((SIDE, SIDE), np.float32)
    twill = np.sin((x + y * rng.uniform(0.5, 1.5)) * rng.uniform(0.25, 1.1) + noise(rng, x.shape, 3) * rng.random())
    for along, threads in ((x, twill), (y, -twill)):
        cover = np.clip(threads * rng.uniform(0, 2) + rng.uniform(0.2, 0.7), 0, 1)
        for start in np.cumsum(rng.uniform(60, 170, 8)) - 60:
            dyed = (cover * ((start < along) & (along < start + rng.uniform(25, 75))))[..., None]
            image += (dyes[rng.integers(len(dyes))] - image) * dyed
    return to_bytes(image * 255)


def _tiles(rng: Generator) -> Array:
    """Keys, tiles or the cells of a card: rounded squares, most with an emblem."""
    image = np.full((SIDE, SIDE, 3), pen(any_colour(rng) * rng.random()), np.uint8)
    pitch, colours = int(rng.uniform(45, 100)), [any_colour(rng) for _ in range(rng.integers(1, 5))]
    rounding = int(pitch * rng.uniform(0.03, 0.2))
    half = int(pitch * rng.uniform(0.38, 0.48)) - rounding
    for x, y in product(range(0, SIDE, pitch), repeat=2):
        colour = colours[rng.integers(len(colours))]
        for thickness in (-1, 2 * rounding):
            cv2.rectangle(image, (x - half, y - half), (x + half, y + half), pen(colour), thickness, cv2.LINE_AA)
        if rng.random() < 0.8:
            emblem = compass(int(rng.choice([3, 4, 4, 5, 6, 24]))) * pitch * rng.uniform(0.15, 0.3) + (x, y)
            ink = pen((colour + any_colour(rng)) / 2)
            cv2.polylines(image, [emblem.astype(np.int32)], True, ink, int(rng.integers(1, 5)), cv2.LINE_AA)
    return image


def _clutter(rng: Generator) -> Array:
    """Shaded, textured and glinting scraps on top of each other, as in scenery, game boards and large minis."""
    image, colours = np.zeros((SIDE, SIDE, 3), np.float32), [any_colour(rng) for _ in range(rng.integers(2, 8))]
    image[:] = colours[0]
    for _ in range(rng.integers(30, 260)):
        reach, sides = int(np.exp(rng.uniform(1.8, 4))), int(rng.choice([3, 4, 5, 7, 14]))
        x, y = rng.integers(0, SIDE - 2 * reach, 2)
        part, mask = image[y : y + 2 * reach, x : x + 2 * reach], np.zeros((2 * reach,) * 2, np.uint8)
        corners = compass(24)[np.sort(rng.choice(24, sides, replace=False))] * rng.uniform(0.5, 1, (sides, 1))
        cv2.fillPoly(mask, [((corners + 1) * reach).astype(np.int32)], [255], cv2.LINE_AA)
        shade = 1 + noise(rng, mask.shape, reach / 8, 3.0) * rng.uniform(0, 0.3)
        detail = noise(rng, mask.shape, rng.uniform(0.6, 2.5), 1.0, rng.uniform(1, 4))
        glints = np.clip(np.abs(detail) - rng.uniform(1, 3), 0, 0.6) * rng.choice([-1, 1])
        paint = colours[rng.integers(len(colours))] * (shade + detail * rng.uniform(0, 0.15))[..., None]
        part *= 1 - cv2.blur(mask, (reach // 2 | 1,) * 2)[..., None] / 255 * rng.random()
        part += (paint + glints[..., None] - part) * (mask[..., None] / 255)
    return to_bytes(image * 255)


def pattern(rng: Generator) -> Array:
    return (_checked_cloth, _tiles, _clutter, _clutter)[int(rng.integers(4))](rng)
