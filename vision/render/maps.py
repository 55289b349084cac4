"""A battle map, as a GM draws one."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render import glyphs
from vision.render.glyphs import Typeface
from vision.render.textures import hsv, noise, pen, to_bytes

MM_PER_INCH = 25.4
_MARKERS = ((30, 30, 35), (140, 55, 30), (40, 35, 150), (50, 95, 35))


def write(image: Array, text: str, typeface: Typeface, centre: Array, up: Array, colour: list[float]) -> None:
    """Digits flat on the table; `up` is their height and direction."""
    reach = int(np.hypot(*up) * (0.5 * len(text) + 0.6)) + 2
    left, top = (max(int(at) - reach, 0) for at in centre)
    window = image[top : top + 2 * reach, left : left + 2 * reach]
    if window.size:
        field = np.zeros(window.shape[:2], np.uint8)
        glyphs.stamp(field, glyphs.numeral(text, typeface, False), centre - (left, top), np.array([-up[1], up[0]]), up)
        ink = glyphs.inked(field, 0.3)[..., None] / np.float32(255)
        window[:] = window * (1 - ink) + ink * np.array(colour, np.float32)


def draw_grid(image: Array, pitch: float, colour: list[float], thickness: int) -> None:
    height, width = image.shape[:2]
    for at in np.rint(np.arange(0, max(width, height), pitch) * 16).astype(int).tolist():
        cv2.line(image, (at, 0), (at, height * 16), colour, thickness, cv2.LINE_AA, 4)
        cv2.line(image, (0, at), (width * 16, at), colour, thickness, cv2.LINE_AA, 4)


def _parchment(rng: Generator, width: int, height: int, px_per_mm: float) -> tuple[Array, Array]:
    paper = hsv(rng.normal(0.11, 0.012), rng.uniform(0.15, 0.3), rng.uniform(0.75, 0.85))
    mottle = 1 + 0.03 * noise(rng, (height // 4 + 1, width // 4 + 1), px_per_mm / 2)
    return cv2.resize(to_bytes(mottle[..., None] * paper * 255), (width, height)), paper


def battle_map(seed: int, width: int, height: int, px_per_mm: float) -> Array:
    """Parchment with a one-inch grid from the top left corner, and numbered rooms in marker pen."""
    rng = np.random.default_rng(seed)
    image, paper = _parchment(rng, width, height, px_per_mm)
    inch = MM_PER_INCH * px_per_mm
    draw_grid(image, inch, pen(paper * 0.55), max(1, round(0.4 * px_per_mm)))
    for room in range(max(2, round(width * height / inch**2 / 70))):
        corner = np.floor(rng.random(2) * (width / inch - 2, height / inch - 2)) * inch
        far = corner + rng.integers(3, 9, 2) * inch
        marker = list(map(float, _MARKERS[rng.integers(len(_MARKERS))]))
        thickness = max(1, round(1.3 * px_per_mm))
        cv2.rectangle(image, corner.astype(int).tolist(), far.astype(int).tolist(), marker, thickness, cv2.LINE_AA)
        write(image, str(room % 20 + 1), Typeface(), corner + inch / 2, np.array([0, -0.4 * inch]), marker)
    return image
