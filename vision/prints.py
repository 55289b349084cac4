"""Prints: a face or a token unrolled into rings, which can be compared at every turn at once."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from vision import geometry
from vision.evidence import Evidence
from vision.geometry import ANGLES, RADII
from vision.reading import Array, Box

_RADII = (np.arange(RADII) + 0.5) / RADII


def _tries(rings: list[tuple[int, float]], zooms: tuple[float, ...]) -> Array:
    shifts = np.vstack([[0, 0], *(geometry.compass(count) * radius for count, radius in rings)])
    return np.array([(*shift, zoom) for zoom, shift in product(zooms, shifts)], np.float32)


class Recipe(NamedTuple):
    tries: Array
    """Where the middle may really be, in radii from where it seems to be, and how large. The first is no change."""
    weights: Array
    """For each radius."""
    blurs: tuple[float, float]
    """Detail between these sizes is kept, in radii."""


FACE = Recipe(
    _tries([(6, 0.055), (12, 0.11)], (1.0, 0.93, 1.07)),
    np.sqrt(_RADII) * np.exp(-((_RADII / 0.3) ** 2) / 2),  # the ornament at the rim is the same on every face
    (0.045, 0.18),
)
WHOLE = Recipe(_tries([(6, 0.09), (12, 0.18), (18, 0.27)], (1.0, 0.88, 1.13)), np.sqrt(_RADII), (0.06, 0.4))


class Patch(NamedTuple):
    """The part of a picture that a print is taken from."""

    image: Array
    centre: Array
    axes: Array
    recipe: Recipe

    @classmethod
    def top_face(cls, die: Evidence) -> "Patch":
        best = die.best_pose
        near = 0.12 * best.box.size
        tops = [pose.tops[0] for pose in die.poses if np.hypot(*(pose.tops[0].centre - best.tops[0].centre)) < near]
        face = np.mean([top.face for top in tops], 0)
        if die.shape == "d4":  # it has no top face: all round its apex stands in
            face = np.eye(2) * best.box.size * 0.7
        return cls(best.image, np.mean([top.centre for top in tops], 0), face, FACE)

    @classmethod
    def whole(cls, image: Array, box: Box) -> "Patch":
        return cls(image, np.array(box.centre), np.eye(2) * (box.w + box.h) * 0.22, WHOLE)

    def tint(self) -> Array:
        """The colour, whatever the brightness."""
        colour = np.log(np.array(cv2.mean(geometry.polar_view(self.image, self.centre, self.axes * 0.6))[:3]) + 12)
        return np.asarray(colour - colour.mean(), np.float32)

    def rings(self, loosely: bool = False) -> Array:
        """Try x angle x radius, each try of unit length. Only `loosely` is there more than one."""
        tries, weights, blurs = self.recipe
        tries = tries if loosely else tries[:1]
        radius = float(np.sqrt(np.trace(self.axes @ self.axes) / 2))
        grey = cv2.cvtColor(self.image, cv2.COLOR_BGR2GRAY).astype(np.float32)
        fine, coarse = (cv2.GaussianBlur(grey, (0, 0), radius * blur) for blur in blurs)
        spokes, middles = (
            (self.axes @ geometry.polar_grid()).astype(np.float32),
            tries[:, :2] @ self.axes.T + self.centre,
        )
        x, y = spokes[:, None] * tries[:, 2:] + middles.T[..., None].astype(np.float32)
        rings = cv2.remap(fine - coarse, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        rings, weights = rings.reshape(-1, ANGLES, RADII), weights.astype(np.float32)
        rings = (rings - (rings.mean(1) @ weights**2 / (weights @ weights))[:, None, None]) * weights
        return np.asarray(rings / (np.sqrt((rings**2).sum((1, 2), keepdims=True)) + 1e-6))


_TURNS = np.exp(-2j * np.pi * np.outer(np.arange(ANGLES // 2 + 1), np.arange(ANGLES)) / ANGLES).astype(np.complex64)
_COUNTED = np.array([1, *[2] * (ANGLES // 2 - 1), 1], np.float32)[:, None] / ANGLES
_BACK = (_TURNS * _COUNTED).T
"""The Fourier transform over the angle and back, as matrices: at this length they are quicker than an FFT."""


def spectra(rings: Array) -> Array:
    """Frequency over the angle x print x radius."""
    flat = rings.astype(np.float32).transpose(1, 0, 2).reshape(ANGLES, len(rings) * RADII)
    return np.asarray((_TURNS @ flat).reshape(len(_TURNS), len(rings), RADII))


def correlations(taught: Array, seen: Array) -> Array:
    """Both are spectra. For each taught print, its best correlation over every try and turn of the one seen."""
    products = (taught @ seen.conj().transpose(0, 2, 1)).reshape(len(taught), -1)
    back = _BACK[:, : len(taught)]
    turned = np.hstack([back.real, back.imag]) @ np.vstack([products.real, products.imag])
    return np.asarray(turned.max(0).reshape(taught.shape[1], -1).max(1))
