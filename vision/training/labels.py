"""What is known of each training picture."""

import numpy as np

from vision.geometry import OUTLINE_POINTS
from vision.reading import Array, Box

TABLE_PX, MOST_DICE, MOST_CLOSE_UP_PX = 96, 12, 176
NO_DIE = -1
CLOSE_UP = np.dtype(
    [
        ("kind", "i1"),
        ("value", "i1"),
        ("pips", "?"),
        ("ornate", "?"),
        ("covered", "?"),
        ("real", "?"),
        ("upright", "?"),
        ("settled", "?"),
        ("lean", "f4", 2),
        ("top", "f4", 2),
        ("face", "f4", (2, 2)),
        ("corners", "f4", (3, 2)),
        ("outline", "f4", (OUTLINE_POINTS, 2)),
    ]
)
TABLE = np.dtype([("count", "i1"), ("boxes", "f4", (MOST_DICE, 4))])


def box_of(label: Array) -> Box:
    """Round the thing in the middle of a close-up."""
    return Box(*label["outline"].min(0), *np.ptp(label["outline"], axis=0))
