"""Lists that take the track's place in the lane, so that they never cover a mini: the menu, the keys and the crib."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.fonts import clear
from kiosk.display.footer import key_cap, key_name
from kiosk.display.headline import fitted
from kiosk.display.layout import NAME
from kiosk.display.sprites import line_up, pill, squeezed, text, width_of
from kiosk.model.view import Question, View
from kiosk.text import say, word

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
    ("display.help.damage", ("D", "E", "U"), (), ()),
    ("display.help.combatant", ("W", "F", "G"), (), ()),
    ("display.help.blackout", ("K", "R"), (), ()),
    ("display.help.track", ("T", "L"), (), ()),
    ("display.help.phone", ("Q", "C"), (), ()),
    ("display.help.close", ("Esc", "Ctrl+Q"), (), ()),
)
"""What it does, and its keys on a keyboard, a numpad and a clicker."""
_DEVICES = {
    "display.help.keyboard": theme.WHITE,
    "display.help.numpad": theme.ACTING,
    "display.help.clicker": theme.AMBER,
}
_DEVICE_COLUMNS = (0, 0.46, 0.7)


def _grid(area: Rect, count: int, columns: int, least_rows: int) -> list[Rect]:
    width, height = area.w / columns, area.h / max(least_rows, -(-count // columns))
    return [Rect(area.x + n % columns * width, area.y + n // columns * height, width, height) for n in range(count)]


def draw_menu(lane: Surface, area: Rect, menu: Question, language: str, unit: float) -> list[Rect]:
    """Three to a row, as on a numpad. Gives the parts that have a light ground."""
    rects = [rect.inflate(-5 * unit, -4 * unit) for rect in _grid(area, len(menu.options), 3, 2)]
    for index, (option, rect) in enumerate(zip(menu.options, rects, strict=True)):
        chosen, scale = index == menu.highlighted, min(1.4 * unit, rect.h / 31)
        colour, disabled = theme.NIGHT if chosen else theme.WHITE, index in menu.disabled
        pygame.draw.rect(lane, theme.WHITE if chosen else theme.FAINT, rect, border_radius=round(7 * unit))
        number = pill(
            text(str(index + 1), 24 * scale, theme.WHITE if chosen else theme.NIGHT), colour, None, 27 * scale
        )
        if disabled:  # its digit does nothing, so it has none
            colour = theme.RULE if chosen else theme.PAST
            number = clear(number.size, colour)
        enter = [key_cap("Enter", 0.8 * unit)] if chosen and not disabled else []
        room = rect.w - width_of([number, *enter], 10 * unit) - 26 * unit
        words = fitted(say(option, language), NAME * scale, colour, room, NAME * min(unit, scale))
        line_up(lane, [number, words, *enter], (rect.x + 8 * unit, rect.centery), 10 * unit)
    return rects[menu.highlighted : menu.highlighted + 1]


def draw_crib(lane: Surface, area: Rect, view: View, unit: float) -> None:
    """Which die each action leaves."""
    crib, language = view.track.crib, view.language
    for line, rect in zip(crib, _grid(area, len(crib), 3 if len(crib) <= 12 else 4, 3), strict=True):
        scale = min(1.2 * unit, rect.h / 30)
        die = pill(
            squeezed(say(line.die_text, language), 23 * scale, theme.NIGHT, rect.w / 3), theme.WHITE, None, 26 * scale
        )
        action = fitted(say(line.text, language), 23 * scale, theme.WHITE, rect.w - die.width - 20 * unit, 18 * scale)
        line_up(lane, [die, action], rect.midleft, 8 * unit)


@lru_cache(maxsize=2)
def help_picture(size: tuple[int, int], language: str) -> Surface:
    """The keys of each device have a column and a colour of their own."""
    picture = Surface(size)
    picture.fill(theme.NIGHT)
    columns = -(-len(_HELP) // 3)
    unit = min(size[1] / 250, size[0] / columns / 400)
    area = Rect(0, 34 * unit, size[0], size[1] - 36 * unit)
    for index, ((does, *devices), cell) in enumerate(zip(_HELP, _grid(area, len(_HELP), columns, 1), strict=True)):
        rect = cell.inflate(-24 * unit, -6 * unit)
        pygame.draw.rect(picture, theme.FAINT, cell.inflate(-8 * unit, -5 * unit), border_radius=round(7 * unit))
        words = fitted(word(does, language), 25 * unit, theme.WHITE, rect.w, 21 * unit)
        line_up(picture, [words], (rect.x, rect.y + 0.26 * rect.h), 0)
        for keys, (device, colour), share in zip(devices, _DEVICES.items(), _DEVICE_COLUMNS, strict=True):
            caps = [
                pill(text(key_name(key, language), 20 * unit, theme.NIGHT), colour, None, 25 * unit) for key in keys
            ]
            line_up(picture, caps, (rect.x + share * rect.w, rect.y + 0.74 * rect.h), 5 * unit)
            if index < columns:
                heading = squeezed(
                    word(device, language), 20 * unit, colour, (0.23 if share == _DEVICE_COLUMNS[1] else 0.3) * rect.w
                )
                line_up(picture, [heading], (rect.x + share * rect.w, 19 * unit), 0)
    return picture
