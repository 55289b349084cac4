"""Measures of a camera's picture: sharpness, clipping and flicker."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.light import CLIPPED_LEVEL
from hardware.camera import Image

SHARP_EDGE_PX = 4.0
"""A perfect edge measures 2, and one under a Gaussian blur of two pixels about 4."""
STEADY = 0.02

_WINDOW = np.ones((15, 15), np.uint8)
_LEAST_CONTRAST = 40


def middle(image: Image, width: int, height: int) -> Image:
    top, left = max(0, (image.shape[0] - height) // 2), max(0, (image.shape[1] - width) // 2)
    return image[top : top + height, left : left + width]


def edge_width(image: Image) -> float | None:
    """Over how many pixels the sharpest edges rise, whatever their contrast. None if there are no edges."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    contrast = cv2.morphologyEx(cv2.blur(grey, (2, 2)), cv2.MORPH_GRADIENT, _WINDOW)
    edges = contrast >= _LEAST_CONTRAST
    if edges.mean() < 0.002:
        return None
    slope = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)) / 8
    return float(np.quantile(contrast[edges] / (cv2.dilate(slope, _WINDOW)[edges] + 1e-3), 0.25))


def clipped_share(image: Image) -> float:
    return float(np.mean(image[::4, ::4].max(axis=2) >= CLIPPED_LEVEL))


def flicker(previews: Sequence[Image]) -> float:
    """By what share whole rows change from frame to frame. Medians leave out a passing hand."""
    greys = np.stack([cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[::2, ::4] for image in previews]).astype(np.float32) + 8
    rows = np.median(greys / greys.mean(axis=0), axis=2)
    return float(np.median(rows.std(axis=0)))
