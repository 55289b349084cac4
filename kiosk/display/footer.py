"""The lane's last line: warnings and notices, then as many of the keys that matter now as fit."""

from functools import lru_cache

from pygame import Rect, Surface

from kiosk.display import ink, theme
from kiosk.display.words import WORDS, word
from kiosk.model.view import View
from kiosk.text import say

_ALWAYS = (("Z", "do.undo"), ("M", "do.menu"), ("Q", "do.phone"))
_KEYS = {
    "counters": (
        ("Enter", "do.confirm"),
        ("0–9", "do.correct"),
        ("key.arrows", "do.pick"),
        ("+", "do.add"),
        ("−", "do.ignore"),
        ("O", "do.owner"),
        *_ALWAYS,
    ),
    "play": (("Enter", "do.next"), ("PgUp", "do.back"), ("A", "do.action"), ("key.arrows", "do.pick"), *_ALWAYS),
    "round-end": (("Enter", "do.next"), ("PgUp", "do.back"), *_ALWAYS),
    "menu": (("1–9", "do.choose"), ("key.arrows", "do.move"), ("Esc", "do.close")),
}


@lru_cache(maxsize=128)
def key_cap(name: str, unit: float) -> Surface:
    return ink.pill(ink.text(name, 20 * unit, theme.WHITE), theme.RULE, None, 26 * unit)


@lru_cache(maxsize=64)
def key_hint(key: str, does: str, language: str, unit: float) -> Surface:
    cap = key_cap(word(key, language) if key in WORDS else key, unit)
    return ink.row([cap, ink.text(word(does, language), 21 * unit, theme.QUIET)], 7 * unit)


def draw_footer(lane: Surface, area: Rect, view: View, unit: float) -> None:
    language, gap = view.language, 20 * unit
    pinned = [key_hint("H", "do.help", language, unit)]
    if view.simulated:
        pinned.append(ink.pill(ink.text(word("simulated", language), 20 * unit, theme.NIGHT), theme.QUIET))
    ink.line_up(lane, pinned, (area.right - ink.width_of(pinned, gap), area.centery), gap)
    room = area.w - ink.width_of(pinned, gap) - gap
    messages = [(say(notice.text, language), notice.level == "warning") for notice in reversed(view.notices)]
    messages += [(word(f"failing.{each.device}", language), True) for each in view.health if each.state == "failing"]
    parts = [_message(words, warning, room, unit) for words, warning in messages]
    parts += [key_hint(key, does, language, unit) for key, does in _KEYS["menu" if view.menu else view.stage]]
    ink.line_up(lane, ink.as_many_as_fit(parts, gap, room), area.midleft, gap)


@lru_cache(maxsize=16)
def _message(words: str, warning: bool, room: float, unit: float) -> Surface:
    parts = [ink.icon("warning", 18 * unit, theme.NIGHT)] if warning else []
    parts.append(ink.squeezed(words, 23 * unit, theme.NIGHT, room - 50 * unit))
    return ink.pill(ink.row(parts, 3 * unit), theme.AMBER if warning else theme.WHITE, None, 30 * unit)
