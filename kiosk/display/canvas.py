"""The screen, turned so that the lane's edge is the bottom, and dimmed to the calibrated white."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import pygame
from pygame import Rect, Surface

from calibration.spaces import Array
from kiosk.display.theme import Colour

Edge = Literal["bottom", "top", "left", "right"]
_TURNS: dict[Edge, int] = {"bottom": 0, "right": 90, "top": 180, "left": 270}
_OPPOSITES: dict[Edge, Edge] = {"bottom": "top", "top": "bottom", "left": "right", "right": "left"}


@dataclass(frozen=True)
class Canvas:
    screen: Surface
    edge: Edge = "bottom"
    white: int = 255
    """The brightest level that may be projected."""

    @cached_property
    def unit(self) -> float:
        """Lengths are written in pixels of a 1080p screen; this turns them into pixels of this one."""
        width, height = self.screen.get_size()
        return min(math.sqrt(width * height) / 1440, min(width, height) / 960)

    @property
    def bounds(self) -> Rect:
        size = self.screen.get_size()
        return Rect((0, 0), size if self.edge in ("bottom", "top") else size[::-1])

    @property
    def opposite(self) -> "Canvas":
        return replace(self, edge=_OPPOSITES[self.edge])

    def from_screen(self, x: float, y: float) -> tuple[float, float]:
        """A point of the screen, in the turned coordinates."""
        width, height = self.screen.get_size()
        views = {"bottom": (x, y), "top": (width - x, height - y), "left": (y, width - x), "right": (height - y, x)}
        return views[self.edge]

    def on_screen(self, rect: Rect) -> Rect:
        width, height = self.screen.get_size()
        if self.edge == "top":
            return Rect(width - rect.right, height - rect.bottom, rect.w, rect.h)
        if self.edge == "left":
            return Rect(width - rect.bottom, rect.left, rect.h, rect.w)
        if self.edge == "right":
            return Rect(rect.top, height - rect.right, rect.h, rect.w)
        return rect

    def boxes_on_screen(self, boxes: Array) -> Array:
        """Like `on_screen`, for rows of left, top, right and bottom."""
        (width, height), (left, top, right, bottom) = self.screen.get_size(), boxes
        if self.edge == "top":
            return np.array([width - right, height - bottom, width - left, height - top])
        if self.edge == "left":
            return np.array([width - bottom, left, width - top, right])
        if self.edge == "right":
            return np.array([top, height - right, bottom, height - left])
        return boxes

    def draw(self, picture: Surface, place: Rect) -> None:
        """For a picture that never changes: its turned and dimmed copy is kept."""
        self.screen.blit(_prepared(picture, self.edge, self.white), self.on_screen(place))

    def paint(self, place: Rect, painter: Callable[[Surface], None]) -> Surface:
        """Lets `painter` fill a part of the screen, upright, and gives that part."""
        part = self.screen.subsurface(self.on_screen(place))
        upright = part if self.edge == "bottom" else Surface(place.size, 0, self.screen)
        painter(upright)
        _dim(upright, self.white)
        if upright is not part:
            part.blit(pygame.transform.rotate(upright, _TURNS[self.edge]))
        return part

    def line(self, start: tuple[float, float], end: tuple[float, float], colour: Colour, width: float) -> None:
        first, last = (pygame.Vector2(self.on_screen(Rect(point, (0, 0))).topleft) for point in (start, end))
        if along := last - first:
            side = along.rotate(90) * (width / 2 / along.length())
            pygame.draw.polygon(
                self.screen, self.dimmed(colour), [first + side, last + side, last - side, first - side]
            )

    def dimmed(self, colour: Colour) -> list[int]:
        return [level * self.white // 255 for level in colour]

    def centre(self, picture: Surface, at: tuple[float, float]) -> None:
        self.draw(picture, picture.get_rect(center=(round(at[0]), round(at[1]))))


@lru_cache(maxsize=128)
def _prepared(picture: Surface, edge: Edge, white: int) -> Surface:
    prepared = pygame.transform.rotate(picture, _TURNS[edge])
    _dim(prepared, white)
    prepared.set_alpha(255, pygame.RLEACCEL)  # most of a ring is clear, and most of a label solid
    return prepared


def _dim(surface: Surface, white: int) -> None:
    if white < 255:
        surface.fill((white,) * 3, special_flags=pygame.BLEND_RGB_MULT)
