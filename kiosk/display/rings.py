"""The ring round a die. Each style differs from the others in shape as well as in colour."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
import pygame
from pygame import Surface

from calibration.spaces import Array
from kiosk.display import theme
from kiosk.display.theme import Colour

Style = Literal["sure", "doubtful", "acting", "next", "waiting", "ignored", "selected"]

REACH: dict[Style, int] = {
    "sure": 11, "doubtful": 15, "acting": 40, "next": 13, "waiting": 6, "ignored": 5, "selected": 34
}  # fmt: skip
"""How far each goes beyond its inner radius, in 1080p pixels."""


@lru_cache(maxsize=96)
def ring(style: Style, radius: int, unit: float) -> Surface:
    """Clear inside `radius`."""
    half = math.ceil(radius + REACH[style] * unit) + 1
    y, x = np.ogrid[0.5 - half : half, 0.5 - half : half]
    x, y = x.astype(np.float32), y.astype(np.float32)
    beyond, angle = np.hypot(x, y) - radius, np.arctan2(y, x)

    def band(start: float, end: float) -> Array:
        return np.asarray(np.clip(np.minimum(beyond - start * unit, end * unit - beyond) + 0.5, 0, 1))

    def dashes(count: int, share: float | Array, turn: float = 0.0) -> Array:
        off_centre = np.abs(((angle + turn) * count / math.tau) % 1 - 0.5)
        return np.asarray(np.clip((share / 2 - off_centre) * math.tau * (beyond + radius) / count + 0.5, 0, 1))

    layers: list[tuple[Colour, Array]]
    if style == "sure":
        layers = [(theme.NIGHT, band(0, 11)), (theme.SURE, band(2, 9))]
    elif style == "doubtful":
        layers = [(theme.NIGHT, band(0, 15)), (theme.AMBER, band(2, 13) * dashes(12, 0.72))]
    elif style == "acting":
        fading = np.clip((40 - beyond / unit) / 22, 0, 1) ** 1.5 * band(0, 40)
        rays = band(14, 34) * dashes(16, 0.5 * np.clip((34 - beyond / unit) / 20, 0, 1))
        layers = [(theme.DEEP, fading), (theme.ACTING, np.maximum(band(3, 15), rays)), (theme.WHITE, band(7, 11))]
    elif style == "next":
        layers = [(theme.WHITE, band(0, 13) * dashes(6, 0.76)), (theme.DEEP, band(1.5, 11.5) * dashes(6, 0.72))]
    elif style == "waiting":
        layers = [(theme.WHITE, band(0, 6)), (theme.PANEL, band(1, 5))]
    elif style == "ignored":
        layers = [(theme.RULE, band(0, 5) * dashes(20, 0.45))]
    else:
        outer, inner = ((beyond / unit - tip) * 0.5 * unit * 4 / math.pi / (beyond + radius) for tip in (13, 19))
        layers = [(theme.WHITE, band(14, 34) * dashes(4, outer)), (theme.NIGHT, band(19, 31.5) * dashes(4, inner))]
    return _flatten(layers)


def _flatten(layers: list[tuple[Colour, Array]]) -> Surface:
    """The first layer gives the outline; the others are painted within it."""
    (ground, outline), *over = layers
    pixels = np.empty((*outline.shape, 4), np.float32)
    pixels[..., :3], pixels[..., 3] = ground[::-1], 255 * outline
    for colour, cover in over:
        pixels[..., :3] += (np.float32(colour[::-1]) - pixels[..., :3]) * cover[..., None]
        pixels[..., 3] = np.maximum(pixels[..., 3], 255 * cover)
    return pygame.image.frombytes(pixels.astype(np.uint8).tobytes(), outline.shape, "BGRA")
