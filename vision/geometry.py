"""How pictures are cut and straightened for the networks. Training and reading share all of it."""

from functools import cache

import cv2
import numpy as np

from vision.reading import Array, Kind

FINDER_DIE_PX, FINDER_STRIDE = 20, 4
LOCATOR_PX, LOCATOR_CELLS, LOCATOR_MARGIN = 64, 16, 1.3
CHECKER_PX, CHECKER_MARGIN = 96, 1.7
FINE_SAMPLING = 0.65
"""A square view that reaches further than this many of its widths is sampled finely, or thin strokes would alias."""
ANGLES, RADII = 48, 20
TRIANGLE_PX = 40
OUTLINE_POINTS = 16
FACE_REACH: dict[Kind, float] = {"d4": 0.6, "d6": 0.74, "d8": 0.66, "d10": 0.62, "d12": 0.62, "d20": 0.48, "d100": 0.62}
"""How far from a face's middle the face reader looks, over the die's circumradius."""
FINDER_LEVELS = np.sqrt(np.arange(256, dtype=np.float32) / 255) * 5 - 3.2
"""A square root opens up the shadows, where dim photos keep all their detail."""
LEAST_CONTRAST = 4
"""In grey levels. It keeps the noise of a blank view from being blown up."""
_UPRIGHT_TRIANGLE = np.array([[0.5, 0.02], [0.0, 0.93], [1.0, 0.93]], np.float32) * (TRIANGLE_PX - 1)
_INVERSE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def compass(count: int) -> Array:
    """Unit vectors round a circle, a row each."""
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def turn_to_up(lean: Array) -> float:
    """The turn of a locator's view in which `lean` points up."""
    return float(np.arctan2(lean[0], -lean[1]))


def locator_axes(size: float, turn: float, mirrored: bool = False) -> Array:
    """From a locator's view, which runs from -1 to 1, to pixels from its middle."""
    cos, sin = np.cos(turn), np.sin(turn)
    return np.asarray(np.array([[cos, -sin], [sin, cos]]) * [-1 if mirrored else 1, 1] * size * LOCATOR_MARGIN / 2)


def square_view(image: Array, centre: Array, axes: Array, px: int) -> Array:
    side = px * (2 if np.hypot(*axes[0]) > FINE_SAMPLING * px else 1)
    step = axes * 2 / side
    matrix = np.column_stack([step, centre - step.sum(1) * (side - 1) / 2])
    view = cv2.warpAffine(image, matrix, (side, side), flags=_INVERSE, borderMode=cv2.BORDER_REPLICATE)
    return view if side == px else cv2.resize(view, (px, px), interpolation=cv2.INTER_AREA)


@cache
def polar_grid() -> Array:
    radii = ((np.arange(RADII) + 0.6) / RADII) ** 1.1
    return np.asarray((compass(ANGLES).T[..., None] * radii).reshape(2, -1), np.float32)


def polar_view(image: Array, centre: Array, face: Array) -> Array:
    """A face unrolled: a row for each angle, so that turning the die only shifts the rows."""
    x, y = (face @ polar_grid() + centre[:, None]).astype(np.float32).reshape(2, ANGLES, RADII)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def unturned(face: Array) -> Array:
    """The stretch in a face's matrix, without its turn or mirroring."""
    square = face @ face.T
    root = abs(face[0, 0] * face[1, 1] - face[0, 1] * face[1, 0])
    return np.asarray((square + root * np.eye(2)) / np.sqrt(square[0, 0] + square[1, 1] + 2 * root))


def d4_faces(apex: Array, corners: Array) -> list[tuple[Array, float]]:
    """The faces that a d4 shows: apex, left and right corner, with the face's share of the area seen."""
    offsets = corners - corners.mean(0)
    ring = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    triangles = [np.array([apex, ring[(n + 1) % 3], ring[n]], np.float32) for n in range(3)]
    areas = np.array([max(-cv2.contourArea(triangle, oriented=True), 0) for triangle in triangles])
    shares = areas / (areas.sum() + 1e-9)
    return [(triangle, float(share)) for triangle, share in zip(triangles, shares, strict=True) if share > 0.16]


def triangle_grid() -> Array:
    """For each point that `triangle_view` samples, the share of each of the triangle's corners in it."""
    rows, columns = np.indices((2 * TRIANGLE_PX,) * 2).reshape(2, -1)
    corners = np.column_stack([_UPRIGHT_TRIANGLE * 2 + 0.5, np.ones(3)])
    return np.asarray(np.column_stack([columns, rows, np.ones(len(rows))]) @ np.linalg.inv(corners), np.float32)


def triangle_view(image: Array, triangle: Array) -> Array:
    matrix = cv2.getAffineTransform(_UPRIGHT_TRIANGLE * 2 + 0.5, triangle.astype(np.float32))
    view = cv2.warpAffine(image, matrix, (2 * TRIANGLE_PX,) * 2, flags=_INVERSE, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(view, (TRIANGLE_PX, TRIANGLE_PX), interpolation=cv2.INTER_AREA)


def normalised(views: list[Array], spare_channels: int = 0) -> Array:
    """A batch, channels first, with each view's mean colour and contrast taken out."""
    means, spreads = np.array([cv2.meanStdDev(view) for view in views], np.float32).transpose(1, 0, 2, 3)[..., None]
    batch = np.empty((len(views), 3 + spare_channels, *views[0].shape[:2]), np.float32)
    np.subtract(np.array([cv2.split(view) for view in views]), means, out=batch[:, :3])
    batch[:, :3] *= 1 / (np.sqrt((spreads**2).mean(1, keepdims=True)) + LEAST_CONTRAST)
    return batch


def lean_code(lean: Array, known: bool, axes: Array) -> Array:
    """The locator's three extra channels: whether the lean is known or guessed, and the lean in a view with `axes`."""
    return np.array([known, *(2 * lean @ axes / np.hypot(*axes[0]))], np.float32)


def for_finder(picture: Array) -> Array:
    """A batch of one, channels first."""
    batch = np.empty((1, 3, *picture.shape[:2]), np.float32)
    for plane, out in zip(cv2.split(picture), batch[0], strict=True):
        cv2.LUT(plane, FINDER_LEVELS, out)
    return batch
