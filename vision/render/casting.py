"""Casts parallel rays at a convex solid that fits in the unit sphere."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import Array
from vision.render.sprite import Shadow, Sprite, fill, hull
from vision.render.styles import Style
from vision.render.surface import Lighting
from vision.render.textures import to_bytes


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


def turn(axis: Array) -> Array:
    return cv2.Rodrigues(np.asarray(axis, float))[0]


def camera(view: View) -> tuple[Array, Array]:
    """The turn from the table's space to the camera's, and the matrix from there to pixels."""
    lean = np.array([view.lean[0], -view.lean[1]])
    slope = float(np.hypot(*lean)) + 1e-9
    along = lean / slope
    to_camera = turn(np.array([-along[1], along[0], 0]) * np.arctan(slope))
    stretch = np.eye(2) + np.outer(along, along) * (np.hypot(1, slope) - 1) * view.overhead
    return to_camera, np.diag([view.squash**0.5, -(view.squash**-0.5)]) @ stretch * view.radius_px


def cast(style: Style, normals: Array, distances: Array | float, xy: Array) -> tuple[Array, Array, Array]:
    """Where each ray meets the solid, the bevelled normal there, and how far that is from an edge."""
    near = normals[:, 2] > -0.75
    distances = np.broadcast_to(distances, len(normals))[near, None].astype(np.float32)
    normals = normals[near].astype(np.float32)
    front = normals[:, 2] > 0.02
    flat = ((distances[front] - normals[front, :2] @ xy) / normals[front, 2:]).min(0)
    ball = np.sqrt(np.maximum(style.corner_radius**2 - (xy * xy).sum(0), 0))
    points = np.vstack([xy, np.clip(np.minimum(flat, ball), -1, 1)])
    radii = np.sqrt((points * points).sum(0)) + 1e-6
    heights = np.vstack([normals @ points - distances, (radii - style.corner_radius) * 2])
    weights = np.exp(np.maximum((heights - heights.max(0)) / style.bevel, -30))
    blended = normals.T @ weights[:-1] + points * (weights[-1] / radii)
    from_edge = -style.bevel * np.log(np.maximum(weights.sum(0) - 1, 1e-6))
    if style.rim is not None:
        from_edge = -np.partition(heights[:-1], -2, axis=0)[-2]
    return points, blended / np.sqrt((blended * blended).sum(0) + 1e-9), from_edge


def shadows(skin: Array, to_pixels: Array, light: Lighting, radius_px: float) -> tuple[Shadow, ...]:
    lamp = light.directions[0]
    thrown = hull((skin[:, :2] - skin[:, 2:] * lamp[:2] / lamp[2]) @ to_pixels.T)
    contact = hull(skin[skin[:, 2] < 0.45, :2] @ to_pixels.T)
    return (
        Shadow(thrown, light.shadow_depth, light.shadow_softness * radius_px),
        Shadow(contact, 0.15 + 0.5 * light.shadow_depth, 0.14 * radius_px),
    )


class Scene:
    """A solid posed under the camera, and for each pixel of its picture, the point of it that is seen there."""

    def __init__(
        self, style: Style, normals: Array, distances: Array | float, skin: Array, pose: Array, view: View
    ) -> None:
        self._view = view
        self.to_camera, self._to_pixels = camera(view)
        turned = self.to_camera @ pose
        self.project = self._to_pixels @ turned[:2]
        skin = skin * np.minimum(1, style.corner_radius / np.linalg.norm(skin, axis=1, keepdims=True))
        rise = -(skin @ pose[2]).min()
        self._on_table = skin @ pose.T + (0, 0, rise)
        self.middle = self._to_pixels @ self.to_camera[:2, 2] * rise
        self._outline = hull(skin @ self.project.T + self.middle)
        left, top, width, height = cv2.boundingRect(self._outline)
        self._corner, self.size = (left - 1, top - 1), (height + 3, width + 3)
        self.origin = self.middle - self._corner
        pixels = np.indices(self.size, np.float32)[::-1].reshape(2, -1) - self.origin.astype(np.float32)[:, None]
        self.facing = normals @ turned.T
        points, bent, from_edge = cast(
            style, self.facing, distances, np.linalg.inv(self._to_pixels).astype("f") @ pixels
        )
        self.own = (turned.T.astype(np.float32) @ points).reshape(3, *self.size)
        """The points in the solid's own space."""
        self.points, self.normals = points.reshape(3, *self.size), bent.reshape(3, *self.size)
        self.from_edge = from_edge.reshape(self.size)

    def sprite(self, style: Style, colour: Array, window: Array, light: Lighting) -> Sprite:
        """`window` is how much of the table shows through each pixel."""
        alpha = fill(self.size, self._outline - self._corner).astype(np.float32)
        clear = 255 - alpha + alpha * window * (style.body / style.body.max())[:, None, None]
        return Sprite(
            cv2.merge(list(to_bytes(np.minimum(colour, 1) * (alpha * (1 - window))))),
            cv2.merge(list(to_bytes(clear))),
            self._corner,
            self._outline,
            shadows(self._on_table, self._to_pixels @ self.to_camera[:2, :2], light, self._view.radius_px),
        )
