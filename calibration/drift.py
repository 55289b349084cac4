"""Notices a bumped camera or projector, by looking for the projected picture's edges in the camera's."""

import itertools

import cv2
import numpy as np

from calibration.model import Calibration
from calibration.rig import shrunk
from calibration.spaces import Array

WIDTH, MARGIN = 480, 56
"""The width at which the pictures are compared, and how far to search."""
BORDER = 4
"""Dark pixels put round the picture, so that its own outline counts too."""
TOLERANCE = 2
"""Pixels at that width: 4 mm on a picture a metre wide."""
FOUND, BETTER = 7.0, 3.0
"""In standard deviations of chance likeness: what counts as found, and as found better elsewhere."""


def moved(calibration: Calibration, shown: Array, frame: Array) -> bool | None:
    """Whether the BGR picture `shown` no longer lands where it should in `frame`. None if that cannot be told."""
    size = (WIDTH, round(WIDTH * shown.shape[0] / shown.shape[1]))
    picture = cv2.resize(cv2.cvtColor(shown, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    expected, seen = _edges(np.pad(picture, BORDER)), _edges(_rectified(calibration, frame, size))
    height, width, reach = expected.shape[0] // 2, expected.shape[1] // 2, MARGIN - BORDER
    verdicts = []
    for y, x in itertools.product((0, height), (0, width)):  # by quarters: a turn moves each a different way
        quarter = expected[y : y + height, x : x + width]
        likeness = cv2.matchTemplate(seen[y : y + height + 2 * reach, x : x + width + 2 * reach], quarter, cv2.TM_CCORR)
        chance = 1.5 * float(np.median(np.abs(likeness))) + 1e-3
        near = slice(reach - TOLERANCE + 1, reach + TOLERANCE)
        best, in_place = float(likeness.max()), float(likeness[near, near].max())
        if best > FOUND * chance:
            verdicts.append(best - in_place > max(BETTER * chance, 0.1 * best))
    return sum(verdicts) >= 2 if len(verdicts) >= 2 else None


def _edges(grey: Array) -> Array:
    """Slopes of the logarithm, in which the light and the print on the map add up instead of multiplying."""
    smooth = cv2.GaussianBlur(np.log(grey.astype(np.float32) + 30), (0, 0), 0.8)
    return np.dstack([cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])


def _rectified(calibration: Calibration, frame: Array, size: tuple[int, int]) -> Array:
    """The frame as the projector would see it, with the margin."""
    grey = shrunk(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), 2 * WIDTH)
    calibration = calibration.resized((grey.shape[1], grey.shape[0]), size)
    width, height, step = size[0] + 2 * MARGIN, size[1] + 2 * MARGIN, 4
    nodes = np.dstack(np.meshgrid(*(np.arange(0, n, step) + (step - 1) / 2 - MARGIN for n in (width, height))))
    lookup = calibration.observe(nodes.reshape(-1, 2)).reshape(nodes.shape).astype(np.float32)
    xs, ys = cv2.split(cv2.resize(lookup, None, fx=step, fy=step)[:height, :width])
    return cv2.remap(cv2.GaussianBlur(grey, (0, 0), 0.8), xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
