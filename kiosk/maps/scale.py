"""How many squares a picture spans, by what its file or its name says."""

import re
from dataclasses import dataclass
from typing import Literal

from calibration.spaces import Size
from kiosk.rules.fog import MOST_SQUARES, Point

Source = Literal["file", "name", "grid", "gm", "guess"]
_FEWEST_PIXELS = 10
"""To a square. With fewer, a name such as `400x300` gives pixels."""
_STRETCH = 0.03
_GUESSED_SQUARES = 30
_SQUARES = re.compile(r"(?<!\d)(?=(\d{1,3}(?:\.\d+)?)[\s_w-]*(?:[x×х*]|by|на)[\s_-]*(\d{1,3}(?:\.\d+)?)(?!\d))")
_PIXELS = re.compile(r"(?<!\d)(\d{2,3})[\s_-]*(?:ppi|dpi|pp[gs]|px)(?![a-z])")


@dataclass(frozen=True)
class Scale:
    squares: Point
    """Across and down the whole picture."""
    source: Source
    offset: Point = (0, 0)
    """How far into the picture its first grid lines are, in squares."""


def of_width(across: float, size: Point, source: Source, offset: Point = (0, 0)) -> Scale | None:
    """None if that would make the map less than one square, or too many, either way."""
    squares = (round(across, 3), round(across * size[1] / size[0], 3))
    return Scale(squares, source, offset) if min(squares) >= 1 and max(squares) <= MOST_SQUARES else None


def of_squares(squares: Point, size: Size, source: Source) -> Scale | None:
    """None unless the picture has that shape, give or take a little cropping."""
    across, down = squares
    if not 1 <= min(squares) <= max(squares) <= MOST_SQUARES:
        return None
    return Scale(squares, source) if abs(across / down * size[1] / size[0] - 1) <= _STRETCH else None


def of_pixels(pixels_a_square: float, size: Size, source: Source) -> Scale | None:
    return of_width(size[0] / pixels_a_square, size, source) if pixels_a_square > 0 else None


def from_name(name: str, size: Size) -> Scale | None:
    """`crypt 22x30`, in either order, or `crypt 70ppi`."""
    pairs = [(float(one), float(other)) for one, other in _SQUARES.findall(name.lower())]
    scales = [of_squares(each, size, "name") for pair in pairs for each in (pair, (pair[1], pair[0]))]
    scales += [of_pixels(int(pixels), size, "name") for pixels in _PIXELS.findall(name.lower())]
    return next((each for each in scales if each and _is_likely(each, size)), None)


def guessed(size: Size) -> Scale:
    across, down = (min(max(_GUESSED_SQUARES * side / max(size), 1), MOST_SQUARES) for side in size)
    return Scale((round(across, 3), round(down, 3)), "guess")


def _is_likely(scale: Scale, size: Size) -> bool:
    return size[0] / scale.squares[0] >= _FEWEST_PIXELS and max(scale.squares) >= 2
