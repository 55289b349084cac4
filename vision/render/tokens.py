"""The things on a gaming table that look most like dice: tokens, chips, tiles, bricks, keycaps and minis' bases."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.random import Generator

from vision.geometry import compass
from vision.reading import Array
from vision.render import glyphs
from vision.render.blocks import Block, Design, draw_block
from vision.render.casting import View
from vision.render.markings import PIPS
from vision.render.props import draw_cut_out, draw_mini, regular
from vision.render.sprite import Sprite
from vision.render.styles import Symbols, random_style
from vision.render.surface import random_lighting
from vision.render.textures import any_colour, hsv

_CIRCLE = regular(28, 1)
_CAPITALS = list("ABCDEFGHJKLMNPRSTUVWXYZ")
_MIDDLE = [(0.0, 0.0)]
SHARES = {
    "numbered disc": 0.17,
    "chip": 0.11,
    "coin": 0.08,
    "draughtsman": 0.05,
    "dotted disc": 0.04,
    "numbered tile": 0.1,
    "picture tile": 0.11,
    "domino": 0.015,
    "brick": 0.07,
    "keycap": 0.04,
    "blank": 0.085,
    "mini": 0.13,
}


def _rectangle(aspect: float, rounding: float) -> Array:
    """Taller than wide by `aspect`, with its corners on the unit circle."""
    half = np.array([1, aspect]) / np.hypot(1, aspect)
    radius = rounding * half[0]
    angles = np.arange(4)[:, None] * np.pi / 2 + np.linspace(0, np.pi / 2, 4)
    centres = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[:, None] * (half - radius)
    return np.asarray((centres + radius * np.dstack([np.cos(angles), np.sin(angles)])).reshape(-1, 2))


class TokenMaker:
    """Each method named for a kind in SHARES designs one block, in the style that `draw` has chosen."""

    def __init__(self, rng: Generator, fonts: Sequence[str], symbols: Symbols, pictures: Sequence[Array]) -> None:
        self._rng, self._fonts, self._symbols, self._pictures = rng, fonts, symbols, pictures

    def draw(self, kind: str, radius: float, lean: tuple[float, float], spin: float) -> Sprite:
        rng = self._rng
        style = random_style(rng, "d8", self._fonts, plain=rng.random() < 0.35)
        self._style = replace(style, bevel=style.bevel * rng.uniform(0.4, 1), gloss=rng.random() ** 1.5)
        if rng.random() < 0.22:  # ivory, card or bare wood
            body = hsv(rng.normal(0.11, 0.02), rng.uniform(0, 0.5), rng.uniform(0.7, 1))
            ink = any_colour(rng) * rng.uniform(0.1, 0.8)
            self._style = replace(self._style, material="plain", body=body, ink=ink)
        self._design = Design()
        block: Block = getattr(self, f"_{kind.replace(' ', '_')}")()
        view = View(radius, lean, rng.random() < 0.5)
        sprite = draw_block(rng, self._style, block, view, random_lighting(rng), spin)
        return self._with_figure(sprite, view) if kind == "mini" else sprite

    def _write(self, text: str, size: float, x: float = 0, y: float = 0, height: float = 0) -> None:
        field = glyphs.numeral(text, self._style.typeface, self._rng.random() < 0.5)
        self._design.stamp(field, [(x, y)], size / max(len(text) * 0.55, 1), self._style.ink, height)

    def _word(self, least: int = 1, most: int = 7) -> str:
        return "".join(self._rng.choice(_CAPITALS, self._rng.integers(least, most + 1)))

    def _emblem(self, size: float, painted: bool = True) -> None:
        """A picture, a symbol or a word."""
        rng, pick = self._rng, self._rng.random()
        if pick < 0.45 and self._pictures:
            self._design.picture(self._pictures[int(rng.integers(len(self._pictures)))], size * 1.2, painted)
            return
        field = glyphs.numeral(self._word(1, 1), self._style.typeface)
        if pick < 0.85 and self._symbols.emblems:
            field = self._symbols.emblems[int(rng.integers(len(self._symbols.emblems)))]
        self._design.stamp(field, _MIDDLE, size, self._style.ink if painted else None, 0 if painted else 0.7)

    def _border(self, outline: Array, chance: float) -> None:
        rng = self._rng
        if rng.random() < chance:
            colour = self._style.ink if rng.random() < 0.6 else any_colour(rng)
            self._design.shapes(
                [outline * rng.uniform(0.75, 1)], colour, rng.uniform(-0.3, 0.5), rng.uniform(0.02, 0.2)
            )

    def _numbered_disc(self) -> Block:
        rng = self._rng
        base = _CIRCLE if rng.random() < 0.92 else regular(int(rng.choice([6, 8])), 1)
        self._border(base, 0.45 if base is _CIRCLE else 0.9)
        size, number = rng.uniform(0.5, 1.25), rng.integers(0, rng.choice([7, 13, 13, 21, 100]))
        dotted = rng.random() < 0.35
        size = min(size, 0.9) if dotted else size
        self._write(str(number), size, y=0.08 * dotted, height=rng.choice([0, 0, -0.6, 0.6]))
        if dotted:
            count, pitch = int(rng.integers(1, 6)), rng.uniform(0.13, 0.22)
            places = [((dot - (count - 1) / 2) * pitch, -size / 2 - 0.13) for dot in range(count)]
            self._design.stamp(glyphs.pip(), places, pitch * 0.7, self._style.ink)
        if rng.random() < 0.25 and size < 1:
            self._write(self._word(1, 1 if dotted else 6), 0.25 if dotted else 0.6, y=size / 2 + 0.24)
        return Block(base, 0.04 + 0.6 * rng.random() ** 3, self._design)

    def _chip(self) -> Block:
        rng, design, ink = self._rng, self._design, self._style.ink
        count, inner, half = int(rng.choice([3, 4, 6, 6, 8, 12])), rng.uniform(0.68, 0.86), rng.uniform(0.08, 0.22)
        stripe = np.array([(inner, -half), (1.1, -half), (1.1, half), (inner, half)]) * (1, min(7 / count, 1))
        design.shapes([stripe @ np.array([[x, y], [-y, x]]) for x, y in compass(count)], ink)
        if rng.random() < 0.35:  # many chips show small dice on their rims
            marks = compass(2 * count)[1::2] * (inner + 1) / 2
            places = [
                (x + across * 0.05, y + up * 0.05) for n, (x, y) in enumerate(marks) for across, up in PIPS[n % 6 + 1]
            ]
            design.stamp(glyphs.pip(), places, 0.045, ink)
        if rng.random() < 0.5:
            design.stamp(glyphs.pip(), (compass(2 * count) * (inner - 0.1)).tolist(), rng.uniform(0.05, 0.12), ink)
        if rng.random() < 0.55:
            design.shapes([_CIRCLE * (inner - 0.18)], ink, -0.2)
            self._style = replace(self._style, ink=self._style.body * rng.uniform(0.2, 1))
        else:
            design.shapes([_CIRCLE * (inner - 0.15)], ink if rng.random() < 0.5 else None, -0.4, 0.03)
        pick = rng.random()
        if pick < 0.55:
            self._write(str(rng.choice([1, 1, 2, 5, 5, 10, 20, 25, 50, 100, 500])), rng.uniform(0.4, 0.75))
        elif pick < 0.8:
            self._emblem(0.7)
        return Block(_CIRCLE, rng.uniform(0.12, 0.2) * rng.choice([1, 1, 1, 2, 4]), design)

    def _coin(self) -> Block:
        rng, design = self._rng, self._design
        metals = [hsv(rng.normal(0.09, 0.03), rng.uniform(0, 0.7), rng.uniform(0.35, 0.95)) for _ in range(2)]
        self._style = replace(self._style, material="metal", body=metals[0], ink=metals[0] * rng.uniform(0.5, 1.3))
        if rng.random() < 0.25:
            design.shapes([_CIRCLE * 0.7], metals[1])
        design.shapes([_CIRCLE * 0.97], None, 0.8, 0.1)
        if rng.random() < 0.5:
            self._write(
                str(rng.choice([1, 2, 5, 10, 20, 50])),
                rng.uniform(0.6, 1.1),
                rng.normal(0, 0.15),
                rng.normal(0, 0.15),
                0.8,
            )
        if rng.random() < 0.7:
            self._emblem(rng.uniform(0.8, 1.3), painted=False)
        rim = (compass(int(rng.integers(10, 26))) * 0.78)[rng.integers(8) :].tolist()
        design.stamp(glyphs.numeral(self._word(1, 1), self._style.typeface), rim, 0.17, None, 0.6)
        return Block(_CIRCLE if rng.random() < 0.9 else regular(7, 1), rng.uniform(0.1, 0.2), design)

    def _draughtsman(self) -> Block:
        """Or a bottle cap."""
        rng = self._rng
        for radius in rng.uniform(0.15, 0.9, rng.integers(0, 5)):
            self._design.shapes([_CIRCLE * radius], None, rng.uniform(-1, 1), rng.uniform(0.03, 0.15))
        if rng.random() < 0.4:
            self._emblem(rng.uniform(0.6, 1.2), painted=rng.random() < 0.6)
        return Block(_CIRCLE, rng.uniform(0.3, 0.9), self._design, (rng.uniform(0.85, 1),) * 2)

    def _dotted_disc(self) -> Block:
        """A button, or a flat token that counts in dots."""
        rng, count = self._rng, int(self._rng.integers(1, 7))
        button = rng.random() < 0.45
        spots = np.array(PIPS[2 * (count % 2 + 1)]) * 0.2 if button else compass(count) * rng.uniform(0.3, 0.55)
        self._design.stamp(glyphs.pip(), spots.tolist(), rng.uniform(0.13, 0.28), self._style.ink, -0.6 * button)
        self._design.shapes([_CIRCLE * rng.uniform(0.75, 0.95)], None if button else self._style.ink, 0.6, 0.08)
        return Block(_CIRCLE, rng.uniform(0.06, 0.25), self._design)

    def _numbered_tile(self) -> Block:
        """A square one never shows 1 to 6 alone: from above, that is a d6."""
        rng = self._rng
        if rng.random() < 0.3:
            base = _rectangle(rng.uniform(1, 1.15), rng.uniform(0.02, 0.2))
            if rng.random() < 0.5:
                self._write(str(rng.integers(10, 100)), rng.uniform(0.5, 0.9))
            else:
                self._write(self._word(1, 1), rng.uniform(0.6, 0.9), -0.06, 0.04)
                self._write(str(rng.integers(1, 11)), 0.24, 0.45, -0.45)
        else:
            base, raised = _rectangle(rng.uniform(1.3, 1.7), rng.uniform(0.03, 0.3)), rng.random() < 0.7
            if raised and rng.random() < 0.5:
                self._design.shapes([_CIRCLE * 0.44 + (0, 0.28)], None, -0.5)
            self._write(str(rng.integers(1, 14)), rng.uniform(0.45, 0.75), y=0.28 * raised, height=rng.uniform(-0.6, 0))
            if raised and rng.random() < 0.8:
                small = [*self._symbols.emblems[:400], glyphs.pip()]
                field = small[int(rng.integers(len(small))) if rng.random() < 0.6 else -1]
                self._design.stamp(field, [(0, -rng.uniform(0.25, 0.5))], rng.uniform(0.12, 0.35), self._style.ink)
        self._border(base, 0.15)
        return Block(base, rng.uniform(0.05, 0.3), self._design)

    def _picture_tile(self) -> Block:
        rng = self._rng
        sides = int(rng.choice([0, 4, 4, 6, 3], p=(0.35, 0.25, 0.25, 0.12, 0.03)))
        base = _rectangle(1 + rng.random() ** 3, rng.uniform(0.02, 0.25)) if sides == 4 else regular(sides or 28, 1)
        if rng.random() < 0.3 and self._pictures:
            self._design.picture(self._pictures[int(rng.integers(len(self._pictures)))], rng.uniform(2, 4))
        if rng.random() < 0.85:
            self._emblem(rng.uniform(0.7, 1.3))
        else:
            self._write(self._word(3), 0.8)
        if rng.random() < 0.25:
            self._write(str(rng.integers(1, 10)), rng.uniform(0.25, 0.4), *rng.choice([-0.45, 0.45], 2))
        self._border(base, 0.5)
        return Block(base, rng.uniform(0.03, 0.25), self._design)

    def _domino(self) -> Block:
        rng, ink = self._rng, self._style.ink
        places = [(x * 0.24, y * 0.24 + half) for half in (-0.45, 0.45) for x, y in PIPS[int(rng.integers(7))]]
        self._design.stamp(glyphs.pip(), places, rng.uniform(0.13, 0.2), ink, -0.5)
        self._design.shapes([np.array([(-0.36, 0), (0.36, 0)])], ink, -0.5, 0.03)
        return Block(_rectangle(2, rng.uniform(0.05, 0.2)), rng.uniform(0.2, 0.35), self._design)

    def _brick(self) -> Block:
        rng = self._rng
        across, along = ((1, 1), (1, 2), (2, 2), (2, 2), (2, 2), (2, 3), (2, 3), (2, 4), (1, 4))[rng.integers(9)]
        pitch = 2 / np.hypot(across, along)
        studs = (np.array(list(product(range(across), range(along)))) - (np.array([across, along]) - 1) / 2) * pitch
        self._style = replace(self._style, material="plain", bevel=0.008, gloss=rng.uniform(0.3, 1))
        shadows = studs + rng.normal(0, 0.06 * pitch, 2)
        self._design.stamp(glyphs.pip(), shadows.tolist(), pitch * 0.62, self._style.body * rng.uniform(0.35, 0.9))
        self._design.stamp(glyphs.pip(), studs.tolist(), pitch * 0.6, self._style.body * rng.uniform(0.95, 1.15), 1)
        return Block(_rectangle(along / across, 0.02), min(pitch * rng.choice([0.4, 1.2]), 1.4), self._design)

    def _keycap(self) -> Block:
        rng = self._rng
        if rng.random() < 0.6:
            dark, pale = np.full(3, rng.uniform(0.05, 0.25)), np.full(3, rng.uniform(0.7, 1))
            body, ink = (dark, pale) if rng.random() < 0.7 else (pale, dark)
            self._style = replace(self._style, material="plain", body=body, ink=ink)
        if rng.random() < 0.4:
            x = rng.choice([0, -0.22])
            self._write(str(rng.integers(10)), rng.uniform(0.25, 0.38), x, -0.2)
            self._write(self._word(1, 1), 0.27, x, 0.25)
        else:
            self._write(
                self._word(1, rng.choice([1, 1, 3])), rng.uniform(0.3, 0.5), *rng.choice([0, 0.2]) * np.array([-1, 1])
            )
        top = (rng.uniform(0.7, 1),) * 2
        return Block(_rectangle(1, rng.uniform(0.08, 0.3)), 0.15 + 2.2 * (1 - top[0]), self._design, top)

    def _blank(self) -> Block:
        """A wooden cube or house, a gem, a glass bead or an eraser."""
        rng, pick = self._rng, self._rng.random()
        if pick < 0.3:
            return Block(_rectangle(1 + rng.random() ** 4, rng.uniform(0.02, 0.2)), rng.uniform(0.5, 1.4), self._design)
        if pick < 0.5:
            base = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (0.75, rng.uniform(0.45, 0.65))
            return Block(base, rng.uniform(0.5, 1.1), self._design, (rng.choice([1, 1, 0.4]), 0.03))
        if pick < 0.72:
            top = (rng.uniform(0.1, 0.7),) * 2
            return Block(regular(int(rng.integers(4, 10)), 1), rng.uniform(0.4, 1), self._design, top)
        return Block(_CIRCLE, 2.0, self._design, dome=True)

    def _mini(self) -> Block:
        """Only its base."""
        rng, pick = self._rng, self._rng.random()
        base = _CIRCLE if pick < 0.5 else _rectangle(1, 0.03) if pick < 0.9 else regular(6, 1)
        top = rng.uniform(0.82, 0.95)
        self._style = replace(self._style, body=self._style.body * rng.uniform(0.1, 1))
        if rng.random() < 0.65:
            self._design.shapes([base * top], any_colour(rng) * rng.uniform(0.3, 1))
            for _ in range(2):
                grit = rng.uniform(-0.6, 0.6, (rng.integers(5, 40), 2)).tolist()
                self._design.stamp(glyphs.pip(), grit, rng.uniform(0.04, 0.14), any_colour(rng) * 0.7, 0.6)
        return Block(base, rng.uniform(0.15, 0.3), self._design, (top, top))

    def _with_figure(self, base: Sprite, view: View) -> Sprite:
        rng, radius = self._rng, view.radius_px
        if rng.random() < 0.3 and self._pictures:
            figure = draw_cut_out(rng, self._pictures[int(rng.integers(len(self._pictures)))])
            figure = figure.resized(radius * rng.uniform(1.2, 2.4))
        else:
            figure = draw_mini(rng, radius * rng.uniform(0.6, 1), view.lean, based=False)
        mini = base.topped(figure, *np.array(view.lean) * radius * 0.3)
        if rng.random() < 0.4:
            lean = rng.normal(0, 0.6, 2)
            shield = self.draw("picture tile", radius * rng.uniform(0.35, 0.75), (lean[0], lean[1]), rng.uniform(0, 7))
            mini = mini.topped(shield, *np.array(view.lean) * radius + rng.normal(0, 0.35 * radius, 2))
        return mini
