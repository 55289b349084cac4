"""The shapes on a map as outlines, in squares: fog, rooms and spells."""

import math

import cv2
import numpy as np

from calibration.spaces import Array
from kiosk.maps.reading import Walls
from kiosk.rules.fog import CELLS, Bands, Point
from kiosk.rules.maps import Template

FEET_A_SQUARE = 5
_PILLAR = 0.2
"""The area, in squares, of the smallest patch of fog that is left standing inside a room."""
_CIRCLE = np.array([(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, 2 * math.pi, 120, endpoint=False)])


def fog_outlines(bands: Bands, low: Array, high: Array) -> list[Array]:
    """Round all that is covered between two corners. An outline inside another is a hole in it."""
    left, top = (max(0, math.floor(each * CELLS)) for each in low)
    right, bottom = (math.ceil(each * CELLS) for each in high)
    covered = np.zeros((max(1, bottom - top), max(1, right - left)), np.uint8)
    for first, last, *edges in bands:
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            covered[max(0, first - top) : max(0, last - top), max(0, start - left) : max(0, end - left)] = 1
    # Outlines through the cells' corners cut across each inside corner, which smooths a staircase.
    corners = cv2.dilate(np.pad(covered, ((0, 1), (0, 1))), np.ones((2, 2), np.uint8))
    return [(outline + np.array([left, top])) / CELLS for outline in _contours(corners)]


def room_outlines(walls: Walls, squares: Point, at: Point) -> list[Array]:
    """Round the room at that place, with its walls. Empty if that is off the map, or inside a wall."""
    width, height = (math.ceil(each * CELLS) + 1 for each in squares)
    plan = np.zeros((height, width), np.uint8)  # a pixel for each corner of a cell
    lines = [np.rint(np.array(line) * squares * CELLS).astype(np.int32) for line in walls]
    cv2.polylines(plan, lines, False, 1, 2)  # thick enough to close a slip of the artist's pen
    column, row = (round(each * CELLS) for each in at)
    if not (0 <= column < width and 0 <= row < height) or plan[row, column]:
        return []
    cv2.floodFill(plan, None, (column, row), (2,))
    room = cv2.dilate((plan == 2).astype(np.uint8), np.ones((9, 9), np.uint8))  # to a quarter square past the wall
    return [each / CELLS for each in _contours(room) if cv2.contourArea(each) >= _PILLAR * CELLS**2]


def _contours(mask: Array) -> list[Array]:
    return [each[:, 0] for each in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]]


def template_outline(template: Template) -> Array:
    """A cone is as wide as it is long. A circle and a square are centred on their place; the others start there."""
    length, half = template.feet / FEET_A_SQUARE, template.width / FEET_A_SQUARE / 2
    shapes = {
        "circle": _CIRCLE * length,
        "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * length / 2,
        "cone": np.array([(0, 0), (1, -0.5), (1, 0.5)]) * length,
        "line": np.array([(0, -half), (length, -half), (length, half), (0, half)]),
    }
    cos, sin = math.cos(math.radians(template.angle)), math.sin(math.radians(template.angle))
    return np.asarray(shapes[template.shape] @ [[cos, sin], [-sin, cos]] + np.array([template.x, template.y]))
