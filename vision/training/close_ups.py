"""Labelled close-ups of one die, or of none."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import FACE_REACH, OUTLINE_POINTS, compass
from vision.reading import KINDS, Array, Box
from vision.render.die import DrawnDie
from vision.render.sprite import Sprite
from vision.render.styles import Style
from vision.training.camera import photograph
from vision.training.labels import CLOSE_UP, MOST_CLOSE_UP_PX, NO_DIE
from vision.training.projection import projected_on
from vision.training.rolls import Roll, any_lean, any_roll, any_style, direction
from vision.training.studio import FRAME, Studio, tinted
from vision.training.supplies import Photo

_CUBE_EDGE = 2 / 3**0.5 / FACE_REACH["d6"]
"""In the lengths of a drawn face's axes."""


def _frame(width: float) -> int:
    return min(int(width * FRAME), MOST_CLOSE_UP_PX)


def _maybe_shadowless(rng: Generator, piece: Sprite) -> Sprite:
    """As under a lamp beside the lens."""
    return replace(piece, shadows=()) if rng.random() < 0.12 else piece


def _pack_round(studio: Studio, image: Array, roll: Roll, die: DrawnDie, at: Array) -> None:
    """More d6s of its set, pushed face to face with it in a row or a block."""
    rng = studio.rng
    others = [roll._replace(value=int(value)).drawn().sprite for value in rng.integers(1, 7, 2)]
    share, pitch = rng.uniform(0.25, 1), _CUBE_EDGE * rng.uniform(0.98, 1.12)
    places = [(-1, 0), (1, 0)] if rng.random() < 0.5 else [p for p in product((-1, 0, 1), repeat=2) if any(p)]
    for place in [places[0], *(place for place in places[1:] if rng.random() < share)]:
        studio.pick(others).paste(image, *at + die.face @ (np.array(place) * pitch + rng.normal(0, 0.05, 2)))


def close_up(studio: Studio, style: Style | None = None, value: int = 0, width: float = 0) -> tuple[Array, Array]:
    rng = studio.rng
    roll = any_roll(rng, style or any_style(rng, studio.supplies), width, value)
    style, value, die = roll.style, roll.value, roll.drawn()
    studio.dice.append(die.sprite)
    width = die.sprite.width
    image = studio.surface(_frame(width), busy=rng.random() < 0.3)
    if rng.random() < 0.12:  # a die of the table's own colour
        image = tinted(image, style.body * 255 * rng.uniform(0.75, 1.05))
    at = np.rint(len(image) / 2 - (die.sprite.outline.min(0) + die.sprite.outline.max(0)) / 2)
    outline = die.sprite.outline + at
    if packed := style.kind == "d6" and rng.random() < (0.2 if style.pips else 0.06):
        _pack_round(studio, image, roll, die, at)
    for _ in range(0 if packed else rng.choice(4, p=(0.58, 0.25, 0.12, 0.05))):
        if rng.random() < 0.25:  # another of its set, as in a handful of d6s
            studio.beside(image, outline, die.sprite, width * rng.uniform(-0.08, 0.1))
        else:
            studio.beside(image, outline, studio.neighbour(width), width * rng.uniform(-0.2, 0.15))
    _maybe_shadowless(rng, die.sprite).paste(image, *at)
    covered = studio.cover(image, outline, die.top + at, die.face, width)
    if rng.random() < 0.06:  # its own marks, or a neighbour's
        x, y = (len(image) - width) / 2 + direction(rng) * width * rng.choice([0, rng.uniform(0.9, 1.6)])
        image = projected_on(rng, image, [Box(x, y, width, width)], studio.fonts)
    extremes = outline[(outline @ compass(OUTLINE_POINTS).T).argmax(0)]
    upright = not (style.pips or style.kind in ("d12", "d100") or (style.emblem and style.emblem.value == value))
    facts = KINDS.index(style.kind), value, style.pips, style.ornate, covered, False, upright, False, roll.view.lean
    label = np.array((*facts, die.top + at, die.face, die.corners + at, extremes), CLOSE_UP)
    coarse = 0.4 if style.pips else 0.16 if style.kind == "d4" else 0.08
    return photograph(rng, studio.projected_map(image), width, coarse), label


