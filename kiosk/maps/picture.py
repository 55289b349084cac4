"""A map's pixels, ready to be warped onto the table."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from calibration.spaces import Array
from kiosk.maps.images import read_image

_SMALLEST_SIDE = 256


@dataclass(frozen=True, eq=False)
class Picture:
    sizes: tuple[Array, ...]
    """In blue, green and red. Each is half as wide as the one before."""

    @classmethod
    def open(cls, path: Path) -> "Picture":
        sizes = [read_image(path, "JPEG")[0]]
        while min(sizes[-1].shape[:2]) > _SMALLEST_SIDE:
            height, width = sizes[-1].shape[:2]
            sizes.append(cv2.resize(sizes[-1], (width // 2, height // 2)))
        return cls(tuple(sizes))

    def about(self, width: float) -> Array:
        """The size that is nearest to that width, so that a warp neither blurs it nor skips its thin lines."""
        return min(self.sizes, key=lambda each: abs(float(np.log(each.shape[1] / (1.1 * width)))))
