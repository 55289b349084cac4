"""All that has been seen of one candidate, and what it adds up to."""

from dataclasses import dataclass, field

import numpy as np

from vision.classes import ANSWERS, NOT_A_DIE, SHAPES
from vision.closeup import CloseUp
from vision.locating import Glance, Pose
from vision.reading import Array, Box, Kind

_FIRST_GLANCE_WEIGHT = 0.5
"""It is aimed by the finder's rough box; later ones are centred."""


@dataclass
class Evidence:
    close_up: CloseUp
    finder_score: float
    vouched_for: bool = False
    """The GM says that it is a die."""
    poses: list[Pose] = field(default_factory=list)
    odds: list[Array] = field(default_factory=list)

    def _mean(self, values: list[Array] | list[float] | list[Box]) -> Array:
        if len(values) == 1:
            return np.asarray(values[0])
        weights = np.array([_FIRST_GLANCE_WEIGHT, *[1] * (len(values) - 1)])
        return np.asarray(weights @ np.array(values) / weights.sum())

    def glances(self, up_to: int) -> list[Glance]:
        return [Glance(self.close_up, self.box, number) for number in range(len(self.poses), up_to)]

    @property
    def box(self) -> Box:
        return Box(*self._mean([pose.box for pose in self.poses]).tolist()) if self.poses else self.close_up.box

    @property
    def shapes(self) -> Array:
        return self._mean([pose.shapes for pose in self.poses])

    @property
    def ornate(self) -> float:
        return float(self._mean([pose.ornate for pose in self.poses]))

    @property
    def unsound(self) -> float:
        return float(self._mean([pose.unsound for pose in self.poses]))

    @property
    def chances(self) -> Array:
        return self._mean(self.odds)

    @property
    def answer(self) -> tuple[Kind, int]:
        return ANSWERS[int(self.chances.argmax())]

    @property
    def shape(self) -> Kind:
        return SHAPES[int(self.shapes[:NOT_A_DIE].argmax())]

    @property
    def best_pose(self) -> Pose:
        """The one that speaks most for the answer."""
        return self.poses[int(np.array(self.odds)[:, self.chances.argmax()].argmax())]
