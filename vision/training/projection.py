"""What a projector paints over a table: rings round the dice, and labels beside them."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.reading import Array, Box
from vision.render.textures import any_colour, pen

_LETTERS = list("abdeghilmnorstuw")


@lru_cache(maxsize=512)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def _tint(rng: Generator) -> tuple[int, ...]:
    """The room's light remains where the projector throws none."""
    room = rng.uniform(0.2, 0.5)
    return tuple(map(int, pen(room + (1 - room) * any_colour(rng))))


def _ring(rng: Generator, light: ImageDraw.ImageDraw, box: Box) -> None:
    (x, y), radius = np.array(box.centre) + rng.normal(0, 0.05 * box.size, 2), box.size * rng.uniform(0.68, 1.05)
    if rng.random() < 0.15:
        light.circle((x, y), radius * 0.9, (int(rng.uniform(60, 130)),) * 3)
    for _ in range(rng.choice([1, 1, 2, 4])):
        width, colour, dashes = box.size * rng.uniform(0.04, 0.22), _tint(rng), int(rng.choice([1, 1, 8, 12, 20]))
        radius += width
        for start in np.linspace(0, 360, dashes, endpoint=False):
            end = start + (360 if dashes == 1 else 230 / dashes)
            light.arc((x - radius, y - radius, x + radius, y + radius), start, end, colour, int(width) + 1)


def _label(rng: Generator, light: ImageDraw.ImageDraw, box: Box, font_path: str) -> None:
    font = _font(font_path, int(box.size * rng.uniform(0.3, 0.6)))
    text = f"{rng.integers(1, 11)} {''.join(rng.choice(_LETTERS, rng.integers(7))).title()}".strip()
    angle, pad = rng.integers(4) * np.pi / 2, font.size * rng.uniform(0.3, 0.6)
    reach = box.size * 1.2 + np.array([font.getlength(text), font.size]) / 2 + pad
    at = tuple(np.array(box.centre) + reach * (np.cos(angle), np.sin(angle)))
    left, top, right, bottom = light.textbbox(at, text, font, "mm")
    dark = (int(rng.uniform(50, 110)),) * 3
    ground, ink = (dark, (255, 255, 255)) if rng.random() < 0.5 else (_tint(rng), dark)
    light.rounded_rectangle((left - pad, top - pad, right + pad, bottom + pad), pad * 0.8, ground, dark, 2)
    light.text(at, text, ink, font, "mm")


def projected_on(rng: Generator, image: Array, boxes: Sequence[Box], fonts: Sequence[str]) -> Array:
    """Marks go round and beside `boxes`, whether or not a die is there."""
    light = Image.new("RGB", image.shape[1::-1], "white")
    draw = ImageDraw.Draw(light)
    for box in boxes:
        _ring(rng, draw, box)
        if rng.random() < 0.7:
            _label(rng, draw, box, fonts[int(rng.integers(len(fonts)))])
    return cv2.multiply(image, cv2.GaussianBlur(np.asarray(light), (0, 0), rng.uniform(0.5, 1.5)), scale=1 / 255)


def under_picture(rng: Generator, image: Array, picture: Array) -> Array:
    """A map that is projected over everything, dice included."""
    room = rng.uniform(0.25, 0.7)
    picture = cv2.GaussianBlur(cv2.resize(picture, image.shape[1::-1]), (0, 0), rng.uniform(0.7, 2.5))
    light = room + (1 - room) * picture / np.float32(picture.mean() + 25)
    return cv2.multiply(image, light.astype(np.float32), dtype=cv2.CV_8U)


def any_places(rng: Generator, count: int, side: int, size: float) -> list[Box]:
    return [Box(x, y, size, size) for x, y in rng.uniform(-size, side, (count, 2))]
