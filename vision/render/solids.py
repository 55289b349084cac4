"""The shapes of dice, with a circumradius of 1."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from vision.reading import Array, Kind

_GOLDEN = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class Solid:
    vertices: Array
    faces: Array
    """Vertex numbers, anticlockwise from outside, starting at the vertex that a numeral points to."""
    normals: Array
    inradius: float
    centres: Array
    ups: Array
    rights: Array
    skin: Array
    """Points all over the surface, whose hull in any view is the outline."""


def _cycled(a: float, b: float) -> list[Array]:
    return [np.roll([0, a * s, b * t], turn) for s, t in product((1, -1), repeat=2) for turn in range(3)]


def _vertices(kind: Kind, height: float) -> Array:
    cube = list(product((1, -1), repeat=3))
    if kind in ("d10", "d100"):
        zigzag = height * (1 - np.cos(np.pi / 5)) / (1 + np.cos(np.pi / 5))  # keeps each kite flat
        ring = [(np.cos(n * np.pi / 5), np.sin(n * np.pi / 5), zigzag * (-1) ** n) for n in range(10)]
        return np.array([(0, 0, height), (0, 0, -height), *ring])
    if kind == "d4":
        return np.array([corner for corner in cube if np.prod(corner) > 0], float)
    if kind == "d8":
        return np.vstack([np.eye(3), -np.eye(3)])
    if kind == "d12":
        return np.array([*cube, *_cycled(1 / _GOLDEN, _GOLDEN)])
    return np.array(cube if kind == "d6" else _cycled(1, _GOLDEN), float)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True)))


def _hull_faces(vertices: Array) -> tuple[Array, Array]:
    found: dict[tuple[int, ...], Array] = {}
    a, b, c = np.array(list(combinations(vertices, 3))).transpose(1, 0, 2)
    normals = unit(np.cross(b - a, c - a))
    for normal, point in zip(np.vstack([normals, -normals]), np.vstack([a, a]), strict=True):
        heights = (vertices - point) @ normal
        if heights.max() < 1e-6:
            found[tuple(np.flatnonzero(heights > -1e-6))] = normal
    faces = []
    for members, normal in found.items():
        spokes = vertices[list(members)] - vertices[list(members)].mean(0)
        angles = np.arctan2(spokes @ np.cross(normal, spokes[0]), spokes @ spokes[0])
        faces.append(np.array(members)[np.argsort((angles + 1e-6) % (2 * np.pi))])
    return np.array(faces), np.array(list(found.values()))


@cache
def solid(kind: Kind, height: float = 1.0) -> Solid:
    """`height` is a d10's pole-to-pole length over its width."""
    vertices = _vertices(kind, height)
    vertices = vertices / np.linalg.norm(vertices, axis=1).max()
    faces, normals = _hull_faces(vertices)
    corners = vertices[faces]
    centres = corners.mean(1)
    if kind in ("d10", "d100"):  # a kite's numeral sits towards its wide end
        centres = 0.38 * corners[:, 0] + 0.62 * corners[:, 2]
    ups = unit((corners[:, :2].mean(1) if kind == "d6" else corners[:, 0]) - centres)
    inradius = float(normals[0] @ centres[0])
    along = np.linspace(0, 1, 7)[:-1, None, None, None]
    edges = (corners * along + np.roll(corners, 1, 1) * (1 - along)).reshape(-1, 3)
    rays = unit(np.random.default_rng(0).normal(size=(250, 3)))
    skin = np.vstack([edges, rays * inradius / (rays @ normals.T).max(1, keepdims=True)])
    return Solid(vertices, faces, normals, inradius, centres, ups, np.cross(ups, normals), skin)
