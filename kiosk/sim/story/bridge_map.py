"""The story's battle map: a road that crosses a stream by a stone bridge, with a ruined tower and a campfire."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from kiosk.sim.story.ink import Colour, Pen, bar, colour, oval, shaded
from vision.reading import Array
from vision.render.textures import noise, to_bytes

SQUARES = (26, 12)
PIXELS = 64
"""To a square."""
_SHAPE = (SQUARES[1] * PIXELS, SQUARES[0] * PIXELS)
_STONE, _WOOD = colour("cfc8b8"), colour("9a6a3e")
_LEAVES = [colour(each) for each in ("5f9a48", "4f8c4c", "79a844", "5f9a48", "d49a3c")]
_TOWER, _FIRE = np.array([22.6, 2.7]), np.array([19.5, 9.5])
_TREES = [
    (0.6, 1.0, 1.7), (3.0, 0.5, 1.4), (0.5, 3.5, 1.1), (5.0, 1.2, 0.9), (0.9, 10.6, 1.7), (3.5, 11.4, 1.3),
    (2.6, 9.4, 0.6), (11.6, 0.5, 1.2), (13.8, 0.2, 1.3), (18.2, 0.4, 1.2), (25.3, 9.0, 1.4), (23.4, 11.0, 1.6),
    (25.6, 11.4, 1.2), (12.6, 11.7, 1.2), (14.5, 11.5, 0.7), (25.5, 4.6, 0.7), (16.1, 0.9, 0.6),
]  # fmt: skip
_BOULDERS = [(5.2, 9.6, 0.4), (7.7, 2.4, 0.3), (8.3, 9.3, 0.36), (7.8, 9.8, 0.2), (19.6, 3.2, 0.3), (19.1, 2.6, 0.2)]


def draw_map() -> Array:
    rng = np.random.default_rng(7)
    y, x = np.indices(_SHAPE, dtype=np.float32) / PIXELS
    rough = 0.07 * noise(rng, _SHAPE, 4, slope=2.4)
    from_stream = abs(x - 8 - 0.7 * np.sin((y - 6) * 0.55)) - 1.25 + rough
    from_road = abs(y - 6 - 0.5 * np.sin((x - 8) * 0.33) * np.minimum(1, abs(x - 8) / 6)) - 0.95 + 1.4 * rough
    pen = Pen(_ground(rng, from_stream, from_road), PIXELS, 1)
    _scatter(rng, pen, from_stream, from_road)
    _bridge(rng, pen)
    _tower(rng, pen)
    _campfire(rng, pen)
    _cast_shadows(pen, [oval((across, down), radius) for across, down, radius in _BOULDERS], 0.08)
    for across, down, radius in _BOULDERS:
        pen.solid(_lump(rng, (across, down), radius), _STONE)
    lines = (np.indices(_SHAPE) % PIXELS == 0).any(axis=0)
    pen.image[lines] = pen.image[lines] * 0.74
    _cast_shadows(pen, [oval((across, down), radius) for across, down, radius in _TREES], 0.22)
    for across, down, radius in _TREES:
        _tree(rng, pen, np.array([across, down]), radius)
    firelight = np.exp(-np.hypot(x - _FIRE[0], y - _FIRE[1]) / 0.8)[..., None]
    deeper = 270 * (pen.image / np.float32(255)) ** 1.25  # room light washes a projection out
    return to_bytes(deeper * (1 + firelight * np.array((-0.25, 0.3, 0.8), np.float32)))


def _ground(rng: Generator, from_stream: Array, from_road: Array) -> Array:
    def wash(paint: str, share: Array) -> None:
        image[:] += (np.array(colour(paint)[:3], np.float32) - image) * np.clip(share, 0, 1)[..., None]

    image = np.full((*_SHAPE, 3), colour("a9c66c")[:3], np.float32)
    wash("8fb45c", 0.4 + 0.5 * noise(rng, _SHAPE, 9))
    wash("88a257", (0.14 - from_road) * 14)
    wash("e2cb98", -from_road * 30)
    wash("d2b67f", np.minimum(-from_road * 4, 0.3 + 0.3 * noise(rng, _SHAPE, 3)))
    wash("e6d9a8", (0.32 - from_stream) * 30)
    wash("4f7f84", (0.035 - from_stream) * 60)
    wash("a5dcd6", -from_stream * 60)
    wash("58aec8", -from_stream * 1.15)
    wash("ecfbf6", 0.7 - abs(from_stream + 0.17) * 28)
    return to_bytes(image * (1 + 0.018 * noise(rng, _SHAPE, 1, slope=0.8))[..., None])


def _scatter(rng: Generator, pen: Pen, from_stream: Array, from_road: Array) -> None:
    """Ripples, pebbles, tufts and flowers, each on its own ground."""
    for at in rng.random((800, 2)) * SQUARES:
        pixel = int(at[1] * PIXELS), int(at[0] * PIXELS)
        if from_stream[pixel] < -0.4:
            pen.stroke(at + np.array([(0, -0.2), (0.03, -0.07), (-0.01, 0.07), (0.02, 0.2)]), colour("c4ecf0"))
        elif 0.05 < from_stream[pixel] < 0.3 or (from_road[pixel] < 0 < from_stream[pixel] and rng.random() < 0.4):
            pen.shape(_lump(rng, at, rng.uniform(0.03, 0.08)), _STONE)
        elif min(from_stream[pixel], from_road[pixel]) > 0.45:
            for lean in (-0.06, 0, 0.06):
                pen.stroke(at + np.array([(lean / 2, 0), (lean * 1.4, abs(lean) - 0.15)]), colour("6c9447"))
            if rng.random() < 0.15:
                petals = colour(str(rng.choice(["fff8e6", "f7d95c", "e9a6c8"])))
                for flower in at + rng.normal(0, 0.16, (4, 2)):
                    pen.fill(oval(flower, 0.035), petals)


def _bridge(rng: Generator, pen: Pen) -> None:
    deck = bar((5.9, 6), (10.1, 6), 2.6)
    _cast_shadows(pen, [deck], 0.16)
    _pave(
        rng,
        pen,
        deck,
        (np.array([5.9 + 0.35 * (i + 0.5), 4.95 + 0.3 * (j + 0.25 + i % 2 / 2)]) for i, j in np.ndindex(12, 7)),
    )
    for down in (4.85, 7.15):
        for across in np.arange(5.9, 10, 0.6):
            pen.solid(bar((across, down), (across + 0.6, down), 0.32), _weathered(rng))
        for across in (5.9, 10.1):
            pen.solid(bar((across - 0.26, down), (across + 0.26, down), 0.52), _STONE)


def _tower(rng: Generator, pen: Pen) -> None:
    flags = (_TOWER + 0.34 * np.array([i - 5 + j % 2 / 2, j - 5]) for i, j in np.ndindex(11, 11))
    _pave(rng, pen, oval(_TOWER, 1.75), (at for at in flags if np.hypot(*(at - _TOWER)) < 1.65))
    ring = oval(_TOWER, 1.85, corners=20)
    wall = [bar(ring[i - 1], ring[i], 0.5) for i in range(20) if i not in (7, 8, 9, 16)]
    _cast_shadows(pen, wall, 0.2)
    for block in wall:
        pen.solid(block, _weathered(rng))
    for at in ring[[7, 7, 8, 8, 15, 15, 16]] + rng.normal(0, 0.3, (7, 2)):
        pen.solid(_lump(rng, at, rng.uniform(0.1, 0.2)), _weathered(rng))


def _campfire(rng: Generator, pen: Pen) -> None:
    pen.fill(_lump(rng, _FIRE, 0.5), colour("5c4a3c"))
    for at in oval(_FIRE, 0.46, corners=10):
        pen.solid(_lump(rng, at, 0.13), _weathered(rng))
    for radius, paint in ((0.32, "e8622c"), (0.18, "ffd866")):
        pen.fill(_FIRE + oval((0, 0), radius, corners=14) * np.tile([[1], [0.55]], (7, 1)), colour(paint))
    logs = [bar(_FIRE + start, _FIRE + end, 0.3) for start, end in (((-1.3, -0.4), (-1, 0.9)), ((0.7, 1), (1.5, 0)))]
    _cast_shadows(pen, logs, 0.07)
    for log in logs:
        pen.solid(log, _WOOD)


def _tree(rng: Generator, pen: Pen, centre: Array, radius: float) -> None:
    """Tiers of leaves, each smaller, paler and nearer the light than the one below."""
    leaves = _LEAVES[rng.integers(len(_LEAVES))]
    for size, light in ((1.0, 0.72), (0.76, 0.9), (0.48, 1.08), (0.2, 1.22)):
        lobes = round(5 + 7 * size * radius)
        angles = np.linspace(0, 2 * np.pi, 10 * lobes, endpoint=False)
        bulge = abs(np.sin(angles * lobes / 2)) ** 0.7 * np.repeat(rng.uniform(0.1, 0.26, lobes), 10)
        reach = size * radius * (0.86 + 0.05 * np.sin(3 * angles + rng.uniform(0, 7))) + bulge * min(
            1, 2 * size * radius
        )
        turned = angles + rng.uniform(0, 7)
        crown = centre - 0.2 * radius * (1 - size) + reach[:, None] * np.column_stack([np.cos(turned), np.sin(turned)])
        pen.fill(crown, shaded(leaves, light))
        pen.stroke(crown, shaded(leaves, 0.35 if size == 1 else light * 0.72), closed=True)


def _pave(rng: Generator, pen: Pen, floor: Array, stones: Iterator[Array]) -> None:
    pen.shape(floor, shaded(_STONE, 0.76))
    for at in stones:
        square = oval((0, 0), 0.17, 0.15, corners=8) * np.tile([[0.92], [1.12]], (4, 1))
        pen.fill(at + square + rng.normal(0, 0.008, square.shape), _weathered(rng))


def _cast_shadows(pen: Pen, outlines: list[Array], height: float) -> None:
    shade = Pen(np.full(_SHAPE, 255, np.uint8), PIXELS, 1)
    for outline in outlines:
        shade.fill(outline + height, (165,))
    cv2.multiply(pen.image, cv2.merge([cv2.blur(shade.image, (11, 11))] * 3), pen.image, 1 / 255)


def _lump(rng: Generator, centre: Array | tuple[float, float], radius: float) -> Array:
    return np.asarray(oval(centre, radius, corners=7) + rng.normal(0, 0.13 * radius, (7, 2)))


def _weathered(rng: Generator) -> Colour:
    return shaded(_STONE, rng.uniform(0.9, 1.06))
