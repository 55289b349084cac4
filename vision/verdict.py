"""From evidence and lessons to the reading that the GM is shown."""

import cv2
import numpy as np

from vision.classes import ANSWERS
from vision.confidence import FIRMLY_A_DIE, ORNATE, answer_chance, die_chance
from vision.evidence import Evidence
from vision.flaws import is_flawed
from vision.matching import Matcher
from vision.reading import SURE, Array, Box, Reading

_A_DIE = 0.5
_LEGIBLE = 0.12
_DOUBTFUL = SURE - 0.05


def _body_colour(image: Array, box: Box) -> tuple[int, int, int]:
    middle = cv2.getRectSubPix(image, (max(int(box.w / 2), 1), max(int(box.h / 2), 1)), box.centre)
    pixels = middle[::3, ::3].reshape(-1, 3)
    blue, green, red = np.sort(pixels.T, kind="stable")[:, len(pixels) // 2]
    return int(blue), int(green), int(red)


def verdict(die: Evidence, matcher: Matcher | None) -> Reading | None:
    """None if it is no die. A lesson can settle a doubt or raise one, but never changes a sure value."""
    chances, is_die = die.chances, die_chance(die)
    confidence = answer_chance(die) * is_die
    disputed = matcher and die.ornate <= ORNATE and confidence >= SURE and matcher.disputes(die)
    if die.ornate > ORNATE or disputed:
        confidence = min(confidence, _DOUBTFUL)
    if matcher and confidence < SURE and (match := matcher.match(die)):
        chances, is_die = match.chances, max(is_die, match.trust)
        agreed = chances.argmax() == die.chances.argmax()
        confidence = max(confidence * agreed, float(chances.max()) * match.trust * (0.99 if agreed else 0.93))
    plainly_a_die = is_die >= FIRMLY_A_DIE and confidence >= SURE
    if is_die < _A_DIE or (matcher and not plainly_a_die and matcher.ignores(die)):
        return None
    kind, value = ANSWERS[int(chances.argmax())]
    legible = chances.max() > _LEGIBLE
    if disputed or not legible or is_flawed(die):
        confidence = min(confidence, _DOUBTFUL)
    return Reading(
        die.close_up.box_in_picture(die.box),
        kind if legible else die.shape,
        value if legible else None,
        confidence,
        confidence >= SURE,
        die.close_up.point_in_picture(*die.best_pose.tops[0].centre),
        _body_colour(die.close_up.image, die.box),
    )
