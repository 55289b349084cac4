"""Labelled pictures of small tables, for the finder."""

import cv2
import numpy as np

from vision.geometry import FINDER_DIE_PX, compass
from vision.reading import Array, Box
from vision.render.sprite import hull
from vision.training.camera import photograph
from vision.training.labels import MOST_DICE, TABLE, TABLE_PX
from vision.training.patterns import SIDE
from vision.training.projection import any_places, projected_on
from vision.training.rolls import direction
from vision.training.studio import Studio, tinted
from vision.training.supplies import Photo


def _real_table(studio: Studio, side: int, die_px: float) -> tuple[Array, list[Box]]:
    photo: Photo = studio.pick(studio.pick(studio.photos_of_dice))
    chosen = studio.pick(photo.dice)
    scale = die_px / chosen.size
    small = cv2.resize(photo.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    x, y = studio.rng.uniform(0.15, 0.85, 2) * side - np.array(chosen.centre) * scale
    shift = np.array([[1, 0, x], [0, 1, y]])
    image = cv2.warpAffine(small, shift, (side, side), borderMode=cv2.BORDER_REPLICATE)
    boxes = [Box(b.x * scale + x, b.y * scale + y, b.w * scale, b.h * scale) for b in photo.dice]
    return image, [box for box in boxes if all(-box.size < at < side + box.size for at in box.centre)]


def table(studio: Studio) -> tuple[Array, Array]:
    """Drawn at twice the finder's scale and shrunk, as a real picture is."""
    rng, side = studio.rng, 2 * TABLE_PX
    die_px = 2 * FINDER_DIE_PX * np.exp(rng.uniform(-0.4, 0.4))
    boxes: list[Box] = []
    if rng.random() < 0.12 and studio.photos_of_dice:
        image, boxes = _real_table(studio, side, die_px)
    else:
        wide = studio.surface(int(rng.uniform(side, SIDE)), busy=rng.random() < 0.45)
        image = cv2.resize(wide, (side, side))
        taken: list[Array] = []
        heap = rng.random() < 0.15
        for _ in range(MOST_DICE if heap else rng.integers(1, MOST_DICE + 1)):
            is_die = heap or rng.random() < 0.62
            size = die_px * rng.uniform(0.82, 1.2)
            piece = studio.pick(studio.dice).resized(size) if is_die else studio.prop(size * rng.uniform(0.7, 2.2))
            at = rng.uniform(0, side, 2)
            if taken and (heap or rng.random() < 0.4):
                at = studio.pick(taken).mean(0) + direction(rng) * (piece.width + die_px) * rng.uniform(0.38, 0.5)
            outline = hull(piece.outline + at)
            if all(cv2.intersectConvexConvex(outline, other)[0] < 0.1 * die_px**2 for other in taken):
                taken.append(outline)
                if is_die and not heap and len(taken) == 1 and rng.random() < 0.3:
                    solid = piece.colour[piece.clear[..., 0] < 200]
                    image = tinted(image, np.median(solid, axis=0)) if len(solid) else image
                box = piece.paste(image, *at)
                boxes += [box] * is_die
    for box in boxes:
        middle = np.array(box.centre)
        studio.cover(image, compass(8) * box.size / 2 + middle, middle, np.eye(2), box.size)
    if rng.random() < 0.3:
        ringed = [box for box in boxes if rng.random() < 0.7][:3] + any_places(rng, int(rng.integers(2)), side, die_px)
        image = projected_on(rng, image, ringed, studio.fonts)
    label = np.zeros((), TABLE)
    label["count"] = min(len(boxes), MOST_DICE)
    label["boxes"][: len(boxes)] = np.reshape(boxes[:MOST_DICE], (-1, 4)) / 2
    return cv2.resize(
        photograph(rng, studio.projected_map(image), die_px), (TABLE_PX, TABLE_PX), interpolation=cv2.INTER_AREA
    ), label
