"""Things on a table that are not dice."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render import glyphs
from vision.render.glyphs import Typeface
from vision.render.sprite import Shadow, Sprite, hull
from vision.render.textures import any_colour, hsv, noise, pen, to_bytes


class _Relief:
    """Colour and height, painted from the bottom up, then lit."""

    def __init__(self, reach: float) -> None:
        self.middle = int(reach) + 3
        side = 2 * self.middle
        self.colour, self.height = np.zeros((side, side, 3), np.uint8), np.zeros((side, side), np.uint8)

    def _point(self, point: Array) -> tuple[int, int]:
        return round(point[0]) + self.middle, round(point[1]) + self.middle

    def limb(self, start: Array, end: Array, width: float, colour: Array, height: float) -> None:
        ends = self._point(start), self._point(end)
        cv2.line(self.colour, *ends, pen(colour), max(1, round(width)))
        for share in (1.0, 0.8, 0.5):
            cv2.line(self.height, *ends, [height + 30 * (1 - share**2)], max(1, round(width * share)))

    def slab(self, polygon: Array, colour: Array, height: float) -> None:
        corners = [np.rint(polygon + self.middle).astype(np.int32)]
        cv2.fillPoly(self.colour, corners, pen(colour))
        cv2.fillPoly(self.height, corners, [height])

    def sprite(self, rng: Generator, scale: float, roughness: float, footprint: Array) -> Sprite:
        alpha = cv2.GaussianBlur(cv2.compare(self.height, np.zeros_like(self.height), cv2.CMP_GT), (3, 3), 0.6)
        bumps: Array = self.height + noise(rng, alpha.shape, scale * rng.uniform(0.015, 0.05), 1.5) * roughness
        bumps = cv2.GaussianBlur(bumps, (0, 0), max(0.7, scale * 0.03))
        lamp = rng.normal(0, 0.006, 2) * scale / 30
        slope = cv2.Sobel(bumps, -1, 1, 0, scale=lamp[0]) + cv2.Sobel(bumps, -1, 0, 1, scale=lamp[1])
        hollow = (bumps - cv2.blur(bumps, (int(scale * 0.25) | 1,) * 2)) * 0.012
        shade = np.clip(0.9 + slope + np.minimum(hollow, 0.1), 0.35, 1.4)
        colour = cv2.GaussianBlur(self.colour, (3, 3), 0.6) * shade[..., None]
        colour += (np.maximum(shade - 1.1, 0) * alpha * rng.random())[..., None]
        outline = hull(np.argwhere(self.height)[:, ::-1] - self.middle)
        shadow = Shadow(footprint + rng.normal(0, 0.07 * scale, 2), rng.uniform(0.1, 0.5), scale * 0.1)
        clear = cv2.cvtColor(255 - alpha, cv2.COLOR_GRAY2BGR)
        return Sprite(to_bytes(colour), clear, (-self.middle, -self.middle), outline, (shadow,))


def regular(sides: int, radius: float, turn: float = 0.0) -> Array:
    angles = np.arange(sides) * 2 * np.pi / sides + turn
    return np.column_stack([np.cos(angles) * radius, np.sin(angles) * radius])


def draw_mini(rng: Generator, radius: float, lean: tuple[float, float], based: bool = True) -> Sprite:
    """A painted figure for a base of `radius` pixels, with that base or without."""
    rise = np.array(lean) * radius * 2.2
    relief = _Relief(radius * 1.5 + float(np.abs(rise).max()))
    base = regular(4 if rng.random() < 0.12 else 32, radius, rng.uniform(0, 2))
    ground = any_colour(rng) * rng.uniform(0.25, 0.8)
    if based:
        relief.slab(base, ground * rng.uniform(0.3, 1), 20)
        relief.slab(base * 0.9 + rise * 0.08, ground, 35)
    paints = [any_colour(rng) for _ in range(rng.integers(1, 5))]
    parts = int(rng.integers(9, 28))
    for level in np.linspace(0.1, 1, parts):
        start = rise * level + rng.normal(0, radius * 0.26 * (1.2 - 0.6 * level), 2)
        weapon = rng.random() < 0.1
        end = start + np.clip(rng.normal(0, 0.6 if weapon else 0.16, 2), -0.9, 0.9) * radius
        width = radius * (0.09 if weapon else rng.uniform(0.14, 0.5))
        relief.limb(start, end, width, paints[rng.integers(len(paints))], 50 + 170 * level)
    return relief.sprite(rng, radius, rng.uniform(0, 9), base if based else base * 0.6)


def draw_token(rng: Generator, radius: float, typeface: Typeface) -> Sprite:
    """A coin, a cap or a card token: flat, and often with a number on it."""
    relief = _Relief(radius * 1.05)
    coin = rng.random() < 0.35
    colour = hsv(rng.normal(0.1, 0.03), rng.uniform(0, 0.7), rng.uniform(0.4, 0.9)) if coin else any_colour(rng)
    edge = regular(6 if rng.random() < 0.08 else 32, radius, rng.uniform(0, 2)) * (1, rng.uniform(0.8, 1))
    relief.slab(edge, colour if coin or rng.random() < 0.6 else any_colour(rng), 60)
    relief.slab(edge * rng.uniform(0.7, 0.92), colour, rng.uniform(30, 60))
    if rng.random() < 0.75:
        field, up = np.zeros_like(relief.height), regular(1, radius, rng.uniform(0, 7))[0]
        right, middle, size = np.array([-up[1], up[0]]), np.full(2, relief.middle), rng.uniform(0.6, 1.1)
        glyphs.stamp(field, glyphs.numeral(str(rng.integers(1, 21)), typeface), middle, right * size, up * size)
        dots = rng.integers(6) * (rng.random() < 0.3)
        for dot in range(dots):
            centre = middle - up * 0.65 + right * (dot - (dots - 1) / 2) * 0.2
            glyphs.stamp(field, glyphs.pip(), centre, right * 0.13, up * 0.13)
        ink = glyphs.inked(field, 0.5) > 127
        relief.height[ink] = 75
        relief.colour[ink] = pen(colour * 0.85 if coin else any_colour(rng))
    return relief.sprite(rng, radius, rng.uniform(4, 16) if coin else rng.uniform(0, 3), edge)


def draw_oddment(rng: Generator, radius: float) -> Sprite:
    """A fingertip, a pen, a pebble, a blank block or a scrap of scenery."""
    relief = _Relief(radius * 2.4)
    pick, colour = rng.random(), any_colour(rng)
    reach = regular(1, radius * rng.uniform(0.2, 1.7), rng.uniform(0, 7))[0]
    if pick < 0.4:
        skin = hsv(rng.normal(0.06, 0.015), rng.uniform(0.2, 0.55), rng.uniform(0.35, 0.95))
        relief.limb(-reach, reach, radius * rng.uniform(0.4, 1.3), skin if pick < 0.15 else colour, 80)
    else:
        for level in range(rng.integers(1, 5)):
            shape = regular(int(rng.integers(3, 9)), radius * rng.uniform(0.7, 1.2) * 0.8**level, rng.uniform(0, 7))
            shape = shape * rng.uniform(0.6, 1.4, (len(shape), 1)) + rng.normal(0, 0.2 * radius, 2)
            relief.slab(shape, colour if rng.random() < 0.5 else any_colour(rng), 40 + 40 * level)
    footprint = hull(np.argwhere(relief.height)[:, ::-1] - relief.middle)
    return relief.sprite(rng, radius, rng.uniform(0, 14), footprint)


def draw_cut_out(rng: Generator, picture: Array, printed: bool = False) -> Sprite:
    """A BGRA picture of a thing, at any turn: lying on the table, or printed on it."""
    side = int(np.hypot(*picture.shape[:2])) + 2
    matrix = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), rng.uniform(0, 360), 1)
    matrix[:, 2] += (side - np.array(picture.shape[1::-1])) / 2
    turned = cv2.warpAffine(picture, matrix, (side, side))
    alpha, colour = turned[..., 3], turned[..., rng.permutation(3) if rng.random() < 0.4 else slice(3)]
    shade = alpha / np.float32(255)
    outline = hull(cv2.findNonZero(alpha).reshape(-1, 2) - side // 2)
    shadows: tuple[Shadow, ...] = ()
    if not printed:
        bumps = cv2.GaussianBlur(shade + colour[..., 1] / np.float32(400), (0, 0), side * rng.uniform(0.008, 0.04))
        lamp = rng.normal(0, 0.012, 2) * side
        slope = cv2.Sobel(bumps, -1, 1, 0, scale=lamp[0]) + cv2.Sobel(bumps, -1, 0, 1, scale=lamp[1])
        shade *= np.clip(
            0.9 + slope + noise(rng, shade.shape, rng.uniform(0.7, 3), 1.5) * rng.uniform(0, 0.15), 0.3, 1.4
        )
        shadows = (Shadow(outline * 0.9 + rng.normal(0, 0.04 * side, 2), rng.uniform(0.05, 0.5), side * 0.04),)
    clear = cv2.cvtColor(255 - alpha, cv2.COLOR_GRAY2BGR)
    return Sprite(
        np.ascontiguousarray(to_bytes(colour * shade[..., None])), clear, (-(side // 2),) * 2, outline, shadows
    )
