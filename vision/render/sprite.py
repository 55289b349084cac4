"""A drawn piece, ready to be put on a table."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Array, Box

SUBPIXEL_BITS = 4


def fill(shape: tuple[int, ...], polygon: Array) -> Array:
    """A convex polygon's coverage, from 0 to 255."""
    corners = np.rint(polygon * 2**SUBPIXEL_BITS).astype(np.int32)
    return cv2.fillConvexPoly(np.zeros(shape[:2], np.uint8), corners, [255], cv2.LINE_AA, SUBPIXEL_BITS)


def hull(points: Array) -> Array:
    return cv2.convexHull(np.ascontiguousarray(points, np.float32)).reshape(-1, 2)


def _blend(image: Array, left: int, top: int, keep: Array, add: Array | None = None) -> None:
    x, y = max(-left, 0), max(-top, 0)
    window = image[top + y : max(top + keep.shape[0], 0), left + x : max(left + keep.shape[1], 0)]
    if window.size:
        part = np.s_[y : y + window.shape[0], x : x + window.shape[1]]
        kept = cv2.multiply(window, keep[part], scale=1 / 255)
        window[:] = kept if add is None else cv2.add(kept, add[part])


@dataclass(frozen=True)
class Shadow:
    polygon: Array
    depth: float
    softness: float


@dataclass(frozen=True)
class Sprite:
    """Points are in pixels from the middle of the piece's footprint."""

    colour: Array
    """The light that the piece adds."""
    clear: Array
    """How much of the table shows through it, from 0 to 255."""
    corner: tuple[int, int]
    outline: Array
    shadows: tuple[Shadow, ...] = ()

    def paste(self, image: Array, x: float, y: float) -> Box:
        """Draw the piece with its footprint at the nearest pixel, and give the box that holds it."""
        x, y = round(x), round(y)
        for shadow in self.shadows:
            margin = int(2 * shadow.softness) + 2
            left, top, width, height = cv2.boundingRect(shadow.polygon.astype(np.float32))
            dark = fill((height + 2 * margin, width + 2 * margin), shadow.polygon - (left - margin, top - margin))
            dark = cv2.blur(cv2.blur(dark, (margin - 1,) * 2), (margin - 1,) * 2)
            light = cv2.convertScaleAbs(dark, alpha=-shadow.depth, beta=255)
            _blend(image, x + left - margin, y + top - margin, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR))
        _blend(image, x + self.corner[0], y + self.corner[1], self.clear, self.colour)
        low, size = self.outline.min(0), np.ptp(self.outline, axis=0)
        return Box(float(x + low[0]), float(y + low[1]), float(size[0]), float(size[1]))

    @property
    def width(self) -> float:
        return float(np.ptp(self.outline, axis=0).max())

    def resized(self, width: float) -> "Sprite":
        scale = width / self.width
        size = max(round(self.colour.shape[1] * scale), 1), max(round(self.colour.shape[0] * scale), 1)
        method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
        return Sprite(
            cv2.resize(self.colour, size, interpolation=method),
            cv2.resize(self.clear, size, interpolation=method),
            (round(self.corner[0] * scale), round(self.corner[1] * scale)),
            self.outline * scale,
            tuple(Shadow(s.polygon * scale, s.depth, s.softness * scale) for s in self.shadows),
        )

    def topped(self, other: "Sprite", x: float, y: float) -> "Sprite":
        """This piece with `other` on it, whose footprint is at `x`, `y`."""
        x, y = round(x), round(y)
        outline = hull(np.vstack([self.outline, other.outline + np.array([x, y])]))
        left, top, width, height = cv2.boundingRect(outline)
        left, top = left - 2, top - 2
        colour = np.zeros((height + 4, width + 4, 3), np.uint8)
        clear = np.full_like(colour, 255)
        for piece, across, down in ((self, -left, -top), (other, x - left, y - top)):
            piece.paste(colour, across, down)
            _blend(clear, across + piece.corner[0], down + piece.corner[1], piece.clear)
        return Sprite(colour, clear, (left, top), outline, self.shadows)
