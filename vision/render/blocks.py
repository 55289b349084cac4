"""Draws prisms and domes with a design on top, in the same materials and light as dice.

A decoy that was drawn in another way would teach the networks to tell two renderers apart, not dice from tokens.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render import glyphs
from vision.render.casting import Scene, View, turn
from vision.render.solids import unit
from vision.render.sprite import Sprite
from vision.render.styles import Style
from vision.render.surface import Lighting, body_colour, engrave, lit
from vision.render.textures import noise, pen

_SIDE = 128
_HALF = _SIDE / 2


class Design:
    """Paint and relief on a block's top. Places run from -1 to 1, with y up; a height runs from -1 to 1."""

    def __init__(self) -> None:
        self.paint: Array = np.zeros((_SIDE, _SIDE, 4), np.uint8)
        """BGRA, multiplied by its alpha."""
        self.relief = np.zeros((_SIDE, _SIDE), np.float32)

    @staticmethod
    def _pixel(x: float, y: float) -> Array:
        return np.array([(1 + x) * _HALF, (1 - y) * _HALF])

    def _apply(self, mask: Array, colour: Array | None, height: float) -> None:
        cover = mask / np.float32(255)
        if colour is not None:
            solid = np.full_like(self.paint, [*pen(np.clip(colour, 0, 1)), 255])
            self.paint = cv2.blendLinear(solid, self.paint, cover, 1 - cover)
        self.relief += cover * height

    def stamp(
        self, field: Array, places: list[tuple[float, float]], size: float, colour: Array | None, height: float = 0
    ) -> None:
        """A numeral, pip or symbol at each of `places`."""
        canvas = np.zeros((_SIDE, _SIDE), np.uint8)
        for place in places:
            glyphs.stamp(canvas, field, self._pixel(*place), np.array([size * _HALF, 0]), np.array([0, -size * _HALF]))
        self._apply(glyphs.inked(canvas, 0.4), colour, height)

    def shapes(self, polygons: list[Array], colour: Array | None, height: float = 0, line: float = 0) -> None:
        """Filled polygons, or with `line` only their edges, that wide."""
        mask = np.zeros((_SIDE, _SIDE), np.uint8)
        corners = [np.rint((polygon * (1, -1) + 1) * _HALF * 16).astype(np.int32) for polygon in polygons]
        if line:
            cv2.polylines(mask, corners, True, [255], max(round(line * _HALF), 1), cv2.LINE_AA, 4)
        else:
            cv2.fillPoly(mask, corners, [255], cv2.LINE_AA, 4)
        self._apply(mask, colour, height)

    def picture(self, picture: Array, size: float, painted: bool = True) -> None:
        """A BGRA picture in the middle, as paint or else as relief."""
        scale = size * _HALF / max(picture.shape)
        matrix = np.column_stack([np.eye(2) * scale, _HALF - np.array(picture.shape[1::-1]) * scale / 2])
        laid = cv2.warpAffine(picture, matrix, (_SIDE, _SIDE))
        cover = laid[..., 3] / np.float32(255)
        if painted:
            laid[..., 3] = 255
            self.paint = cv2.blendLinear(laid, self.paint, cover, 1 - cover)
        else:
            self.relief += cover * (0.3 + laid[..., 1] / np.float32(300))


class Block(NamedTuple):
    base: Array
    """A convex polygon, anticlockwise, within the unit circle."""
    height: float
    design: Design
    top: tuple[float, float] = (1.0, 1.0)
    """The top's size over the base's. Only a rectangle may narrow unevenly."""
    dome: bool = False


def draw_block(rng: Generator, style: Style, block: Block, view: View, light: Lighting, spin: float) -> Sprite:
    """`view.radius_px` is the size of the base's unit circle, and `spin` its turn on the table."""
    scale = float(np.hypot(1, block.height / 2))
    levels = np.linspace(0, 1, 7 if block.dome else 2)[:, None, None]
    heights = np.broadcast_to((levels - 0.5) * block.height, (len(levels), len(block.base), 1))
    rings = np.dstack([block.base * (1 + levels * (np.array(block.top) - 1)), heights]) / scale
    sides = unit(np.cross(np.roll(rings[0], -1, 0) - rings[0], rings[-1] - rings[0]))
    distances = np.append((sides * rings[0]).sum(1), block.height / 2 / scale)
    style = replace(style, rim=None, corner_radius=1 / scale if block.dome else 1.05)
    view = view._replace(radius_px=view.radius_px * scale)
    normals = np.vstack([sides, [0, 0, 1]])
    scene = Scene(style, normals, distances, rings.reshape(-1, 3), turn(np.array([0, 0, spin])), view)

    x, y = (1 + scene.own[0] * scale) * _HALF, (1 - scene.own[1] * scale) * _HALF
    paint = cv2.remap(block.design.paint, x, y, cv2.INTER_LINEAR).transpose(2, 0, 1) / np.float32(255)
    relief = cv2.remap(block.design.relief, x, y, cv2.INTER_LINEAR)
    colour = body_colour(style, scene.own) * (1 - paint[3]) + paint[:3]
    hollows = np.minimum(relief - cv2.GaussianBlur(relief, (0, 0), view.radius_px * 0.06), 0)
    wear = noise(rng, scene.size, rng.uniform(0.7, 4), 1.5, rng.choice([1, 8])) * (0.12 * rng.random() ** 3)
    colour = colour * np.clip(1 + hollows * rng.uniform(0.2, 1.3) + wear, 0.2, 1.3)
    bent = engrave(scene.normals, -relief, rng.uniform(0.15, 0.7), view.radius_px)
    colour = lit(rng, style, colour, bent, scene.points, light.directions @ scene.to_camera.T, light)
    see_through = rng.uniform(0.1, 0.7) if style.material == "clear" else 0
    return scene.sprite(style, colour, see_through * (1 - paint[3]), light)
