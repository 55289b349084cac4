"""The layer of panels over the play area: any sign that was called up, with its QR codes."""

from functools import lru_cache

import numpy as np
import pygame
import segno
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.headline import fitted
from kiosk.display.scene import Scene
from kiosk.display.sprites import row
from kiosk.display.window import surface_of
from kiosk.text import say

_LARGEST_CODE = 620


def draw(scene: Scene) -> None:
    view, language, area = scene.view, scene.view.language, scene.play_area
    if (sign := view.sign) is None:
        return
    lines = tuple(say(line, language) for line in (sign.title, *sign.lines))
    codes = tuple((say(caption, language), content) for caption, content in sign.codes)
    panel = _panel(lines, codes, area.size, scene.canvas.unit)
    place = min(_places(panel, area), key=scene.difficulty)
    scene.cover(panel, place.center)
    scene.even_out(place, light_ground=True)


def _places(panel: Surface, area: Rect) -> list[Rect]:
    """The middle first."""
    middle = panel.get_rect(center=area.center)
    return [middle.move(step * (area.w - panel.width) / 9, 0) for step in sorted(range(-4, 5), key=abs)]


@lru_cache(maxsize=1)
def _panel(lines: tuple[str, ...], codes: tuple[tuple[str, str], ...], room: tuple[int, int], unit: float) -> Surface:
    """Dark on white, which is how a phone expects a code. The first line is the title."""
    margin, widest = 20 * unit, room[0] - 80 * unit
    size = min(38 * unit, room[1] / (3.2 if codes else 1.5) / (len(lines) + 1))
    parts = [
        fitted(line, size * (1.3 if n == 0 else 1), theme.NIGHT, widest, 0.7 * size) for n, line in enumerate(lines)
    ]
    if codes:
        width = widest / len(codes) - margin
        side = min(_LARGEST_CODE * unit, width, room[1] - sum(part.height for part in parts) - 100 * unit)
        parts.append(row([_code(caption, content, side, width, unit) for caption, content in codes], margin))
    content = _column(parts)
    panel = Surface(content.get_rect().inflate(2 * margin, 2 * margin).size, pygame.SRCALPHA)
    pygame.draw.rect(panel, theme.WHITE, panel.get_rect(), border_radius=round(18 * unit))
    pygame.draw.rect(panel, theme.NIGHT, panel.get_rect(), max(1, round(6 * unit)), round(18 * unit))
    panel.blit(content, content.get_rect(center=panel.get_rect().center))
    return panel


def _code(caption: str, content: str, side: float, widest: float, unit: float) -> Surface:
    modules = np.array([list(line) for line in segno.make(content, error="m", micro=False).matrix_iter()], np.uint8)
    scale = max(1, int(side / len(modules)))
    code = surface_of(np.kron(255 - 255 * modules, np.ones((scale, scale), np.uint8)))
    return _column([code, fitted(caption, 36 * unit, theme.NIGHT, widest, 26 * unit)])


def _column(parts: list[Surface]) -> Surface:
    column, y = Surface((max(part.width for part in parts), sum(part.height for part in parts))), 0
    column.fill(theme.WHITE)
    for part in parts:
        y = column.blit(part, part.get_rect(midtop=(column.width / 2, y))).bottom
    return column
