"""Fixes the camera's exposure, then dims the projected white until nothing clips."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.errors import CalibrationError
from calibration.model import Exposure
from calibration.rig import Shooter, Shot
from calibration.spaces import Array

WHITES = (255, 215, 180, 150, 125, 100)
START_S = 1.5
"""Long enough for whatever was on show before to have left a late camera's picture."""
CLIPPED_LEVEL, CLIPPED_SHARE = 250, 0.01
LEAST_LIT_SHARE = 0.02
UNSEEN = "the camera sees no projection: point both at the same table, uncover the lenses, and dim the room"


class Lighting(NamedTuple):
    white: int
    exposure: Exposure | None
    lit: Shot
    """The table under that white."""
    clipped: float
    """The share of the projection that still clips."""


def find_lighting(shooter: Shooter) -> Lighting:
    rig = shooter.rig
    exposure = _fix_exposure(shooter)
    dark, lit = _flash(shooter)
    projection = _brightened(dark, lit)
    if projection.mean() < LEAST_LIT_SHARE:
        raise CalibrationError(UNSEEN)

    def measured(white: int, shot: Shot) -> Lighting:
        return Lighting(white, exposure, shot, float(np.mean(shot.peak[projection] >= CLIPPED_LEVEL)))

    def tried(white: int) -> Lighting:
        return measured(white, shooter.settle(_even(shooter, white), 1.3 * max(shooter.delays) + 0.05))

    best = measured(WHITES[0], lit)
    for white in WHITES[1:]:
        if best.clipped <= CLIPPED_SHARE:
            return best
        best = tried(white)
    for _ in range(6):  # bands are a smaller harm than a burnt-out picture
        if best.clipped <= CLIPPED_SHARE or exposure is None or exposure.exposure_us is None:
            break
        exposure = rig.hold(replace(exposure, exposure_us=max(100, exposure.exposure_us // 2)))
        best = tried(best.white)
    return best


def _brightened(dark: Shot, lit: Shot) -> Array:
    return np.asarray(lit.peak.astype(int) - dark.peak > 10)


def _flash(shooter: Shooter) -> tuple[Shot, Shot]:
    """The table unlit, and lit again."""
    shooter.look()
    dark = shooter.shoot(_even(shooter, 0))
    lit = dark and shooter.shoot(_even(shooter, WHITES[0]))
    if dark and lit and _brightened(dark, lit).mean() < LEAST_LIT_SHARE:  # a very late camera is a picture behind
        dark, lit = lit, shooter.shoot(_even(shooter, WHITES[0]))
    if dark is None or lit is None:
        raise CalibrationError(UNSEEN)
    return dark, lit


def _fix_exposure(shooter: Shooter) -> Exposure | None:
    shooter.settle(_even(shooter, WHITES[0]), START_S)
    held = shooter.rig.hold(Exposure())
    if held is None or held.exposure_us is None:
        return held
    frame_us = round(1e6 / shooter.rig.hz)
    whole_frames = max(1, round(held.exposure_us / frame_us)) * frame_us
    gain = held.gain and max(1.0, held.gain * held.exposure_us / whole_frames)
    return shooter.rig.hold(replace(held, exposure_us=whole_frames, gain=gain))


def _even(shooter: Shooter, level: int) -> Array:
    return np.full(shooter.rig.size[::-1], level, np.uint8)
