"""The lens model and homographies, on arrays of points shaped (n, 2)."""

from dataclasses import dataclass

import numpy as np

from calibration.spaces import Array, Size

Matrix = tuple[tuple[float, ...], ...]


def as_matrix(array: Array) -> Matrix:
    return tuple(tuple(float(value) for value in row) for row in array / array[2, 2])


def transform(homography: Matrix | Array, points: Array) -> Array:
    matrix = np.asarray(homography, float)
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[:, :2] / mapped[:, 2:])


def rescaling(old: Size, new: Size) -> Array:
    """The homography between the pixel centres of one picture at two resolutions."""
    x, y = new[0] / old[0], new[1] / old[1]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def corners_of(size: Size) -> Array:
    """Clockwise from the top left."""
    right, bottom = size[0] - 1, size[1] - 1
    return np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], float)


@dataclass(frozen=True)
class Lens:
    """Radial distortion about the picture's centre, with the radius in half-diagonals."""

    k1: float = 0.0
    k2: float = 0.0

    def straighten(self, points: Array, size: Size) -> Array:
        """Where an ideal lens would show these camera pixels."""
        half = np.array(size) / 2
        offset = points - half
        squared = (offset**2).sum(1, keepdims=True) / (half @ half)
        return np.asarray(half + offset * (1 + squared * (self.k1 + self.k2 * squared)))

    def bend(self, points: Array, size: Size) -> Array:
        """The inverse of `straighten`, by Newton's method. Far outside the picture it is only rough."""
        half = np.array(size) / 2
        offset = points - half
        wanted = np.clip(np.linalg.norm(offset, axis=1, keepdims=True) / np.linalg.norm(half), 1e-9, 1.2)
        radius = wanted
        for _ in range(6):
            squared = radius**2
            slope = np.maximum(1 + squared * (3 * self.k1 + 5 * self.k2 * squared), 0.2)
            radius = radius - (radius * (1 + squared * (self.k1 + self.k2 * squared)) - wanted) / slope
        return np.asarray(half + offset * radius / wanted)
