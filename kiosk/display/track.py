"""Draws the row of cells, squeezing it when there are more names than room."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import ANY_DIE, Cell, Line
from kiosk.display.sprites import icon, line_up, pill, row, text, width_of
from kiosk.text import word

HEAD, LINE, GAP, PAD, EMPTY = 44, 30, 6, 10, 54
_SQUEEZES = ((8, 240), (8, 150), (4, 110), (2, 110), (1, 110), (1, 80))
"""The most columns to a cell and the widest name, tried in turn."""
_NAMES = {"plain": theme.WHITE, "acting": theme.NIGHT, "done": theme.PAST, "doubtful": theme.AMBER}

Columns = list[list[Surface]]


def draw_cells(lane: Surface, area: Rect, cells: Sequence[Cell], unit: float, language: str) -> None:
    if not cells:
        return
    rows = max(1, int((area.h / unit - HEAD) / LINE))
    gap = round(GAP * unit)
    for most, widest in _SQUEEZES:
        contents = [_columns(cell, rows, most, widest * unit, unit, language) for cell in cells]
        widths = [_width(cell, columns, unit) for cell, columns in zip(cells, contents, strict=True)]
        if sum(widths) + gap * (len(cells) - 1) <= area.w:
            break
    first, last = _window(cells, [width + gap for width in widths], area.w + gap)
    spare = (area.w + gap - sum(widths[first:last]) - gap * (last - first)) / (last - first)
    x = float(area.x)
    for index in range(first, last):
        width = widths[index] + min(spare, 200 * unit)
        _draw_cell(lane, Rect(round(x), area.y, round(width), area.h), cells[index], contents[index], unit)
        x += width + gap
    if last < len(cells):
        more = pill(text(f"+{len(cells) - last}", 22 * unit, theme.NIGHT), theme.QUIET)
        lane.blit(more, more.get_rect(topright=(area.right - gap, area.y + gap)))


@lru_cache(maxsize=256)
def line_picture(line: Line, widest: float, unit: float, on_bright: bool = False) -> Surface:
    """A name with its signs. `on_bright` is for the acting cell."""
    colour = (theme.RULE if line.tone == "done" else theme.NIGHT) if on_bright else _NAMES[line.tone]
    parts = []
    if line.tone in ("acting", "done"):
        parts.append(icon("play" if line.tone == "acting" else "tick", 16 * unit, colour))
    if line.colour and line.tone != "done":
        parts.append(icon("dot", 18 * unit, line.colour))
    parts.append(text(line.name, 25 * unit, colour, widest))
    if line.tone == "doubtful":
        parts.append(text("?", 25 * unit, colour))
    if line.recovering:
        parts.append(icon("hourglass", 19 * unit, theme.NIGHT if on_bright else theme.QUIET))
    if line.knocked:
        pushed = [icon("pushed", 15 * unit, theme.NIGHT), text(f"+{line.knocked}", 20 * unit, theme.NIGHT)]
        parts.append(pill(row(pushed, 2 * unit), theme.AMBER, height=25 * unit))
    for note in line.notes:
        parts.append(pill(text(note, 19 * unit, theme.WHITE), theme.RULE, height=25 * unit))
    if line.die == ANY_DIE:
        parts.append(text(ANY_DIE, 21 * unit, colour))
    elif line.die:
        parts.append(pill(text(line.die, 22 * unit, theme.NIGHT), theme.WHITE, height=26 * unit))
    picture = row(parts, 6 * unit)
    if line.selected:
        return pill(picture, theme.ACTING if on_bright else theme.NIGHT, colour, (LINE + 2) * unit)
    return picture


def _columns(cell: Cell, rows: int, most: int, widest: float, unit: float, language: str) -> Columns:
    lines, room = list(cell.lines), rows * most
    if len(lines) > room:  # those who have acted give way first
        surplus = len(lines) - room + 1
        kept = sorted(range(len(lines)), key=lambda index: (not lines[index].selected, lines[index].tone == "done"))
        lines = [lines[index] for index in sorted(kept[: room - 1])] + [Line(word("display.more", language, surplus))]
    pictures = [line_picture(line, widest, unit, cell.when == "now") for line in lines]
    return [pictures[start : start + rows] for start in range(0, len(pictures), rows)]


def _head(cell: Cell, unit: float) -> list[Surface]:
    if cell.when == "aside":
        return [text(cell.head, 26 * unit, theme.QUIET)]
    lit = theme.WHITE if cell.lines and cell.when != "past" else theme.PAST
    colour = {"now": theme.NIGHT, "next": theme.ACTING}.get(cell.when, lit)
    number = text(cell.head, 42 * unit, colour)
    return [number, text(cell.caption, 23 * unit, colour)] if cell.caption else [number]


def _width(cell: Cell, columns: Columns, unit: float) -> int:
    names = sum(max(picture.width for picture in column) + PAD * unit for column in columns) + PAD * unit
    return round(max(EMPTY * unit, names, width_of(_head(cell, unit), PAD * unit) + 2 * PAD * unit))


def _window(cells: Sequence[Cell], widths: Sequence[int], room: int) -> tuple[int, int]:
    """The cells that fit: the past scrolls away first, but never the one that matters now."""
    matters = [cell.when == "now" or any(line.selected for line in cell.lines) for cell in cells]
    anchor = matters.index(True) if any(matters) else 0
    first, last = 0, len(cells)
    while first < anchor and sum(widths[first:]) > room:
        first += 1
    while last > first + 1 and sum(widths[first:last]) > room:
        last -= 1
    return first, last


def _draw_cell(lane: Surface, rect: Rect, cell: Cell, columns: Columns, unit: float) -> None:
    radius = round(10 * unit)
    fill = theme.ACTING if cell.when == "now" else theme.PANEL if cell.lines and cell.when != "past" else theme.FAINT
    pygame.draw.rect(lane, fill, rect, border_radius=radius)
    if cell.when == "next":
        pygame.draw.rect(lane, theme.ACTING, rect, max(1, round(3 * unit)), border_radius=radius)
    x = rect.x + PAD * unit
    line_up(lane, _head(cell, unit), (x, rect.y + (HEAD / 2 + 2) * unit), PAD * unit)
    for column in columns:
        for index, picture in enumerate(column):
            line_up(lane, [picture], (x, rect.y + (HEAD + LINE * (index + 0.5)) * unit), 0)
        x += max(picture.width for picture in column) + PAD * unit
