"""Draws one die by casting parallel rays at its faces."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import FACE_REACH
from vision.reading import Array
from vision.render import glyphs
from vision.render.looks import Look
from vision.render.markings import Mark, marks
from vision.render.solids import Solid, solid, unit
from vision.render.sprite import Shadow, Sprite, fill, hull
from vision.render.surface import Lighting, body_colour, engrave, lit, mix
from vision.render.textures import noise, to_bytes

_INK_FINENESS = 2


class View(NamedTuple):
    radius_px: float
    lean: tuple[float, float] = (0.0, 0.0)
    """How far a point moves in the picture for each unit of its height."""
    overhead: bool = True
    """The camera points straight down; otherwise it points at the die, and the table is foreshortened."""
    cocked: float = 0.0
    """Radians off lying flat."""
    squash: float = 1.0
    """Width over height, for pictures that were resized unevenly."""


@dataclass(frozen=True)
class DrawnDie:
    sprite: Sprite
    top: Array
    """The middle of the top face, or a d4's apex."""
    face: Array
    """Columns: the top face's right and up, each as long as the face reader's reach."""
    corners: Array
    """The resting face's first three corners."""


def _turn(axis: Array) -> Array:
    return cv2.Rodrigues(np.asarray(axis, float))[0]


def _pose(rng: Generator, look: Look, shape: Solid, cocked: float) -> Array:
    """From the die's space to the table's, where z is up."""
    level = np.array([shape.rights[0], shape.ups[0], shape.normals[0]])
    if look.kind == "d4":
        level = np.diag([1, -1, -1]) @ level
    tip = _turn(np.append(unit(rng.normal(size=2)) * cocked, 0))
    return np.asarray(tip @ _turn(np.array([0, 0, rng.uniform(0, 2 * np.pi)])) @ level)


def _camera(view: View) -> tuple[Array, Array]:
    """The turn from the table's space to the camera's, and the matrix from there to pixels."""
    lean = np.array([view.lean[0], -view.lean[1]])
    slope = float(np.hypot(*lean)) + 1e-9
    along = lean / slope
    to_camera = _turn(np.array([-along[1], along[0], 0]) * np.arctan(slope))
    stretch = np.eye(2) + np.outer(along, along) * (np.hypot(1, slope) - 1) * view.overhead
    return to_camera, np.diag([view.squash**0.5, -(view.squash**-0.5)]) @ stretch * view.radius_px


def _cast(look: Look, normals: Array, inradius: float, xy: Array) -> tuple[Array, Array, Array]:
    """Where each ray meets the die, the bevelled normal there, and how far that is from an edge."""
    normals = normals[normals[:, 2] > -0.75].astype(np.float32)
    front = normals[normals[:, 2] > 0.02]
    flat = ((inradius - front[:, :2] @ xy) / front[:, 2:]).min(0)
    ball = np.sqrt(np.maximum(look.corner_radius**2 - (xy * xy).sum(0), 0))
    points = np.vstack([xy, np.clip(np.minimum(flat, ball), -1, 1)])
    radii = np.sqrt((points * points).sum(0)) + 1e-6
    heights = np.vstack([normals @ points - inradius, (radii - look.corner_radius) * 2])
    weights = np.exp(np.maximum((heights - heights.max(0)) / look.bevel, -30))
    blended = normals.T @ weights[:-1] + points * (weights[-1] / radii)
    from_edge = -look.bevel * np.log(np.maximum(weights.sum(0) - 1, 1e-6))
    if look.rim is not None:
        from_edge = -np.partition(heights[:-1], -2, axis=0)[-2]
    return points, blended / np.sqrt((blended * blended).sum(0) + 1e-9), from_edge


def _field(chosen: list[Mark], project: Array, origin: Array, size: tuple[int, int]) -> Array:
    canvas = np.zeros((size[0] * _INK_FINENESS, size[1] * _INK_FINENESS), np.uint8)
    project, origin = project * _INK_FINENESS, (origin + 0.5) * _INK_FINENESS - 0.5
    for mark in chosen:
        glyphs.stamp(canvas, mark.field, project @ mark.centre + origin, project @ mark.right, project @ mark.up)
    return canvas


