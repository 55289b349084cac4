"""The backdrops and pieces of which training pictures are made."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from vision.finding import Finder
from vision.geometry import compass
from vision.reading import Array
from vision.render.glyphs import Typeface
from vision.render.props import draw_cut_out, draw_mini, draw_oddment, draw_token
from vision.render.sprite import Sprite
from vision.render.tokens import SHARES, TokenMaker
from vision.training.backdrops import backdrop
from vision.training.patterns import SIDE
from vision.training.projection import any_places, projected_on, under_picture
from vision.training.rolls import any_lean, any_roll, any_style, direction
from vision.training.supplies import Supplies

FRAME = 2.0
"""A close-up's width over its die's."""


def tinted(image: Array, colour: Array) -> Array:
    return cv2.transform(image, np.diag((colour + 8) / (np.array(cv2.mean(image)[:3]) + 8)))


class Studio:
    """Keeps recent backdrops and pieces to hand, because drawing them costs more than arranging them."""

    def __init__(self, rng: Generator, supplies: Supplies) -> None:
        self.rng, self.supplies, self.fonts = rng, supplies, supplies.fonts
        self.photos_of_dice = [photos for photos in supplies.photos if photos[0].dice]
        self._tokens = TokenMaker(rng, supplies.fonts, supplies.symbols, supplies.cut_outs)
        self._backdrops = {busy: deque([backdrop(rng, supplies, busy)], 300) for busy in (False, True)}
        self._finder = Finder()
        self._lookalikes: list[Array] = []
        self.dice: deque[Sprite] = deque([any_roll(rng, any_style(rng, supplies)).drawn().sprite], 400)
        self.props: deque[Sprite] = deque([self.new_prop(34, any_lean(rng)) for _ in range(20)], 400)

    def pick(self, things: Sequence[Any]) -> Any:
        return things[int(self.rng.integers(len(things)))]

    def surface(self, side: int, busy: bool = False, fresh: float = 0.04) -> Array:
        """`fresh` is the chance that a new backdrop is drawn for it."""
        whole: Array = self.pick(self._backdrops[busy])
        if self.rng.random() < fresh:
            whole = backdrop(self.rng, self.supplies, busy)
            self._backdrops[busy].append(whole)
        x, y = self.rng.integers(0, SIDE - side + 1, 2)
        return whole[y : y + side, x : x + side].copy()

    def new_prop(self, radius: float, lean: tuple[float, float]) -> Sprite:
        rng, pick = self.rng, self.rng.random()
        if pick < 0.72:
            return self._tokens.draw(rng.choice(list(SHARES), p=list(SHARES.values())), radius, lean, rng.uniform(0, 7))
        if pick < 0.84 and self.supplies.cut_outs:
            return draw_cut_out(rng, self.pick(self.supplies.cut_outs))
        if pick < 0.93:
            return draw_mini(rng, 30, lean)
        return draw_token(rng, 34, Typeface(self.pick(self.fonts))) if pick < 0.96 else draw_oddment(rng, 26)

    def prop(self, width: float) -> Sprite:
        prop: Sprite = self.pick(self.props)
        return prop.resized(width)

    def projected_map(self, image: Array) -> Array:
        if self.rng.random() > 0.1:
            return image
        return under_picture(self.rng, image, self.surface(int(self.rng.uniform(50, 250)), busy=True, fresh=0))

    def neighbour(self, width: float) -> Sprite:
        if self.rng.random() < 0.45:
            return self.prop(width * self.rng.uniform(0.9, 1.9))
        die: Sprite = self.pick(self.dice)
        return die.resized(width * self.rng.uniform(0.85, 1.15))

    def beside(self, image: Array, outline: Array, other: Sprite, gap: float) -> None:
        """Put `other` against an outline, overlapping it when `gap` is negative."""
        way = direction(self.rng)
        middle = outline.mean(0)
        distance = ((outline - middle) @ way).max() - ((other.outline - other.outline.mean(0)) @ way).min() + gap
        other.paste(image, *(middle + way * distance - other.outline.mean(0)))

    def cover(self, image: Array, outline: Array, top: Array, face: Array, width: float) -> bool:
        """Sometimes put a mini or a glare in the way. True if it hides enough of the top face to matter."""
        rng, pick = self.rng, self.rng.random()
        if pick > 0.11:
            return False
        before = image.copy()
        if pick < 0.085:
            self.beside(image, outline, self.prop(width * rng.uniform(1, 2)), -width * rng.uniform(0.05, 0.7))
        else:
            centre = (top + rng.normal(0, width * 0.12, 2)).astype(int).tolist()
            glare = cv2.circle(np.zeros_like(image), centre, int(width * rng.uniform(0.12, 0.35)), [255] * 3, -1)
            cv2.add(image, cv2.blur(glare, (int(width * 0.12),) * 2), image)
        probes = np.vstack([compass(12) * 0.6, compass(8) * 0.3]) @ face.T + top
        x, y = np.clip(probes.astype(int), 0, len(image) - 1).T
        changed = np.abs(image[y, x].astype(int) - before[y, x]).max(1) > 45
        return bool(changed.mean() > 0.3)

    def lookalike(self) -> Array:
        """A piece of bare table that the shipped finder mistakes for a die, or failing that any piece."""
        if not self._lookalikes:
            marked = self.rng.random() < 0.12
            image = self.surface(SIDE, busy=not marked, fresh=1)
            if marked:
                image = projected_on(self.rng, image, any_places(self.rng, 6, SIDE, 60), self.fonts)
            for box, _ in self._finder.find(image, self.rng.uniform(35, 90))[:12]:
                if min(*box.centre, SIDE - max(box.centre)) > 0.75 * box.size:  # or a smeared edge would give it away
                    self._lookalikes.append(cv2.getRectSubPix(image, (int(box.size * FRAME),) * 2, box.centre))
            self._lookalikes += [self.surface(150, busy=True, fresh=0) for _ in range(3)]
        return self._lookalikes.pop()
