"""Finds the grid that is drawn in a map's picture: thin lines that cross all of it, evenly spaced both ways."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.spaces import Array
from kiosk.maps.scale import Scale, of_width

_FEWEST_PIXELS, _FEWEST_SQUARES, _CANDIDATES, _WIDEST_LINE = 12, 4, 14, 5
_FAINT = 6
"""In grey levels. No line counts for more than this, so that a long faint one outweighs a short wall."""
_PLAIN = 4.0
"""How far most lines must stand out from the rest of the picture, in its standard deviations."""
_SNAP = 0.06
"""Lines this near the picture's edges, in squares, are taken to lie on them."""


class _Lines(NamedTuple):
    strength: float
    """What most of them reach, both ways."""
    period: float
    firsts: tuple[float, float]


def from_grid(image: Array) -> Scale | None:
    """For a picture of a few thousand pixels a side at most."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    profiles = [_profile(grey), _profile(cv2.transpose(grey))]
    repeats = _repeats(profiles)
    found = [(_fit(profiles, lag, sign), sign) for lag in repeats[:_CANDIDATES] for sign in (1, -1)]
    if not found:
        return None
    best, sign = max(found)
    # Every second line makes a grid too. Floor tiles make a finer one, but it is weaker.
    lags = {round(best.period / parts) for parts in range(2, int(best.period / _FEWEST_PIXELS) + 1)}
    finer = (_fit(profiles, lag, sign) for lag in sorted(lags) if {lag - 1, lag, lag + 1} & set(repeats))
    lines = next((each for each in finer if each.strength >= best.strength / 2), best)
    if lines.strength < _PLAIN:
        return None
    size = (grey.shape[1], grey.shape[0])
    across = size[0] / lines.period
    x, y = (0 if _is_whole(first / lines.period) else round(first / lines.period % 1, 3) for first in lines.firsts)
    return of_width(round(across) if x == 0 and _is_whole(across) else across, size, "grid", (x, y))


def _is_whole(squares: float) -> bool:
    return abs(squares - round(squares)) < _SNAP


def _profile(grey: Array) -> Array:
    """How much lighter each column is than both of its sides, or darker, all the way down."""
    columns = cv2.resize(grey, (grey.shape[1], len(grey) // 4), interpolation=cv2.INTER_AREA).astype(np.int16)
    left, right = (np.roll(columns, by, axis=1) for by in (_WIDEST_LINE, -_WIDEST_LINE))
    ridges = columns - np.clip(columns, np.minimum(left, right), np.maximum(left, right))
    profile = np.clip(ridges, -_FAINT, _FAINT).mean(axis=0)
    profile -= np.median(profile)
    return np.asarray(profile / max(1.48 * float(np.median(np.abs(profile))), 0.05))


def _repeats(profiles: list[Array]) -> list[int]:
    """The distances at which the profiles are like themselves, the most alike first."""
    longest = min(map(len, profiles)) // _FEWEST_SQUARES + 2
    alike = np.zeros(longest)
    for profile in profiles:
        power = np.abs(np.fft.rfft(np.clip(profile, -10, 10), 2 * len(profile))) ** 2
        alike += np.fft.irfft(power)[:longest]
    peaks = [lag for lag in range(_FEWEST_PIXELS, longest - 1) if alike[lag - 1] < alike[lag] >= alike[lag + 1]]
    return sorted((lag for lag in peaks if alike[lag] > 0.3 * alike[peaks].max()), key=lambda lag: -alike[lag])


def _fit(profiles: list[Array], lag: int, sign: int) -> _Lines:
    """The evenly spaced lines, about `lag` apart, that fit best: light ones, or dark ones with a `sign` of -1."""
    periods = lag + np.linspace(-0.8, 0.8, 5 * max(map(len, profiles)) // lag + 1)
    starts = np.arange(lag + 1) + 2  # a line on the very edge is cut in half
    places, sums = [], []
    for profile in profiles:
        steps = np.rint(periods[:, None] * np.arange((len(profile) - 4) // (lag + 0.8))).astype(int)
        smooth = np.convolve(sign * profile, (0.5, 1, 0.5), "same").astype(np.float32)
        places.append(steps)
        sums.append(sliding_window_view(np.pad(smooth, (0, lag)), len(starts))[steps + starts[0]].mean(axis=1))
    best = int(np.argmax(sums[0].max(axis=1) + sums[1].max(axis=1)))
    firsts, strengths = [], []
    for profile, steps, fits in zip(profiles, places, sums, strict=True):
        firsts.append(int(starts[fits[best].argmax()]))
        beside = (sign * profile).take(firsts[-1] + steps[best] + np.array([[-1], [0], [1]]), mode="clip")
        strengths.append(float(np.quantile(beside.max(axis=0), 0.35)))
    return _Lines(min(strengths), float(periods[best]), (firsts[0] + 0.5, firsts[1] + 0.5))
