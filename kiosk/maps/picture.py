"""A map's pixels, ready to be projected."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.spaces import Array

DARKEST = 48
"""The level at which a map's black is projected, so that the camera still sees a die that is put down on it."""
_SMALLEST_SIDE = 256


@dataclass(frozen=True, eq=False)
class Picture:
    sizes: tuple[Array, ...]
    """In the screen's layout (blue, green, red, unused). Each is half as wide as the one before."""

    @classmethod
    def of(cls, image: Array) -> "Picture":
        """From blue, green and red."""
        largest = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)
        sizes = [cv2.convertScaleAbs(largest, largest, 1 - DARKEST / 255, DARKEST)]
        while min(sizes[-1].shape[:2]) > _SMALLEST_SIDE:
            height, width = sizes[-1].shape[:2]
            sizes.append(cv2.resize(sizes[-1], (width // 2, height // 2)))
        return cls(tuple(sizes))

    def about(self, width: float) -> Array:
        """The size that is nearest to that width, so that a warp neither blurs it nor skips its thin lines."""
        return min(self.sizes, key=lambda each: abs(float(np.log(each.shape[1] / (1.1 * width)))))
