"""The whole calibration, from the first flash to a checked result."""

import statistics
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.errors import CalibrationError
from calibration.fitting import fit
from calibration.geometry import rescaling, transform
from calibration.grid import find_grid
from calibration.light import CLIPPED_SHARE, find_lighting
from calibration.model import Calibration, Light
from calibration.patterns import correspondences, patterns
from calibration.pose import Figures, plane_from_grid
from calibration.rig import Rig, Shooter
from calibration.spaces import Array


class Result(NamedTuple):
    calibration: Calibration
    warnings: tuple[str, ...]
    """What the GM could improve, a line each."""


def calibrate(rig: Rig, figures: Figures | None = None, previous: Calibration | None = None) -> Result:
    """Raises CalibrationError, saying why, instead of giving a fit that cannot be trusted."""
    shooter = Shooter(rig)
    lighting = find_lighting(shooter)
    shots = []
    for pattern in patterns(rig.size, lighting.white):
        if (shot := shooter.shoot(pattern)) is None:
            raise CalibrationError(
                "the camera cannot make out the pattern: aim it at the whole projection, focus both, and dim the room"
            )
        shots.append(shot.grey)
    seen, projected = correspondences(shots, rig.size)
    seen = transform(rescaling(shots[0].shape[::-1], shooter.camera_size), seen)
    fitted = fit(seen, projected, shooter.camera_size, rig.size)
    light = Light(lighting.white, round(statistics.median_high(shooter.delays), 3), lighting.exposure)
    aligned = Calibration(shooter.camera_size, rig.size, fitted.homography, fitted.lens, None, light, fitted.error_px)
    calibration = _with_scale(aligned, lighting.lit.grey, figures or Figures(), previous)

    warnings = []
    if lighting.clipped > CLIPPED_SHARE:
        warnings.append(f"{lighting.clipped:.0%} of the lit table still clips: dim the projector or fit an ND filter")
    if fitted.coverage < 0.7:
        warnings.append("the camera misses part of the projection: dice there will not be read")
    if calibration.table is None:
        warnings.append("no grid found, so the scale is unknown: lay a gridded map or the target, or give --height")
    return Result(calibration, tuple(warnings))


def _with_scale(aligned: Calibration, lit: Array, figures: Figures, previous: Calibration | None) -> Calibration:
    size = aligned.camera_size
    if (grid := find_grid(lit, aligned.lens, size)) is not None:
        return replace(aligned, table=plane_from_grid(grid, size, figures))
    if figures.height_mm and (scale := figures.px_per_mm(size)):
        return aligned.with_figures(scale, figures.height_mm)
    if previous is not None:
        previous = previous.resized(size)
        if np.abs(np.array(previous.corners) - aligned.corners).max() < 0.05 * size[0]:  # a bump, not a new mounting
            return replace(aligned, table=previous.table)
    return aligned
