"""Compares what is seen with the lessons, at every turn."""

from typing import NamedTuple

import numpy as np

from vision import prints
from vision.classes import ANSWERS, shape_of
from vision.evidence import Evidence
from vision.prints import Patch
from vision.reading import Array
from vision.studying import NO_DIE, Studies

_UNRELATED, _THE_SAME = 0.74, 0.9
"""The correlation that faces of different dice reach by chance, and the one that leaves no doubt."""
_THE_SAME_THING = 0.78
"""Enough for a thing to ignore that also reads as its lesson does. An outline alone can reach it."""
_SHARPNESS = 45
_MOST_OFF_COLOUR = 0.45
_SHORTLIST, _ROUGH_TRIES, _ROUGH_FREQUENCIES = 64, [0, 7, 9, 11, 13, 15, 17], 10
"""Of more lessons than this, only those that look best in a rough comparison are compared in full."""
_SHAPES = np.array([shape_of(kind) for kind, _ in ANSWERS])


class Match(NamedTuple):
    chances: Array
    trust: float
    """From 0 to 1: how like its lesson the likeliest answer looks."""


class Matcher:
    def __init__(self, studies: Studies) -> None:
        self._studies = studies

    def _compared(self, patch: Patch, wanted: Array) -> tuple[Array, Array]:
        """The rows and correlations of those `wanted` lessons that have the patch's colour."""
        table, spectra = self._studies.table, self._studies.spectra
        rows = np.flatnonzero(wanted)
        rows = rows[np.abs(table["tint"][rows] - patch.tint()).max(1) < _MOST_OFF_COLOUR]
        if not len(rows):
            return rows, rows
        seen = prints.spectra(patch.rings(loosely=True))
        if len(rows) > _SHORTLIST:
            rough = prints.correlations(spectra[:_ROUGH_FREQUENCIES, rows], seen[:_ROUGH_FREQUENCIES, _ROUGH_TRIES])
            rows = rows[np.argsort(-rough)[:_SHORTLIST]]
        return rows, prints.correlations(spectra[:, rows], seen)

    def _likeness(self, die: Evidence, wanted: Array) -> Array:
        """For each answer, the mean correlation of its two closest lessons."""
        best, second = np.zeros((2, len(ANSWERS)))
        rows, correlations = self._compared(Patch.top_face(die), wanted)
        for at, correlation in zip(self._studies.table["answer"][rows], correlations, strict=True):
            best[at], second[at] = max(best[at], correlation), max(second[at], min(best[at], correlation))
        return np.asarray((best + np.maximum(second, best - 0.05)) / 2)

    def ignores(self, thing: Evidence) -> bool:
        """Whether the GM has said of something just like it that it is no die."""
        table = self._studies.table
        wanted = table["answer"] == NO_DIE
        if not wanted.any():
            return False
        rows, correlations = self._compared(Patch.whole(thing.close_up.image, thing.box), wanted)
        reads_alike = table["read_as"][rows] == ANSWERS.index(thing.answer)
        return bool((correlations > np.where(reads_alike, _THE_SAME_THING, _THE_SAME)).any())

    def disputes(self, die: Evidence) -> bool:
        """Whether the GM has corrected this very reading of this very face."""
        answer, taught = ANSWERS.index(die.answer), self._studies.table["answer"]
        against = (taught >= 0) & (taught != answer) & (self._studies.table["read_as"] == answer)
        if not against.any():
            return False
        likeness = self._likeness(die, against | (taught == answer))
        return bool(likeness.max() > max(_THE_SAME, likeness[answer]))

    def match(self, die: Evidence) -> Match | None:
        """The die's chances once lessons are counted in; None if it is like none of them."""
        taught = self._studies.table["answer"]
        wanted = (taught >= 0) & (die.shapes[_SHAPES[taught]] > 0.002)
        if not wanted.any():
            return None
        likeness = np.maximum(self._likeness(die, wanted) - _UNRELATED, 0)
        odds = (die.chances + 0.003) * np.exp(_SHARPNESS * likeness)
        trust = min(float(likeness[odds.argmax()]) / (_THE_SAME - _UNRELATED), 1)
        return Match(odds / odds.sum(), trust) if trust else None
