"""The ring round a die. Each style differs from the others in shape as well as in colour."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
import pygame
from pygame import Surface

from calibration.spaces import Array
from kiosk.display import theme
from kiosk.display.compensation import yellow_on_blue
from kiosk.display.theme import Colour

Style = Literal["sure", "doubtful", "acting", "next", "waiting", "ignored", "selected"]

REACH: dict[Style, int] = {
    "sure": 11, "doubtful": 15, "acting": 52, "next": 13, "waiting": 6, "ignored": 5, "selected": 52
}  # fmt: skip
"""How far each goes beyond its inner radius, in 1080p pixels."""
_BOLDER: dict[Style, float] = {"sure": 1.5, "doubtful": 1.9, "next": 1.8, "waiting": 2.2}


@lru_cache(maxsize=96)
def ring(style: Style, radius: int, unit: float, patterned: bool = False) -> Surface:
    """Clear inside `radius`. For a patterned map it is bolder, and yellow and blue."""
    unit *= _BOLDER.get(style, 1) if patterned else 1
    half = math.ceil(radius + REACH[style] * unit) + 1
    x = np.arange(0.5, half, dtype=np.float32)[None, :]  # one quarter; the others mirror it
    y = x.T
    beyond, angle = np.hypot(x, y) - radius, np.arctan2(y, x)

    def band(start: float, end: float) -> Array:
        return np.asarray(np.clip(np.minimum(beyond - start * unit, end * unit - beyond) + 0.5, 0, 1))

    def dashes(count: int, share: float | Array) -> Array:
        off_centre = np.abs((angle * count / math.tau) % 1 - 0.5)
        return np.asarray(np.clip((share / 2 - off_centre) * math.tau * (beyond + radius) / count + 0.5, 0, 1))

    layers: list[tuple[Colour, Array]]
    if style == "sure":
        layers = [(theme.NIGHT, band(0, 11)), (theme.SURE, band(2, 9))]
    elif style == "doubtful":
        layers = [(theme.NIGHT, band(0, 15)), (theme.AMBER, band(2, 13) * dashes(12, 0.72))]
    elif style == "acting":
        fading = np.clip((52 - beyond / unit) / 26, 0, 1) ** 1.3 * band(0, 52)
        rays = band(16, 40) * dashes(12, 0.3 * np.clip((40 - beyond / unit) / 24, 0, 1))
        layers = [(theme.DEEP, fading), (theme.ACTING, np.maximum(band(4, 14), rays)), (theme.WHITE, band(7, 11))]
    elif style == "next":
        layers = [(theme.WHITE, band(0, 13) * dashes(6, 0.76)), (theme.DEEP, band(1.5, 11.5) * dashes(6, 0.72))]
    elif style == "waiting":
        layers = [(theme.WHITE, band(0, 6)), (theme.PANEL, band(1, 5))]
    elif style == "ignored":
        layers = [(theme.RULE, band(0, 5) * dashes(20, 0.45))]
    else:
        outer, inner = ((beyond / unit - tip) * 0.75 * unit / (beyond + radius) for tip in (12, 17))
        layers = [(theme.WHITE, band(12, 52) * dashes(4, outer)), (theme.NIGHT, band(17, 49.5) * dashes(4, inner))]
    if not patterned:
        return _flatten(layers)
    layers = [(theme.WHITE if colour[1] > 180 else theme.NIGHT, np.minimum(1, 3 * cover)) for colour, cover in layers]
    yellow_on_blue(picture := _flatten(layers[1:] if style in ("waiting", "next") else layers))
    return picture


def _flatten(layers: list[tuple[Colour, Array]]) -> Surface:
    """The first layer gives the outline; the others are painted within it."""
    (ground, outline), *over = layers
    pixels = np.empty((*outline.shape, 4), np.float32)
    pixels[..., :3], pixels[..., 3] = ground[::-1], 255 * outline
    for colour, cover in over:
        pixels[..., :3] += (np.array(colour[::-1], np.float32) - pixels[..., :3]) * cover[..., None]
        pixels[..., 3] = np.maximum(pixels[..., 3], 255 * cover)
    quarter = pixels.astype(np.uint8).view(np.uint32)[..., 0]
    whole = np.pad(quarter, (len(quarter), 0), "symmetric")
    return pygame.image.frombytes(whole.tobytes(), (len(whole), len(whole)), "BGRA")
