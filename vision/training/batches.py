"""Turns one rendered picture into one example for a network, differently each time."""

import cv2
import numpy as np
from numpy.random import Generator

from vision import geometry
from vision.classes import FACES, NO_FACE, NOT_A_DIE, Face, shape_of
from vision.geometry import FINDER_DIE_PX, FINDER_STRIDE, LOCATOR_CELLS, OUTLINE_POINTS, compass
from vision.reading import KINDS, Array
from vision.training.scenes import NO_DIE, TABLE_PX

Example = tuple[Array, dict[str, Array | float]]
_COMPASS = compass(OUTLINE_POINTS)
_CHANNEL_ORDERS = np.array(
    [np.eye(3)[list(order)] for order in ((0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0))]
)


def _recoloured(rng: Generator, view: Array, inverts: float = 0.0) -> Array:
    view = cv2.transform(view, _CHANNEL_ORDERS[rng.integers(6) * (rng.random() < 0.6)])
    return 255 - view if rng.random() < inverts else view


def finder_example(rng: Generator, image: Array, label: Array) -> Example:
    boxes = label["boxes"][: label["count"]].copy()
    sizes, centres = boxes[:, 2:], boxes[:, :2] + boxes[:, 2:] / 2
    if rng.random() < 0.5:
        image, sizes, centres = cv2.transpose(image), sizes[:, ::-1], centres[:, ::-1]
    for axis in (0, 1):
        if rng.random() < 0.5:
            image, centres[:, axis] = cv2.flip(image, 1 - axis), TABLE_PX - 1 - centres[:, axis]
    shift = rng.integers(-4, 5, 2)  # so that a picture never meets the network's stride the same way twice
    matrix = np.column_stack([np.eye(2), shift])
    image = cv2.warpAffine(image, matrix, (TABLE_PX,) * 2, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    image = cv2.convertScaleAbs(_recoloured(rng, image), alpha=np.exp(rng.normal(-0.05, 0.2)))
    cells = TABLE_PX // FINDER_STRIDE
    target = np.zeros((5, cells, cells), np.float32)
    for (x, y), size in zip((centres + shift) / FINDER_STRIDE, sizes, strict=True):
        dx, dy = x - np.arange(cells), y - np.arange(cells)[:, None]
        heat = np.exp(-(dx**2 + dy**2) / (2 * (size.max() / FINDER_STRIDE / 6) ** 2))
        heat = heat / heat.max() if heat.max() > 0.55 else heat
        facts = np.broadcast_arrays(heat, dx, dy, *np.log(size / FINDER_DIE_PX))
        target = np.where(heat > target[0], facts, target)
    return image, {"target": target}


def _heat(points: Array) -> Array:
    """`points` run from -1 to 1."""
    cells = np.clip((points + 1) * LOCATOR_CELLS / 2 - 0.5, 0, LOCATOR_CELLS - 1)
    bells = np.exp(-((cells[..., None] - np.arange(LOCATOR_CELLS)) ** 2) / (2 * 0.55**2))
    heat = bells[:, 1].T @ bells[:, 0]
    return np.asarray(heat / heat.sum())


def _told_lean(rng: Generator, lean: Array) -> tuple[float, float | None, bool]:
    """The view's turn, the slope that the locator is told, and whether the die is cocked by that account."""
    pick, slope = rng.random(), float(np.hypot(*lean))
    if pick < 0.36:
        told = lean + rng.normal(0, 0.03, 2)
        return geometry.turn_to_up(told), float(np.hypot(*told)), False
    if pick < 0.41:
        told = lean + compass(36)[rng.integers(36)] * rng.uniform(0.36, 0.65) * (1 + slope**2 / 2)
        if np.hypot(*told) < 0.9:
            return geometry.turn_to_up(told), float(np.hypot(*told)), True
    if rng.random() < 0.25 + 0.7 * slope:  # whoever tilts a camera by hand tilts it away from themselves
        return geometry.turn_to_up(lean) + rng.normal(0, 0.4), None, False
    return rng.uniform(0, 2 * np.pi), None, False


def locator_example(rng: Generator, image: Array, label: Array) -> Example:
    outline, is_die = label["outline"], label["kind"] != NO_DIE
    low, high = outline.min(0), outline.max(0)
    slack = 1.0 if rng.random() < 0.5 else 0.4
    size = float((high - low).max()) * np.exp(rng.normal(0, 0.11 * slack))
    centre = (low + high) / 2 + rng.normal(0, 0.06 * slack * size, 2)
    turn, slope, cocked = _told_lean(rng, label["lean"] if is_die else rng.normal(0, 0.35, 2))
    if label["real"]:
        turn, slope = rng.uniform(0, 2 * np.pi), None
    axes = geometry.locator_axes(size, turn, rng.random() < 0.5)
    if rng.random() < 0.03:  # at the picture's edge
        image = image[: int(high[1] - rng.uniform(0, 0.25) * size)]
    inverse = np.linalg.inv(axes)
    face = geometry.unturned(inverse @ label["face"])
    return _recoloured(rng, geometry.locator_view(image, centre, axes)), {
        "lean": geometry.lean_code(slope),
        "shape": shape_of(KINDS[label["kind"]]) if is_die else NOT_A_DIE,
        "drawn": float(is_die and not label["real"]),
        "flags": np.array([label["ornate"], cocked or label["covered"]]),
        "top": _heat((label["top"][None] - centre) @ inverse.T),
        "corners": _heat((label["corners"] - centre) @ inverse.T),
        "face": face.ravel()[[0, 1, 3]],
        "outline": ((outline - centre) @ inverse.T @ _COMPASS.T).max(0),
    }


def face_example(rng: Generator, image: Array, label: Array) -> Example:
    slack = 1.0 if rng.random() < 0.3 else 0.55
    turn = rng.uniform(0, 2 * np.pi)
    spin = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    error = np.eye(2) * np.exp(rng.normal(0, 0.1 * slack)) + rng.normal(0, 0.07 * slack, (2, 2))
    face = geometry.unturned(label["face"]) @ error @ spin
    centre = label["top"] + face @ rng.normal(0, 0.11 * slack, 2)
    answer, up = NO_FACE, -1.0
    if label["kind"] != NO_DIE and rng.random() < 0.04:
        centre = label["top"] + face[:, 0] * rng.uniform(0.6, 0.85)
    elif label["kind"] != NO_DIE:
        shown = Face(KINDS[label["kind"]], int(label["value"]), bool(label["pips"]))
        answer = FACES.index(shown)
        if not shown.pips and shown.kind not in ("d12", "d100"):
            x, y = np.linalg.solve(face, label["face"][:, 1])
            up = np.arctan2(y, x) / (2 * np.pi) % 1
    return _recoloured(rng, geometry.polar_view(image, centre, face), 0.2), {"answer": answer, "up": up}


def triangle_example(rng: Generator, image: Array, label: Array) -> Example:
    size = float(np.ptp(label["outline"], axis=0).max())
    faces = geometry.d4_faces(label["top"], label["corners"])
    triangle = max(faces, key=lambda face: face[1] * rng.random())[0]
    triangle = triangle + rng.normal(0, size * rng.uniform(0.007, 0.028), (3, 2))
    odds = np.eye(4)[label["value"] - 1]
    if rng.random() < 0.03:  # a triangle that is no face should say nothing
        triangle, odds = triangle + compass(36)[rng.integers(36)] * size * rng.uniform(0.25, 0.5), np.full(4, 0.25)
    return _recoloured(rng, geometry.triangle_view(image, triangle), 0.2), {"odds": odds}
