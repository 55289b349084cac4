"""The GM's one measurement, which gives the scale where calibration found none."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, TypeAdapter

from calibration.model import Calibration
from calibration.spaces import Array, Size
from kiosk.store.versioned import VersionedFile

SHORTEST_MM, LONGEST_MM = 50, 1000
_SHARE = 0.25
"""Of the screen's width: short enough for a school ruler on most tables."""
_BUMP = 0.03


@dataclass(frozen=True)
class Measurement:
    millimetres: Annotated[float, Field(ge=SHORTEST_MM, le=LONGEST_MM)]
    corners: tuple[tuple[float, float], ...] = ()
    """Where the camera saw the projection then, as shares of its picture. Empty for a screen with no camera."""

    def holds_for(self, calibration: Calibration | None) -> bool:
        """It outlasts a bump, but not a new mounting."""
        now = corners_of(calibration)
        return len(now) == len(self.corners) and bool(np.allclose(now, self.corners, rtol=0, atol=_BUMP))


def corners_of(calibration: Calibration | None) -> tuple[tuple[float, float], ...]:
    if calibration is None:
        return ()
    width, height = calibration.camera_size
    return tuple((x / width, y / height) for x, y in calibration.corners)


def line_on(screen: Size) -> Array:
    """The ends of the line to measure, in the screen's pixels."""
    return np.multiply([[0.5 - _SHARE / 2, 0.4], [0.5 + _SHARE / 2, 0.4]], screen)


def measurement_file(folder: Path) -> VersionedFile[Measurement]:
    adapter = TypeAdapter(Measurement)
    return VersionedFile(folder / "ruler.json", adapter.validate_python, adapter.dump_python, max_bytes=4000)
