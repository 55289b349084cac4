"""Noise and colours for everything that is drawn."""

import colorsys
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Array

_SIDE = 256
LUMA = np.array([0.114, 0.587, 0.299], np.float32)


@cache
def _tile(slope: float) -> Array:
    """Seamless noise of unit variance; a steeper slope is smoother."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(_SIDE), np.fft.fftfreq(_SIDE)))
    spectrum = np.fft.rfft2(np.random.default_rng(round(slope * 10)).normal(size=(_SIDE, _SIDE)))
    tile = np.fft.irfft2(spectrum * (frequency + 0.015) ** -slope * np.exp(-((frequency / 0.25) ** 2)))
    return np.asarray((tile - tile.mean()) / tile.std(), np.float32)


def noise(rng: Generator, shape: tuple[int, ...], grain: float, slope: float = 2.0, stretch: float = 1.0) -> Array:
    """A noise picture whose finest detail is about twice `grain` pixels, drawn out along a random direction."""
    angle = rng.uniform(0, np.pi)
    cos, sin = np.cos(angle) / grain, np.sin(angle) / grain
    x, y = rng.uniform(0, _SIDE, 2)
    to_tile = np.array([[cos / stretch, sin / stretch, x], [-sin, cos, y]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(_tile(slope), to_tile, (shape[1], shape[0]), flags=flags, borderMode=cv2.BORDER_WRAP)


def solid_noise(rng: Generator, points: Array, scale: float, slope: float, stretch: float = 1.0) -> Array:
    """Noise at 3 x height x width points, so that it wraps round a body's edges."""
    axes = rng.normal(size=(2, 3))
    axes *= scale / np.linalg.norm(axes, axis=1, keepdims=True) / [[stretch], [1]]
    u, v = (axes.astype(np.float32) @ points.reshape(3, -1)).reshape(2, *points.shape[1:])
    x, y = rng.uniform(0, _SIDE, 2).tolist()
    return cv2.remap(_tile(slope), u + x, v + y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Generator) -> Array:
    """Blue, green and red from 0 to 1, with the whites, blacks and greys that real things often are."""
    pick = rng.random()
    if pick < 0.17:
        return hsv(rng.normal(0.12, 0.08), rng.uniform(0, 0.3), rng.uniform(0.75, 1))
    if pick < 0.27:
        return hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.04, 0.25))
    if pick < 0.32:
        return hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.25, 0.75))
    return hsv(rng.random(), rng.uniform(0.25, 1), rng.uniform(0.25, 1))


def pen(colour: Array) -> list[float]:
    """A colour as OpenCV's drawing functions take it."""
    return [float(channel) * 255 for channel in colour]


def to_bytes(picture: Array) -> Array:
    return np.asarray(np.clip(picture, 0, 255), np.uint8)
