"""Panels over the play area, on request: the list of keys and the pairing code."""

from functools import lru_cache

import numpy as np
import pygame
import segno
from pygame import Surface

from kiosk.display import theme
from kiosk.display.footer import key_cap, key_name
from kiosk.display.scene import Scene
from kiosk.display.sprites import line_up, squeezed, text
from kiosk.display.window import surface_of
from kiosk.text import word

_HELP = (
    ("display.help.next", ("Enter", "display.key.space"), ("Enter",), ("display.help.forward",)),
    ("display.help.back", ("PgUp",), (), ("display.help.backward",)),
    ("display.help.digits", ("0–9",), ("0–9",), ()),
    ("display.help.pick", ("display.key.arrows", "Tab"), ("*",), ("display.help.start",)),
    ("display.help.add", ("+",), ("+",), ()),
    ("display.help.ignore", ("−", "X"), ("−",), ()),
    ("display.help.undo", ("Z", "Y"), ("/",), ()),
    ("display.help.menu", ("M",), (".",), ("display.help.blank",)),
    ("display.help.owner", ("O", "A"), (), ()),
    ("display.help.track", ("T", "L"), (), ()),
    ("display.help.phone", ("Q", "C"), (), ()),
    ("display.help.close", ("Esc", "Ctrl+Q"), (), ()),
)
_COLUMNS = {"display.help.keyboard": 570, "display.help.numpad": 780, "display.help.clicker": 910}
_HELP_SIZE, _ROW = (1050, 620), 44


def draw(scene: Scene) -> None:
    view, area, unit = scene.view, scene.play_area, scene.canvas.unit
    if view.qr:
        scene.cover(_pairing_panel(view.qr, view.phone_access, view.language, area.size, unit), area.center)
    elif view.show_help:
        scene.cover(_help_panel(view.language, area.size, unit), area.center)


@lru_cache(maxsize=2)
def _help_panel(language: str, room: tuple[int, int], unit: float) -> Surface:
    unit = min(1.15 * unit, 0.97 * room[0] / _HELP_SIZE[0], 0.97 * room[1] / _HELP_SIZE[1])
    panel = _panel(_HELP_SIZE[0] * unit, _HELP_SIZE[1] * unit, unit)
    for heading, x in _COLUMNS.items():
        line_up(panel, [text(word(heading, language), 24 * unit, theme.ACTING)], (x * unit, 42 * unit), 0)
    for index, (does, *devices) in enumerate(_HELP):
        y = (90 + index * _ROW) * unit
        if index % 2 == 0:
            panel.fill(theme.FAINT, (14 * unit, y - _ROW * unit / 2, panel.width - 28 * unit, _ROW * unit))
        line_up(panel, [squeezed(word(does, language), 26 * unit, theme.WHITE, 520 * unit)], (30 * unit, y), 0)
        for keys, x in zip(devices, _COLUMNS.values(), strict=True):
            caps = [key_cap(key_name(key, language), 1.15 * unit) for key in keys]
            line_up(panel, caps, (x * unit, y), 8 * unit)
    return panel


@lru_cache(maxsize=1)
def _pairing_panel(address: str, phone_access: bool, language: str, room: tuple[int, int], unit: float) -> Surface:
    modules = np.array([list(row) for row in segno.make(address, error="m", micro=False).matrix_iter()], np.uint8)
    scale = max(1, int(min(min(room) - 110 * unit, 620 * unit) / len(modules)))
    code = surface_of(np.kron(255 - 255 * modules, np.ones((scale, scale), np.uint8)))
    panel = _panel(max(code.width, 620 * unit) + 40 * unit, code.height + 90 * unit, unit)
    key, colour = ("display.qr.scan", theme.WHITE) if phone_access else ("display.qr.local", theme.AMBER)
    caption = squeezed(word(key, language), 28 * unit, colour, panel.width - 30 * unit)
    panel.blit(code, code.get_rect(midtop=(panel.width / 2, 20 * unit)))
    panel.blit(caption, caption.get_rect(center=(panel.width / 2, panel.height - 36 * unit)))
    return panel


def _panel(width: float, height: float, unit: float) -> Surface:
    panel = Surface((max(1, round(width)), max(1, round(height))), pygame.SRCALPHA)
    pygame.draw.rect(panel, theme.NIGHT, panel.get_rect(), border_radius=round(18 * unit))
    return panel
