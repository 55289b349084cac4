"""The layer of labels: each counter's number and name beside its die, and its conditions beside its mini."""

from collections.abc import Iterator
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
from kiosk.display.placement import Place, Placer, leader
from kiosk.display.scene import Scene
from kiosk.display.spots import Circle, Spot
from kiosk.display.sprites import condensed, icon, row, text
from kiosk.text import say

Shape = Literal["hero", "monster", "plain", "conditions"]
MOST_CONDITIONS = 3
_WIDEST_NAME = 150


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
    for place, _, rect in placed:
        colour = theme.BLUE if scene.busy or place.growth > 1 else theme.NIGHT
        canvas.line(*leader(place.anchor, rect), theme.WHITE, 7.5 * unit * place.growth)
        canvas.line(*leader(place.anchor, rect), colour, 5.5 * unit * place.growth)
    for place, label, rect in placed:
        patterned = scene.busy or place.growth > 1
        fill = theme.WHITE if scene.wants_light_ground(rect) else theme.NIGHT
        if label.fill and not patterned:
            fill = label.fill
        elif label.fill == theme.AMBER:
            fill = theme.WHITE
        canvas.draw(_picture(label, unit, place.growth, fill, patterned), rect)
        scene.even_out(rect, light_ground=fill != theme.NIGHT)


def _place_all(scene: Scene) -> list[tuple[Place, Label, Rect]]:
    unit, memory = scene.text_unit, scene.label_places
    dice, minis = [spot.patch for spot in scene.dice], scene.minis + [spot.mini for spot in scene.dice if spot.mini]
    placer = Placer(scene.play_area.inflate(-4 * unit, -4 * unit), dice, minis, unit, scene.difficulty)
    wanted = {
        (spot.mark.id, label.words, label.upside_down): (anchor, label)
        for spot in scene.dice
        if spot.patch.square().colliderect(scene.play_area)  # a die deep in the lane is listed by the track
        for anchor, label in _labels(spot, scene)
    }
    before, placed = dict(memory), []
    memory.clear()
    for key, (anchor, label) in wanted.items():
        place = before.get(key)
        if place and (rect := placer.keep(place, anchor, _picture(label, unit, place.growth).size)):
            memory[key] = place
            placed.append((place, label, rect))
    for key, (anchor, label) in sorted(wanted.items(), key=lambda item: item[1][1].shape == "conditions"):
        if key not in memory:
            place = memory[key] = placer.place(anchor, _picture(label, unit, 1.0).size)
            placed.append((place, label, placer.take(place, _picture(label, unit, place.growth).size)))
    return placed


def _labels(spot: Spot, scene: Scene) -> Iterator[tuple[Circle, Label]]:
    mark, view = spot.mark, scene.view
    entry = view.track.entry(mark.owner) if mark.owner else None
    ring = spot.patch._replace(radius=spot.patch.radius + round(9 * scene.text_unit))
    selected = mark.id == view.selected
    if selected or mark.role not in ("done", "ignored", "other"):
        named = entry is not None and not entry.anonymous
        value = f"{view.typed}_" if selected and view.typed.isdigit() and view.menu is None else value_of(mark, view)
        shape: Shape = "hero" if entry and entry.player else "monster" if named else "plain"
        fill = {"doubtful": theme.AMBER, "acting": theme.ACTING}.get(style_of(mark) or "")
        yield ring, Label(value, say(mark.label, view.language) if named else mark.kind or "", shape, fill)
        if scene.mirrored and value:
            yield ring, Label(f"{value}." if value in ("6", "9") else value, "", shape, fill, upside_down=True)
    if entry and (conditions := conditions_of(entry, view)):
        more = len(conditions) - MOST_CONDITIONS
        words = "\n".join(conditions[:MOST_CONDITIONS])
        yield spot.mini or ring, Label(f"+{more}" if more > 0 else "", words, "conditions")


@lru_cache(maxsize=192)
def _picture(
    label: Label, unit: float, growth: float, fill: theme.Colour = theme.NIGHT, patterned: bool = False
) -> Surface:
    """A hero's label has round ends and a shield, a monster's has pointed ends, and the rest are square."""
    unit, heavy = unit * growth, growth > 1
    colour = theme.WHITE if fill == theme.NIGHT else theme.NIGHT
    if label.shape == "conditions":
        lines = [condensed(each, 21 * unit, colour, _WIDEST_NAME * unit, heavy) for each in label.words.split("\n")]
        if label.value:
            lines[-1] = row([lines[-1], text(label.value, 21 * unit, colour, None, heavy)], 8 * unit)
        height = round((23 * len(lines) + 5) * unit)
    else:
        parts = [icon("shield", 18 * unit, colour)] if label.shape == "hero" else []
        parts += [text(label.value, 31 * unit, colour, None, heavy)] if label.value else []
        parts += [condensed(label.words, NAME * unit, colour, _WIDEST_NAME * unit, heavy)] if label.words else []
        lines, height = [row(parts, 9 * unit)], round(35 * unit)
    margin = {"hero": 12, "monster": 14}.get(label.shape, 7) * unit
    picture = clear((round(max(line.width for line in lines) + 2 * margin), height), theme.NIGHT)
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
