"""What is drawn on the map: a ring round each die, its value beside it, and the zones that are ignored."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from calibration.model import TOP_FACE_MM, Calibration
from calibration.spaces import CameraPoint
from kiosk.display import theme
from kiosk.display.canvas import Canvas
from kiosk.display.rings import REACH, Style, ring
from kiosk.display.scene import Scene
from kiosk.display.sprites import pill, row, text
from kiosk.model.view import Mark, Role, View
from kiosk.text import say, word
from vision.reading import Box, Kind

CLEARANCE = 0.75
"""Nothing but white falls within this many die widths of a die's centre, so that the camera sees it unchanged."""
_STYLES: dict[Role, Style] = {
    "proposed": "sure", "waiting": "waiting", "next": "next", "acting": "acting", "ignored": "ignored"
}  # fmt: skip
_BEARINGS = tuple(math.radians(degrees) for degrees in (0, 180, 270, 90, 320, 220, 40, 140))


class Spot(NamedTuple):
    """A die's place on the canvas."""

    mark: Mark
    x: float
    y: float
    radius: int
    mini: tuple[float, float] | None

    def square(self, beyond: float = 0.0) -> Rect:
        reach = self.radius + beyond
        return Rect(self.x - reach, self.y - reach, 2 * reach, 2 * reach)


def draw(scene: Scene) -> None:
    if scene.mapping:
        spots = _spots(scene.view, scene.canvas, scene.mapping)
        _draw_zones(scene.view, scene.canvas, scene.mapping)
        _draw_marks(scene.view, scene.canvas, spots, scene.play_area, scene.mirrored)
        _draw_patches(scene.canvas, spots if scene.projected else [], scene.covered)


def _spots(view: View, canvas: Canvas, mapping: Calibration) -> list[Spot]:
    spots = []
    step = max(1, round(3 * canvas.unit))  # few sizes of ring, so that they stay cached
    for mark in view.marks:
        if mark.box is not None:
            x, y, radius = _footprint(mark.box, mark.kind, mapping)
            if canvas.screen.get_rect().collidepoint(x, y):
                radius = min(max(radius, 12 * canvas.unit), 300 * canvas.unit)
                mini = mark.mini and canvas.from_screen(*_projected(CameraPoint(*mark.mini), mapping))
                spots.append(Spot(mark, *canvas.from_screen(x, y), step * math.ceil(radius / step), mini))
    return spots


@lru_cache(maxsize=512)
def _projected(point: CameraPoint, mapping: Calibration) -> tuple[float, float]:
    x, y = np.clip(np.nan_to_num(mapping.to_projector(point)), -1e6, 1e6).tolist()
    return x, y


@lru_cache(maxsize=512)
def _footprint(box: Box, kind: Kind | None, mapping: Calibration) -> tuple[float, float, float]:
    """Light lands on the table, so the ring goes round the die's foot, wide enough to clear its leaning top."""
    seen = CameraPoint(*box.centre)
    foot = mapping.footprint(seen, TOP_FACE_MM[kind or "d6"] / 2)
    reach = CLEARANCE * box.size + math.dist(seen, foot)
    points = mapping.project(np.array(foot) + np.array([[0, 0], [reach, 0], [0, reach]]))
    x, y = np.clip(np.nan_to_num(points[0] + 0.5), -1e6, 1e6).tolist()
    return x, y, min(1e4, float(np.linalg.norm(points[1:] - points[0], axis=1).max()))


