"""What the training pictures are made from: fonts, their symbols, and labelled photos."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import compass
from vision.images import load_image
from vision.reading import Array, Box, Kind
from vision.render.styles import Symbols
from vision.training.fonts import CUT_OUT_PX, emoji, usable_fonts, usable_symbols

_SCRAPS_A_PHOTO = 16


class Photo(NamedTuple):
    image: Array
    dice: list[Box]
    kinds: list[Kind]


@dataclass(frozen=True)
class Supplies:
    fonts: Sequence[str]
    symbols: Symbols = Symbols()  # noqa: RUF009
    photos: Sequence[Sequence[Photo]] = ()
    """A list for each source."""
    cut_outs: Sequence[Array] = ()
    """BGRA pictures of single things."""


def _labelled_photos(labels: Path) -> list[Photo]:
    """Those in which every die is labelled."""
    return [
        Photo(
            load_image(labels.parent / line["image"]),
            [Box(*die["box"]) for die in line["dice"]],
            [die["kind"] for die in line["dice"]],
        )
        for line in map(json.loads, labels.read_text("utf-8").splitlines())
        if line["complete"]
    ]


def _scrap(rng: Generator, photo: Array) -> Array:
    """A ragged piece of a photo, which gives a decoy the grain of a real thing."""
    side = int(min(rng.uniform(50, 220), *photo.shape[:2]))
    y, x = (int(rng.integers(size - side + 1)) for size in photo.shape[:2])
    piece = cv2.resize(photo[y : y + side, x : x + side], (CUT_OUT_PX,) * 2, interpolation=cv2.INTER_AREA)
    corners = int(rng.integers(5, 24))
    edge = (1 + compass(corners) * rng.uniform(rng.uniform(0.4, 1), 1, (corners, 1))) * CUT_OUT_PX / 2
    alpha = cv2.fillPoly(np.zeros(piece.shape[:2], np.uint8), [edge.astype(np.int32)], [255], cv2.LINE_AA)
    return np.dstack([piece, alpha])


def load_supplies(fonts: Path, photos: Path | None) -> Supplies:
    sources = [_labelled_photos(labels) for labels in sorted(photos.rglob("labels.jsonl"))] if photos else []
    dice_free, rng = [photo.image for source in sources for photo in source if not photo.dice], np.random.default_rng(0)
    scraps = [_scrap(rng, photo) for photo in dice_free for _ in range(_SCRAPS_A_PHOTO)]
    return Supplies(
        usable_fonts(fonts), usable_symbols(fonts), [source for source in sources if source], emoji(fonts) + scraps
    )
