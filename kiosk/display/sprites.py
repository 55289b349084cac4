"""Text, icons and rounded plates, as small pictures. Cached ones are shared: never draw on them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal

import pygame
from pygame import Surface

from kiosk.display.fonts import clear, render
from kiosk.display.theme import Colour

Icon = Literal["hourglass", "tick", "play", "cross", "warning", "pushed", "dot", "shield", "drop"]

_NARROWEST = 0.7
_JOINERS = "\u200c\u200d"  # unprintable, but part of the spelling in Persian
_LONGEST_TEXT = 300
_NUMBER = re.compile(r" [×#]?\d{1,3}$")  # outlives a cut, since it tells Goblin 3 from Goblin 4
_STAND_INS = str.maketrans("→‑", "»-")  # for signs that the font lacks
_OUTLINES: dict[Icon, tuple[tuple[tuple[float, float], ...], ...]] = {
    "hourglass": (((2, 0), (8, 0), (8, 2), (5.7, 5), (8, 8), (8, 10), (2, 10), (2, 8), (4.3, 5), (2, 2)),),
    "tick": (((0, 5.6), (1.5, 4.1), (3.7, 6.3), (8.5, 1.2), (10, 2.7), (3.7, 9.3)),),
    "play": (((1, 0), (10, 5), (1, 10)),),
    "cross": (((0, 1.6), (1.6, 0), (10, 8.4), (8.4, 10)), ((8.4, 0), (10, 1.6), (1.6, 10), (0, 8.4))),
    "warning": (((3.6, 0), (6.4, 0), (5.9, 6.5), (4.1, 6.5)), ((3.8, 7.7), (6.2, 7.7), (6.2, 10), (3.8, 10))),
    "shield": (((0.8, 1), (5, 0), (9.2, 1), (9.2, 5), (7.8, 8), (5, 10), (2.2, 8), (0.8, 5)),),
    "drop": (((5, 0), (8.2, 5.6), (8.4, 7.4), (7.2, 9.3), (5, 10), (2.8, 9.3), (1.6, 7.4), (1.8, 5.6)),),
    "pushed": tuple(((x, 1), (x + 2.4, 1), (x + 5.4, 5), (x + 2.4, 9), (x, 9), (x + 3, 5)) for x in (0, 4.6)),
}


@lru_cache(maxsize=512)
def text(words: str, size: float, colour: Colour, widest: float | None = None, heavy: bool = False) -> Surface:
    """One line, cut short with an ellipsis if it is wider than `widest`."""
    finer = 2 if size < 30 else 1  # small letters are spaced unevenly unless drawn larger and shrunk
    words = unicodedata.normalize("NFC", words[:_LONGEST_TEXT]).translate(_STAND_INS)
    words = "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in words)
    number = found[0] if (found := _NUMBER.search(words)) else ""
    line, keep = render(words, round(finer * size), colour, heavy), len(words) - len(number)
    while widest is not None and line.width > finer * widest and keep > 1:
        keep = max(1, min(keep - 1, int(keep * finer * widest / line.width)))
        line = render(words[:keep].rstrip() + "…" + number, round(finer * size), colour, heavy)
    return line if finer == 1 else pygame.transform.smoothscale(line, (-(-line.width // 2), -(-line.height // 2)))


@lru_cache(maxsize=256)
def condensed(words: str, size: float, colour: Colour, widest: float, heavy: bool = False) -> Surface:
    """Like `text`, but it narrows the letters before it cuts. For names, which must keep their height."""
    line = text(words, size, colour, max(1, widest) / _NARROWEST, heavy)
    return pygame.transform.smoothscale(line, (max(1, int(widest)), line.height)) if line.width > widest else line


def squeezed(words: str, size: float, colour: Colour, widest: float) -> Surface:
    """Like `text`, but it tries smaller letters before it cuts."""
    natural = text(words, size, colour)
    if natural.width <= widest:
        return natural
    return text(words, max(0.68 * size, int(size * widest / natural.width) - 1), colour, widest)


@lru_cache(maxsize=128)
def icon(name: Icon, size: float, colour: Colour) -> Surface:
    side = max(2, round(size))
    large = clear((4 * side, 4 * side), colour)
    if name == "dot":
        pygame.draw.circle(large, (255, 255, 255), (2 * side, 2 * side), 2 * side)
        pygame.draw.circle(large, colour, (2 * side, 2 * side), 1.65 * side)
    for outline in _OUTLINES.get(name, ()):
        pygame.draw.polygon(large, colour, [(x * 0.4 * side, y * 0.4 * side) for x, y in outline])
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=128)
def _plate(size: tuple[int, int], fill: Colour, edge: Colour | None, radius: int) -> Surface:
    large = clear((2 * size[0], 2 * size[1]), edge or fill)
    pygame.draw.rect(large, fill, large.get_rect(), border_radius=2 * radius)
    if edge:
        pygame.draw.rect(large, edge, large.get_rect(), max(2, size[1] // 8), border_radius=2 * radius)
    return pygame.transform.smoothscale(large, size)


def pill(content: Surface, fill: Colour, edge: Colour | None = None, height: float | None = None) -> Surface:
    """The content on a rounded plate."""
    tall = max(2, round(height or content.height * 1.05))
    plate = _plate((max(tall, content.width + round(0.55 * tall)), tall), fill, edge, round(0.3 * tall)).copy()
    plate.blit(content, content.get_rect(center=plate.get_rect().center))
    return plate


def row(parts: Sequence[Surface], gap: float) -> Surface:
    """Side by side, centred on one line."""
    height = max((part.height for part in parts), default=0)
    joined = Surface((width_of(parts, gap), height), pygame.SRCALPHA)
    line_up(joined, parts, (0, height / 2), gap)
    return joined


def width_of(parts: Sequence[Surface], gap: float) -> int:
    return sum(part.width for part in parts) + round(gap) * max(0, len(parts) - 1)


def line_up(surface: Surface, parts: Sequence[Surface], start: tuple[float, float], gap: float) -> int:
    """Draws the parts from `start`, the middle of the left end, and gives the x at which the next would go."""
    x, y = round(start[0]), round(start[1])
    for part in parts:
        surface.blit(part, (x, y - part.height // 2))
        x += part.width + round(gap)
    return x


def as_many_as_fit(parts: Iterable[Surface], gap: float, room: float) -> list[Surface]:
    fitting = []
    for part in parts:
        if part.width > room:
            break
        fitting.append(part)
        room -= part.width + round(gap)
    return fitting


def counted(
    parts: Iterable[Surface], total: int, gap: float, room: float, more: Callable[[int], Surface]
) -> list[Surface]:
    """As many of `total` parts as fit, and then `more` for the number left out."""
    shown = as_many_as_fit(parts, gap, room)
    if len(shown) == total:
        return shown
    shown = as_many_as_fit(shown, gap, room - gap - more(total).width)
    return [*shown, more(total - len(shown))]
