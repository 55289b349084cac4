"""The action-point barrel: a stave for each combatant, and each action a bar from its start to its landing."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import Line, line_of
from kiosk.display.layout import SCALE, STAVE
from kiosk.display.sprites import as_many_as_fit, line_up, pill, row, squeezed, text
from kiosk.display.track import line_picture
from kiosk.model.view import View
from kiosk.rules.track import Bar, Barrel, Landing, Stave
from kiosk.text import word

THINNEST = 27
"""The least height of a stave."""
LONGEST_SUMMARY = 80


def under_way(barrel: Barrel) -> list[tuple[Stave, Bar]]:
    """The actions that land on this tick or later in the round, soonest first."""
    bars = [(stave, bar) for stave in barrel.staves for bar in stave.bars if bar.lands]
    pending = [(stave, bar) for stave, bar in bars if not bar.landed or _lands_now(bar, barrel)]
    return sorted(pending, key=lambda pair: pair[1].right)


@lru_cache(maxsize=256)
def landing_picture(landing: Landing, size: float) -> Surface:
    what = f"{landing.name}: {landing.label}" if landing.label else landing.name
    parts = [text(landing.tick, size, theme.AMBER), text(what, size, theme.WHITE, 16 * size)]
    return row(parts, 0.3 * size)


def draw_summary(lane: Surface, area: Rect, summary: Sequence[Landing], language: str, unit: float) -> None:
    """The round's actions as running text, in the largest letters that fit."""
    for size in (30 * unit, 25 * unit, 20 * unit):
        parts: Sequence[Surface] = [
            text(word("display.summary", language), size, theme.QUIET),
            *(landing_picture(landing, size) for landing in summary[:LONGEST_SUMMARY]),
        ]
        lines: list[Sequence[Surface]] = []
        while parts and (len(lines) + 1) * 1.25 * size <= area.h:
            lines.append(as_many_as_fit(parts, size, area.w - 6 * size) or parts[:1])
            parts = parts[len(lines[-1]) :]
        if not parts:
            break
    if left_out := len(summary) + 1 - sum(map(len, lines)):
        lines[-1] = [*lines[-1], text(word("display.more", language, left_out), size, theme.QUIET)]
    for index, line in enumerate(lines):
        line_up(lane, line, (area.x, area.y + (index + 0.5) * 1.25 * size), size)


def _lands_now(bar: Bar, barrel: Barrel) -> bool:
    return bar.landed and barrel.now is not None and math.isclose(bar.right, barrel.now)


