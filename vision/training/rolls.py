"""Which die a training picture shows, with what face up, from where and in what light."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.reading import KINDS, Array, Kind, values_of
from vision.render.casting import View
from vision.render.die import DrawnDie, draw_die
from vision.render.styles import Style, random_style, with_quirks
from vision.render.surface import Lighting, random_lighting
from vision.training.supplies import Supplies

_KIND_SHARES = (0.09, 0.38, 0.15, 0.16, 0.03, 0.15, 0.04)
_EXTENT = {"d4": 1.6, "d6": 1.62, "d8": 1.78}
"""A die's usual width over its circumradius."""
_TRICKY = {"d8": (1, 1, 6, 7), "d10": (1, 6, 8, 9, 10), "d12": (6, 9), "d20": (1, 6, 9, 11), "d100": (100,)}


def direction(rng: Generator) -> Array:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def any_lean(rng: Generator, most_degrees: float = 43) -> tuple[float, float]:
    x, y = direction(rng) * np.tan(np.radians(most_degrees * rng.random() ** 1.1))
    return x, y


class Roll(NamedTuple):
    style: Style
    value: int
    view: View
    light: Lighting
    seed: int

    def drawn(self) -> DrawnDie:
        """The seed settles how it is turned, so another value gives a die that lies parallel."""
        return draw_die(np.random.default_rng(self.seed), self.style, self.value, self.view, self.light)


def _value(rng: Generator, style: Style) -> int:
    """Faces that are easily misread come up more often."""
    if style.emblem and style.emblem.value and rng.random() < 0.25:
        return style.emblem.value
    tricky = _TRICKY.get(style.kind)
    values = tricky if tricky and rng.random() < 0.16 else values_of(style.kind)
    return values[int(rng.integers(len(values)))]


def any_style(rng: Generator, supplies: Supplies, kind: Kind | None = None) -> Style:
    kind = kind or KINDS[rng.choice(len(KINDS), p=_KIND_SHARES)]
    style = random_style(rng, kind, supplies.fonts, ornate=rng.random() < (0.015 if kind == "d4" else 0.07))
    return with_quirks(rng, style, supplies.symbols)


def any_roll(rng: Generator, style: Style, width: float = 0, value: int = 0) -> Roll:
    width = width or rng.uniform(36, 88) * (1.15 if style.kind in ("d4", "d20") else 1)
    squash = (
        np.exp(rng.uniform(0.15, 0.65) * rng.choice([-1, 1])) if rng.random() < (0.4 if style.pips else 0.03) else 1.0
    )
    # Straight under the camera a d6 shows no side, and is hardest to tell from a tile.
    lean = any_lean(rng, 9 if style.kind == "d6" and rng.random() < (0.2 if style.pips else 0.4) else 43)
    view = View(width / _EXTENT.get(style.kind, 1.9), lean, rng.random() < 0.62, squash=squash)
    return Roll(style, value or _value(rng, style), view, random_lighting(rng), int(rng.integers(2**31)))
