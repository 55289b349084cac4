"""All that has been seen of one candidate, and what it adds up to."""

from typing import Any

import numpy as np

from vision.classes import ANSWERS, NOT_A_DIE, SHAPES
from vision.closeup import CloseUp
from vision.locating import Glance, Pose
from vision.reading import Array, Box, Kind

_FIRST_GLANCE_WEIGHT = 0.5
"""It is aimed by the finder's rough box; later ones are centred."""


def _mean(values: list[Any]) -> Any:
    if len(values) == 1:
        return values[0]
    weights = np.array([_FIRST_GLANCE_WEIGHT, *[1] * (len(values) - 1)])
    return weights @ np.array(values) / weights.sum()


class Evidence:
    """`box`, `shapes`, `ornate`, `unsound`, `chances` and `face_score` are means over the glances so far."""

    def __init__(
        self, close_up: CloseUp, finder_score: float, die_px: float | None = None, vouched_for: bool = False
    ) -> None:
        """`die_px` is an ordinary die's width in the whole picture. What is `vouched_for` is examined in full."""
        self.close_up, self.finder_score, self.die_px, self.vouched_for = close_up, finder_score, die_px, vouched_for
        self.box = close_up.box
        self.checker_score: float | None = None
        self.poses: list[Pose] = []
        self.odds: list[Array] = []
        self._face_scores: list[float] = []

    def add_pose(self, pose: Pose) -> None:
        self.poses.append(pose)
        self.box = Box(*map(float, _mean([pose.box for pose in self.poses])))
        self.shapes: Array = _mean([pose.shapes for pose in self.poses])
        self.ornate, self.unsound = map(float, _mean([(pose.ornate, pose.unsound) for pose in self.poses]))

    def add_face(self, odds: Array, face_score: float) -> None:
        self.odds.append(odds)
        self._face_scores.append(face_score)
        self.face_score = float(_mean(self._face_scores))
        self.chances: Array = _mean(self.odds)
        self.answer = ANSWERS[likeliest := int(self.chances.argmax())]
        self.legibility = float(self.chances[likeliest])
        self.best_pose = max(zip(self.odds, self.poses, strict=False), key=lambda seen: seen[0][likeliest])[1]

    def glances(self, up_to: int) -> list[Glance]:
        return [Glance(self.close_up, self.box, number) for number in range(len(self.poses), up_to)]

    @property
    def shape(self) -> Kind:
        return SHAPES[int(self.shapes[:NOT_A_DIE].argmax())]
