"""Draws a line of text: in pygame's own font where it has the letters, and otherwise in the system's fonts."""

import subprocess
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import pygame
from PIL import Image, ImageDraw, ImageFont, features
from pygame import Surface

from kiosk.display.theme import Colour

CAPITAL = 0.72
"""A capital's height, as a share of the font's size."""
_DEFAULT_FONT_SHRINK = 0.6875  # pygame draws its own font, FreeSans Bold, that much smaller than asked
_RIGHT_TO_LEFT = {"R", "AL"}


class _SystemFont(NamedTuple):
    file: str
    face: int
    ranges: tuple[range, ...]

    def has(self, letters: frozenset[str]) -> bool:
        return all(any(ord(letter) in span for span in self.ranges) for letter in letters)


_found: list[_SystemFont] = []


def render(words: str, size: int, colour: Colour, heavy: bool = False) -> Surface:
    """Capitals are in the middle of its height."""
    if all(map(_is_built_in, words)):
        return _render_built_in(words, size, colour, heavy)
    if font := _system_font(frozenset(letter for letter in words if letter.isprintable())):
        return _render_system(words, size, colour, heavy, font)
    if len(words) == 1:
        return _render_built_in(words, size, colour, heavy)
    # No one font has all its scripts. Parting at a space keeps Arabic letters joined.
    spaces = [index for index, letter in enumerate(words) if letter == " " and index]
    cut = spaces[len(spaces) // 2] if spaces else len(words) // 2
    end = cut + bool(spaces)
    parts = [render(part, size, colour, heavy) for part in (words[:cut], words[cut:end], words[end:])]
    line, x = clear((sum(part.width for part in parts), max(part.height for part in parts)), colour), 0
    for part in parts:
        line.blit(part, part.get_rect(midleft=(x, line.height / 2)))
        x += part.width
    return line


def clear(size: tuple[int, int], colour: Colour) -> Surface:
    """Transparent, but tinted, so that smoothing leaves no dark fringe."""
    surface = Surface(size, pygame.SRCALPHA)
    surface.fill((*colour, 0))
    return surface


@lru_cache(maxsize=64)
def _built_in(size: int, heavy: bool = False) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(None, max(6, round(size / _DEFAULT_FONT_SHRINK)))
    font.bold = heavy
    return font


@cache
def _is_built_in(letter: str) -> bool:
    font = _built_in(40)
    missing = ([None], font.metrics("\u4e2d"))
    return unicodedata.bidirectional(letter) not in _RIGHT_TO_LEFT and font.metrics(letter) not in missing


def _render_built_in(words: str, size: int, colour: Colour, heavy: bool) -> Surface:
    font = _built_in(size, heavy)
    if font.size(words)[0] == 0:
        return Surface((0, font.get_height()), pygame.SRCALPHA)
    letters = font.render(words, True, colour)
    line = clear((letters.width, round(1.12 * letters.height)), colour)
    line.blit(letters, (0, line.height - letters.height))
    return line


@lru_cache(maxsize=1024)
def _system_font(letters: frozenset[str]) -> _SystemFont | None:
    """A font with all these letters. Asking fontconfig takes a frame's time, so earlier answers are tried first."""
    if known := next((font for font in _found if font.has(letters)), None):
        return known
    pattern = "sans:bold:color=false:charset=" + " ".join(f"{ord(letter):x}" for letter in letters)
    try:
        answer = subprocess.check_output(["fc-match", "-f", r"%{file}\n%{index}\n%{charset}", pattern], timeout=2)
        file, face, charset = answer.decode().split("\n")
    except (OSError, subprocess.SubprocessError, ValueError):
        return None
    spans = (span.split("-") for span in charset.split())
    font = _SystemFont(file, int(face), tuple(range(int(ends[0], 16), int(ends[-1], 16) + 1) for ends in spans))
    if font not in _found:
        _found.append(font)
    return font if font.has(letters) else None


@lru_cache(maxsize=24)
def _opened(file: str, face: int, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, max(4, size), face)


def _render_system(words: str, size: int, colour: Colour, heavy: bool, system_font: _SystemFont) -> Surface:
    """Pillow orders and joins the letters. A sentence with a name in it still runs from the left."""
    font, stroke = _opened(system_font.file, system_font.face, size), size // 50 * heavy
    from_left = "L" in map(unicodedata.bidirectional, words) and features.check("raqm")
    picture = Image.new("L", (round(font.getlength(words)) + 2 * stroke + 1, round(1.4 * size)))
    baseline = (stroke, (picture.height + CAPITAL * size) / 2)
    ImageDraw.Draw(picture).text(
        baseline, words, 255, font, "ls", direction="ltr" if from_left else None, stroke_width=stroke
    )
    line = Image.new("RGB", picture.size, colour)
    line.putalpha(picture)
    return pygame.image.frombytes(line.tobytes("raw", "BGRA"), line.size, "BGRA")
