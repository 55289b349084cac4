"""Turns what the networks saw into chances that mean what they say. Training fits the coefficients."""

import json
import math
from functools import cache

import numpy as np

from vision import networks
from vision.classes import NOT_A_DIE
from vision.evidence import Evidence

ORNATE = UNSOUND = 0.4
"""A die that the locator thinks likelier than this to be so is never sure, unless it is ornate and was taught."""
FIRMLY_A_DIE = 0.985
"""What has a better chance than this needs no check, and is never learnt as a thing to ignore."""
_HOPED_FOR_FACE_SCORE = 2.0
"""Stands in until a face has been read, so that only the hopeless go unread."""
_PLAINLY_LEGIBLE, _ASKED_ABOUT = 0.9, 0.6
_FLOOR = 1e-6
_USUAL_SIZES, _SIZE_SPREAD, _MOST_SIZE_PENALTY = 0.2, 0.15, 3.0
"""In logs. Most dice are within a fifth of the ordinary width. The cap lets a plain die of any size be read."""


def _log_odds(*chances: float) -> list[float]:
    return [math.log((chance + _FLOOR) / (1 + _FLOOR - chance)) for chance in chances] + [1.0]


def die_signs(die: Evidence) -> list[float]:
    """The locator saw the shape, and the face readers whether what is written is a die's.

    The finder's score is left out: its own mistakes are the decoys, so a fit would hold a good score against a die.
    """
    return [die.face_score if die.odds else _HOPED_FOR_FACE_SCORE, *_log_odds(1 - float(die.shapes[NOT_A_DIE]))]


def checked_signs(die: Evidence) -> list[float]:
    assert die.checker_score is not None
    return [_log_odds(die.checker_score)[0], *die_signs(die)]


def _size_penalty(die: Evidence) -> float:
    if die.die_px is None:
        return 0.0
    oddness = max(abs(math.log(die.box.size / die.close_up.scale / die.die_px)) - _USUAL_SIZES, 0)
    return min((oddness / _SIZE_SPREAD) ** 2 / 2, _MOST_SIZE_PENALTY)


def answer_signs(die: Evidence) -> list[float]:
    second, first = (np.sort(die.chances)[-2:] + 1e-9).tolist()
    return _log_odds(first, first / (first + second), die.unsound)


@cache
def _coefficients() -> dict[str, list[float]]:
    fitted: dict[str, list[float]] = json.loads((networks.WEIGHTS / "confidence.json").read_text("utf-8"))
    return fitted


def _chance(fit: str, signs: list[float], penalty: float = 0.0) -> float:
    log_odds = sum(sign * coefficient for sign, coefficient in zip(signs, _coefficients()[fit], strict=True))
    return 1 / (1 + math.exp(penalty - log_odds))


def die_chance(die: Evidence) -> float:
    """The checker can only lower it. What is plainly legible or ornate it makes doubtful, and never drops."""
    penalty = _size_penalty(die)
    chance = _chance("die" if len(die.poses) == 1 else "examined", die_signs(die), penalty)
    if die.checker_score is None:
        return chance
    least = _ASKED_ABOUT if die.legibility > _PLAINLY_LEGIBLE or die.ornate > ORNATE else 0
    return min(chance, max(_chance("checked", checked_signs(die), penalty), least))


def answer_chance(die: Evidence) -> float:
    """That the answer is right, if this is a die."""
    return _chance("answer", answer_signs(die))
