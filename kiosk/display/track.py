"""Draws the row of cells. They keep their width whatever is in them: what does not fit is narrowed, or counted."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import Cell, Line
from kiosk.display.layout import NAME
from kiosk.display.sprites import as_many_as_fit, condensed, icon, line_up, pill, row, text, width_of

HEAD, LINE, GAP, PAD = 29, 26.5, 4, 5
_NAMES = {"plain": theme.WHITE, "acting": theme.NIGHT, "done": theme.PAST, "doubtful": theme.AMBER}


def draw_cells(lane: Surface, area: Rect, cells: Sequence[Cell], unit: float, room: int) -> list[Rect]:
    """The row has `room` for so many cells. Gives the parts that have a light ground."""
    matters = [cell.when == "now" or any(line.selected for line in cell.lines) for cell in cells]
    first = min(matters.index(True) if any(matters) else 0, max(0, len(cells) - room))  # the past scrolls away
    shown = list(cells[first : first + room])
    if len(cells) > first + room:
        rest = sum(len(cell.lines) for cell in cells[first + room - 1 :])
        shown[-1] = Cell(f"+{rest}", "later", ())
    pitch = (area.w + GAP * unit) / room
    rects = [Rect(area.x + index * pitch, area.y, pitch - GAP * unit, area.h) for index in range(len(shown))]
    for rect, cell in zip(rects, shown, strict=True):
        lane.blit(_cell_picture(cell, rect.size, unit), rect)
    return [rect for rect, cell in zip(rects, shown, strict=True) if cell.when == "now"]


@lru_cache(maxsize=256)
def line_picture(line: Line, room: float, unit: float, on_bright: bool = False) -> Surface:
    """A name with as many of its signs as leave it half the room. The footer spells them all out."""
    colour = (theme.RULE if line.tone == "done" else theme.NIGHT) if on_bright else _NAMES[line.tone]
    before = []
    if line.tone == "done":
        before.append(icon("tick", 13 * unit, colour))
    elif line.colour or line.hero:
        before.append(icon("dot" if line.colour else "shield", 15 * unit, line.colour or colour))
    after = [text("?", NAME * unit, colour)] if line.tone == "doubtful" else []
    if line.die:
        after.append(pill(text(line.die, 19 * unit, theme.NIGHT), theme.WHITE, height=22 * unit))
    if line.down or line.bloodied:
        after.append(icon("cross" if line.down else "drop", 16 * unit, colour))
    if line.recovering:
        after.append(icon("hourglass", 17 * unit, colour))
    if line.knocked:
        after.append(icon("pushed", 14 * unit, colour if on_bright else theme.AMBER))
    if line.aiming:
        after.append(text("+3", 19 * unit, colour))
    gap, room = 2 * unit, room - 12 * unit * line.selected
    after = as_many_as_fit(after, gap, 0.5 * room - width_of(before, gap))
    name = condensed(line.name, NAME * unit, colour, room - width_of(before + after, gap) - gap)
    picture = row([*before, name, *after], gap)
    if line.selected:
        return pill(picture, theme.ACTING if on_bright else theme.NIGHT, colour, (LINE + 2) * unit)
    return picture


@lru_cache(maxsize=48)
def _cell_picture(cell: Cell, size: tuple[int, int], unit: float) -> Surface:
    picture, now = Surface(size), cell.when == "now"
    rect, lit = picture.get_rect(), bool(cell.lines) and cell.when != "past"
    picture.fill(theme.NIGHT)
    fill = theme.ACTING if now else theme.PANEL if lit else theme.FAINT
    pygame.draw.rect(picture, fill, rect, border_radius=round(7 * unit))
    if cell.when == "next":
        pygame.draw.rect(picture, theme.ACTING, rect, max(1, round(2.5 * unit)), round(7 * unit))
    rows = max(1, int((rect.h / unit - HEAD) / LINE))
    first = sorted(range(len(cell.lines)), key=lambda n: (not cell.lines[n].selected, cell.lines[n].tone == "done"))
    colour = theme.NIGHT if now else theme.WHITE if lit else theme.PAST
    head = [text(cell.head, 29 * unit, colour)]
    if len(cell.lines) > rows:
        more = text(f"+{len(cell.lines) - rows}", 22 * unit, colour)
        picture.blit(more, more.get_rect(midright=(rect.right - PAD * unit, (HEAD / 2 + 1) * unit)))
    elif cell.caption:
        head.append(condensed(cell.caption, 18 * unit, colour, rect.w - head[0].width - 4 * PAD * unit))
    line_up(picture, head, (PAD * unit, (HEAD / 2 + 1) * unit), 2 * PAD * unit)
    for place, index in enumerate(sorted(first[:rows])):
        name = line_picture(cell.lines[index], rect.w - 2 * PAD * unit, unit, now)
        line_up(picture, [name], (PAD * unit, (HEAD + LINE * (place + 0.5)) * unit), 0)
    return picture
