"""The lane: what to do now, the track, what is worth knowing, and the keys. Nothing in it ever covers the map."""

from collections.abc import Iterator
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import barrel, theme
from kiosk.display.cells import cells_of
from kiosk.display.footer import draw_footer, key_cap
from kiosk.display.marks import value_of
from kiosk.display.scene import Scene
from kiosk.display.sprites import as_many_as_fit, icon, line_up, pill, row, squeezed, text, width_of
from kiosk.display.track import draw_cells
from kiosk.model.view import Question, View
from kiosk.rules.track import EffectShown, Landing
from kiosk.text import say, word

MARGIN, HEADER, BODY, ASIDE, FOOTER = 16, 54, 138, 36, 34
TALLEST_BODY = {False: 330, True: 200}
"""By whether the lane is mirrored."""


def thickness(view: View, unit: float, mirrored: bool) -> int:
    """The same in every stage of a round, so that the light on the map stays steady."""
    track, body = view.track, BODY
    if track.unit == "tick" and not track.veiled:
        body = min(max(BODY, barrel.height_for(len(track.entries))), TALLEST_BODY[mirrored])
    return round((HEADER + body + ASIDE + FOOTER) * unit)


def draw(scene: Scene) -> None:
    canvas = scene.canvas
    painted = canvas.paint(scene.lane, lambda lane: _draw_lane(lane, scene.view, canvas.unit, scene.seconds_left))
    if scene.mirrored:
        canvas.screen.blit(pygame.transform.flip(painted, True, True), canvas.opposite.on_screen(scene.lane))


def _draw_lane(lane: Surface, view: View, unit: float, seconds_left: int | None) -> None:
    lane.fill(theme.NIGHT)
    inside = lane.get_rect().inflate(-2 * MARGIN * unit, 0)
    header = Rect(inside.x, 0, inside.w, HEADER * unit)
    footer = Rect(inside.x, inside.bottom - (FOOTER + 2) * unit, inside.w, FOOTER * unit)
    aside = Rect(inside.x, footer.y - (ASIDE - 4) * unit, inside.w, (ASIDE - 4) * unit)
    body = Rect(inside.x, header.bottom, inside.w, aside.y - header.bottom - 2 * unit)

    options_shown = _draw_header(lane, header, view, unit, seconds_left)
    draw_footer(lane, footer, view, unit)
    if view.menu and not options_shown:
        _draw_menu(lane, body.union(aside).inflate(0, -4 * unit), view.menu, view.language, unit)
        return
    if view.track.barrel and view.stage != "counters":
        barrel.draw_barrel(lane, body, view.track.barrel, view, unit)
    elif cells := cells_of(view):
        draw_cells(lane, body, cells, unit, view.language)
    elif view.track.summary:
        barrel.draw_summary(lane, body, view.track.summary, view.language, unit)
    elif view.track.veiled:
        note = text(word("display.veiled", view.language), 30 * unit, theme.QUIET, body.w)
        lane.blit(note, note.get_rect(center=body.center))
    line_up(lane, as_many_as_fit(list(_asides(view, unit)), 24 * unit, aside.w), aside.midleft, 24 * unit)


def _draw_header(lane: Surface, area: Rect, view: View, unit: float, seconds_left: int | None) -> bool:
    """Says whether the open question's options fitted beside it."""
    language, gap = view.language, 16 * unit
    coming = view.track.round + (view.stage == "counters")
    left = [pill(text(word("display.round", language, coming), 27 * unit, theme.WHITE), theme.PANEL, None, 38 * unit)]
    typed = []
    if view.typed:
        typed.append(pill(text(f"{view.typed}_", 32 * unit, theme.NIGHT), theme.WHITE, None, 40 * unit))
    right = []
    if view.count and not view.menu:
        right.append(text(say(view.count, language), 28 * unit, theme.WHITE, area.w / 3))
    if seconds_left is not None:
        right.append(_timer(seconds_left, unit))
    line_up(lane, right, (area.right - width_of(right, gap), area.centery), gap)
    room = area.w - width_of(left + typed + right, gap) - 2 * gap
    if view.menu is None:
        prompt = squeezed(say(view.prompt, language), 32 * unit, theme.WHITE, room)
        line_up(lane, [*left, prompt, *typed], area.midleft, gap)
        return False
    question = squeezed(say(view.menu.text, language), 30 * unit, theme.AMBER, room)
    options = [
        _option_pill(index + 1, say(option, language), index == view.menu.highlighted, unit)
        for index, option in enumerate(view.menu.options)
    ]
    fits = len(options) <= 5 and width_of([question, *options], gap) <= room
    line_up(lane, [*left, question, *typed, *(options if fits else [])], area.midleft, gap)
    return fits


