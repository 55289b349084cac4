"""The layer of labels: each counter's number and name beside its die, and its conditions beside its mini."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import conditions_of, value_of
from kiosk.display.compensation import yellow_on_blue
from kiosk.display.fonts import clear
from kiosk.display.layout import NAME
from kiosk.display.marks import style_of
from kiosk.display.placement import Place, Placer
from kiosk.display.scene import Scene
from kiosk.display.spots import Circle, Spot
from kiosk.display.sprites import condensed, icon, row, text
from kiosk.text import say

Shape = Literal["hero", "monster", "plain", "conditions"]
MOST_CONDITIONS = 3
_WIDEST_NAME = 170
_MARGINS: dict[Shape, int] = {"hero": 12, "monster": 14, "plain": 7, "conditions": 7}


class Label(NamedTuple):
    value: str
    words: str
    shape: Shape
    fill: theme.Colour | None = None
    """For a label that stands out, where the surface can show colour."""
    upside_down: bool = False


def draw(scene: Scene) -> None:
    canvas, unit = scene.canvas, scene.text_unit
    placed = _place_all(scene)
    for place, _ in placed:
        colour, width = (
            (theme.BLUE, 8 * unit * place.growth) if scene.busy or place.growth > 1 else (theme.NIGHT, 5.5 * unit)
        )
        if place.stands_away:  # an edge, so that it shows on a dark picture too
            canvas.line(*place.leader, theme.WHITE, width + 2 * unit)
        canvas.line(*place.leader, colour, width)
    for place, label in placed:
        patterned = scene.busy or place.growth > 1
        fill = theme.WHITE if scene.wants_light_ground(place.rect) else theme.NIGHT
        if label.fill and not patterned:
            fill = label.fill
        picture = _picture(label, unit, place.growth, fill, patterned)
        rect = picture.get_rect(center=place.rect.center)
        canvas.draw(picture, rect)
        scene.even_out(rect, light_ground=fill != theme.NIGHT)


def _place_all(scene: Scene) -> list[tuple[Place, Label]]:
    unit, memory = scene.text_unit, scene.label_places
    dice, minis = [spot.patch for spot in scene.dice], scene.minis + [spot.mini for spot in scene.dice if spot.mini]
    placer = Placer(scene.play_area.inflate(-4 * unit, -4 * unit), dice, minis, unit, scene if scene.surface else None)
    wanted: dict[Hashable, tuple[Circle, Label]] = {
        (spot.mark.id, label.words, label.upside_down): (anchor, label)
        for spot in scene.dice
        if spot.patch.square().colliderect(scene.play_area)  # a die deep in the lane is listed by the track
        for anchor, label in _labels(spot, scene)
    }
    before, new = dict(memory), {}
    memory.clear()
    for key, (anchor, label) in sorted(wanted.items(), key=lambda item: item[1][1].shape == "conditions"):
        size = _size(label, unit)
        if key in before and (place := placer.keep(before[key], anchor, size)):
            memory[key] = place
        else:
            new[key] = (anchor, size)
    memory.update(zip(new, placer.place(list(new.values())), strict=True))
    return [(memory[key], label) for key, (_, label) in wanted.items()]


def _labels(spot: Spot, scene: Scene) -> Iterator[tuple[Circle, Label]]:
    mark, view = spot.mark, scene.view
    entry = scene.entries.get(mark.owner)
    ring = spot.patch._replace(radius=spot.patch.radius + round(9 * scene.text_unit))
    selected = mark.id == view.selected
    if selected or mark.role not in ("done", "ignored", "other"):
        named = entry is not None and not entry.anonymous
        value = f"{view.typed}_" if selected and view.typed.isdigit() and view.menu is None else value_of(mark, view)
        shape: Shape = "hero" if entry and entry.player else "monster" if named else "plain"
        fill = {"doubtful": theme.AMBER, "acting": theme.ACTING}.get(style_of(mark) or "")
        name = say(mark.label, view.language) if named else mark.kind or ""
        if value or name:
            yield ring, Label(value, name, shape, fill)
        if scene.mirrored and value:
            yield ring, Label(f"{value}." if value in ("6", "9") else value, "", shape, fill, upside_down=True)
    if entry and (conditions := conditions_of(entry, view)):
        more = len(conditions) - MOST_CONDITIONS
        words = "\n".join(conditions[:MOST_CONDITIONS])
        yield spot.mini or ring, Label(f"+{more}" if more > 0 else "", words, "conditions")


@lru_cache(maxsize=128)
def _lines(value: str, words: str, shape: Shape, unit: float, colour: theme.Colour, heavy: bool) -> list[Surface]:
    if shape == "conditions":
        lines = [condensed(each, 21 * unit, colour, _WIDEST_NAME * unit, heavy) for each in words.split("\n")]
        if value:
            lines[-1] = row([lines[-1], text(value, 21 * unit, colour, None, heavy)], 8 * unit)
        return lines
    parts = [icon("shield", 18 * unit, colour)] if shape == "hero" else []
    parts += [text(value, 31 * unit, colour, None, heavy)] if value else []
    parts += [condensed(words, (NAME + 3) * unit, colour, _WIDEST_NAME * unit, heavy)] if words else []
    return [row(parts, 9 * unit)]


@lru_cache(maxsize=512)
def _size(label: Label, unit: float, heavy: bool = False) -> tuple[int, int]:
    lines = _lines(label.value, label.words, label.shape, unit, theme.WHITE, heavy)
    height = 23 * len(lines) + 5 if label.shape == "conditions" else 35
    return round(max(line.width for line in lines) + 2 * _MARGINS[label.shape] * unit), round(height * unit)


@lru_cache(maxsize=192)
def _picture(label: Label, unit: float, growth: float, fill: theme.Colour, patterned: bool) -> Surface:
    """A hero's label has round ends and a shield, a monster's has pointed ends, and the rest are square."""
    unit, heavy = unit * growth, growth > 1
    colour = theme.WHITE if fill == theme.NIGHT else theme.NIGHT
    lines = _lines(label.value, label.words, label.shape, unit, colour, heavy)
    picture = clear(_size(label, unit, heavy), theme.NIGHT)
    margin, height = _MARGINS[label.shape] * unit, picture.height
    _draw_shape(picture, picture.get_rect(), label.shape, theme.NIGHT)
    if fill != theme.NIGHT:
        _draw_shape(picture, picture.get_rect().inflate(-5 * unit, -5 * unit), label.shape, fill)
    for index, line in enumerate(lines):
        picture.blit(line, line.get_rect(midleft=(margin, height / 2 + (index - (len(lines) - 1) / 2) * 23 * unit)))
    if patterned:
        yellow_on_blue(picture)
    return pygame.transform.flip(picture, True, True) if label.upside_down else picture


def _draw_shape(picture: Surface, rect: Rect, shape: Shape, colour: theme.Colour) -> None:
    if shape == "monster":
        body = rect.inflate(-0.7 * rect.h, 0)
        corners = [rect.midleft, body.topleft, body.topright, rect.midright, body.bottomright, body.bottomleft]
        pygame.draw.polygon(picture, colour, corners)
    else:
        pygame.draw.rect(picture, colour, rect, border_radius=rect.h // 2 if shape == "hero" else rect.h // 12)
