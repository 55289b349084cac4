"""Labelled training pictures: close-ups of one die or of none, and small tables for the finder."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from vision.finding import Finder
from vision.geometry import FINDER_DIE_PX, OUTLINE_POINTS, compass
from vision.reading import KINDS, Array, Box, Kind, values_of
from vision.render.casting import View
from vision.render.die import DrawnDie, draw_die
from vision.render.glyphs import Typeface
from vision.render.props import draw_cut_out, draw_mini, draw_oddment, draw_token
from vision.render.sprite import Sprite, hull
from vision.render.styles import Style, random_style, with_quirks
from vision.render.surface import random_lighting
from vision.render.tokens import SHARES, TokenMaker
from vision.training.backdrops import backdrop
from vision.training.camera import photograph
from vision.training.patterns import SIDE
from vision.training.projection import any_places, projected_on, under_picture
from vision.training.supplies import Photo, Supplies

TABLE_PX, MOST_DICE, MOST_CLOSE_UP_PX = 96, 12, 176
NO_DIE = -1
CLOSE_UP = np.dtype(
    [
        ("kind", "i1"),
        ("value", "i1"),
        ("pips", "?"),
        ("ornate", "?"),
        ("covered", "?"),
        ("real", "?"),
        ("upright", "?"),
        ("lean", "f4", 2),
        ("top", "f4", 2),
        ("face", "f4", (2, 2)),
        ("corners", "f4", (3, 2)),
        ("outline", "f4", (OUTLINE_POINTS, 2)),
    ]
)
TABLE = np.dtype([("count", "i1"), ("boxes", "f4", (MOST_DICE, 4))])
_KIND_SHARES = (0.11, 0.3, 0.14, 0.17, 0.04, 0.19, 0.05)
_EXTENT = {"d4": 1.6, "d6": 1.62, "d8": 1.78}
"""A die's usual width over its circumradius."""
_FRAME = 2.0
"""A close-up's width over its die's."""


def _direction(rng: Generator) -> Array:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _any_lean(rng: Generator, most_degrees: float = 43) -> tuple[float, float]:
    x, y = _direction(rng) * np.tan(np.radians(most_degrees * rng.random() ** 1.1))
    return x, y


def _frame(width: float) -> int:
    return min(int(width * _FRAME), MOST_CLOSE_UP_PX)


