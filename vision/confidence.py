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
"""No lesson hides what has a better chance than this of being a die: a missed die is the quieter error."""
_HOPED_FOR_LEGIBILITY = 0.8


def _log_odds(*chances: float) -> list[float]:
    clipped = (min(max(chance, 1e-4), 1 - 1e-4) for chance in chances)
    return [*(math.log(chance / (1 - chance)) for chance in clipped), 1.0]


def die_signs(die: Evidence) -> list[float]:
    """The finder saw the surroundings, the locator the shape, and the face readers whether anything is written."""
    legibility = float(die.chances.max()) if die.odds else _HOPED_FOR_LEGIBILITY
    return _log_odds(die.finder_score, 1 - float(die.shapes[NOT_A_DIE]), legibility)


def answer_signs(die: Evidence) -> list[float]:
    second, first = (np.sort(die.chances)[-2:] + 1e-9).tolist()
    return _log_odds(first, first / (first + second), die.unsound)


@cache
def _coefficients() -> dict[str, list[float]]:
    fitted: dict[str, list[float]] = json.loads((networks.WEIGHTS / "confidence.json").read_text("utf-8"))
    return fitted


def _chance(fit: str, signs: list[float]) -> float:
    return 1 / (1 + math.exp(-sum(sign * weight for sign, weight in zip(signs, _coefficients()[fit], strict=True))))


def die_chance(die: Evidence) -> float:
    return _chance("die", die_signs(die))


def answer_chance(die: Evidence) -> float:
    """That the answer is right, if this is a die."""
    return _chance("answer", answer_signs(die))
