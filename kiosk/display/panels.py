"""What fills the map's area on request, or when there is no map: the keys, the pairing code, and whose turn it is."""

from functools import lru_cache

import numpy as np
import pygame
import segno
from pygame import Rect, Surface

from kiosk.display import ink, theme
from kiosk.display.cells import line_of
from kiosk.display.footer import key_cap
from kiosk.display.window import surface_of
from kiosk.display.words import WORDS, word
from kiosk.model.view import View
from kiosk.text import say

_HELP = (
    ("help.next", ("Enter", "key.space"), ("Enter",), ("help.forward",)),
    ("help.back", ("PgUp",), (), ("help.backward",)),
    ("help.digits", ("0–9",), ("0–9",), ()),
    ("help.pick", ("key.arrows", "Tab"), ("*",), ("help.start",)),
    ("help.add", ("+",), ("+",), ()),
    ("help.ignore", ("−", "X"), ("−",), ()),
    ("help.undo", ("Z", "Y"), ("/",), ()),
    ("help.menu", ("M",), (".",), ("help.blank",)),
    ("help.owner", ("O", "A"), (), ()),
    ("help.track", ("T", "L"), (), ()),
    ("help.phone", ("Q", "C"), (), ()),
    ("help.close", ("Esc", "Ctrl+Q"), (), ()),
)
_COLUMNS = {"help.keyboard": 570, "help.numpad": 780, "help.clicker": 910}
_HELP_SIZE, _ROW = (1050, 620), 44


def panel_of(view: View, room: tuple[int, int], unit: float) -> Surface | None:
    if view.qr:
        return _pairing_panel(view.qr, view.phone_access, view.language, room, unit)
    return _help_panel(view.language, room, unit) if view.show_help else None


@lru_cache(maxsize=2)
def _help_panel(language: str, room: tuple[int, int], unit: float) -> Surface:
    unit = min(1.15 * unit, 0.97 * room[0] / _HELP_SIZE[0], 0.97 * room[1] / _HELP_SIZE[1])
    panel = _panel(_HELP_SIZE[0] * unit, _HELP_SIZE[1] * unit, unit)
    for heading, x in _COLUMNS.items():
        ink.line_up(panel, [ink.text(word(heading, language), 24 * unit, theme.ACTING)], (x * unit, 42 * unit), 0)
    for index, (does, *devices) in enumerate(_HELP):
        y = (90 + index * _ROW) * unit
        if index % 2 == 0:
            panel.fill(theme.FAINT, (14 * unit, y - _ROW * unit / 2, panel.width - 28 * unit, _ROW * unit))
        ink.line_up(panel, [ink.squeezed(word(does, language), 26 * unit, theme.WHITE, 520 * unit)], (30 * unit, y), 0)
        for keys, x in zip(devices, _COLUMNS.values(), strict=True):
            caps = [key_cap(word(key, language) if key in WORDS else key, 1.15 * unit) for key in keys]
            ink.line_up(panel, caps, (x * unit, y), 8 * unit)
    return panel


@lru_cache(maxsize=1)
def _pairing_panel(address: str, phone_access: bool, language: str, room: tuple[int, int], unit: float) -> Surface:
    modules = np.array([list(row) for row in segno.make(address, error="m", micro=False).matrix_iter()], np.uint8)
    scale = max(1, int(min(min(room) - 110 * unit, 620 * unit) / len(modules)))
    code = surface_of(np.kron(255 - 255 * modules, np.ones((scale, scale), np.uint8)))
    panel = _panel(max(code.width, 620 * unit) + 40 * unit, code.height + 90 * unit, unit)
    key, colour = ("qr.scan", theme.WHITE) if phone_access else ("qr.local", theme.AMBER)
    caption = ink.squeezed(word(key, language), 28 * unit, colour, panel.width - 30 * unit)
    panel.blit(code, code.get_rect(midtop=(panel.width / 2, 20 * unit)))
    panel.blit(caption, caption.get_rect(center=(panel.width / 2, panel.height - 36 * unit)))
    return panel


def draw_poster(screen: Surface, area: Rect, view: View, unit: float) -> None:
    """With no camera's picture to show, the monitor says in large letters whose turn it is."""
    track, language = view.track, view.language
    if track.now:
        heading = word(track.unit, language, track.now)
        detail = ", ".join(line_of(entry, view).name for entry in track.acting)
    else:
        heading, detail = word("round", language, track.round + (view.stage == "counters")), say(view.prompt, language)
    lines = ((heading, 170, theme.ACTING if track.now else theme.WHITE, -60), (detail, 64, theme.WHITE, 90))
    for words, size, colour, drop in lines:
        picture = ink.squeezed(words, size * unit, colour, 0.94 * area.w)
        screen.blit(picture, picture.get_rect(center=(area.centerx, area.centery + drop * unit)))


def _panel(width: float, height: float, unit: float) -> Surface:
    panel = Surface((max(1, round(width)), max(1, round(height))), pygame.SRCALPHA)
    pygame.draw.rect(panel, theme.NIGHT, panel.get_rect(), border_radius=round(18 * unit))
    return panel
