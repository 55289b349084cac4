"""Compares a die's top face with the taught ones, at every turn."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from vision import geometry
from vision.classes import ANSWERS, shape_of
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.geometry import ANGLES, RADII
from vision.lessons import Lesson, Lessons
from vision.reading import Array

_SHIFTS = np.vstack([[0, 0], geometry.compass(6) * 0.055, geometry.compass(12) * 0.11])
_ZOOMS = (1.0, 0.93, 1.07)
"""Where a face may really be, in face radii from where the locator put it, and how large."""
_UNRELATED, _THE_SAME = 0.74, 0.9
"""The correlation that faces of different dice reach by chance, and the one that leaves no doubt."""
_SHARPNESS = 45
_MOST_OFF_COLOUR = 0.45


class _Print(NamedTuple):
    spectra: Array
    """Frequency over the angle x try x radius. A product of spectra compares all turns at once."""
    tint: Array


@dataclass(frozen=True)
class _Taught:
    answer: int
    read_as: int
    """What the networks make of the lesson's own picture."""
    print: _Print


class Match(NamedTuple):
    chances: Array
    trust: float
    """From 0 to 1: how like its lesson the likeliest answer looks."""


def _print_of(die: Evidence, loosely: bool) -> _Print:
    best = die.best_pose
    tops = [p.tops[0] for p in die.poses if np.hypot(*(p.tops[0].centre - best.tops[0].centre)) < 0.12 * best.box.size]
    centre, face = np.mean([top.centre for top in tops], 0), np.mean([top.face for top in tops], 0)
    if die.shape == "d4":  # it has no top face: all round its apex stands in
        face = np.eye(2) * best.box.size * 0.7
    radius = float(np.sqrt(np.trace(face @ face) / 2))
    grey = cv2.cvtColor(best.image, cv2.COLOR_BGR2GRAY).astype(np.float32)
    strokes = cv2.GaussianBlur(grey, (0, 0), radius * 0.045) - cv2.GaussianBlur(grey, (0, 0), radius * 0.18)
    tries = product(_SHIFTS, _ZOOMS) if loosely else [(_SHIFTS[0], 1.0)]
    rings = np.array([geometry.polar_view(strokes, centre + face @ shift, face * zoom) for shift, zoom in tries])
    radii = (np.arange(RADII) + 0.5) / RADII
    weights = np.sqrt(radii) * np.exp(-((radii / 0.3) ** 2) / 2)  # the ornament at the rim is the same on every face
    rings = (rings - np.average(rings.mean(1), axis=1, weights=weights**2)[:, None, None]) * weights
    rings /= np.sqrt((rings**2).sum((1, 2), keepdims=True)) + 1e-6
    colour = np.log(geometry.polar_view(best.image, centre, face * 0.6).mean((0, 1)) + 12)
    return _Print(np.fft.rfft(rings, axis=1).transpose(1, 0, 2).astype(np.complex64), colour - colour.mean())


def _likeness(die: Evidence, taught: list[_Taught]) -> Array:
    """For each answer, the mean correlation of its two closest lessons."""
    seen = _print_of(die, loosely=True)
    spectra = np.concatenate([lesson.print.spectra for lesson in taught], 1)
    correlations = np.fft.irfft(spectra @ seen.spectra.conj().transpose(0, 2, 1), ANGLES, axis=0).max((0, 2))
    best, second = np.zeros((2, len(ANSWERS)))
    for lesson, correlation in zip(taught, correlations, strict=True):
        if np.abs(lesson.print.tint - seen.tint).max() < _MOST_OFF_COLOUR:
            at = lesson.answer
            best[at], second[at] = max(best[at], correlation), max(second[at], min(best[at], correlation))
    return np.asarray((best + np.maximum(second, best - 0.05)) / 2)


class Matcher:
    def __init__(self, lessons: Lessons, examiner: Examiner) -> None:
        self._lessons, self._examiner = lessons, examiner
        self._taught: dict[str, _Taught] = {}

    def refresh(self) -> None:
        """Takes in what was taught or forgotten since the last call."""
        lessons = self._lessons.all()
        self._taught = {lesson.id: self._taught.get(lesson.id) or self._study(lesson) for lesson in lessons}

    def _study(self, lesson: Lesson) -> _Taught:
        die = Evidence(lesson.close_up, finder_score=1.0, vouched_for=True)
        self._examiner.examine([die])
        return _Taught(ANSWERS.index((lesson.kind, lesson.value)), ANSWERS.index(die.answer), _print_of(die, False))

    def disputes(self, die: Evidence) -> bool:
        """Whether the GM has corrected this very reading of this very face."""
        answer = ANSWERS.index(die.answer)
        related = [lesson for lesson in self._taught.values() if answer in (lesson.answer, lesson.read_as)]
        if all(lesson.answer == answer for lesson in related):
            return False
        likeness = _likeness(die, related)
        return bool(likeness.max() > max(_THE_SAME, likeness[answer]))

    def match(self, die: Evidence) -> Match | None:
        """The die's chances once lessons are counted in; None if it is like none of them."""
        shapes = die.shapes
        taught = [lesson for lesson in self._taught.values() if shapes[shape_of(ANSWERS[lesson.answer][0])] > 0.002]
        if not taught:
            return None
        likeness = np.maximum(_likeness(die, taught) - _UNRELATED, 0)
        odds = (die.chances + 0.003) * np.exp(_SHARPNESS * likeness)
        trust = min(float(likeness[odds.argmax()]) / (_THE_SAME - _UNRELATED), 1)
        return Match(odds / odds.sum(), trust) if trust else None
