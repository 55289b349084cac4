"""Signs that a die must not be trusted, however legible it seems."""

import cv2
import numpy as np

from vision.confidence import UNSOUND
from vision.evidence import Evidence
from vision.reading import Array, Kind

_RISE: dict[Kind, float] = {"d4": 0.77, "d6": 0.32, "d8": 0.31, "d10": 0.35, "d12": 0.43, "d20": 0.44}
"""How far the top lies above the die's middle (a d4's base), over the die's width. Measured on renders."""
_MOST_TILT, _MOST_D10_TILT = 0.27, 0.45
"""As slopes. A d10's numeral is off its face's middle, which looks like a tilt."""
_HALFWAY_TO_NEXT_FACE: dict[Kind, float] = {"d8": 0.7, "d10": 0.7, "d12": 0.62, "d20": 0.38}
"""The slope past which a neighbour faces the camera more squarely: with the view unknown, either may be the top."""
_CLIPPED, _PALE = 250, 170


def _slope(die: Evidence) -> Array:
    """The way that the die is seen to lean. If it lies flat, that is the way from the camera."""
    pose = die.best_pose
    below = pose.corners.mean(0) if die.shape == "d4" else np.array(pose.box.centre)
    return np.asarray((pose.tops[0].centre - below) / pose.box.size / _RISE[die.shape])


def _top_is_in_doubt(die: Evidence) -> bool:
    if not die.close_up.lean_is_known:
        return bool(np.hypot(*_slope(die)) > _HALFWAY_TO_NEXT_FACE.get(die.shape, np.inf))
    return bool(np.hypot(*(_slope(die) - die.close_up.lean)) > (_MOST_D10_TILT if die.shape == "d10" else _MOST_TILT))


def _top_is_cut_off(die: Evidence) -> bool:
    top, size = die.best_pose.tops[0], np.array(die.close_up.image.shape[1::-1])
    return bool(np.minimum(top.centre, size - top.centre).min() < 0.2 * die.box.size)


def _may_have_lost_a_pip(die: Evidence) -> bool:
    """On a pale die, a highlight in the middle turns a 3 or a 5 into a perfect 2 or 4."""
    if die.answer not in (("d6", 2), ("d6", 4)):
        return False
    side = max(int(die.box.size * 0.6), 5)
    face = cv2.getRectSubPix(die.close_up.image, (side, side), die.best_pose.tops[0].centre.tolist()).min(2)
    middle, unclipped = face[side * 2 // 5 : side * 3 // 5, side * 2 // 5 : side * 3 // 5], face[face < _CLIPPED]
    return bool(middle.min() >= _CLIPPED and ((unclipped > _PALE) & (unclipped < _CLIPPED - 8)).sum() > face.size / 10)


def is_flawed(die: Evidence) -> bool:
    return die.unsound > UNSOUND or _top_is_in_doubt(die) or _top_is_cut_off(die) or _may_have_lost_a_pip(die)
