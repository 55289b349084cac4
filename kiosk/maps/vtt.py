"""Reads Universal VTT (`.dd2vtt`, `.uvtt`, `.df2vtt`): JSON that holds a picture, its scale, walls and doors."""

import binascii
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from kiosk.errors import Refusal
from kiosk.rules.fog import Point

MOST_VALUES = 400_000
"""Of the JSON. The picture is one."""
_Number = Annotated[float, Field(ge=-1e5, le=1e5)]


class _Point(BaseModel):
    x: _Number
    y: _Number


class _Resolution(BaseModel):
    map_origin: _Point | None = None
    map_size: _Point | None = None
    pixels_per_grid: _Number | None = None


class _Door(BaseModel):
    bounds: list[_Point] | None = None


class _File(BaseModel):
    resolution: _Resolution | None = None
    line_of_sight: list[list[_Point]] | None = None
    portals: list[_Door] | None = None
    image: str | None = None


@dataclass(frozen=True)
class Vtt:
    image: bytes
    squares: Point | None
    pixels_a_square: float | None
    walls: list[list[Point]]
    """In squares from the picture's corner. Doors are among them, open or not; furniture is not."""


def read_vtt(path: Path) -> Vtt:
    try:
        file = _File.model_validate(json.loads(_bounded(path.read_bytes())))
    except ValidationError as error:
        raise Refusal("map.vtt_field", ".".join(map(str, error.errors()[0]["loc"]))[:60]) from error
    except (ValueError, RecursionError) as error:
        raise Refusal("map.damaged", "Universal VTT") from error
    if not file.image:
        raise Refusal("map.vtt_no_image")
    try:
        image = binascii.a2b_base64(file.image.rpartition(",")[2])  # some tools write a data: address
    except ValueError as error:
        raise Refusal("map.damaged", "Universal VTT") from error
    resolution = file.resolution or _Resolution()
    origin, size = resolution.map_origin or _Point(x=0, y=0), resolution.map_size
    lines = [*(file.line_of_sight or ()), *(door.bounds or [] for door in file.portals or ())]
    walls = [[(each.x - origin.x, each.y - origin.y) for each in line] for line in lines if len(line) > 1]
    return Vtt(image, (size.x, size.y) if size else None, resolution.pixels_per_grid, walls)


def _bounded(data: bytes) -> bytes:
    if data.count(b",") > MOST_VALUES:
        raise Refusal("map.vtt_values", MOST_VALUES)
    return data
