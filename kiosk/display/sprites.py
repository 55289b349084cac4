"""Text, icons and rounded plates, as small pictures. Cached ones are shared: never draw on them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import pygame
from pygame import Surface

from kiosk.display.theme import Colour

Icon = Literal["hourglass", "tick", "play", "cross", "warning", "pushed", "dot"]

_DEFAULT_FONT_SHRINK = 0.6875  # pygame draws its own font, FreeSans Bold, that much smaller than asked
_LONGEST_TEXT = 300
_STAND_INS = str.maketrans("→‑", "»-")  # for signs that the font lacks
_OUTLINES: dict[Icon, tuple[tuple[tuple[float, float], ...], ...]] = {
    "hourglass": (((2, 0), (8, 0), (8, 2), (5.7, 5), (8, 8), (8, 10), (2, 10), (2, 8), (4.3, 5), (2, 2)),),
    "tick": (((0, 5.6), (1.5, 4.1), (3.7, 6.3), (8.5, 1.2), (10, 2.7), (3.7, 9.3)),),
    "play": (((1, 0), (10, 5), (1, 10)),),
    "cross": (((0, 1.6), (1.6, 0), (10, 8.4), (8.4, 10)), ((8.4, 0), (10, 1.6), (1.6, 10), (0, 8.4))),
    "warning": (((3.6, 0), (6.4, 0), (5.9, 6.5), (4.1, 6.5)), ((3.8, 7.7), (6.2, 7.7), (6.2, 10), (3.8, 10))),
    "pushed": tuple(((x, 1), (x + 2.4, 1), (x + 5.4, 5), (x + 2.4, 9), (x, 9), (x + 3, 5)) for x in (0, 4.6)),
}


@lru_cache(maxsize=64)
def _font(size: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(None, max(6, round(size / _DEFAULT_FONT_SHRINK)))


@lru_cache(maxsize=512)
def text(words: str, size: float, colour: Colour, widest: float | None = None) -> Surface:
    """One line, cut short with an ellipsis if it is wider than `widest`."""
    finer = 2 if size < 40 else 1  # small letters are spaced unevenly unless drawn larger and shrunk
    font, widest = _font(round(finer * size)), widest and finer * widest
    words = "".join(letter if letter.isprintable() else " " for letter in words[:_LONGEST_TEXT].translate(_STAND_INS))
    if widest is not None and (width := font.size(words)[0]) > widest:
        keep = min(len(words) - 1, int(len(words) * widest / width) + 3)
        while keep > 1 and font.size(words[:keep].rstrip() + "…")[0] > widest:
            keep -= 1
        words = words[: max(keep, 1)].rstrip() + "…"
    if font.size(words)[0] == 0:
        return Surface((0, font.get_height() // finer), pygame.SRCALPHA)
    letters = font.render(words, True, colour)
    line = _clear((letters.width, round(1.12 * letters.height)), colour)  # room above, to put capitals in the middle
    line.blit(letters, (0, line.height - letters.height))
    return line if finer == 1 else pygame.transform.smoothscale(line, (-(-line.width // 2), -(-line.height // 2)))


def squeezed(words: str, size: float, colour: Colour, widest: float) -> Surface:
    """Like `text`, but it tries smaller letters before it cuts."""
    natural = text(words, size, colour)
    if natural.width <= widest:
        return natural
    return text(words, max(0.68 * size, int(size * widest / natural.width) - 1), colour, widest)


@lru_cache(maxsize=128)
def icon(name: Icon, size: float, colour: Colour) -> Surface:
    side = max(2, round(size))
    large = _clear((4 * side, 4 * side), colour)
    if name == "dot":
        pygame.draw.circle(large, (255, 255, 255), (2 * side, 2 * side), 2 * side)
        pygame.draw.circle(large, colour, (2 * side, 2 * side), 1.65 * side)
    for outline in _OUTLINES.get(name, ()):
        pygame.draw.polygon(large, colour, [(x * 0.4 * side, y * 0.4 * side) for x, y in outline])
    return pygame.transform.smoothscale(large, (side, side))


@lru_cache(maxsize=128)
def _plate(size: tuple[int, int], fill: Colour, edge: Colour | None, radius: int) -> Surface:
    large = _clear((2 * size[0], 2 * size[1]), edge or fill)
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


def as_many_as_fit(parts: Sequence[Surface], gap: float, room: float) -> Sequence[Surface]:
    count = len(parts)
    while count and width_of(parts[:count], gap) > room:
        count -= 1
    return parts[:count]


def _clear(size: tuple[int, int], colour: Colour) -> Surface:
    """Transparent, but tinted, so that smoothing leaves no dark fringe."""
    surface = Surface(size, pygame.SRCALPHA)
    surface.fill((*colour, 0))
    return surface
