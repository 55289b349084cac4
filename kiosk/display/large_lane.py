"""The lane on a busy surface: who acts and who is next in the largest letters that fit, and one line of notes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pygame
from pygame import Rect, Surface

from kiosk.display import footer, theme
from kiosk.display.barrel import draw_summary
from kiosk.display.cells import cells_of
from kiosk.display.headline import fitted, names, status, turns
from kiosk.display.layout import FOOTER, NAME
from kiosk.display.scene import Scene
from kiosk.display.sprites import icon, line_up, width_of
from kiosk.model.view import Question
from kiosk.text import say, word

_SHIFTS = 24
_PER_SHIFT = 0.25
"""What it costs to move a name the lane's whole length from where it is expected, as a share of its difficulty."""


def draw_large(lane: Surface, inside: Rect, scene: Scene) -> list[Rect]:
    """Gives the parts that have a light ground."""
    view, language, room, least = scene.view, scene.view.language, 0.96 * inside.w, NAME * scene.text_unit
    first = Rect(inside.x, 0.01 * inside.h, inside.w, 0.42 * inside.h)
    second = Rect(first.bottomleft, (inside.w, 0.36 * inside.h))
    bottom = Rect(second.bottomleft, (inside.w, inside.h - second.bottom))
    unit, cells = max(scene.text_unit, bottom.h / 38), cells_of(view)
    asides = list(footer.listed([cell for cell in cells if cell.when == "aside"]))
    notes, lead, (acting, upcoming) = list(footer.messages(view)), "", turns(view)
    if view.stage == "counters" and not (asides or view.asking):  # the order that confirming would give
        lead = word("display.first", language)
        acting, upcoming, *_ = *(cell.lines for cell in cells if cell.lines), (), ()
        notes += [footer.Note(say(view.prompt, language))] if acting else []
    if view.stage == "counters":  # those who have yet to roll are joined by the counters with no label on the map
        unplaced = replace(view, marks=tuple(mark for mark in view.marks if mark.box is None))
        asides += footer.listed([cell for cell in cells_of(unplaced) if cell.when != "aside"])

    def now(colour: theme.Colour) -> list[Surface]:
        if acting:
            return names(lead, acting, 0.92 * first.h, colour, room, least, True)
        return [fitted(say(view.prompt, language), 0.66 * first.h, colour, room, 1.3 * least, True)]

    def then(colour: theme.Colour) -> list[Surface]:
        return names(word("display.next", language), upcoming, 0.88 * second.h, colour, room, least, True)

    light = _draw_line(lane, first, scene, now)
    if upcoming:
        light += _draw_line(lane, second, scene, then)
    elif notes and notes[0].tone == "warning":  # such as the advice to lay paper here
        words, size = notes.pop(0).words, int(0.6 * second.h)
        light += _draw_line(lane, second, scene, lambda colour: [fitted(words, size, colour, room, least, True)])
    elif view.track.summary and not (acting or asides):
        draw_summary(lane, second, view.track.summary, language, scene.text_unit)
    elif view.stage == "counters":
        line_up(lane, footer.note_pictures(asides, room, 1.3 * unit, language), second.midleft, 20 * unit)
        asides = []
    right = status(scene, unit)
    bottom.w -= width_of(right, 16 * unit)
    line_up(lane, right, bottom.midright, 16 * unit)
    _draw_notes(lane, bottom, scene, [*notes, *asides, *footer.remarks(view)], unit)
    return light


def draw_large_menu(lane: Surface, inside: Rect, scene: Scene, menu: Question) -> list[Rect]:
    """The marked option has an arrow: dark letters on a lit bar would be lost in the map's own lines."""
    view, least, rows = scene.view, NAME * scene.text_unit, max(2, -(-len(menu.options) // 3))
    notes = list(footer.notices(view))
    bottom = Rect(inside.x, inside.bottom - FOOTER * scene.text_unit, inside.w, FOOTER * scene.text_unit)
    _draw_notes(lane, bottom, scene, notes, scene.text_unit)
    top = Rect(inside.x, 0, inside.w, (inside.h - bottom.h * bool(notes)) // (rows + 1))
    words = say(menu.text, view.language) + (f" {view.typed}_" if view.typed else "")
    size = int(0.7 * top.h)
    light = _draw_line(lane, top, scene, lambda colour: [fitted(words, size, colour, 0.96 * top.w, least, True)])
    for index, option in enumerate(menu.options):
        cell = Rect(top.x + index % 3 * top.w // 3, (1 + index // 3) * top.h, top.w // 3, top.h)
        if index == menu.highlighted:
            line_up(lane, [icon("play", 0.7 * size, theme.WHITE)], cell.midleft, 0)
        words, colour = say(option, view.language), theme.PAST if index in menu.disabled else theme.WHITE
        words = f"{'–' if index in menu.disabled else index + 1} {words}"
        line_up(
            lane,
            [fitted(words, size, colour, cell.w - size, 0.75 * size, True)],
            (cell.x + 0.8 * size, cell.centery),
            0,
        )
    return light


def _draw_notes(lane: Surface, area: Rect, scene: Scene, notes: Sequence[footer.Note], unit: float) -> None:
    """Without their coloured plates: small dark letters on a lit ground are lost in the map's own lines."""
    footer.draw_footer(lane, area, scene.view, [note._replace(tone="plain") for note in notes], unit, hints=False)


def _draw_line(lane: Surface, area: Rect, scene: Scene, parts: Callable[[theme.Colour], list[Surface]]) -> list[Rect]:
    places = _quietest(parts(theme.WHITE), area, scene)
    ground = places[0].unionall(places).inflate(area.h // 4, 0)
    light = scene.wants_light_ground(ground.move(scene.lane.topleft))
    if light:
        pygame.draw.rect(lane, theme.WHITE, ground, border_radius=area.h // 8)
    for part, place in zip(parts(theme.NIGHT if light else theme.WHITE), places, strict=True):
        lane.blit(part, part.get_rect(center=place.center))
    return [ground] if light else []


def _quietest(parts: Sequence[Surface], area: Rect, scene: Scene) -> list[Rect]:
    """Places for the parts, in their order, shifted along the line to where the map disturbs them least."""
    gap = area.h // 4
    spare, x = max(0, area.w - width_of(parts, gap)), area.x
    best: list[tuple[float, list[Rect]]] = [(0, [])] * _SHIFTS  # so far, for each shift that the next part may have
    for part in parts:
        for shift, (cost, before) in enumerate(best):
            place = Rect(x + spare * shift / (_SHIFTS - 1), area.y, part.width, area.h)
            away = (place.x - (before[-1].right if before else area.x)) / area.w
            cost += (scene.difficulty(place.move(scene.lane.topleft)) * (1 + _PER_SHIFT * away)) ** 2
            best[shift] = best[shift - 1] if shift and best[shift - 1][0] <= cost else (cost, [*before, place])
        x += part.width + gap
    return best[-1][1]
