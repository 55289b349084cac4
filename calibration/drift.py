"""Notices a bumped camera or projector, by finding bits of the projected picture in the camera's."""

import cv2
import numpy as np

from calibration.model import Calibration
from calibration.rig import shrunk
from calibration.spaces import Array

WIDTH = 480
PATCH, MARGIN = 14, 24
"""Half a patch's side, and the dark border put round the picture, so that its own corners count too."""
FEWEST_MATCHES = 5
TOLERANCE = 0.004
"""Of the projection's width: 4 mm on a picture a metre wide."""


def moved(calibration: Calibration, shown: Array, frame: Array) -> bool | None:
    """Whether the BGR picture `shown` no longer lands where it should in `frame`. None if that cannot be told."""
    matches = _matches(calibration, shown, frame)
    if len(matches) < FEWEST_MATCHES:
        return None
    expected, found = np.ascontiguousarray(matches[:, :2]), np.ascontiguousarray(matches[:, 2:])
    motion, inliers = cv2.estimateAffinePartial2D(expected, found, ransacReprojThreshold=2.5)
    if motion is None or inliers.sum() < max(FEWEST_MATCHES, len(matches) / 2):
        return None  # chance likenesses in the map do not move as one
    shifts = np.linalg.norm(found - expected, axis=1)[inliers.ravel() > 0]
    return bool(np.mean(shifts > TOLERANCE * WIDTH) > 0.4)


def _matches(calibration: Calibration, shown: Array, frame: Array) -> Array:
    """A row for each patch that was found: where it should be, and where it is."""
    size = (WIDTH, round(WIDTH * shown.shape[0] / shown.shape[1]))
    picture = cv2.resize(cv2.cvtColor(shown, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    picture = cv2.GaussianBlur(np.pad(picture, MARGIN), (0, 0), 0.8)
    seen = _rectified(calibration, frame, size)
    features = cv2.goodFeaturesToTrack(picture, 14, 0.02, 2 * PATCH, blockSize=PATCH)
    matches = []
    for x, y in [] if features is None else features.reshape(-1, 2).astype(int):
        left, top = x - PATCH, y - PATCH
        patch = picture[max(top, 0) : y + PATCH, max(left, 0) : x + PATCH]
        if patch.shape != (2 * PATCH, 2 * PATCH):
            continue
        likeness = cv2.matchTemplate(seen, patch, cv2.TM_CCOEFF_NORMED)
        best = float(likeness.max())
        if best > 0.7:
            ys, xs = np.nonzero(likeness >= best - 0.03)  # of look-alikes, the nearest
            nearest = np.hypot(xs - left, ys - top).argmin()
            matches.append((left, top, xs[nearest], ys[nearest]))
    return np.array(matches, np.float32)


def _rectified(calibration: Calibration, frame: Array, size: tuple[int, int]) -> Array:
    """The frame as the projector would see it, with the margin."""
    grey = shrunk(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), 2 * WIDTH)
    calibration = calibration.resized((grey.shape[1], grey.shape[0]), size)
    width, height, step = size[0] + 2 * MARGIN, size[1] + 2 * MARGIN, 4
    nodes = np.dstack(np.meshgrid(*(np.arange(0, n, step) + (step - 1) / 2 - MARGIN for n in (width, height))))
    lookup = calibration.observe(nodes.reshape(-1, 2)).reshape(nodes.shape).astype(np.float32)
    xs, ys = cv2.split(cv2.resize(lookup, None, fx=step, fy=step)[:height, :width])
    return cv2.remap(cv2.GaussianBlur(grey, (0, 0), 0.8), xs, ys, cv2.INTER_LINEAR)
