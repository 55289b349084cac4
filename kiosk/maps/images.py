"""Reads JPEG, PNG and WebP through libvips, which works in strips and so needs little memory for a huge picture."""

import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.spaces import Array, Size
from kiosk.errors import Refusal

MOST_MEGAPIXELS = 120
KEPT_MEGAPIXELS = 24
"""A larger picture is shrunk to this, which bounds the kiosk's memory."""
SHORTEST_SIDE, LONGEST_SIDE = 32, 60_000
_QUALITY = 92
_KINDS = {"JPEG": rb"\xff\xd8\xff", "PNG": rb"\x89PNG", "WebP": rb"RIFF....WEBP"}


def kind_of(start: bytes) -> str | None:
    """By a file's first bytes, since names are often wrong."""
    return next((kind for kind, mark in _KINDS.items() if re.match(mark, start, re.DOTALL)), None)


def as_jpeg(source: Path | bytes, kind: str) -> tuple[bytes, Size]:
    """The upright picture, with white for transparency, and its size before any shrinking."""
    with _libvips(kind) as vips:
        is_file = isinstance(source, Path)
        data = vips.Source.new_from_file(str(source)) if is_file else vips.Source.new_from_memory(source)
        header = vips.Image.new_from_source(data, "", access="sequential").autorot()
        width, height = header.width, header.height
        if width * height > MOST_MEGAPIXELS * 1e6:
            raise Refusal("map.many_pixels", width, height, MOST_MEGAPIXELS)
        if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
            raise Refusal("map.sides", width, height, SHORTEST_SIDE, LONGEST_SIDE)
        scale = min(1, math.sqrt(KEPT_MEGAPIXELS * 1e6 / (width * height)))
        fault = "warning" if kind == "JPEG" else "error"  # libjpeg only warns of corrupt data
        image = vips.Image.thumbnail_source(
            data, round(width * scale), height=round(height * scale), option_string=f"fail_on={fault}"
        ).colourspace("srgb")
        opaque = image.flatten(background=255) if image.hasalpha() else image
        return opaque.jpegsave_buffer(Q=_QUALITY, keep="none"), (width, height)


def decoded(jpeg: bytes, about: float) -> Array:
    """Blue, green and red, at the half, quarter or eighth of its size whose longer side is nearest to `about`."""
    with _libvips("JPEG") as vips:
        header = vips.Image.jpegload_buffer(jpeg)
        shrink = min((1, 2, 4, 8), key=lambda each: abs(math.log(max(header.width, header.height) / each / about)))
        pixels = vips.Image.jpegload_buffer(jpeg, shrink=shrink, access="sequential", fail_on="warning").numpy()
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR, pixels))


@contextmanager
def _libvips(kind: str) -> Iterator[Any]:
    logging.getLogger("pyvips").setLevel(logging.ERROR)  # it reports every step
    import pyvips  # only a kiosk that is given a map pays for it

    pyvips.cache_set_max(0)
    try:
        yield pyvips
    except pyvips.Error as error:
        raise Refusal("map.damaged", kind) from error


def shrunk(image: Array, longest: int) -> Array:
    """Halved by averaging while it can be, which is quick, and then interpolated."""
    height, width = image.shape[:2]
    scale = min(1, longest / max(width, height))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)
