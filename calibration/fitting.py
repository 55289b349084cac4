"""Fits a homography and the lens's distortion to matched points, and refuses a fit that cannot be trusted."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.geometry import Lens, Matrix, as_matrix, transform
from calibration.spaces import Array, Size

FEWEST_POINTS = 40
LEAST_AGREEMENT = 0.7
LEAST_COVERAGE = 0.3
WORST_ERROR = 0.0015
"""Of the projection's width: 1.5 mm on a picture a metre wide."""
_MOVED = "keep hands away, hold camera and projector still, flatten the map, and check the focus"


class Fit(NamedTuple):
    homography: Matrix
    lens: Lens
    error_px: float
    """The mean distance, in projector pixels, between the fit and the points that lie on the table."""
    coverage: float
    """The share of the projection that those points span."""


def fit(camera: Array, projector: Array, camera_size: Size, projector_size: Size) -> Fit:
    if len(camera) < FEWEST_POINTS:
        raise CalibrationError(
            f"only {len(camera)} points of the pattern could be read: aim the camera at the whole projection, "
            "focus both, and dim the room"
        )
    width = projector_size[0]
    start, inliers = cv2.findHomography(camera, projector, cv2.RANSAC, 0.01 * width)
    if start is None:
        raise CalibrationError(f"the pattern's points fit no flat table: {_MOVED}")
    homography, lens, kept = start, Lens(), inliers.ravel() > 0
    for _ in range(4):  # minis, dice and hands stand above the table: leave their points out
        if kept.sum() < FEWEST_POINTS / 2:
            break
        homography, lens = _least_squares(camera[kept], projector[kept], camera_size, lens)
        errors = np.linalg.norm(transform(homography, lens.straighten(camera, camera_size)) - projector, axis=1)
        kept = errors < np.clip(4 * np.median(errors), 0.0005 * width, 3 * WORST_ERROR * width)
    if kept.mean() < LEAST_AGREEMENT:
        raise CalibrationError(f"only {kept.mean():.0%} of the pattern's points fit one flat table: {_MOVED}")
    error = float(errors[kept].mean())
    if error > WORST_ERROR * width:
        raise CalibrationError(
            f"the fit is {error:.1f} projector pixels out, and {WORST_ERROR * width:.1f} is the limit: {_MOVED}"
        )
    coverage = cv2.contourArea(cv2.convexHull(projector[kept].astype(np.float32))) / (width * projector_size[1])
    if coverage < LEAST_COVERAGE:
        raise CalibrationError(f"the camera sees only {coverage:.0%} of the projection: aim it, or hang it higher")
    return Fit(as_matrix(homography), lens, error, coverage)


def _least_squares(camera: Array, projector: Array, size: Size, start: Lens) -> tuple[Array, Lens]:
    """Gauss-Newton on the lens, with the best homography solved for at each try."""

    def solve(terms: Array) -> tuple[Array, Array]:
        straight = Lens(*terms).straighten(camera, size)
        homography = cv2.findHomography(straight, projector)[0]
        if homography is None:
            raise CalibrationError(f"the pattern's points fit no flat table: {_MOVED}")
        restraint = terms * (1.0, 5.0)  # points near the middle alone say little about the lens
        return homography, np.append(transform(homography, straight) - projector, restraint)

    terms, step = np.array([start.k1, start.k2]), 2e-3
    for _ in range(3):
        residuals = solve(terms)[1]
        slopes = np.stack([(solve(terms + step * axis)[1] - residuals) / step for axis in np.eye(2)], 1)
        terms = np.clip(terms - np.linalg.lstsq(slopes, residuals, rcond=None)[0], -0.6, 0.6)
    return solve(terms)[0], Lens(*terms.tolist())