def _lay_props(studio: Studio, image: Array, width: float, lean: tuple[float, float]) -> None:
    """A new prop in the middle, or a part of a larger one; sometimes among more of its kind."""
    rng = studio.rng
    size = width * (rng.uniform(0.85, 1.35) if rng.random() < 0.72 else rng.uniform(1.35, 2.8))
    prop = studio.new_prop(min(size / 2, 48), lean)
    studio.props.append(prop)
    prop = prop.resized(size)
    at = len(image) / 2 - prop.outline.mean(0) + rng.normal(0, 0.05 * width + 0.2 * max(size - width, 0), 2)
    if rng.random() < 0.2:
        for _ in range(rng.integers(1, 6)):
            studio.beside(image, prop.outline + at, prop, size * rng.uniform(-0.25, 0.08))
    _maybe_shadowless(rng, prop).paste(image, *at)


def decoy(studio: Studio) -> tuple[Array, Array]:
    """A close-up with no die in its middle."""
    rng = studio.rng
    width = rng.uniform(36, 90)
    alone, side = rng.random() < 0.36, _frame(width)
    image = cv2.resize(studio.lookalike(), (side, side)) if alone else studio.surface(side, rng.random() < 0.3)
    middle = np.full(2, len(image) / 2)
    outline = compass(OUTLINE_POINTS) * width / 2 + middle
    for _ in range(rng.choice(3, p=(0.65, 0.23, 0.12))):
        studio.beside(image, outline, studio.neighbour(width), width * rng.uniform(-0.15, 0.15))
    lean = any_lean(rng, 48)
    if not alone:
        _lay_props(studio, image, width, lean)
    if rng.random() < 0.05:
        x, y = (side - width) / 2 + direction(rng) * width * rng.choice([0, rng.uniform(0.9, 1.6)])
        image = projected_on(rng, image, [Box(x, y, width, width)], studio.fonts)
    label = np.zeros((), CLOSE_UP)
    label["lean"] = lean  # or a thing that leans as it is told to would always be a die
    label["kind"], label["outline"], label["top"], label["face"] = NO_DIE, outline, middle, np.eye(2) * width / 3
    return photograph(rng, studio.projected_map(image), width, 0.18), label


def real_close_up(studio: Studio) -> tuple[Array, Array]:
    """A photographed die, of which only the kind is known. Without these, whatever looks real would be no die."""
    rng = studio.rng
    photo: Photo = studio.pick([photo for photos in studio.photos_of_dice for photo in photos if photo.dice])
    number, width = rng.integers(len(photo.dice)), rng.uniform(36, 88)
    box, side = photo.dice[number], _frame(width)
    cut = cv2.getRectSubPix(photo.image, (int(box.size * side / width),) * 2, box.centre)
    label = np.zeros((), CLOSE_UP)
    label["kind"], label["real"], label["face"] = KINDS.index(photo.kinds[number]), True, np.eye(2)
    label["lean"] = any_lean(rng, 30)  # or no real die would be told one
    label["outline"] = compass(OUTLINE_POINTS) * (box.w, box.h) / box.size * width / 2 + side / 2
    image = cv2.resize(cut, (side, side), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.5:  # the photos' few tables must not stand for their dice
        away = np.hypot(*(np.indices((side, side), np.float32) - side / 2)) / width
        kept = np.clip((rng.uniform(0.7, 0.9) - away) * 5, 0, 1).astype(np.float32)
        table = tinted(studio.surface(side, busy=rng.random() < 0.5), np.median(image[0], axis=0))
        image = cv2.blendLinear(image, table, kept, 1 - kept)
    if rng.random() < 0.3:
        studio.beside(image, label["outline"], studio.neighbour(width), width * rng.uniform(0, 0.2))
    return photograph(rng, image, width), label
