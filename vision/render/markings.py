"""What is written on each face of a die, and where."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.reading import Array, values_of
from vision.render import glyphs
from vision.render.solids import Solid, unit
from vision.render.styles import Style

PIPS: dict[int, list[tuple[int, int]]] = {
    0: [],
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}


class Inscription(NamedTuple):
    face: int
    field: Array
    centre: Array
    right: Array
    up: Array


def _face_values(rng: Generator, style: Style, shape: Solid, value: int) -> list[int]:
    """Face 0 shows `value`, and opposite faces hold opposite ends of the range."""
    values = values_of(style.kind)
    if style.spin_down:
        path = [0]
        for _ in values[1:]:
            nearness = shape.normals @ (shape.normals[path[-1]] + 0.3 * shape.normals[0] + rng.normal(0, 0.01, 3))
            path.append(next(int(face) for face in np.argsort(-nearness) if face not in path))
        return [values[(value - 1 + path.index(face)) % len(values)] for face in range(len(values))]
    opposite = (shape.normals @ shape.normals.T).argmin(1)
    left = [value, *(int(v) for v in rng.permutation(values) if v != value)]
    shown = [0] * len(values)
    for face in range(len(values)):
        if not shown[face]:
            shown[face], shown[opposite[face]] = left[0], values[0] + values[-1] - left[0]
            left = [v for v in left if v not in shown]
    return shown


def _pip_marks(habits: Generator, shape: Solid, values: list[int], square_two: bool) -> Iterator[Inscription]:
    spacing = habits.uniform(0.38, 0.64) * shape.inradius
    width = min(habits.uniform(0.26, 0.52) * shape.inradius, spacing * 0.96)
    large_one = habits.uniform(1.2, 2.2) if habits.random() < 0.25 else 1
    tight = habits.uniform(0.68, 0.95) if habits.random() < 0.4 else 1
    close_two = max(habits.uniform(0.42, 0.9), 0.45 * width / spacing) if habits.random() < 0.5 else 1
    for face, value in enumerate(values):
        right, up = shape.rights[face], shape.ups[face]
        across, along = spacing * {2: close_two, 6: tight}.get(value, 1), spacing * (close_two if value == 2 else 1)
        size = width * (large_one if value == 1 else 1)
        places = PIPS[value]
        if value == 2 and square_two:
            places, along = [(0, -1), (0, 1)], max(along, 0.6 * width)
        for x, y in places:
            centre = shape.centres[face] + right * x * across + up * y * along
            yield Inscription(face, glyphs.pip(), centre, right * size, up * size)


def _d4_marks(rng: Generator, habits: Generator, style: Style, shape: Solid, value: int) -> Iterator[Inscription]:
    """The die stands on face 0. Either each corner has a number, or each edge has that of the face beyond it."""
    apex = next(vertex for vertex in range(4) if vertex not in shape.faces[0])
    others = iter(rng.permutation([v for v in range(1, 5) if v != value]))
    numbers = [value if vertex == apex else next(others) for vertex in range(4)]
    along_base = habits.random() < 0.35
    height = style.numeral_height * (0.82 if along_base else 1)
    out = -habits.uniform(0.25, 0.31) if along_base else height / 2 + habits.uniform(0.1, 0.22)
    for face, corners in enumerate(shape.faces):
        for vertex in corners:
            up = unit(shape.vertices[vertex] - shape.centres[face])
            right = shape.rights[face] * (up @ shape.ups[face]) - shape.ups[face] * (up @ shape.rights[face])
            field = glyphs.numeral(str(numbers[vertex]), style.typeface)
            yield Inscription(
                face, field, shape.centres[face] + up * out, right * height * style.numeral_width, up * height
            )


def marks(rng: Generator, style: Style, shape: Solid, value: int) -> Iterator[Inscription]:
    habits = np.random.default_rng(style.seed)
    if style.kind == "d4":
        yield from _d4_marks(rng, habits, style, shape, value)
        return
    values = _face_values(rng, style, shape, value)
    if style.emblem and style.emblem.value:
        face, size = values.index(style.emblem.value), style.numeral_height * habits.uniform(1.05, 1.5)
        size = min(max(size, 0.7), 0.95) if style.kind == "d6" else size
        yield Inscription(
            face, style.emblem.field, shape.centres[face], shape.rights[face] * size, shape.ups[face] * size
        )
        values[face] = 0
    if style.pips:
        yield from _pip_marks(habits, shape, values, style.square_two)
        return
    marked = habits.random() < {"d6": 0.4, "d8": 0.6}.get(style.kind, 0.96)
    writes_ten = style.kind == "d10" and habits.random() < 0.2
    quarter_turns = {"d100": (0, 1, 1, 1, 3), "d12": (0, 0, 0, 0, 2)}.get(style.kind, (0,) * 5)[habits.integers(5)]
    lift = habits.normal(0.01, 0.025)
    height, beside = style.numeral_height, style.emblem and style.emblem.value is None
    if beside:
        height, way = height * habits.uniform(0.65, 0.9), ((0, 1), (0, -1), (1, 0), (-1, 0))[habits.integers(4)]
        shift, emblem_size = habits.uniform(0, 0.45) * height, habits.uniform(0.45, 0.85) * height
    for face, shown in enumerate(values):
        if not shown:
            continue
        text = "00" if shown == 100 else "0" if style.kind == "d10" and shown == 10 and not writes_ten else str(shown)
        right, up = shape.rights[face], shape.ups[face]
        centre = shape.centres[face] + up * lift
        for _ in range(quarter_turns):
            right, up = up, -right
        width = style.numeral_width * (0.82 if len(text) > 1 else 1)
        field = glyphs.numeral(text, style.typeface, marked)
        if style.emblem and beside:
            aside = right * way[0] + up * way[1]
            centre = centre - aside * shift
            apart = 0.58 * (height * (1.3 if way[0] and len(text) > 1 else 1) + emblem_size)
            yield Inscription(face, style.emblem.field, centre + aside * apart, right * emblem_size, up * emblem_size)
        yield Inscription(face, field, centre, right * height * width, up * height)