def _tinted(image: Array, colour: Array) -> Array:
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
        self._dice: deque[Sprite] = deque([self._any_die(60)[-1].sprite], 400)
        self._props: deque[Sprite] = deque([self._new_prop(34, _any_lean(rng)) for _ in range(20)], 400)

    def _pick(self, things: Sequence[Any]) -> Any:
        return things[int(self.rng.integers(len(things)))]

    def _surface(self, side: int, busy: bool = False, fresh: float = 0.04) -> Array:
        """`fresh` is the chance that a new backdrop is drawn for it."""
        whole: Array = self._pick(self._backdrops[busy])
        if self.rng.random() < fresh:
            whole = backdrop(self.rng, self.supplies, busy)
            self._backdrops[busy].append(whole)
        x, y = self.rng.integers(0, SIDE - side + 1, 2)
        return whole[y : y + side, x : x + side].copy()

    def _new_prop(self, radius: float, lean: tuple[float, float]) -> Sprite:
        rng, pick = self.rng, self.rng.random()
        if pick < 0.72:
            return self._tokens.draw(rng.choice(list(SHARES), p=list(SHARES.values())), radius, lean, rng.uniform(0, 7))
        if pick < 0.84 and self.supplies.cut_outs:
            return draw_cut_out(rng, self._pick(self.supplies.cut_outs))
        if pick < 0.93:
            return draw_mini(rng, 30, lean)
        return draw_token(rng, 34, Typeface(self._pick(self.fonts))) if pick < 0.96 else draw_oddment(rng, 26)

    def _prop(self, width: float) -> Sprite:
        prop: Sprite = self._pick(self._props)
        return prop.resized(width)

    def _any_die(self, width: float, style: Style | None = None, value: int = 0) -> tuple[Style, int, View, DrawnDie]:
        rng = self.rng
        if style is None:
            kind: Kind = KINDS[rng.choice(len(KINDS), p=_KIND_SHARES)]
            style = random_style(rng, kind, self.fonts, ornate=rng.random() < (0.015 if kind == "d4" else 0.07))
            style = with_quirks(rng, style, self.supplies.symbols)
            width *= 1.15 if kind in ("d4", "d20") else 1
        squash = (
            np.exp(rng.uniform(0.15, 0.65) * rng.choice([-1, 1]))
            if rng.random() < (0.4 if style.pips else 0.03)
            else 1.0
        )
        view = View(width / _EXTENT.get(style.kind, 1.9), _any_lean(rng), rng.random() < 0.62, squash=squash)
        value = value or self._value(style)
        return style, value, view, draw_die(rng, style, value, view, random_lighting(rng))

    def _value(self, style: Style) -> int:
        """Faces that are easily misread come up more often."""
        if style.emblem and style.emblem.value and self.rng.random() < 0.25:
            return style.emblem.value
        tricky = {"d10": (6, 8, 9, 10), "d12": (6, 9), "d20": (6, 9), "d100": (100,)}.get(style.kind)
        return int(self._pick(tricky if tricky and self.rng.random() < 0.12 else values_of(style.kind)))

    def _projected_map(self, image: Array) -> Array:
        if self.rng.random() > 0.1:
            return image
        return under_picture(self.rng, image, self._surface(int(self.rng.uniform(50, 250)), busy=True, fresh=0))

    def _neighbour(self, width: float) -> Sprite:
        if self.rng.random() < 0.45:
            return self._prop(width * self.rng.uniform(0.9, 1.9))
        die: Sprite = self._pick(self._dice)
        return die.resized(width * self.rng.uniform(0.85, 1.15))

    def _beside(self, image: Array, outline: Array, other: Sprite, gap: float) -> None:
        """Put `other` against an outline, overlapping it when `gap` is negative."""
        way = _direction(self.rng)
        middle = outline.mean(0)
        distance = ((outline - middle) @ way).max() - ((other.outline - other.outline.mean(0)) @ way).min() + gap
        other.paste(image, *(middle + way * distance - other.outline.mean(0)))

    def close_up(self, style: Style | None = None, value: int = 0, width: float = 0) -> tuple[Array, Array]:
        rng = self.rng
        style, value, view, die = self._any_die(width or 36 + 52 * rng.random(), style, value)
        self._dice.append(die.sprite)
        width = die.sprite.width
        image = self._surface(_frame(width), busy=rng.random() < 0.3)
        if rng.random() < 0.12:  # a die of the table's own colour
            image = _tinted(image, style.body * 255 * rng.uniform(0.75, 1.05))
        at = np.rint(len(image) / 2 - (die.sprite.outline.min(0) + die.sprite.outline.max(0)) / 2)
        outline = die.sprite.outline + at
        for _ in range(rng.choice(4, p=(0.58, 0.25, 0.12, 0.05))):
            if rng.random() < 0.25:  # another of its set, as in a handful of d6s
                self._beside(image, outline, die.sprite, width * rng.uniform(-0.08, 0.1))
            else:
                self._beside(image, outline, self._neighbour(width), width * rng.uniform(-0.2, 0.15))
        die.sprite.paste(image, *at)
        covered = self._cover(image, outline, die.top + at, die.face, width)
        if rng.random() < 0.06:  # its own marks, or a neighbour's
            x, y = (len(image) - width) / 2 + _direction(rng) * width * rng.choice([0, rng.uniform(0.9, 1.6)])
            image = projected_on(rng, image, [Box(x, y, width, width)], self.fonts)
        extremes = outline[(outline @ compass(OUTLINE_POINTS).T).argmax(0)]
        upright = not (style.pips or style.kind in ("d12", "d100") or (style.emblem and style.emblem.value == value))
        facts = KINDS.index(style.kind), value, style.pips, style.ornate, covered, False, upright, view.lean
        label = np.array((*facts, die.top + at, die.face, die.corners + at, extremes), CLOSE_UP)
        return photograph(rng, self._projected_map(image), width, 0.4 if style.pips else 0.08), label

    def _cover(self, image: Array, outline: Array, top: Array, face: Array, width: float) -> bool:
        """Sometimes put a mini or a glare in the way. True if it hides enough of the top face to matter."""
        rng, pick = self.rng, self.rng.random()
        if pick > 0.11:
            return False
        before = image.copy()
        if pick < 0.085:
            self._beside(image, outline, self._prop(width * rng.uniform(1, 2)), -width * rng.uniform(0.05, 0.7))
        else:
            centre = (top + rng.normal(0, width * 0.12, 2)).astype(int).tolist()
            glare = cv2.circle(np.zeros_like(image), centre, int(width * rng.uniform(0.12, 0.35)), [255] * 3, -1)
            cv2.add(image, cv2.blur(glare, (int(width * 0.12),) * 2), image)
        probes = np.vstack([compass(12) * 0.6, compass(8) * 0.3]) @ face.T + top
        x, y = np.clip(probes.astype(int), 0, len(image) - 1).T
        changed = np.abs(image[y, x].astype(int) - before[y, x]).max(1) > 45
        return bool(changed.mean() > 0.3)

    def _lookalike(self) -> Array:
        """A piece of bare table that the shipped finder mistakes for a die, or failing that any piece."""
        if not self._lookalikes:
            marked = self.rng.random() < 0.12
            image = self._surface(SIDE, busy=not marked, fresh=1)
            if marked:
                image = projected_on(self.rng, image, any_places(self.rng, 6, SIDE, 60), self.fonts)
            for box, _ in self._finder.find(image, self.rng.uniform(35, 90))[:12]:
                if min(*box.centre, SIDE - max(box.centre)) > 0.75 * box.size:  # or a smeared edge would give it away
                    self._lookalikes.append(cv2.getRectSubPix(image, (int(box.size * _FRAME),) * 2, box.centre))
            self._lookalikes += [self._surface(150, busy=True, fresh=0) for _ in range(3)]
        return self._lookalikes.pop()

    def _lay_props(self, image: Array, width: float, lean: tuple[float, float]) -> None:
        """A new prop in the middle, or a part of a larger one; sometimes among more of its kind."""
        rng = self.rng
        size = width * (rng.uniform(0.85, 1.35) if rng.random() < 0.72 else rng.uniform(1.35, 2.8))
        prop = self._new_prop(min(size / 2, 48), lean)
        self._props.append(prop)
        prop = prop.resized(size)
        at = len(image) / 2 - prop.outline.mean(0) + rng.normal(0, 0.05 * width + 0.2 * max(size - width, 0), 2)
        if rng.random() < 0.2:
            for _ in range(rng.integers(1, 6)):
                self._beside(image, prop.outline + at, prop, size * rng.uniform(-0.25, 0.08))
        prop.paste(image, *at)

    def decoy(self) -> tuple[Array, Array]:
        """A close-up with no die in its middle."""
        rng = self.rng
        width = rng.uniform(36, 90)
        alone, side = rng.random() < 0.36, _frame(width)
        image = cv2.resize(self._lookalike(), (side, side)) if alone else self._surface(side, rng.random() < 0.3)
        middle = np.full(2, len(image) / 2)
        outline = compass(OUTLINE_POINTS) * width / 2 + middle
        for _ in range(rng.choice(3, p=(0.65, 0.23, 0.12))):
            self._beside(image, outline, self._neighbour(width), width * rng.uniform(-0.15, 0.15))
        lean = _any_lean(rng, 48)
        if not alone:
            self._lay_props(image, width, lean)
        if rng.random() < 0.05:
            x, y = (side - width) / 2 + _direction(rng) * width * rng.choice([0, rng.uniform(0.9, 1.6)])
            image = projected_on(rng, image, [Box(x, y, width, width)], self.fonts)
        label = np.zeros((), CLOSE_UP)
        label["lean"] = lean  # or a thing that leans as it is told to would always be a die
        label["kind"], label["outline"], label["top"], label["face"] = NO_DIE, outline, middle, np.eye(2) * width / 3
        return photograph(rng, self._projected_map(image), width, 0.18), label

    def real_close_up(self) -> tuple[Array, Array]:
        """A photographed die, of which only the kind is known. Without these, whatever looks real would be no die."""
        rng = self.rng
        photo: Photo = self._pick([photo for photos in self.photos_of_dice for photo in photos if photo.dice])
        number, width = rng.integers(len(photo.dice)), rng.uniform(36, 88)
        box, side = photo.dice[number], _frame(width)
        cut = cv2.getRectSubPix(photo.image, (int(box.size * side / width),) * 2, box.centre)
        label = np.zeros((), CLOSE_UP)
        label["kind"], label["real"], label["face"] = KINDS.index(photo.kinds[number]), True, np.eye(2)
        label["lean"] = _any_lean(rng, 30)  # or no real die would be told one
        label["outline"] = compass(OUTLINE_POINTS) * (box.w, box.h) / box.size * width / 2 + side / 2
        image = cv2.resize(cut, (side, side), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.5:  # the photos' few tables must not stand for their dice
            away = np.hypot(*(np.indices((side, side), np.float32) - side / 2)) / width
            kept = np.clip((rng.uniform(0.7, 0.9) - away) * 5, 0, 1).astype(np.float32)
            table = _tinted(self._surface(side, busy=rng.random() < 0.5), np.median(image[0], axis=0))
            image = cv2.blendLinear(image, table, kept, 1 - kept)
        if rng.random() < 0.3:
            self._beside(image, label["outline"], self._neighbour(width), width * rng.uniform(0, 0.2))
        return photograph(rng, image, width), label

    def _real_table(self, side: int, die_px: float) -> tuple[Array, list[Box]]:
        photo: Photo = self._pick(self._pick(self.photos_of_dice))
        chosen = self._pick(photo.dice)
        scale = die_px / chosen.size
        small = cv2.resize(photo.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        x, y = self.rng.uniform(0.15, 0.85, 2) * side - np.array(chosen.centre) * scale
        shift = np.array([[1, 0, x], [0, 1, y]])
        image = cv2.warpAffine(small, shift, (side, side), borderMode=cv2.BORDER_REPLICATE)
        boxes = [Box(b.x * scale + x, b.y * scale + y, b.w * scale, b.h * scale) for b in photo.dice]
        return image, [box for box in boxes if all(-box.size < at < side + box.size for at in box.centre)]

    def table(self) -> tuple[Array, Array]:
        """Drawn at twice the finder's scale and shrunk, as a real picture is."""
        rng, side = self.rng, 2 * TABLE_PX
        die_px = 2 * FINDER_DIE_PX * np.exp(rng.uniform(-0.4, 0.4))
        boxes: list[Box] = []
        if rng.random() < 0.12 and self.photos_of_dice:
            image, boxes = self._real_table(side, die_px)
        else:
            wide = self._surface(int(rng.uniform(side, SIDE)), busy=rng.random() < 0.45)
            image = cv2.resize(wide, (side, side))
            taken: list[Array] = []
            heap = rng.random() < 0.15
            for _ in range(MOST_DICE if heap else rng.integers(1, MOST_DICE + 1)):
                is_die = heap or rng.random() < 0.62
                size = die_px * rng.uniform(0.82, 1.2)
                piece = self._pick(self._dice).resized(size) if is_die else self._prop(size * rng.uniform(0.7, 2.2))
                at = rng.uniform(0, side, 2)
                if taken and (heap or rng.random() < 0.4):
                    at = self._pick(taken).mean(0) + _direction(rng) * (piece.width + die_px) * rng.uniform(0.38, 0.5)
                outline = hull(piece.outline + at)
                if all(cv2.intersectConvexConvex(outline, other)[0] < 0.1 * die_px**2 for other in taken):
                    taken.append(outline)
                    if is_die and not heap and len(taken) == 1 and rng.random() < 0.3:
                        solid = piece.colour[piece.clear[..., 0] < 200]
                        image = _tinted(image, np.median(solid, axis=0)) if len(solid) else image
                    box = piece.paste(image, *at)
                    boxes += [box] * is_die
        for box in boxes:
            middle = np.array(box.centre)
            self._cover(image, compass(8) * box.size / 2 + middle, middle, np.eye(2), box.size)
        if rng.random() < 0.3:
            ringed = [box for box in boxes if rng.random() < 0.7][:3] + any_places(
                rng, int(rng.integers(2)), side, die_px
            )
            image = projected_on(rng, image, ringed, self.fonts)
        label = np.zeros((), TABLE)
        label["count"] = min(len(boxes), MOST_DICE)
        label["boxes"][: len(boxes)] = np.reshape(boxes[:MOST_DICE], (-1, 4)) / 2
        return cv2.resize(
            photograph(rng, self._projected_map(image), die_px), (TABLE_PX, TABLE_PX), interpolation=cv2.INTER_AREA
        ), label
