"""Turns what the networks saw into chances that mean what they say. Training fits the coefficients."""

import json
from functools import cache

import numpy as np

from vision import networks
from vision.classes import NOT_A_DIE
from vision.evidence import Evidence
from vision.reading import Array

ORNATE = UNSOUND = 0.4
"""A die that the locator thinks likelier than this to be so is never sure, unless it is ornate and was taught."""
_HOPED_FOR_LEGIBILITY = 0.8


def _log_odds(*chances: float) -> Array:
    clipped = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.append(np.log(clipped / (1 - clipped)), 1.0)


def die_signs(die: Evidence) -> Array:
    """The finder saw the surroundings, the locator the shape, and the face readers whether anything is written."""
    legibility = float(die.chances.max()) if die.odds else _HOPED_FOR_LEGIBILITY
    return _log_odds(die.finder_score, 1 - die.shapes[NOT_A_DIE], legibility)


def answer_signs(die: Evidence) -> Array:
    second, first = np.sort(die.chances)[-2:] + 1e-9
    return _log_odds(first, first / (first + second), die.unsound)


@cache
def _coefficients() -> dict[str, list[float]]:
    fitted: dict[str, list[float]] = json.loads((networks.WEIGHTS / "confidence.json").read_text("utf-8"))
    return fitted


def die_chance(die: Evidence) -> float:
    return float(networks.sigmoid(die_signs(die) @ _coefficients()["die"]))


def answer_chance(die: Evidence) -> float:
    """That the answer is right, if this is a die."""
    return float(networks.sigmoid(answer_signs(die) @ _coefficients()["answer"]))
