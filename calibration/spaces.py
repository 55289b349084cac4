"""Points in the rig's three spaces. Each is a type of its own, so that mixing them up fails the type check."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]
"""Width and height in pixels."""


class CameraPoint(NamedTuple):
    """Pixels of the camera's full picture."""

    x: float
    y: float


class TablePoint(NamedTuple):
    """Millimetres on the table, from the point below the camera."""

    x: float
    y: float


class ProjectorPoint(NamedTuple):
    """Pixels of the projected picture."""

    x: float
    y: float
