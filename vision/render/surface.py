"""The colour of a die's body under the room's lights. Pictures here are 3 x height x width."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array
from vision.render.solids import unit
from vision.render.styles import Style
from vision.render.textures import any_colour, solid_noise


@dataclass(frozen=True)
class Lighting:
    directions: Array
    """Towards each of two lamps, in the table's space."""
    strengths: Array
    ambient: float
    shadow_depth: float
    shadow_softness: float


def random_lighting(rng: Generator, even: bool = False) -> Lighting:
    spread = 0.3 if even else rng.choice([0.25, 0.6, 1.1])
    directions = unit(np.column_stack([np.clip(rng.normal(0, spread, (2, 2)), -1.8, 1.8), np.ones(2)]))
    ambient = 0.5 if even else rng.uniform(0.12, 0.8)
    share = rng.uniform(0.55, 1)
    depth = 0.3 if even else rng.uniform(0.1, 1) * (0.95 - ambient)
    return Lighting(directions, np.array([share, 1 - share]) * (1.1 - ambient), ambient, depth, rng.uniform(0.03, 0.3))


def mix(under: Array, over: Array, amount: Array) -> Array:
    """`over` is one colour."""
    return np.asarray(under + (over.astype(np.float32)[:, None, None] - under) * amount)


def body_colour(style: Style, points: Array) -> Array:
    """`points` are on the die's surface, in its own space."""
    rng = np.random.default_rng(style.seed)
    colour = style.body[:, None, None]
    if style.material == "marble" or (style.material == "clear" and rng.random() < 0.35):
        swirl = solid_noise(rng, points, rng.uniform(4, 22), 3.0, rng.uniform(1, 3))
        if rng.random() < 0.4:
            swirl = np.sin(swirl * rng.uniform(1.5, 4))
        colour = mix(colour, style.vein, np.clip(swirl * rng.uniform(0.3, 2.5) + rng.uniform(0, 0.6), 0, 1))
    if style.material in ("pearl", "marble", "clear", "metal", "glitter"):
        sheen = solid_noise(rng, points, rng.uniform(8, 35), rng.choice([1.5, 2.0, 3.0]), rng.uniform(1, 5))
        strength = rng.uniform(0.08, 0.36) if style.material == "pearl" else rng.uniform(0, 0.22)
        colour = colour * (1 + strength * sheen) + np.maximum(sheen - 0.4, 0) * (strength * rng.uniform(0, 0.6))
    if style.material == "speckle" or (style.material == "clear" and rng.random() < 0.35):
        for fleck in (style.vein, any_colour(rng))[: rng.integers(1, 3)]:
            grains = solid_noise(rng, points, rng.uniform(25, 85), rng.choice([0.0, 1.0]))
            colour = mix(colour, fleck, np.clip((grains - rng.uniform(0.3, 1.5)) * 2.5, 0, rng.uniform(0.5, 1)))
    if style.material == "glitter":
        cloud = solid_noise(rng, points, rng.uniform(5, 20), 3.0) * rng.uniform(0, 0.5)
        flakes = solid_noise(rng, points, rng.uniform(45, 130), 0.0) + cloud
        colour = mix(colour, style.vein, np.clip((flakes - rng.uniform(0.3, 1.4)) * 1.5, 0, rng.uniform(0.6, 1)))
    return np.asarray(colour, np.float32)


def engrave(normals: Array, ink: Array, depth: float, radius_px: float) -> Array:
    groove = cv2.GaussianBlur(ink, (0, 0), max(0.6, radius_px * 0.02))
    normals = normals.copy()
    normals[0] += cv2.Sobel(groove, -1, 1, 0, scale=depth)
    normals[1] -= cv2.Sobel(groove, -1, 0, 1, scale=depth)
    return np.asarray(normals / np.sqrt((normals * normals).sum(0)))


def lit(
    rng: Generator, style: Style, colour: Array, normals: Array, points: Array, lamps: Array, light: Lighting
) -> Array:
    """`normals`, `points` and `lamps` are in the camera's space, where z points at the lens."""
    flat, size = normals.reshape(3, -1), normals.shape[1:]
    facing = np.maximum(lamps.astype(np.float32) @ flat, 0)
    diffuse = (light.strengths.astype(np.float32) @ facing).reshape(size) + light.ambient * (0.75 + 0.25 * normals[2])
    colour = colour * diffuse**0.75
    mirror = normals + points * np.float32(rng.uniform(0.02, 0.12))  # a near lamp shades across a flat face
    mirror /= np.sqrt((mirror * mirror).sum(0))
    halfway = unit(lamps + np.array([0, 0, 1])).astype(np.float32)
    glints = np.exp(((halfway @ mirror.reshape(3, -1)) - 1) * np.float32(np.exp(rng.uniform(2.5, 5.5))))
    shine = (glints[0] + 0.5 * glints[1]).reshape(size) * (style.gloss * 0.45)
    room = solid_noise(rng, mirror, 14, 3.0)
    if style.material == "metal":
        return np.asarray(colour * np.clip(0.85 + 0.35 * room + 1.5 * shine, 0.25, 2) + 0.3 * shine)
    return np.asarray(colour + shine + np.maximum(room, 0) * (style.gloss * 0.13))