def _coverage(field: Array, bolder: float) -> Array:
    size = field.shape[1] // _INK_FINENESS, field.shape[0] // _INK_FINENESS
    return cv2.resize(glyphs.inked(field, bolder), size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _ornament(look: Look, shape: Solid, own: Array, from_edge: Array, field: Array, ink: Array) -> Array:
    """Ink with the same scrollwork round the numeral of every face, inside a border."""
    style = np.random.default_rng(look.seed)
    scrolls = np.sin(noise(style, (64, 64), style.uniform(0.25, 0.7), 3.0) * style.uniform(2.5, 5))
    points = own.reshape(3, -1)
    face = (shape.normals @ points).argmax(0)
    u, v = (((axes[face].T * points).sum(0) * 36).reshape(ink.shape) for axes in (shape.rights, shape.ups))
    u = np.abs(u) if style.random() < 0.5 else u
    pattern = cv2.remap(scrolls, (u + 32).astype(np.float32), (v + 32).astype(np.float32), cv2.INTER_LINEAR)
    inside = np.clip((from_edge - style.uniform(0.03, 0.1)) * 40, 0, 1)
    halo = _coverage(field, look.bolder + style.uniform(1.5, 4))
    scrollwork = np.clip((pattern - style.uniform(-0.2, 0.6)) * 2 + 0.5, 0, style.uniform(0.75, 1))
    return np.asarray(np.maximum(np.maximum(ink, 1 - inside), scrollwork * (1 - halo)))


def _shadows(skin: Array, to_pixels: Array, light: Lighting, radius_px: float) -> tuple[Shadow, ...]:
    lamp = light.directions[0]
    cast = hull((skin[:, :2] - skin[:, 2:] * lamp[:2] / lamp[2]) @ to_pixels.T)
    contact = hull(skin[skin[:, 2] < 0.45, :2] @ to_pixels.T)
    return (
        Shadow(cast, light.shadow_depth, light.shadow_softness * radius_px),
        Shadow(contact, 0.15 + 0.5 * light.shadow_depth, 0.14 * radius_px),
    )


def draw_die(rng: Generator, look: Look, value: int, view: View, light: Lighting) -> DrawnDie:
    shape = solid(look.kind, look.height)
    pose = _pose(rng, look, shape, view.cocked)
    to_camera, to_pixels = _camera(view)
    turned = to_camera @ pose
    project = to_pixels @ turned[:2]
    skin = shape.skin * np.minimum(1, look.corner_radius / np.linalg.norm(shape.skin, axis=1, keepdims=True))
    rise = -(skin @ pose[2]).min()
    middle = to_pixels @ to_camera[:2, 2] * rise
    outline = hull(skin @ project.T + middle)
    left, top, width, height = cv2.boundingRect(outline)
    corner, size = np.array([left - 1, top - 1]), (height + 3, width + 3)
    origin = middle - corner

    pixels = np.indices(size, np.float32)[::-1].reshape(2, -1) - origin.astype(np.float32)[:, None]
    facing = shape.normals @ turned.T
    points, normals, from_edge = _cast(look, facing, shape.inradius, np.linalg.inv(to_pixels).astype("f") @ pixels)
    own = (turned.T.astype(np.float32) @ points).reshape(3, *size)
    points, normals, from_edge = points.reshape(3, *size), normals.reshape(3, *size), from_edge.reshape(size)

    written = list(marks(rng, look, shape, value))
    field = _field([mark for mark in written if facing[mark.face, 2] > 0.06], project, origin, size)
    ink = _coverage(field, 0 if look.pips else look.bolder)
    colour, see_through = body_colour(look, own), 0.0
    if look.material == "clear":
        see_through = rng.uniform(0.1, 0.6)
        bent = project * rng.uniform(0.7, 1), origin + rng.normal(0, 0.1 * view.radius_px, 2)
        far = _coverage(_field([mark for mark in written if facing[mark.face, 2] < -0.2], *bent, size), 0)
        far = cv2.GaussianBlur(far, (0, 0), view.radius_px * rng.uniform(0.015, 0.06))
        inner = _cast(look, -facing, shape.inradius, points[:2].reshape(2, -1))[1]
        colour = colour * (1 + rng.normal(0, 0.25, 3).astype(np.float32) @ inner).reshape(size)
        colour = mix(colour, (look.ink + look.body) / 2, far * rng.uniform(0.2, 0.9))
    if look.ornate:
        ink = _ornament(look, shape, own, from_edge, field, ink)
    elif look.rim is not None:
        colour = mix(colour, look.rim, np.clip((0.03 + look.seed % 8 / 100 - from_edge) * view.radius_px, 0, 1))
    elif look.seed % 4 == 0:  # worn edges catch the light
        colour = colour + np.exp(-from_edge * 40) * rng.uniform(0, 0.22)
    paint = ink * np.clip(1 - rng.uniform(0, 0.3) * look.gloss * noise(rng, size, 2.5), 0.3, 1)
    colour = mix(colour, look.ink, paint)
    if look.pips and look.gloss > 0.3:  # each hollow mirrors the lamp
        hollows = cv2.GaussianBlur(ink, (0, 0), view.radius_px * 0.07)
        colour = colour + np.roll(hollows, rng.integers(-1, 2, 2).tolist(), (0, 1)) ** 8 * ink * rng.uniform(0, 0.9)
    normals = engrave(normals, ink, 0.4 * rng.random() ** 2, view.radius_px)
    if look.gloss > 0.5 and rng.random() < 0.3:  # a window or a projector, mirrored in whatever lies level
        level = np.exp((np.tensordot(to_camera[:, 2].astype(np.float32), normals, 1) - 1) * 12)
        colour = colour + level * (1 - 0.7 * ink) * (rng.uniform(0.15, 0.55) + 0.1 * noise(rng, size, 3))
    colour = lit(rng, look, colour, normals, points, light.directions @ to_camera.T, light)

    alpha = fill(size, outline - corner).astype(np.float32)
    window = see_through * (1 - ink)
    clear = 255 - alpha + alpha * window * (look.body / look.body.max())[:, None, None]
    on_table = skin @ pose.T + (0, 0, rise)
    sprite = Sprite(
        cv2.merge(list(to_bytes(np.minimum(colour, 1) * (alpha * (1 - window))))),
        cv2.merge(list(to_bytes(clear))),
        (left - 1, top - 1),
        outline,
        _shadows(on_table, to_pixels @ to_camera[:2, :2], light, view.radius_px),
    )
    summit = -shape.normals[0] if look.kind == "d4" else shape.centres[0]
    face = project @ np.column_stack([shape.rights[0], shape.ups[0]]) * FACE_REACH[look.kind]
    return DrawnDie(sprite, project @ summit + middle, face, shape.vertices[shape.faces[0, :3]] @ project.T + middle)
