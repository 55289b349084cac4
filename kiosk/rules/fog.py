"""Fog as bands of small cells, so that a whole evening's strokes stay a few hundred numbers in each snapshot."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

CELLS = 8
"""Cells along a square's side."""
MOST_SQUARES = 500
"""Along a map's side."""
MOST_NUMBERS = 12_000
_SIDE = CELLS * MOST_SQUARES

Point = tuple[float, float]
"""In squares, from the picture's top left corner."""
Bands = tuple[tuple[int, ...], ...]
"""The covered cells. A band is its first row, the row after its last, then the same two columns for each run."""
Span = tuple[int, float, float]
"""A row of cells, and from where to where a shape crosses its middle, in squares."""

EVERYTHING: Bands = ((0, _SIDE, 0, _SIDE),)


def is_sound(bands: Bands) -> bool:
    rows = [row for band in bands for row in band[:2]]
    return (
        sum(map(len, bands)) <= MOST_NUMBERS
        and all(len(band) >= 4 and len(band) % 2 == 0 and 0 <= min(band) <= max(band) <= _SIDE for band in bands)
        and all(list(band[2:]) == sorted(band[2:]) for band in bands)
        and rows == sorted(rows)
    )


def painted(bands: Bands, spans: Iterable[Span], cover: bool) -> Bands:
    """Covers or reveals the cells whose middles lie in the spans."""
    rows = [0] * _SIDE  # a bit a cell
    for top, bottom, *edges in bands:
        rows[top:bottom] = [sum(map(_run, edges[::2], edges[1::2]))] * (bottom - top)
    for row, left, right in spans:
        run = _run(_cell(left), _cell(right))
        rows[row] = rows[row] | run if cover else rows[row] & ~run
    result, top = [], 0
    for bits, same in groupby(rows):
        bottom = top + len(list(same))
        if bits:
            result.append((top, bottom, *_edges(bits)))
        top = bottom
    return tuple(result)


def covers(bands: Bands, point: Point) -> bool:
    column, row = (math.floor(each * CELLS) for each in point)
    return any(top <= row < bottom and sum(edge <= column for edge in edges) % 2 for top, bottom, *edges in bands)


def rectangle(x: float, y: float, width: float, height: float) -> Iterator[Span]:
    return ((row, x, x + width) for row, _ in _rows(y, y + height))


def polygons(outlines: Sequence[Sequence[Point]]) -> Iterator[Span]:
    """An outline inside another is a hole in it."""
    crossings: dict[int, list[float]] = {}
    for outline in outlines:
        for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]]):
            for row, y in _rows(min(y0, y1), max(y0, y1)):
                crossings.setdefault(row, []).append(x0 + (x1 - x0) * (y - y0) / (y1 - y0))
    for row, xs in crossings.items():
        xs.sort()
        yield from ((row, left, right) for left, right in zip(xs[::2], xs[1::2], strict=True))


def stroke(path: Sequence[Point], radius: float) -> Iterator[Span]:
    for x, y in path:
        for row, middle in _rows(y - radius, y + radius):
            half = math.sqrt(max(0.0, radius**2 - (middle - y) ** 2))
            yield row, x - half, x + half
    for (x0, y0), (x1, y1) in pairwise(path):
        angle = math.atan2(y1 - y0, x1 - x0)
        dx, dy = -radius * math.sin(angle), radius * math.cos(angle)
        yield from polygons([[(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]])


def _cell(squares: float) -> int:
    """The first cell whose middle is at or past that place."""
    return min(max(math.ceil(squares * CELLS - 0.5), 0), _SIDE)


def _rows(top: float, bottom: float) -> Iterator[tuple[int, float]]:
    return ((row, (row + 0.5) / CELLS) for row in range(_cell(top), _cell(bottom)))


def _run(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def _edges(bits: int) -> Iterator[int]:
    changes = bits ^ (bits << 1)
    while changes:
        lowest = changes & -changes
        yield lowest.bit_length() - 1
        changes ^= lowest
