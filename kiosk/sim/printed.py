"""An illustrated battle map: grass, water and paving, with crates, barrels and boulders about the size of dice."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render.maps import MM_PER_INCH, draw_grid
from vision.render.textures import hsv, noise, pen, to_bytes

INK = [35.0, 32.0, 30.0]


def printed_map(seed: int, width: int, height: int, px_per_mm: float) -> Array:
    rng = np.random.default_rng(seed)
    shape = (height // 2, width // 2)
    grounds = [
        hsv(rng.choice([0.08, 0.12, 0.25, 0.33, 0.55]), rng.uniform(0.1, 0.6), rng.uniform(0.3, 0.85)) for _ in "abc"
    ]
    zones = np.digitize(noise(rng, shape, 6 * px_per_mm), [-0.4, 0.6])
    grain = 1 + rng.uniform(0.05, 0.14) * noise(rng, shape, px_per_mm / 2, slope=1.2)
    image = cv2.resize(to_bytes(np.array(grounds)[zones] * grain[..., None] * 255), (width, height))
    _pave(rng, image, px_per_mm)
    for _ in range(round(width * height / (65 * px_per_mm) ** 2)):
        _draw_scenery(rng, image, rng.random(2) * (width, height), rng.uniform(7, 16) * px_per_mm)
    draw_grid(image, MM_PER_INCH * px_per_mm, INK, 1)
    return image


def _pave(rng: Generator, image: Array, px_per_mm: float) -> None:
    stone = rng.uniform(5, 10) * px_per_mm
    corner, colour = rng.random(2) * image.shape[1::-1] * 0.6, hsv(rng.random(), 0.12, rng.uniform(0.35, 0.7))
    for column, row in np.ndindex(round(230 * px_per_mm / stone), round(130 * px_per_mm / stone)):
        centre = corner + stone * (np.array([column + row % 2 / 2, row]) + rng.normal(0, 0.07, 2))
        _outlined(image, _polygon(rng, centre, 0.6 * stone, 6, 0.1), colour * rng.uniform(0.8, 1.2))


def _draw_scenery(rng: Generator, image: Array, centre: Array, radius: float) -> None:
    """A crate, a barrel, a boulder or a tent, with faces shaded as if from one side."""
    sides, roughness = [(4, 0.0), (20, 0.0), (6, 0.15), (3, 0.05)][rng.integers(4)]
    outline = _polygon(rng, centre, radius, sides, roughness)
    colour = hsv(rng.normal(0.07, 0.2), rng.uniform(0.05, 0.7), rng.uniform(0.4, 0.9))
    _outlined(image, outline, colour * 0.7)
    top = centre + (outline - centre) * rng.uniform(0.1, 0.8) + rng.normal(0, 0.08 * radius, 2)
    _outlined(image, top, colour)
    for foot, head in zip(outline[:: 1 + sides // 7], top[:: 1 + sides // 7], strict=True):
        cv2.line(image, foot.astype(int).tolist(), head.astype(int).tolist(), INK, 1, cv2.LINE_AA)


def _polygon(rng: Generator, centre: Array, radius: float, sides: int, roughness: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False) + rng.uniform(0, 7)
    radii = radius * rng.normal(1, roughness, (sides, 1))
    return np.asarray(centre + radii * np.column_stack([np.cos(angles), np.sin(angles)]))


def _outlined(image: Array, polygon: Array, colour: Array) -> None:
    corners = polygon.astype(np.int32)
    cv2.fillPoly(image, [corners], pen(colour), cv2.LINE_AA)
    cv2.polylines(image, [corners], True, INK, 2, cv2.LINE_AA)