def _timer(seconds_left: int, unit: float) -> Surface:
    """Past zero it counts up, with a sign."""
    minutes, seconds = divmod(abs(seconds_left), 60)
    late = seconds_left < 0
    reading = text(f"{'+' if late else ''}{minutes}:{seconds:02}", 30 * unit, theme.NIGHT if late else theme.WHITE)
    return pill(reading, theme.AMBER if late else theme.PANEL, None, 40 * unit)


def _option(number: int, words: str, highlighted: bool, unit: float, widest: float) -> list[Surface]:
    colour = theme.NIGHT if highlighted else theme.WHITE
    parts = [key_cap(str(number), unit * 1.15), squeezed(words, 27 * unit, colour, widest)]
    return [*parts, key_cap("Enter", unit)] if highlighted else parts


@lru_cache(maxsize=32)
def _option_pill(number: int, words: str, highlighted: bool, unit: float) -> Surface:
    content = row(_option(number, words, highlighted, unit, 600 * unit), 9 * unit)
    return pill(content, theme.WHITE if highlighted else theme.PANEL, None, 42 * unit)


def _draw_menu(lane: Surface, area: Rect, menu: Question, language: str, unit: float) -> None:
    rows = max(3, -(-len(menu.options) // 3))
    width, height = area.w / 3, min(area.h / rows, 64 * unit)
    for index, option in enumerate(menu.options):
        line, column = divmod(index, 3)
        rect = Rect(area.x + column * width, area.y + line * height, width - 8 * unit, height - 6 * unit)
        highlighted = index == menu.highlighted
        pygame.draw.rect(lane, theme.WHITE if highlighted else theme.PANEL, rect, border_radius=round(10 * unit))
        parts = _option(
            index + 1, say(option, language), highlighted, unit, rect.w - (160 if highlighted else 70) * unit
        )
        line_up(lane, parts, (rect.x + 12 * unit, rect.centery), 12 * unit)


def _asides(view: View, unit: float) -> Iterator[Surface]:
    """Most pressing first, since the last may not fit."""
    track, language = view.track, view.language

    def plain(words: str, colour: theme.Colour = theme.QUIET) -> Surface:
        return text(words, 23 * unit, colour, 900 * unit)

    for mark in view.marks:
        if mark.id == view.selected and mark.doubt and view.stage == "counters" and view.menu is None:
            continue  # the prompt speaks of it
        if (remark := mark.doubt or mark.hint) and mark.role not in ("ignored", "other", "done"):
            words = f"{say(mark.label, language)}, {value_of(mark)} — {say(remark, language)}"
            yield plain(words, theme.AMBER if mark.doubt else theme.QUIET)
    if track.barrel and (pending := barrel.under_way(track.barrel)):
        yield plain(word("display.landing", language))
        for stave, bar in pending[:6]:
            name = entry.name if (entry := track.entry(stave.id)) else ""
            yield barrel.landing_picture(Landing(bar.lands, name, bar.label), 23 * unit)
    bearers: dict[EffectShown, list[str]] = {effect: [] for effect in track.effects}
    for entry in track.entries:
        for effect in entry.effects:
            bearers.setdefault(effect, []).append(entry.name)
    for effect in sorted(bearers, key=lambda effect: not effect.ending)[:12]:
        yield _effect(effect, tuple(bearers[effect]), language, unit)
    if any(entry.recovering for entry in track.entries):
        yield row([icon("hourglass", 19 * unit, theme.QUIET), plain(word("display.recovering", language))], 5 * unit)
    if any(entry.knocked for entry in track.entries):
        yield row([icon("pushed", 17 * unit, theme.AMBER), plain(word("display.knocked", language))], 5 * unit)


@lru_cache(maxsize=64)
def _effect(effect: EffectShown, bearers: tuple[str, ...], language: str, unit: float) -> Surface:
    who = f"{bearers[0]} +{len(bearers) - 1}" if len(bearers) > 1 else "".join(bearers)
    words = f"{who}: {effect.label}" if who else effect.label
    if effect.until:
        words = word("display.effect.until", language, words, effect.until)
    elif effect.rounds is not None:
        words = word(
            "display.effect.last" if effect.ending else "display.effect.rounds", language, words, effect.rounds
        )
    label = squeezed(words, 22 * unit, theme.NIGHT if effect.ending else theme.WHITE, 520 * unit)
    return pill(label, theme.AMBER if effect.ending else theme.PANEL, None, 29 * unit)
