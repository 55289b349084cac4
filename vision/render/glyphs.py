"""Numerals and pips as distance fields, so that one drawing gives any weight of stroke."""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.reading import Array

HEIGHT = 32
"""A numeral's height in its field, in pixels."""
EDGE, LEVELS_PER_PX = 128, 16
_MARGIN, _FINE = 8, 2


class Typeface(NamedTuple):
    path: str | None = None
    """A font file; Pillow's own font when None."""
    bare_one: bool = False
    six_mark: str = "."
    """What tells 6 from 9: a dot beside it, a larger one (`o`), a dot below (`,`), a bar (`_`) or nothing."""
    gap: int = 4
    """The space on each side of a digit."""
    last_digit: float = 1.0
    """The height of the second of two digits, over that of the first."""


@cache
def _digit(path: str | None, digit: str) -> Array:
    """One digit, cut to its ink and brought to full height, so that old-style figures line up too."""
    font = ImageFont.truetype(path, 96) if path else ImageFont.load_default(96)
    page = Image.new("L", (200, 200))
    ImageDraw.Draw(page).text((40, 30), digit, 255, font)
    ink = np.asarray(page.crop(page.getbbox()))
    height = HEIGHT * _FINE
    return cv2.resize(ink, (max(2, round(ink.shape[1] * height / ink.shape[0])), height), interpolation=cv2.INTER_AREA)


def _field(ink: Array) -> Array:
    inside = (ink > 127).astype(np.uint8)
    within, without = (
        np.asarray(cv2.distanceTransform(side, cv2.DIST_L2, 3), np.float32) for side in (inside, 1 - inside)
    )
    distance = within - without
    field = np.clip(EDGE + distance.clip(-99, 99) * LEVELS_PER_PX / _FINE, 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(field, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA))


@cache
def stroke_width(path: str | None) -> float:
    """In field pixels."""
    return 2 * (float(_field(np.pad(_digit(path, "0"), 4)).max()) - EDGE) / LEVELS_PER_PX


def _bare_one(stroke: int) -> Array:
    """With room at its sides, or a bold 11 would merge into a 1."""
    return np.pad(np.full((HEIGHT * _FINE, stroke), 255, np.uint8), ((0, 0), (5, 5)))


@lru_cache(maxsize=65536)
def _numeral(text: str, typeface: Typeface) -> Array:
    path, bare_one, mark, gap, last_digit = typeface
    height, margin = HEIGHT * _FINE, _MARGIN * _FINE
    stroke = int(np.clip(stroke_width(path) * _FINE, 6, 12))
    digits = [_bare_one(stroke) if digit == "1" and bare_one else _digit(path, digit) for digit in text]
    if len(digits) == 2 and last_digit < 1:
        small = cv2.resize(digits[1], None, fx=last_digit, fy=last_digit, interpolation=cv2.INTER_AREA)
        digits[1] = np.pad(small, ((height - len(small), 0), (0, 0)))
    row = np.hstack([np.pad(digit, ((0, 0), (gap, gap))) for digit in digits])
    ink = np.pad(row, ((margin + 12, margin + 12), (margin + 8, margin + 8)))
    left, right, bottom = margin + 12, margin + 4 + row.shape[1], margin + 12 + height
    if mark == "_":
        cv2.line(ink, (left + 4, bottom + 11), (right - 4, bottom + 11), [255], stroke - 1)
    elif mark == ",":
        cv2.circle(ink, ((left + right) // 2, bottom + 13), stroke // 2 + 2, [255], -1)
    elif mark:
        cv2.circle(ink, (right + 8, bottom - 5), stroke // 2 + (4 if mark == "o" else 2), [255], -1)
    return _field(ink)


def numeral(text: str, typeface: Typeface, marked: bool = True) -> Array:
    mark = typeface.six_mark if marked and text in ("6", "9") else ""
    gap, last_digit = (typeface.gap, typeface.last_digit) if len(text) > 1 else (4, 1.0)  # fewer to keep
    return _numeral(text, Typeface(typeface.path, typeface.bare_one and "1" in text, mark, gap, last_digit))


def symbol(font: ImageFont.FreeTypeFont, character: str) -> Array:
    """A character of a symbol font, fitted into a square as high as a numeral."""
    page = Image.new("L", (200, 200))
    ImageDraw.Draw(page).text((40, 30), character, 255, font)
    ink = np.asarray(page.crop(page.getbbox()))
    size = [max(round(side * HEIGHT * _FINE / max(ink.shape)), 1) for side in ink.shape[::-1]]
    return _field(np.pad(cv2.resize(ink, size, interpolation=cv2.INTER_AREA), _MARGIN * _FINE))


@cache
def pip() -> Array:
    """A disc as wide as a numeral is high."""
    side = (HEIGHT + 2 * _MARGIN) * _FINE
    return _field(cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), HEIGHT * _FINE // 2, [255], -1))


def stamp(canvas: Array, field: Array, centre: Array, right: Array, up: Array) -> None:
    """Merge a field into `canvas`; `right` and `up` are where one numeral's height leads."""
    (x, y), (rx, ry), (ux, uy) = centre.tolist(), (right / HEIGHT).tolist(), (up / HEIGHT).tolist()
    half_w, half_h = (field.shape[1] - 1) / 2, (field.shape[0] - 1) / 2
    reach_x, reach_y = abs(rx) * half_w + abs(ux) * half_h + 1, abs(ry) * half_w + abs(uy) * half_h + 1
    left, top = max(int(x - reach_x), 0), max(int(y - reach_y), 0)
    window = canvas[top : max(int(y + reach_y) + 1, 0), left : max(int(x + reach_x) + 1, 0)]
    if window.size:
        matrix = [[rx, -ux, x - left - rx * half_w + ux * half_h], [ry, -uy, y - top - ry * half_w + uy * half_h]]
        np.maximum(window, cv2.warpAffine(field, np.array(matrix), window.shape[::-1]), out=window)


def inked(field: Array, bolder: float = 0.0) -> Array:
    """Ink coverage from 0 to 255, with strokes grown by `bolder` field pixels on each side."""
    ramp = (np.arange(256) - EDGE) / LEVELS_PER_PX + bolder + 0.5
    return cv2.LUT(field, (np.clip(ramp, 0, 1) * 255).astype(np.uint8))
