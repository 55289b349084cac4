"""The lane's first line: who acts and who is next, or else what to do now."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import Line, lines_of
from kiosk.display.layout import NAME
from kiosk.display.scene import Scene
from kiosk.display.sprites import as_many_as_fit, condensed, counted, icon, line_up, pill, row, squeezed, text, width_of
from kiosk.model.view import View
from kiosk.text import say, word

_SHRINKS = (1.0, 0.85, 0.7)
_LONGEST_TYPED = 24


def status(scene: Scene, unit: float) -> list[Surface]:
    """What has been typed, the count of counters, the timer and the round."""
    view, parts = scene.view, []
    if view.typed:
        parts.append(
            pill(
                condensed(f"{view.typed[-_LONGEST_TYPED:]}_", 28 * unit, theme.NIGHT, scene.lane.w / 3),
                theme.WHITE,
                None,
                31 * unit,
            )
        )
    if view.count and not (view.menu or view.calm):
        parts.append(squeezed(say(view.count, view.language), 23 * unit, theme.WHITE, scene.lane.w / 3))
    if scene.seconds_left is not None:
        parts.append(_timer(scene.seconds_left, unit))
    if view.calm:
        return parts
    coming = view.track.round + (view.stage == "counters")
    return [*parts, text(word("display.round", view.language, coming), 21 * unit, theme.WHITE)]


def draw_headline(lane: Surface, area: Rect, scene: Scene) -> list[Rect]:
    """Gives the parts that have a light ground."""
    view, unit, gap = scene.view, scene.text_unit, 18 * scene.text_unit
    right = status(scene, unit)
    line_up(lane, right, (area.right - width_of(right, gap), area.centery), gap)
    room = area.w - width_of(right, gap) - gap
    acting, upcoming = turns(view)
    if view.menu or not acting:
        words, colour = (view.menu.text, theme.AMBER) if view.menu else (view.prompt, theme.WHITE)
        line_up(lane, [fitted(say(words, view.language), 29 * unit, colour, room, NAME * unit)], area.midleft, 0)
        return []
    now = row(names("", acting, 36 * unit, theme.NIGHT, (0.6 if upcoming else 0.95) * room, NAME * unit), 10 * unit)
    plate = Rect(area.x, area.y + 2 * unit, now.width + 24 * unit, area.h - 5 * unit)
    pygame.draw.rect(lane, theme.ACTING, plate, border_radius=round(8 * unit))
    lane.blit(now, now.get_rect(center=plate.center))
    if upcoming:
        caption = word("display.next", view.language)
        then = names(caption, upcoming, 31 * unit, theme.WHITE, room - plate.w - gap, NAME * unit)
        line_up(lane, then, (plate.right + gap, plate.centery), 9 * unit)
    return [plate]


def turns(view: View) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """Who acts, and who is next. Nobody while the GM is asked for something: the question takes their place."""
    entries = view.track.entries if view.stage == "play" and not (view.asking or view.calm) else ()
    acting, upcoming = ([entry for entry in entries if entry.status == status] for status in ("acting", "next"))
    return lines_of(acting, view), lines_of(upcoming, view)


def fitted(words: str, size: float, colour: theme.Colour, room: float, least: float, heavy: bool = False) -> Surface:
    """A sentence, in smaller and then in narrower letters if need be."""
    size = max(least, min(size, int(size * room / max(1, text(words, size, colour, None, heavy).width))))
    return condensed(words, size, colour, room, heavy)


@lru_cache(maxsize=32)
def names(
    caption: str,
    lines: Sequence[Line],
    size: float,
    colour: theme.Colour,
    room: float,
    least: float,
    heavy: bool = False,
) -> list[Surface]:
    """As large as lets them all fit; those that still do not are counted. The first has the caption, or an arrow."""
    for shrink in _SHRINKS:
        em = max(least, size * shrink)
        lead = text(caption, 0.75 * em, colour, room / 3, heavy) if caption else icon("play", 0.7 * em, colour)
        left = room - lead.width - 0.4 * em
        widest = min(9 * em, left - 2.5 * em * (len(lines) > 1))
        pictures = (_name(line, index + 1 < len(lines), em, colour, widest, heavy) for index, line in enumerate(lines))
        parts = as_many_as_fit(pictures, 0.3 * size, left)
        if len(parts) == len(lines):
            break
    first, *others = counted(parts, len(lines), 0.3 * size, left, lambda n: text(f"+{n}", em, colour))
    return [row([lead, first], 0.4 * em), *others]


def _name(line: Line, comma: bool, size: float, colour: theme.Colour, widest: float, heavy: bool) -> Surface:
    parts = [icon("shield", 0.66 * size, colour)] if line.hero else []
    parts.append(condensed(line.name, size, colour, widest - (0.8 * line.hero + 0.5 * comma) * size, heavy))
    name = row(parts, 0.12 * size)
    return row([name, text(",", size, colour, None, heavy)], 0) if comma else name


def _timer(seconds_left: int, unit: float) -> Surface:
    """Past zero it counts up, with a sign."""
    minutes, seconds = divmod(abs(seconds_left), 60)
    late = seconds_left < 0
    reading = text(f"{'+' if late else ''}{minutes}:{seconds:02}", 26 * unit, theme.NIGHT if late else theme.WHITE)
    return pill(reading, theme.AMBER if late else theme.PANEL, None, 31 * unit)
