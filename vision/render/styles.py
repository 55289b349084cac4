"""Everything about a die that stays the same when it is rolled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.reading import Array, Kind, values_of
from vision.render.glyphs import Typeface, stroke_width
from vision.render.textures import LUMA, any_colour, hsv

_MATERIALS = {"plain": 0.30, "pearl": 0.15, "marble": 0.17, "speckle": 0.12, "clear": 0.15, "metal": 0.11}
_NUMERAL_HEIGHTS = {  # over the circumradius
    "d4": (0.27, 0.46),
    "d6": (0.45, 0.95),
    "d8": (0.36, 0.66),
    "d10": (0.34, 0.60),
    "d12": (0.34, 0.56),
    "d20": (0.24, 0.38),
    "d100": (0.28, 0.43),
}


class Symbols(NamedTuple):
    """Distance fields of small pictures."""

    emblems: Sequence[Array] = ()
    skulls: Sequence[Array] = ()
    """Makers put these on the lowest face, and any other on the highest."""


class Emblem(NamedTuple):
    field: Array
    value: int | None
    """The numeral that it stands in for; with None it stands beside every numeral."""


@dataclass(frozen=True)
class Style:
    kind: Kind
    seed: int
    """Settles the small things: the grain of the body, the spacing of pips."""
    material: str
    body: Array
    vein: Array
    ink: Array
    rim: Array | None
    """The colour of raised or inked edges."""
    ornate: bool
    pips: bool
    typeface: Typeface
    numeral_height: float
    numeral_width: float
    bolder: float
    bevel: float
    corner_radius: float
    """The sphere that trims the corners; 1 leaves them sharp."""
    height: float
    gloss: float
    emblem: Emblem | None = None
    spin_down: bool = False
    """Each number lies next to the one before it."""
    square_two: bool = False
    """The pips of the 2 lie square to the edges, as on dice from East Asia, and not corner to corner."""


def _ink_for(rng: Generator, body: Array, least_contrast: float) -> Array:
    while True:
        pick = rng.random()
        if pick < 0.34:
            ink = hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.8, 1))
        elif pick < 0.62:
            ink = hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.02, 0.2))
        elif pick < 0.86:
            ink = hsv(rng.normal(0.115, 0.02), rng.uniform(0.4, 0.85), rng.uniform(0.55, 0.95))
        else:
            ink = hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.4, 1))
        if abs((ink - body) @ LUMA) + 0.25 * np.ptp(ink - body) > least_contrast:
            return ink


def _corner_radius(rng: Generator, kind: Kind, pips: bool) -> float:
    if kind == "d6":
        return rng.uniform(0.77, 0.9) if rng.random() < (0.7 if pips else 0.15) else rng.uniform(0.9, 1)
    return 1 - math.pow(rng.uniform(0, 1), 1.5) * {"d4": 0.17, "d8": 0.1, "d10": 0.07, "d100": 0.07}.get(kind, 0.035)


def random_style(
    rng: Generator, kind: Kind, fonts: Sequence[str] = (), plain: bool = False, ornate: bool = False
) -> Style:
    """`plain` keeps to the dice that the manual recommends: opaque, with clear ink."""
    pips = kind == "d6" and not ornate and rng.random() < 0.5
    material = str(rng.choice(list(_MATERIALS), p=list(_MATERIALS.values())))
    if plain or ((pips or ornate) and rng.random() < 0.35):
        material = "pearl" if rng.random() < 0.2 else "plain"
    body = any_colour(rng)
    if rng.random() < (0.3 if pips or ornate else 0.06):
        body = hsv(rng.normal(0.12, 0.03), rng.uniform(0, 0.35), rng.uniform(0.75, 1))
    if material == "metal" and rng.random() < 0.7:
        body = hsv(rng.normal(0.1, 0.03), rng.uniform(0, 0.7), rng.uniform(0.4, 0.95))
    if ornate and rng.random() < 0.35:  # raised bone on a dark ground
        body = any_colour(rng) * 0.2
    ink = _ink_for(rng, body, 0.52 if plain or ornate else 0.5 - 0.3 * rng.random() ** (1 if kind == "d4" else 2))
    vein = any_colour(rng) if rng.random() < 0.65 else np.clip(body * rng.uniform(0.3, 1.6) + 0.1, 0, 1)
    if material == "marble" and np.abs(vein - ink).max() < 0.3:
        vein = (vein + body) / 2
    rimmed = ornate or (not plain and not pips and rng.random() < (0.5 if material == "metal" else 0.04))
    path = fonts[int(rng.integers(len(fonts)))] if fonts else None
    stroke = rng.uniform(4.0, 5.5) if plain else rng.uniform(2.9, 6.6)
    low, high = _NUMERAL_HEIGHTS[kind]
    return Style(
        kind=kind,
        seed=int(rng.integers(2**31)),
        material=material,
        body=body,
        vein=vein,
        ink=ink,
        rim=(ink if ornate or rng.random() < 0.7 else any_colour(rng)) if rimmed else None,
        ornate=ornate,
        pips=pips,
        typeface=Typeface(path, not plain and rng.random() < 0.22, "._._._._."[rng.integers(9)]),
        numeral_height=rng.uniform((low + high) / 2 if plain else low, high) * (0.85 if rimmed else 1),
        numeral_width=rng.uniform(0.85 if plain else 0.72, 1.15),
        bolder=float(np.clip((stroke - stroke_width(path)) / 2, -0.6, 1.5)),
        bevel=0.006 + 0.065 * rng.random() ** 2,
        corner_radius=_corner_radius(rng, kind, pips),
        height=round(rng.uniform(0.88, 1.2) * 20) / 20 if kind in ("d10", "d100") else 1.0,
        gloss=rng.uniform(0, 0.25) if plain else rng.random() ** 1.5,
    )


def _emblem(rng: Generator, style: Style, symbols: Symbols) -> Emblem | None:
    pick, values = rng.random(), values_of(style.kind)
    if style.kind in ("d4", "d100") or style.ornate or not symbols.emblems:
        return None
    field = symbols.emblems[int(rng.integers(len(symbols.emblems)))]
    if pick < 0.05 and not style.pips:
        return Emblem(field, None)
    if pick > {"d20": 0.7, "d6": 0.94}.get(style.kind, 0.97):
        if rng.random() < 0.12 and symbols.skulls:
            return Emblem(symbols.skulls[int(rng.integers(len(symbols.skulls)))], values[0])
        return Emblem(field, values[0] if style.kind == "d6" and rng.random() < 0.35 else values[-1])
    return None


def with_quirks(rng: Generator, style: Style, symbols: Symbols) -> Style:
    """Now and then, what makers do to be different: symbols, glitter, spin-downs and other ways to write numbers."""
    typeface = style.typeface._replace(
        bare_one=rng.random() < 0.36,
        six_mark=str(rng.choice([".", "o", ",", "_"], p=(0.36, 0.12, 0.14, 0.38))),
        gap=int(rng.choice([1, 2, 4, 4, 6])),
        last_digit=0.7 if style.kind == "d100" and rng.random() < 0.15 else 1.0,
    )
    style = replace(
        style,
        typeface=typeface,
        emblem=_emblem(rng, style, symbols),
        spin_down=style.kind == "d20" and rng.random() < 0.3,
        square_two=style.pips and rng.random() < 0.25,
    )
    if style.kind == "d6" and style.rim is None and rng.random() < 0.3:  # tumbled until edges and corners are soft
        style = replace(style, corner_radius=rng.uniform(0.74, 0.95), bevel=rng.uniform(0.03, 0.11))
    if style.pips and rng.random() < 0.18:  # swirls, which may be as pale as the pips
        vein = style.body + (style.ink - style.body) * rng.uniform(0.3, 0.85) if rng.random() < 0.6 else style.vein
        style = replace(style, material="marble", vein=vein)
    elif rng.random() < 0.09 and not style.ornate:
        gold = hsv(rng.normal(0.115, 0.02), rng.uniform(0.35, 0.85), rng.uniform(0.65, 1))
        body = hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.08, 0.7))
        if rng.random() < 0.6 and np.abs(gold - body).max() > 0.3:
            style = replace(style, body=body, ink=gold)
        style = replace(style, material="glitter", vein=gold if rng.random() < 0.5 else np.minimum(style.body + 0.5, 1))
    return style
