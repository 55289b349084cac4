"""Finds the grid that is drawn in a map's picture: thin lines that cross all of it, evenly spaced both ways."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.spaces import Array
from kiosk.maps.images import shrunk
from kiosk.maps.scale import Scale, of_width

_WORKING_SIDE = 2400
_FEWEST_PIXELS, _FEWEST_SQUARES, _CANDIDATES = 12, 4, 14
_FAINT = 6
"""In grey levels. No line counts for more than this, so that a long faint one outweighs a short wall."""
_PLAIN = 4.0
"""How far most lines must stand out from the rest of the picture, in its standard deviations."""
_SNAP = 0.06
"""Lines this near the picture's edges, in squares, are taken to lie on them."""


class _Lines(NamedTuple):
    strength: float
    period: float
    firsts: tuple[float, float]


def from_grid(image: Array) -> Scale | None:
    grey = cv2.cvtColor(shrunk(image, _WORKING_SIDE), cv2.COLOR_BGR2GRAY)
    profiles = [_profile(grey), _profile(cv2.transpose(grey))]
    found = [_fit([sign * each for each in profiles], lag) for lag in _repeats(profiles) for sign in (1, -1)]
    best = max((each.strength for each in found), default=0)
    if best < _PLAIN:
        return None
    # Every second line is a grid too, and floor tiles make a finer but weaker one.
    lines = min(
        (each for each in found if each.strength >= 0.6 * best), key=lambda each: (round(each.period), -each.strength)
    )
    size = (grey.shape[1], grey.shape[0])
    across = size[0] / lines.period
    x, y = (0 if _is_whole(first / lines.period) else round(first / lines.period % 1, 3) for first in lines.firsts)
    return of_width(round(across) if x == 0 and _is_whole(across) else across, size, "grid", (x, y))


def _is_whole(squares: float) -> bool:
    return abs(squares - round(squares)) < _SNAP


def _profile(grey: Array) -> Array:
    """How much lighter each column is than those beside it, all the way down."""
    ridges = cv2.subtract(cv2.blur(grey, (1, 5)), cv2.blur(grey, (11, 5)), dtype=cv2.CV_16S)[::2]
    profile = np.clip(ridges, -_FAINT, _FAINT).mean(axis=0)
    profile -= np.median(profile)
    return np.asarray(profile / max(1.48 * float(np.median(np.abs(profile))), 0.02))


def _repeats(profiles: list[Array]) -> list[int]:
    """The distances at which the profiles are most like themselves, and the first such distances."""
    longest = min(map(len, profiles)) // _FEWEST_SQUARES + 2
    alike = np.zeros(longest)
    for profile in profiles:
        power = np.abs(np.fft.rfft(np.clip(profile, -10, 10), 2 * len(profile))) ** 2
        alike += np.fft.irfft(power)[:longest]
    peaks = [lag for lag in range(_FEWEST_PIXELS, longest - 1) if alike[lag - 1] < alike[lag] >= alike[lag + 1]]
    return sorted(peaks, key=lambda lag: -alike[lag])[:_CANDIDATES]


def _fit(profiles: list[Array], lag: int) -> _Lines:
    """The evenly spaced lines, about `lag` apart, that fit best. Their strength is what most of them reach."""
    periods = lag + np.linspace(-0.8, 0.8, 5 * max(map(len, profiles)) // lag + 1)
    starts = np.arange(lag + 1) + 2  # a line on the very edge is cut in half
    teeth = []
    for profile in profiles:
        steps = np.rint(periods[:, None] * np.arange((len(profile) - 4) // (lag + 0.8))).astype(int)
        teeth.append(np.pad(profile.astype(np.float32), (0, lag))[steps[:, None, :] + starts[:, None]])
    means = [each.mean(axis=2) for each in teeth]
    best = int(np.argmax(means[0].max(axis=1) + means[1].max(axis=1)))
    x, y = (int(each[best].argmax()) for each in means)
    strength = min(float(np.quantile(each[best, start], 0.3)) for each, start in zip(teeth, (x, y), strict=True))
    return _Lines(strength, float(periods[best]), (float(starts[x]) + 0.5, float(starts[y]) + 0.5))
