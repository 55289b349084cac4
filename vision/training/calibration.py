"""Fits the confidence's coefficients on fresh renders that no network has seen."""

import json
from itertools import pairwise

import numpy as np

from vision import networks
from vision.classes import NOT_A_DIE
from vision.closeup import CloseUp
from vision.confidence import answer_signs, checked_signs, die_signs
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.finding import Finder
from vision.reading import KINDS, SURE, Array, Viewpoint
from vision.stopwatch import Stopwatch
from vision.training.close_ups import close_up, decoy
from vision.training.labels import NO_DIE, box_of
from vision.training.studio import Studio

_PICTURES = 24_000
_HOPELESS = 0.97
_DIE_WEIGHT = 2.0
"""A die counts as this many decoys: a missed die is the quieter error, and no table is half decoys."""
_MISREAD_WEIGHT = 1.5
"""A wrong answer counts as this many right ones: being sure of it costs more than a question does."""


def _logistic_fit(signs: Array, outcomes: Array, weights: Array) -> Array:
    coefficients = np.zeros(signs.shape[1])
    for _ in range(25):  # Newton's method, with a unit ridge
        chances = networks.sigmoid(signs @ coefficients)
        curvature = (signs.T * weights * chances * (1 - chances)) @ signs + np.eye(len(coefficients))
        coefficients += np.linalg.solve(curvature, signs.T @ (weights * (outcomes - chances)) - coefficients)
    return coefficients


def _proposals(studio: Studio) -> list[tuple[Evidence, Array]]:
    """Whatever the finder proposes in the middle of some close-ups, half of them decoys, with its label."""
    finder, proposed = Finder(), []
    for number in range(_PICTURES):
        image, label = decoy(studio) if number % 2 else close_up(studio)
        true = box_of(label)
        x, y = true.centre - label["lean"] * 1e4
        viewpoint = Viewpoint(x, y, 1e4) if number % 4 < 2 else None
        for box, score in finder.find(image, true.size):
            if box.overlap(true) > 0.45:
                proposed.append((Evidence(CloseUp.of(image, box, viewpoint), score), label))
                break
    return proposed


def _cases(proposed: list[tuple[Evidence, Array]]) -> dict[str, list[list[float]]]:
    """For each fit, the cases that the reader would put to it: their signs, and last how they turned out."""
    examiner, things = Examiner(Stopwatch()), [thing for thing, _ in proposed]
    examiner.locate(things, 1)
    examiner.read_faces(things, 1)
    cases = {"die": [[*die_signs(thing), label["kind"] != NO_DIE] for thing, label in proposed]}
    examiner.check([thing for thing in things if thing.shapes[NOT_A_DIE] < _HOPELESS])
    kept = set(examiner.examine(things))
    cases["examined"] = [[*die_signs(thing), label["kind"] != NO_DIE] for thing, label in proposed if thing.poses[1:]]
    cases["checked"] = [
        [*checked_signs(thing), label["kind"] != NO_DIE] for thing, label in proposed if thing.checker_score is not None
    ]
    cases["answer"] = [
        [*answer_signs(die), die.answer == (KINDS[label["kind"]], int(label["value"]))]
        for die, label in proposed
        if die in kept and label["kind"] != NO_DIE
    ]
    return cases


def calibrate(studio: Studio) -> None:
    """Rewrites the coefficients beside the shipped weights, and prints how well they hold."""
    fitted = {}
    for fit, rows in _cases(_proposals(studio)).items():
        cases = np.array(rows, float)
        signs, outcomes = cases[:, :-1], cases[:, -1]
        weights = np.where(outcomes > 0, *((1.0, _MISREAD_WEIGHT) if fit == "answer" else (_DIE_WEIGHT, 1.0)))
        fitted[fit] = _logistic_fit(signs, outcomes, weights / weights.mean()).round(3).tolist()
        chances = networks.sigmoid(signs @ fitted[fit])
        for low, high in pairwise((0, 0.5, SURE, 0.99, 1)):
            if (band := (low < chances) & (chances <= high)).any():
                said, true = chances[band].mean(), outcomes[band].mean()
                print(f"{fit}, {low} to {high}: {band.sum()} cases, said {said:.1%}, true {true:.1%}")
    (networks.WEIGHTS / "confidence.json").write_text(json.dumps(fitted) + "\n", "utf-8")
