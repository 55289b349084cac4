"""What is written on each face of a die, and where."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.reading import Array, values_of
from vision.render import glyphs
from vision.render.looks import Look
from vision.render.solids import Solid, unit

_PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}


class Mark(NamedTuple):
    face: int
    field: Array
    centre: Array
    right: Array
    up: Array


def _face_values(rng: Generator, look: Look, shape: Solid, value: int) -> list[int]:
    """Face 0 shows `value`, and opposite faces hold opposite ends of the range."""
    values = values_of(look.kind)
    opposite = (shape.normals @ shape.normals.T).argmin(1)
    left = [value, *(int(v) for v in rng.permutation(values) if v != value)]
    shown = [0] * len(values)
    for face in range(len(values)):
        if not shown[face]:
            shown[face], shown[opposite[face]] = left[0], values[0] + values[-1] - left[0]
            left = [v for v in left if v not in shown]
    return shown


def _pip_marks(style: Generator, shape: Solid, values: list[int]) -> Iterator[Mark]:
    spacing = style.uniform(0.38, 0.64) * shape.inradius
    width = min(style.uniform(0.26, 0.52) * shape.inradius, spacing * 0.96)
    large_one = style.uniform(1.2, 2.2) if style.random() < 0.25 else 1
    tight = style.uniform(0.68, 0.95) if style.random() < 0.4 else 1
    close_two = max(style.uniform(0.42, 0.9), 0.45 * width / spacing) if style.random() < 0.5 else 1
    for face, value in enumerate(values):
        right, up = shape.rights[face], shape.ups[face]
        across, along = spacing * {2: close_two, 6: tight}.get(value, 1), spacing * (close_two if value == 2 else 1)
        size = width * (large_one if value == 1 else 1)
        for x, y in _PIPS[value]:
            centre = shape.centres[face] + right * x * across + up * y * along
            yield Mark(face, glyphs.pip(), centre, right * size, up * size)


def _d4_marks(rng: Generator, style: Generator, look: Look, shape: Solid, value: int) -> Iterator[Mark]:
    """The die stands on face 0. Either each corner has a number, or each edge has that of the face beyond it."""
    apex = next(vertex for vertex in range(4) if vertex not in shape.faces[0])
    others = iter(rng.permutation([v for v in range(1, 5) if v != value]))
    numbers = [value if vertex == apex else next(others) for vertex in range(4)]
    along_base = style.random() < 0.35
    height = look.numeral_height * (0.82 if along_base else 1)
    out = -style.uniform(0.25, 0.31) if along_base else height / 2 + style.uniform(0.1, 0.22)
    for face, corners in enumerate(shape.faces):
        for vertex in corners:
            up = unit(shape.vertices[vertex] - shape.centres[face])
            right = shape.rights[face] * (up @ shape.ups[face]) - shape.ups[face] * (up @ shape.rights[face])
            field = glyphs.numeral(str(numbers[vertex]), look.typeface)
            yield Mark(face, field, shape.centres[face] + up * out, right * height * look.numeral_width, up * height)


def marks(rng: Generator, look: Look, shape: Solid, value: int) -> Iterator[Mark]:
    style = np.random.default_rng(look.seed)
    if look.kind == "d4":
        yield from _d4_marks(rng, style, look, shape, value)
        return
    values = _face_values(rng, look, shape, value)
    if look.pips:
        yield from _pip_marks(style, shape, values)
        return
    marked = style.random() < {"d6": 0.4, "d8": 0.6}.get(look.kind, 0.96)
    writes_ten = look.kind == "d10" and style.random() < 0.2
    quarter_turns = {"d100": (0, 1, 1, 1, 3), "d12": (0, 0, 0, 0, 2)}.get(look.kind, (0,) * 5)[style.integers(5)]
    lift = style.normal(0.01, 0.025)
    for face, shown in enumerate(values):
        text = "00" if shown == 100 else "0" if look.kind == "d10" and shown == 10 and not writes_ten else str(shown)
        right, up = shape.rights[face], shape.ups[face]
        centre = shape.centres[face] + up * lift
        for _ in range(quarter_turns):
            right, up = up, -right
        width = look.numeral_width * (0.82 if len(text) > 1 else 1)
        field = glyphs.numeral(text, look.typeface, marked)
        yield Mark(face, field, centre, right * look.numeral_height * width, up * look.numeral_height)
