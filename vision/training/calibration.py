"""Fits the confidence's coefficients on fresh renders that no network has seen."""

import json

import numpy as np

from vision import networks
from vision.closeup import CloseUp
from vision.confidence import answer_signs, die_signs
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.finding import Finder
from vision.reading import KINDS, SURE, Array, Box, Viewpoint
from vision.stopwatch import Stopwatch
from vision.training.scenes import NO_DIE, Studio


def _logistic_fit(signs: Array, outcomes: Array) -> Array:
    coefficients = np.zeros(signs.shape[1])
    for _ in range(25):  # Newton's method, with a unit ridge
        chances = networks.sigmoid(signs @ coefficients)
        curvature = (signs.T * chances * (1 - chances)) @ signs + np.eye(len(coefficients))
        coefficients += np.linalg.solve(curvature, signs.T @ (outcomes - chances) - coefficients)
    return coefficients


def gather(studio: Studio, count: int) -> list[tuple[Evidence, Array]]:
    """Whatever the finder proposes in the middle of `count` close-ups, half of them decoys, with its label."""
    finder, proposed = Finder(), []
    for number in range(count):
        image, label = studio.decoy() if number % 2 else studio.close_up()
        true = Box(*label["outline"].min(0), *np.ptp(label["outline"], axis=0))
        x, y = true.centre - label["lean"] * 1e4
        viewpoint = Viewpoint(x, y, 1e4) if number % 4 < 2 else None
        for box, score in finder.find(image, true.size):
            if box.overlap(true) > 0.45:
                proposed.append((Evidence(CloseUp.of(image, box, viewpoint), score), label))
                break
    kept = {id(die) for die in Examiner(Stopwatch()).examine([die for die, _ in proposed])}
    return [(die, label) for die, label in proposed if id(die) in kept]


def calibrate(studio: Studio, count: int) -> None:
    """Rewrites the coefficients beside the shipped weights, and prints how well they hold."""
    seen = gather(studio, count)
    is_die = np.array([label["kind"] != NO_DIE for _, label in seen])
    dice = [(die, label) for die, label in seen if label["kind"] != NO_DIE]
    right = np.array([die.answer == (KINDS[label["kind"]], int(label["value"])) for die, label in dice])
    signs = np.array([answer_signs(die) for die, _ in dice])
    fitted = {
        "die": _logistic_fit(np.array([die_signs(die) for die, _ in seen]), is_die),
        "answer": _logistic_fit(signs, right),
    }
    text = json.dumps({name: coefficients.round(3).tolist() for name, coefficients in fitted.items()})
    (networks.WEIGHTS / "confidence.json").write_text(text + "\n", "utf-8")
    chances = networks.sigmoid(signs @ fitted["answer"])
    for low, high in ((0, 0.5), (0.5, SURE), (SURE, 0.99), (0.99, 1)):
        band = (low < chances) & (chances <= high)
        if band.any():
            print(
                f"{low} to {high}: {band.sum()} dice, said {chances[band].mean():.1%}, right {right[band].mean():.1%}"
            )
