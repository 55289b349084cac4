"""Shapes with an ink outline, from which the story's map and minis are drawn."""

import cv2
import numpy as np

from vision.reading import Array

Colour = tuple[float, ...]
"""Blue, green, red and, for a picture that has it, opacity."""
_FRACTION_BITS = 4


def colour(web: str) -> Colour:
    red, green, blue = bytes.fromhex(web)
    return blue, green, red, 255


def shaded(paint: Colour, by: float) -> Colour:
    return *(part * by for part in paint[:3]), 255


def oval(centre: Array | tuple[float, float], across: float, down: float | None = None, corners: int = 40) -> Array:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.asarray(centre + np.column_stack([across * np.cos(angles), (down or across) * np.sin(angles)]))


def bar(start: Array | tuple[float, float], end: Array | tuple[float, float], width: float, tip: float = 1) -> Array:
    """Its end is `tip` times as wide as its start."""
    along = np.subtract(end, start)
    side = np.array([-along[1], along[0]]) * width / 2 / np.hypot(*along)
    return np.array([start + side, end + side * tip, end - side * tip, start - side])


class Pen:
    """Draws in units of `scale` pixels."""

    def __init__(self, image: Array, scale: float, line_px: int) -> None:
        self.image, self._scale, self._line_px = image, scale, line_px

    def fill(self, outline: Array, paint: Colour) -> None:
        cv2.fillPoly(self.image, self._points(outline), paint, cv2.LINE_AA, _FRACTION_BITS)

    def stroke(self, path: Array, paint: Colour, closed: bool = False) -> None:
        cv2.polylines(self.image, self._points(path), closed, paint, self._line_px, cv2.LINE_AA, _FRACTION_BITS)

    def shape(self, outline: Array, paint: Colour) -> None:
        self.fill(outline, paint)
        self.stroke(outline, shaded(paint, 0.42), closed=True)

    def solid(self, outline: Array, paint: Colour) -> None:
        """A shape that is lit from the top left."""
        middle = outline.mean(axis=0)
        self.shape(outline, shaded(paint, 0.82))
        self.fill(middle + (outline - middle) * 0.72 - 0.06 * np.ptp(outline, axis=0).min(), paint)

    def _points(self, outline: Array) -> list[Array]:
        return [np.rint(outline * self._scale * 2**_FRACTION_BITS).astype(np.int32)]
