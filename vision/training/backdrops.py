"""Surfaces for training dice to lie on."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.reading import Array
from vision.render.glyphs import Typeface
from vision.render.maps import battle_map, draw_grid, write
from vision.render.props import draw_cut_out, regular
from vision.render.textures import any_colour, hsv, noise, pen, to_bytes
from vision.training.patterns import SIDE, pattern
from vision.training.supplies import Photo, Supplies

_LETTERS = list("ABCDEFGHKMNOPRSTWabcdefghkmnoprstuwy 0123456789")


def _from_photo(rng: Generator, photos: Sequence[Photo]) -> Array:
    photo = photos[int(rng.integers(len(photos)))]
    image = photo.image.copy()
    for box in photo.dice:
        blank = cv2.mean(image)[:3]
        cv2.circle(image, [round(at) for at in box.centre], round(box.size * 0.72), blank, -1)
    scale = np.exp(rng.uniform(np.log(0.4), np.log(2.8)))
    matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), scale)
    matrix[:, 2] = SIDE / 2 - matrix[:, :2] @ (rng.uniform(0.2, 0.8, 2) * image.shape[1::-1])
    cut = cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    return np.ascontiguousarray(cut[..., rng.permutation(3)]) if rng.random() < 0.4 else cut


def _material(rng: Generator) -> Array:
    """Card, wood, cloth or stone."""
    pick, size = rng.random(), (SIDE, SIDE)
    colour = any_colour(rng)
    if pick < 0.3:
        grain = noise(rng, size, rng.uniform(0.5, 8), 1.0) * rng.uniform(0, 0.05)
    elif pick < 0.55:
        colour = hsv(rng.normal(0.08, 0.02), rng.uniform(0.15, 0.75), rng.uniform(0.3, 0.9))
        grain = noise(rng, size, rng.uniform(0.6, 3), 1.0, rng.uniform(5, 30)) * rng.uniform(0.04, 0.2)
    elif pick < 0.7:
        y, x = np.indices(size, np.float32) * np.float32(np.exp(rng.uniform(-2.3, 0.3)))
        weave = np.sin(x + noise(rng, size, 6) * 0.5) * (np.sin(y) if rng.random() < 0.6 else 1)
        grain = np.clip((weave - rng.uniform(0, 0.7)) * rng.uniform(1, 6), -1, 1) * rng.uniform(-0.5, 0.5)
    else:
        grain = noise(rng, size, rng.uniform(0.5, 4), rng.choice([0.0, 1.0, 2.0])) * rng.uniform(0.05, 0.35)
    tint = colour if rng.random() < 0.6 else any_colour(rng)
    return to_bytes(
        cv2.merge([grain * (255 * t) + 255 * c for c, t in zip(colour.tolist(), tint.tolist(), strict=True)])
    )


def _scribble(rng: Generator, image: Array, fonts: Sequence[str], count: int) -> None:
    """Print and pen work: shapes, lines, words, dots, and numbers in boxes."""
    palette = [pen(any_colour(rng)) for _ in range(rng.integers(2, 7))]
    for _ in range(count):
        colour, pick = palette[int(rng.integers(len(palette)))], rng.random()
        centre, size = rng.uniform(0, SIDE, 2), float(np.exp(rng.uniform(1.5, 4.4)))
        at, thickness = centre.astype(int).tolist(), int(rng.integers(1, 7))
        if pick < 0.18:
            axes = [int(size), int(size * rng.uniform(0.4, 1))]
            cv2.ellipse(
                image, at, axes, rng.uniform(0, 180), 0, 360, colour, int(rng.choice([-1, thickness])), cv2.LINE_AA
            )
        elif pick < 0.33:
            corners = (centre + rng.normal(0, size, (rng.integers(3, 6), 2))).astype(np.int32)
            cv2.fillPoly(image, [corners], colour, cv2.LINE_AA)
        elif pick < 0.53:
            path = (centre + rng.normal(0, size * 1.5, (rng.integers(2, 6), 2)).cumsum(0)).astype(np.int32)
            cv2.polylines(image, [path], False, colour, thickness, cv2.LINE_AA)
        elif pick < 0.68:
            word = "".join(rng.choice(_LETTERS, rng.integers(2, 14)))
            cv2.putText(
                image, word, at, int(rng.integers(8)), min(size / 25, 2), colour, thickness // 2 + 1, cv2.LINE_AA
            )
        elif pick < 0.74:
            for dot in (centre + rng.normal(0, size, (rng.integers(2, 12), 2))).astype(int).tolist():
                cv2.circle(image, dot, thickness + 1, colour, -1, cv2.LINE_AA)
        else:
            height = rng.uniform(14, 55)
            if pick > 0.92:
                half = np.array([rng.uniform(1.3, 3), rng.uniform(0.8, 1.3)]) * height
                corner, far = (centre - half).astype(int).tolist(), (centre + half).astype(int).tolist()
                cv2.rectangle(image, corner, far, pen(any_colour(rng)), -1)
            elif pick > 0.86:
                cv2.circle(image, at, int(height * rng.uniform(0.8, 1.2)), colour, thickness, cv2.LINE_AA)
            typeface = Typeface(fonts[int(rng.integers(len(fonts)))])
            write(image, str(rng.integers(1, 13)), typeface, centre, np.array([0, -height]), colour)


def _printed_page(rng: Generator, fonts: Sequence[str]) -> Array:
    """A chart, a board or a character sheet: cells about as large as a die, with print in them."""
    paper = any_colour(rng) if rng.random() < 0.4 else hsv(0.11, rng.uniform(0, 0.3), rng.uniform(0.7, 1))
    page = Image.new("RGB", (SIDE, SIDE), _whole(paper))
    draw, path = ImageDraw.Draw(page), fonts[int(rng.integers(len(fonts)))]
    width = int(rng.uniform(45, 115))
    height, gap = int(width * rng.uniform(0.55, 1.3)), int(rng.choice([0, 0, int(rng.integers(3, 16))]))
    large, small = (ImageFont.truetype(path, height * rng.uniform(*span)) for span in ((0.3, 0.7), (0.14, 0.26)))
    fills = [paper, *(any_colour(rng) * share + paper * (1 - share) for share in rng.uniform(0.3, 1, 3))]
    line, rounding = _whole(any_colour(rng) * rng.random()), width * rng.choice([0, 0.18]) * (gap > 0)
    for x, y in product(range(0, SIDE, width), range(0, SIDE, height)):
        fill = fills[int(rng.integers(len(fills)))]
        ink = _whole(np.full(3, 0.1 if fill.mean() > 0.4 else 0.95))
        draw.rounded_rectangle((x, y, x + width - gap, y + height - gap), rounding, _whole(fill), line, width // 45)
        middle, pick = (x + (width - gap) / 2, y + (height - gap) / 2), rng.random()
        if pick < 0.6:
            sign = "".join(rng.choice(_LETTERS, rng.integers(1, 4))) if pick < 0.48 else str(rng.integers(1, 30))
            draw.text(middle, sign, ink, large, "mm")
        elif pick < 0.7:
            draw.regular_polygon((*middle, height * 0.25), int(rng.integers(3, 9)), 45, None, ink, 3)
        for row in (0.17, 0.83) if pick < 0.7 else (0.25, 0.5, 0.75):
            if rng.random() < 0.55:
                draw.text(
                    (middle[0], y + row * height), "".join(rng.choice(_LETTERS, rng.integers(2, 8))), ink, small, "mm"
                )
    return np.array(page)


def _illustrated_board(rng: Generator, supplies: Supplies) -> Array:
    """A game board or a printed map: fields of land and sea, with huts, ships and trees about as large as a die."""
    image, pitch, hexes = _material(rng), rng.uniform(70, 260), rng.random() < 0.5
    cell = regular(6, pitch / 3**0.5, np.pi / 6) if hexes else regular(4, pitch / 2**0.5, np.pi / 4)
    lands, edge = [_material(rng) for _ in range(3)], pen(any_colour(rng))
    for row, column in product(range(int(SIDE / pitch) + 3), repeat=2) if rng.random() < 0.7 else ():
        middle = np.array([column - row % 2 / 2, row * 0.866] if hexes else [column, row]) * pitch
        corners = (cell + middle).astype(np.int32)
        cv2.copyTo(lands[rng.integers(3)], cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), corners, [255]), image)
        cv2.polylines(image, [corners], True, edge, int(pitch) % 7 + 1, cv2.LINE_AA)
    pictures = [supplies.cut_outs[n] for n in rng.integers(len(supplies.cut_outs), size=rng.integers(3, 12))]
    sprites = [draw_cut_out(rng, picture, printed=rng.random() < 0.7) for picture in pictures]
    for _ in range(rng.integers(10, 70)):
        sprite = sprites[int(rng.integers(len(sprites)))]
        sprite.resized(np.exp(rng.uniform(3.2, 4.9))).paste(image, *rng.uniform(0, SIDE, 2))
    return image


def _whole(colour: Array) -> tuple[int, ...]:
    return tuple(map(int, pen(colour)))


def backdrop(rng: Generator, supplies: Supplies, busy: bool = False) -> Array:
    """A square of table, at a scale where a die is about 70 pixels wide."""
    pick, photos, fonts = rng.random(), supplies.photos, supplies.fonts
    if photos and pick < (0.4 if busy else 0.3):
        shares = np.array([1.0 if source[0].dice else len(source) ** 0.5 / 2 for source in photos])
        return _from_photo(rng, photos[rng.choice(len(photos), p=shares / shares.sum())])
    if supplies.cut_outs and rng.random() < (0.3 if busy else 0.08):
        image, busy = _illustrated_board(rng, supplies), False
    elif pick > (0.85 if busy else 0.96):
        image, busy = _printed_page(rng, fonts), False
    elif pick > (0.62 if busy else 0.91):
        image, busy = pattern(rng), False
    elif pick > (0.58 if busy else 0.83):
        image = battle_map(int(rng.integers(2**31)), SIDE, SIDE, rng.uniform(2, 4))
    else:
        image = _material(rng)
        if rng.random() < (0.5 if busy else 0.22):
            draw_grid(image, rng.uniform(25, 110), pen(any_colour(rng) * rng.uniform(0.2, 1)), int(rng.integers(1, 4)))
    if rng.random() < (0.7 if busy else 0.45):
        _scribble(rng, image, fonts, int(np.exp(rng.uniform(2.5 if busy else 1.5, 5))))
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
