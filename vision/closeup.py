"""One die's part of the picture, at a size that the networks know."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Array, Box, Viewpoint

_WIDEST_DIE_PX = 92
_SURROUND = 2.0
_USUAL_HEIGHT = 0.8
"""A phone's distance from the table, over the longer side of what it sees."""


@dataclass(frozen=True)
class CloseUp:
    image: Array
    box: Box
    """Where the die was thought to be, in this image."""
    lean: tuple[float, float] = (0.0, 0.0)
    """The way from the point under the camera to the die, over the camera's height."""
    lean_is_known: bool = False
    """If not, it is what it would be had a phone taken the picture, pointing straight down."""
    corner: tuple[int, int] = (0, 0)
    scale: float = 1.0

    @classmethod
    def of(cls, image: Array, box: Box, viewpoint: Viewpoint | None = None) -> "CloseUp":
        (x, y), reach = box.centre, box.size * _SURROUND / 2
        left, top = int(np.clip(x - reach, 0, image.shape[1] - 2)), int(np.clip(y - reach, 0, image.shape[0] - 2))
        left, top = max(left, 0), max(top, 0)
        part = image[top : max(int(y + reach), top + 2), left : max(int(x + reach), left + 2)]
        scale = 1.0
        if box.size > _WIDEST_DIE_PX * 1.2:
            scale = max(_WIDEST_DIE_PX / box.size, 1 / min(part.shape[:2]))
            part = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        rows, columns = image.shape[:2]
        camera = viewpoint or Viewpoint(columns / 2, rows / 2, _USUAL_HEIGHT * max(rows, columns))
        lean = float((x - camera.x) / camera.height), float((y - camera.y) / camera.height)
        inside = Box((box.x - left) * scale, (box.y - top) * scale, box.w * scale, box.h * scale)
        return cls(part, inside, lean, viewpoint is not None, (left, top), scale)

    def point_in_picture(self, x: float, y: float) -> tuple[float, float]:
        return float(x / self.scale + self.corner[0]), float(y / self.scale + self.corner[1])

    def box_in_picture(self, box: Box) -> Box:
        return Box(*self.point_in_picture(box.x, box.y), box.w / self.scale, box.h / self.scale)
