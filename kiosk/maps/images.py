"""Reads JPEG, PNG and WebP through libvips, which shrinks a huge picture as it decodes it."""

import logging
import math
import re
from pathlib import Path

import cv2

from calibration.spaces import Array, Size
from kiosk.errors import Refusal

MOST_MEGAPIXELS = 120
KEPT_MEGAPIXELS = 24
"""A larger picture is shrunk to this, which bounds the kiosk's memory."""
SHORTEST_SIDE, LONGEST_SIDE = 32, 60_000
_KINDS = {"JPEG": rb"\xff\xd8\xff", "PNG": rb"\x89PNG", "WebP": rb"RIFF....WEBP"}


def kind_of(start: bytes) -> str | None:
    """By a file's first bytes, since names are often wrong."""
    return next((kind for kind, mark in _KINDS.items() if re.match(mark, start, re.DOTALL)), None)


def read_image(source: Path | bytes, kind: str) -> tuple[Array, Size]:
    """The upright picture in blue, green and red, with white for transparency, and its size before any shrinking."""
    logging.getLogger("pyvips").setLevel(logging.ERROR)  # it reports every step
    import pyvips  # only a kiosk that is given a map pays for it

    pyvips.cache_set_max(0)
    data = (
        pyvips.Source.new_from_file(str(source)) if isinstance(source, Path) else pyvips.Source.new_from_memory(source)
    )
    try:
        header = pyvips.Image.new_from_source(data, "", access="sequential").autorot()
        width, height = header.width, header.height
        if width * height > MOST_MEGAPIXELS * 1e6:
            raise Refusal("map.many_pixels", width, height, MOST_MEGAPIXELS)
        if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
            raise Refusal("map.sides", width, height, SHORTEST_SIDE, LONGEST_SIDE)
        scale = min(1, math.sqrt(KEPT_MEGAPIXELS * 1e6 / (width * height)))
        fault = "warning" if kind == "JPEG" else "error"  # libjpeg only warns of corrupt data
        image = pyvips.Image.thumbnail_source(
            data, round(width * scale), height=round(height * scale), option_string=f"fail_on={fault}"
        ).colourspace("srgb")
        pixels = (image.flatten(background=255) if image.hasalpha() else image).numpy()
    except pyvips.Error as error:
        raise Refusal("map.damaged", kind) from error
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR, pixels), (width, height)


def shrunk(image: Array, longest: int) -> Array:
    """Halved by averaging while it can be, which is quick, and then interpolated."""
    height, width = image.shape[:2]
    scale = min(1, longest / max(width, height))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)
