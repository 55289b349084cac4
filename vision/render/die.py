"""Draws one die."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import FACE_REACH
from vision.reading import Array
from vision.render import glyphs
from vision.render.casting import Scene, View, cast, turn
from vision.render.markings import Inscription, marks
from vision.render.solids import Solid, solid, unit
from vision.render.sprite import Sprite
from vision.render.styles import Style
from vision.render.surface import Lighting, body_colour, engrave, lit, mix
from vision.render.textures import noise

_INK_FINENESS = 2


@dataclass(frozen=True)
class DrawnDie:
    sprite: Sprite
    top: Array
    """The middle of the top face, or a d4's apex."""
    face: Array
    """Columns: the top face's right and up, each as long as the face reader's reach."""
    corners: Array
    """The resting face's first three corners."""


def _pose(rng: Generator, style: Style, shape: Solid, cocked: float) -> Array:
    """From the die's space to the table's, where z is up."""
    level = np.array([shape.rights[0], shape.ups[0], shape.normals[0]])
    if style.kind == "d4":
        level = np.diag([1, -1, -1]) @ level
    tip = turn(np.append(unit(rng.normal(size=2)) * cocked, 0))
    return np.asarray(tip @ turn(np.array([0, 0, rng.uniform(0, 2 * np.pi)])) @ level)


def _field(chosen: list[Inscription], project: Array, origin: Array, size: tuple[int, int]) -> Array:
    canvas = np.zeros((size[0] * _INK_FINENESS, size[1] * _INK_FINENESS), np.uint8)
    project, origin = project * _INK_FINENESS, (origin + 0.5) * _INK_FINENESS - 0.5
    for mark in chosen:
        glyphs.stamp(canvas, mark.field, project @ mark.centre + origin, project @ mark.right, project @ mark.up)
    return canvas


def _coverage(field: Array, bolder: float) -> Array:
    size = field.shape[1] // _INK_FINENESS, field.shape[0] // _INK_FINENESS
    return cv2.resize(glyphs.inked(field, bolder), size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _ornament(style: Style, shape: Solid, own: Array, from_edge: Array, field: Array, ink: Array) -> Array:
    """Ink with the same scrollwork round the numeral of every face, inside a border."""
    habits = np.random.default_rng(style.seed)
    scrolls = np.sin(noise(habits, (64, 64), habits.uniform(0.25, 0.7), 3.0) * habits.uniform(2.5, 5))
    points = own.reshape(3, -1)
    face = (shape.normals @ points).argmax(0)
    u, v = (((axes[face].T * points).sum(0) * 36).reshape(ink.shape) for axes in (shape.rights, shape.ups))
    u = np.abs(u) if habits.random() < 0.5 else u
    pattern = cv2.remap(scrolls, (u + 32).astype(np.float32), (v + 32).astype(np.float32), cv2.INTER_LINEAR)
    inside = np.clip((from_edge - habits.uniform(0.03, 0.1)) * 40, 0, 1)
    halo = _coverage(field, style.bolder + habits.uniform(1.5, 4))
    scrollwork = np.clip((pattern - habits.uniform(-0.2, 0.6)) * 2 + 0.5, 0, habits.uniform(0.75, 1))
    return np.asarray(np.maximum(np.maximum(ink, 1 - inside), scrollwork * (1 - halo)))


def draw_die(rng: Generator, style: Style, value: int, view: View, light: Lighting) -> DrawnDie:
    shape = solid(style.kind, style.height)
    scene = Scene(style, shape.normals, shape.inradius, shape.skin, _pose(rng, style, shape, view.cocked), view)
    project, origin, size, facing, own = scene.project, scene.origin, scene.size, scene.facing, scene.own
    points, normals, from_edge, to_camera = scene.points, scene.normals, scene.from_edge, scene.to_camera

    written = list(marks(rng, style, shape, value))
    field = _field([mark for mark in written if facing[mark.face, 2] > 0.06], project, origin, size)
    ink = _coverage(field, 0 if style.pips else style.bolder)
    colour, see_through = body_colour(style, own), 0.0
    if style.material == "clear":
        see_through = rng.uniform(0.1, 0.6)
        bent = project * rng.uniform(0.7, 1), origin + rng.normal(0, 0.1 * view.radius_px, 2)
        far = _coverage(_field([mark for mark in written if facing[mark.face, 2] < -0.2], *bent, size), 0)
        far = cv2.GaussianBlur(far, (0, 0), view.radius_px * rng.uniform(0.015, 0.06))
        inner = cast(style, -facing, shape.inradius, points[:2].reshape(2, -1))[1]
        colour = colour * (1 + rng.normal(0, 0.25, 3).astype(np.float32) @ inner).reshape(size)
        colour = mix(colour, (style.ink + style.body) / 2, far * rng.uniform(0.2, 0.9))
    if style.ornate:
        ink = _ornament(style, shape, own, from_edge, field, ink)
    elif style.rim is not None:
        colour = mix(colour, style.rim, np.clip((0.03 + style.seed % 8 / 100 - from_edge) * view.radius_px, 0, 1))
    elif style.seed % 4 == 0:  # worn edges catch the light
        colour = colour + np.exp(-from_edge * 40) * rng.uniform(0, 0.22)
    paint = ink * np.clip(1 - rng.uniform(0, 0.3) * style.gloss * noise(rng, size, 2.5), 0.3, 1)
    colour = mix(colour, style.ink, paint)
    if style.pips and style.gloss > 0.3:  # each hollow mirrors the lamp
        hollows = cv2.GaussianBlur(ink, (0, 0), view.radius_px * 0.07)
        colour = colour + np.roll(hollows, rng.integers(-1, 2, 2).tolist(), (0, 1)) ** 8 * ink * rng.uniform(0, 0.9)
        normals = engrave(normals, hollows * ink, 1.5 * rng.random() ** 2, view.radius_px)
    normals = engrave(normals, ink, 0.4 * rng.random() ** 2, view.radius_px)
    if style.gloss > 0.5 and rng.random() < 0.3:  # a window or a projector, mirrored in whatever lies level
        level = np.exp((np.tensordot(to_camera[:, 2].astype(np.float32), normals, 1) - 1) * 12)
        colour = colour + level * (1 - 0.7 * ink) * (rng.uniform(0.15, 0.55) + 0.1 * noise(rng, size, 3))
    colour = lit(rng, style, colour, normals, points, light.directions @ to_camera.T, light)

    sprite, middle = scene.sprite(style, colour, see_through * (1 - ink), light), scene.middle
    summit = -shape.normals[0] if style.kind == "d4" else shape.centres[0]
    face = project @ np.column_stack([shape.rights[0], shape.ups[0]]) * FACE_REACH[style.kind]
    return DrawnDie(sprite, project @ summit + middle, face, shape.vertices[shape.faces[0, :3]] @ project.T + middle)