def _draw_zones(view: View, canvas: Canvas, mapping: Calibration) -> None:
    """Outlines only: the light inside stays as it is."""
    for x, y, w, h in view.zones:
        outline = np.clip(mapping.project(np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h]])), -2e4, 2e4)
        grey = [level * canvas.white // 255 for level in theme.RULE]
        pygame.draw.lines(canvas.screen, grey, True, outline.tolist(), max(1, round(3 * canvas.unit)))
        label = pill(text(word("display.ignored-zone", view.language), 20 * canvas.unit, theme.WHITE), theme.RULE)
        corners = sorted((canvas.from_screen(*corner) for corner in outline), key=lambda corner: corner[1])
        canvas.centre(label, np.mean(corners[:2], axis=0).tolist())


def _draw_marks(view: View, canvas: Canvas, spots: Sequence[Spot], free: Rect, mirrored: bool) -> None:
    """`free` is the part of the canvas that no lane covers."""
    unit = canvas.unit
    for spot in sorted(spots, key=lambda spot: spot.mark.role != "acting"):
        if style := _style(spot.mark):
            canvas.centre(ring(style, spot.radius, unit), (spot.x, spot.y))
    taken = [spot.square(10 * unit) for spot in spots]
    taken += [spot.square().move_to(center=spot.mini) for spot in spots if spot.mini]
    for spot in sorted(spots, key=lambda spot: spot.mark.id):
        if spot.mark.id == view.selected:
            canvas.centre(ring("selected", spot.radius, unit), (spot.x, spot.y))
        if not spot.square().colliderect(free) or (tag := _tag(spot.mark, view, unit)) is None:
            continue  # a die deep in the lane has no room beside it, and the track lists it
        taken.append(_beside(spot, tag, unit, free, taken))
        canvas.draw(tag, taken[-1])
        if mirrored and (tag := _tag(spot.mark, view, unit, brief=True)):
            taken.append(_beside(spot, tag, unit, free, taken))
            canvas.draw(pygame.transform.flip(tag, True, True), taken[-1])


def _draw_patches(canvas: Canvas, spots: Sequence[Spot], lanes: Sequence[Rect]) -> None:
    """Steady white on each die, over whatever its neighbours put there; none on a die that glares."""
    for spot in sorted(spots, key=lambda spot: spot.mark.dark):
        square = canvas.on_screen(spot.square())
        if spot.mark.role in ("ignored", "other") and square.collidelist(lanes) >= 0:
            continue
        level = 0 if spot.mark.dark else canvas.white
        pygame.draw.circle(canvas.screen, (level,) * 3, square.center, spot.radius - 1)


def _style(mark: Mark) -> Style | None:
    return "doubtful" if mark.doubt and mark.role not in ("ignored", "acting") else _STYLES.get(mark.role)


def _tag(mark: Mark, view: View, unit: float, brief: bool = False) -> Surface | None:
    selected = mark.id == view.selected
    if mark.role in ("done", "ignored", "other") and not selected:
        return None
    entry = view.track.entry(mark.owner) if mark.owner else None
    caption = say(mark.label, view.language) if entry and not entry.anonymous else mark.kind or ""
    value = f"{view.typed}_" if selected and view.typed and view.menu is None else value_of(mark)
    if brief:
        value, caption = f"{value}." if value in ("6", "9") else value, ""
    return _tag_picture(value, caption, _style(mark), unit)


def value_of(mark: Mark) -> str:
    return "?" if mark.value is None else f"{mark.value}?" if mark.doubt else str(mark.value)


@lru_cache(maxsize=128)
def _tag_picture(value: str, caption: str, style: Style | None, unit: float) -> Surface:
    loud = {"doubtful": theme.AMBER, "acting": theme.ACTING}.get(style or "")
    colour = theme.NIGHT if loud else theme.WHITE
    size = 34 if style == "waiting" else 44
    parts = [text(value, size * unit, colour)]
    if caption:
        parts.append(text(caption, 24 * unit, colour, 170 * unit))
    fill = loud or (theme.DEEP if style == "next" else theme.NIGHT)
    return pill(row(parts, 9 * unit), fill, theme.NIGHT if loud else None, (size + 8) * unit)


def _beside(spot: Spot, tag: Surface, unit: float, free: Rect, taken: Sequence[Rect]) -> Rect:
    """The first place round the ring that is clear of dice, minis and tags, or else the least crowded."""
    best, least = Rect(0, 0, 0, 0), math.inf
    for rect in _places(spot, tag, unit):
        rect = rect.clamp(free)
        overlap = sum(math.prod(rect.clip(taken[index]).size) for index in rect.collidelistall(taken))
        if overlap < least:
            best, least = rect, overlap
        if overlap == 0:
            break
    return best


def _places(spot: Spot, tag: Surface, unit: float) -> Iterator[Rect]:
    for extra in (0, tag.height):
        reach = spot.radius + (30 if spot.mark.role == "acting" else REACH["doubtful"] + 2) * unit + extra
        for bearing in _BEARINGS:
            dx, dy = math.cos(bearing), math.sin(bearing)
            x = spot.x + dx * reach + round(dx) * tag.width / 2
            y = spot.y + dy * reach + round(dy) * tag.height / 2
            yield tag.get_rect(center=(round(x), round(y)))
