"""Dice, minis and tokens at life size, each the same for the same seeds: what the simulated table is made of."""

import numpy as np

from vision.reading import Kind
from vision.render.casting import View
from vision.render.die import draw_die
from vision.render.props import draw_mini
from vision.render.sprite import Sprite
from vision.render.styles import Symbols, random_style
from vision.render.surface import random_lighting
from vision.render.tokens import TokenMaker

_CIRCUMRADIUS_MM = {"d4": 11.8, "d6": 13.5, "d8": 11.3, "d10": 11.3, "d12": 11.3, "d20": 12.0, "d100": 11.3}
_BASE_RADIUS_MM = 12.5
_COCKED_RADIANS = 0.48


def die_sprite(
    kind: Kind,
    value: int,
    look_seed: int,
    pose_seed: int,
    px_per_mm: float,
    lean: tuple[float, float] = (0.0, 0.0),
    cocked: bool = False,
    plain: bool = True,
) -> Sprite:
    """`lean` is the way from the point under the camera to the die, over the camera's height."""
    style = random_style(np.random.default_rng(look_seed), kind, plain=plain)
    view = View(_CIRCUMRADIUS_MM[kind] * px_per_mm, lean, cocked=_COCKED_RADIANS * cocked)
    light = random_lighting(np.random.default_rng(1), even=True)
    return draw_die(np.random.default_rng(pose_seed), style, value, view, light).sprite


def mini_sprite(look_seed: int, px_per_mm: float, lean: tuple[float, float] = (0.0, 0.0)) -> Sprite:
    return draw_mini(np.random.default_rng(look_seed), _BASE_RADIUS_MM * px_per_mm, lean)


def token_sprite(kind: str, look_seed: int, px_per_mm: float, lean: tuple[float, float] = (0.0, 0.0)) -> Sprite:
    """`kind` is one of `tokens.SHARES`, such as "chip" or "numbered disc"."""
    rng = np.random.default_rng(look_seed)
    return TokenMaker(rng, (), Symbols(), ()).draw(kind, _BASE_RADIUS_MM * px_per_mm, lean, rng.uniform(0, 2 * np.pi))
