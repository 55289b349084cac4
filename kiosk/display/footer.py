"""The lane's last line: warnings and notices, then as many of the keys that matter now as fit."""

from functools import lru_cache

from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.sprites import as_many_as_fit, icon, line_up, pill, row, squeezed, text, width_of
from kiosk.model.view import View
from kiosk.text import say, word

_ARROWS, _ALWAYS = "display.key.arrows", {"Z": "undo", "M": "menu", "Q": "phone"}
_KEYS = {
    "counters": {"Enter": "confirm", "0–9": "correct", _ARROWS: "pick", "+": "add", "−": "ignore", "O": "owner"},
    "play": {"Enter": "next", "PgUp": "back", "A": "action", _ARROWS: "pick"},
    "round-end": {"Enter": "next", "PgUp": "back"},
    "menu": {"1–9": "choose", _ARROWS: "move", "Esc": "close"},
}


def key_name(key: str, language: str) -> str:
    return word(key, language) if key.startswith("display.") else key


@lru_cache(maxsize=128)
def key_cap(name: str, unit: float) -> Surface:
    return pill(text(name, 20 * unit, theme.WHITE), theme.RULE, None, 26 * unit)


@lru_cache(maxsize=64)
def key_hint(key: str, does: str, language: str, unit: float) -> Surface:
    cap = key_cap(key_name(key, language), unit)
    return row([cap, text(word(does, language), 21 * unit, theme.QUIET)], 7 * unit)


def draw_footer(lane: Surface, area: Rect, view: View, unit: float) -> None:
    language, gap = view.language, 20 * unit
    pinned = [key_hint("H", "display.do.help", language, unit)]
    if view.simulated:
        pinned.append(pill(text(word("display.simulated", language), 20 * unit, theme.NIGHT), theme.QUIET))
    line_up(lane, pinned, (area.right - width_of(pinned, gap), area.centery), gap)
    room = area.w - width_of(pinned, gap) - gap
    messages = [(say(notice.text, language), notice.level == "warning") for notice in reversed(view.notices)]
    messages += [
        (word(f"display.failing.{each.device}", language), True) for each in view.health if each.state == "failing"
    ]
    parts = [_message(words, warning, room, unit) for words, warning in messages]
    keys = _KEYS["menu"] if view.menu else _KEYS[view.stage] | _ALWAYS
    parts += [key_hint(key, f"display.do.{does}", language, unit) for key, does in keys.items()]
    line_up(lane, as_many_as_fit(parts, gap, room), area.midleft, gap)


@lru_cache(maxsize=16)
def _message(words: str, warning: bool, room: float, unit: float) -> Surface:
    parts = [icon("warning", 18 * unit, theme.NIGHT)] if warning else []
    parts.append(squeezed(words, 23 * unit, theme.NIGHT, room - 50 * unit))
    return pill(row(parts, 3 * unit), theme.AMBER if warning else theme.WHITE, None, 30 * unit)