def draw_barrel(lane: Surface, area: Rect, barrel: Barrel, view: View, unit: float) -> None:
    staves = [(stave, entry) for stave in barrel.staves if (entry := view.track.entry(stave.id))]
    room = max(1, int((area.h / unit - SCALE) / THINNEST))
    left_out = max(0, len(staves) - room)
    if left_out:  # those whose turn comes soonest stay
        soonest = sorted(staves, key=lambda pair: (pair[1].status != "acting", pair[0].paid))[:room]
        staves = [pair for pair in staves if pair in soonest]
    names = [_name(line_of(entry, view), stave.total, stave.pool == "mental", unit) for stave, entry in staves]
    indent = max([name.width for name in names] + [140 * unit]) + 26 * unit
    chart = Rect(area.x + indent, area.y + SCALE * unit, area.w - indent - 16 * unit, area.h - SCALE * unit)
    pitch = min(chart.h / max(1, len(staves)), 1.3 * STAVE * unit)

    def x_of(share: float) -> int:
        return round(chart.x + min(max(share, 0), 1) * chart.w)

    rows = [Rect(area.x, chart.y + index * pitch + unit, area.w, pitch - 3 * unit) for index in range(len(staves))]
    for (stave, entry), name, band in zip(staves, names, rows, strict=True):
        if entry.status == "acting":
            pygame.draw.rect(lane, theme.ACTING, (*band.topleft, indent - 10 * unit, band.h), border_radius=band.h // 4)
        line_up(lane, [name], (band.x + 8 * unit, band.centery), 0)
        lane.fill(theme.FAINT, (x_of(stave.left), band.y, chart.right - x_of(stave.left), band.h))
    _draw_scale(lane, chart, barrel, x_of, unit)
    for _, bar in under_way(barrel):  # a line through every stave shows what lands before what
        lane.fill(theme.AMBER, (x_of(bar.right) - unit, chart.y, max(1, 3 * unit), chart.h))
    for (stave, _), band in zip(staves, rows, strict=True):
        for bar in stave.bars:
            left = x_of(bar.left) + round(unit)
            size = (max(2, x_of(bar.right) - left), band.h)
            lane.blit(_bar_picture(bar, size, _lands_now(bar, barrel), unit, view.language), (left, band.y))
    if barrel.now is not None:
        lane.fill(theme.ACTING, (x_of(barrel.now) - 2 * unit, chart.y, max(1, 4 * unit), chart.h))
        if view.track.now:
            flag = pill(text(view.track.now, 24 * unit, theme.NIGHT), theme.ACTING, height=SCALE * unit)
            lane.blit(flag, flag.get_rect(midbottom=(x_of(barrel.now), chart.y)))
    if left_out:
        lane.blit(text(word("display.more", view.language, left_out), 21 * unit, theme.QUIET), area)


@lru_cache(maxsize=64)
def _name(line: Line, total: int, mental: bool, unit: float) -> Surface:
    acting = line.tone == "acting"
    name = line_picture(line._replace(die=""), 230 * unit, unit, acting)
    colour = theme.NIGHT if acting else theme.MENTAL if mental else theme.QUIET
    return row([name, text(str(total), 21 * unit, colour)], 10 * unit)


def _draw_scale(lane: Surface, chart: Rect, barrel: Barrel, x_of: Callable[[float], int], unit: float) -> None:
    free_from = 0.0
    for mark in sorted(barrel.marks, key=lambda mark: mark.at):
        label = text(mark.label, 21 * unit, theme.QUIET)
        rect = label.get_rect(midbottom=(x_of(mark.at), chart.y - 2 * unit))
        if rect.left >= free_from:
            lane.blit(label, rect)
            lane.fill(theme.PANEL, (x_of(mark.at), chart.y, max(1, unit), chart.h))
            free_from = rect.right + 12 * unit


@lru_cache(maxsize=64)
def _landing_flag(tick: str, height: int, unit: float) -> Surface:
    return pill(text(tick, 22 * unit, theme.NIGHT), theme.AMBER, height=height)


@lru_cache(maxsize=96)
def _bar_picture(bar: Bar, size: tuple[int, int], lands_now: bool, unit: float, language: str) -> Surface:
    """Bright while under way, dull once landed. A mental action has a round start, a physical one a square start."""
    picture = Surface(size)
    rect = picture.fill(theme.FAINT)
    mental = bar.pool == "mental"
    fill = theme.RULE if bar.landed else theme.MENTAL if mental else theme.WHITE
    fill, colour = (theme.ACTING, theme.NIGHT) if lands_now else (fill, theme.WHITE if bar.landed else theme.NIGHT)
    start, end = rect.h // 2 if mental else 0, round(6 * unit) if bar.lands else 0
    pygame.draw.rect(picture, fill, rect, 0, 0, start, end, start, end)
    ending = bar.lands or (word("display.runs-on", language, bar.shortfall) if bar.shortfall else "…")
    tick = text(ending, 22 * unit, colour)
    if not bar.landed:
        tick = _landing_flag(ending, rect.h, unit)
    room = rect.w - 12 * unit
    if tick.width <= rect.w:
        picture.blit(tick, tick.get_rect(midright=(rect.right - (6 * unit if bar.landed else 0), rect.centery)))
        room -= tick.width + 4 * unit
    if room > 26 * unit:
        label = ("… " if bar.carried else "") + bar.label + (" +3" if bar.aimed else "")
        line_up(picture, [squeezed(label, 23 * unit, colour, room)], (rect.x + 9 * unit, rect.centery), 0)
    return picture
