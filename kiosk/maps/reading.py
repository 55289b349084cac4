"""A map's file, of any kind that is read: its picture, scale and walls."""

from dataclasses import dataclass
from pathlib import Path

from calibration.spaces import Array
from kiosk.errors import Refusal
from kiosk.maps import scale
from kiosk.maps.grid import from_grid
from kiosk.maps.images import as_jpeg, decoded, kind_of
from kiosk.maps.vtt import read_vtt
from kiosk.rules.fog import Point

MOST_MEGABYTES = 120
MOST_BYTES = MOST_MEGABYTES * 2**20
_REDUCED_SIDE = 2400
Walls = list[list[Point]]
"""Lines whose points are shares of the picture's width and height, so that they outlast a change of scale."""


@dataclass(frozen=True)
class ReadMap:
    jpeg: bytes
    image: Array
    """Reduced, if it is large."""
    scale: scale.Scale
    walls: Walls


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal("map.large", MOST_MEGABYTES)


def read_map(path: Path, name: str) -> ReadMap:
    """`name` is what the GM's file is called, which may give the scale."""
    with path.open("rb") as file:
        start = file.read(256)
    found, walls = None, []
    if not start:
        raise Refusal("map.empty")
    if kind := kind_of(start):
        jpeg, size = as_jpeg(path, kind)
    elif start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        vtt = read_vtt(path)
        if not (kind := kind_of(vtt.image[:16])):
            raise Refusal("map.vtt_no_image")
        jpeg, size = as_jpeg(vtt.image, kind)
        found = scale.of_squares(vtt.squares or (0, 0), size, "file")
        found = found or scale.of_pixels(vtt.pixels_a_square or 0, size, "file")
        if found:
            walls = [[(x / found.squares[0], y / found.squares[1]) for x, y in line] for line in vtt.walls]
    else:
        raise Refusal("map.kind")
    image = decoded(jpeg, _REDUCED_SIDE)
    return ReadMap(jpeg, image, found or scale.from_name(name, size) or from_grid(image) or scale.guessed(size), walls)
