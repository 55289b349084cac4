"""Reads the faces that the locator pointed at."""

from collections.abc import Sequence

import numpy as np

from vision import geometry
from vision.classes import ANSWERS, FACES, NO_FACE, NOT_A_DIE, shape_of
from vision.locating import Pose
from vision.networks import Network, softmax
from vision.reading import Array

_WORTH_READING = 0.02
_D4_ROLLS = 4


class FaceReader:
    def __init__(self, network: str) -> None:
        self._polar = Network(network)
        self._triangle = Network("triangle")
        self._shapes = np.array([shape_of(face.kind) for face in FACES])
        self._answers = np.array([[face[:2] == answer for answer in ANSWERS] for face in FACES], float)

    def read(self, poses: Sequence[Pose]) -> tuple[Array, Array]:
        """For each pose, the chance of each answer, and the log odds that the face is a die's (0 for a d4).

        What the chances lack of 1 is the chance that it cannot be read.
        """
        odds, face_scores = np.zeros((len(poses), len(ANSWERS))), np.zeros(len(poses))
        shapes = [pose.shapes[:NOT_A_DIE] / (pose.shapes[:NOT_A_DIE].sum() + 1e-12) for pose in poses]
        tops = [(n, top) for n, pose in enumerate(poses) if 1 - shapes[n][0] > _WORTH_READING for top in pose.tops]
        if tops:
            views = [geometry.polar_view(poses[n].image, top.centre, top.face) for n, top in tops]
            scores, die_scores = self._polar(geometry.normalised(views))
            seen = softmax(scores.reshape(len(tops), -1)).reshape(scores.shape).sum((2, 3))
            for (n, top), faces, die_score in zip(tops, seen, die_scores.mean((1, 2, 3)), strict=True):
                face_scores[n] += die_score * top.mass * (1 - shapes[n][0])
                fits = faces[:NO_FACE] * (shapes[n][self._shapes] + 1e-3)
                odds[n] += (
                    fits @ self._answers * (top.mass * (1 - faces[NO_FACE]) * (1 - shapes[n][0]) / (fits.sum() + 1e-3))
                )
        d4s = [n for n in range(len(poses)) if shapes[n][0] > _WORTH_READING]
        for n, rolls in zip(d4s, self._d4_rolls([poses[n] for n in d4s]), strict=True):
            odds[n, :_D4_ROLLS] = rolls * shapes[n][0] * min(poses[n].tops[0].mass / 0.9, 1)
        return odds, face_scores

    def _d4_rolls(self, poses: Sequence[Pose]) -> Array:
        """Every face in view votes, by its area."""
        votes = np.zeros((len(poses), _D4_ROLLS))
        faces = [
            (n, *face) for n, pose in enumerate(poses) for face in geometry.d4_faces(pose.tops[0].centre, pose.corners)
        ]
        if faces:
            views = [geometry.triangle_view(poses[n].image, triangle) for n, triangle, _ in faces]
            chances = softmax(self._triangle(geometry.normalised(views))[0].reshape(len(faces), -1))
            for (n, _, share), chance in zip(faces, chances, strict=True):
                votes[n] += np.log(chance + 0.005) * min(2.2 * share, 1)
        return softmax(votes)
