"""What the reader says about a die, and what it is told about the camera."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
Kind = Literal["d4", "d6", "d8", "d10", "d12", "d20", "d100"]
KINDS: tuple[Kind, ...] = ("d4", "d6", "d8", "d10", "d12", "d20", "d100")
COUNTER_KINDS: tuple[Kind, ...] = ("d4", "d6", "d8", "d10")
SURE = 0.9
"""The confidence from which the GM is not asked."""


def values_of(kind: Kind) -> range:
    """A d10's 0 is 10, and a tens die's 00 is 100."""
    return range(10, 101, 10) if kind == "d100" else range(1, int(kind[1:]) + 1)


class Box(NamedTuple):
    """A rectangle in camera pixels."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: tuple[float, float], side: float) -> "Box":
        return cls(centre[0] - side / 2, centre[1] - side / 2, side, side)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def size(self) -> float:
        return max(self.w, self.h)

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        width = min(self.x + self.w, other.x + other.w) - max(self.x, other.x)
        height = min(self.y + self.h, other.y + other.h) - max(self.y, other.y)
        common = max(width, 0) * max(height, 0)
        return common / (self.w * self.h + other.w * other.h - common) if common else 0.0


class Viewpoint(NamedTuple):
    """Where the camera hangs: the pixel straight below it, and its height over the table in pixels."""

    x: float
    y: float
    height: float


@dataclass(frozen=True)
class Reading:
    box: Box
    kind: Kind
    value: int | None
    confidence: float
    sure: bool
    top: tuple[float, float] = (0.0, 0.0)
    """The centre of the top face (a d4's apex), in camera pixels."""
    colour: tuple[int, int, int] = (128, 128, 128)
    """The body's colour as the camera saw it: blue, green, red."""

    def __post_init__(self) -> None:
        # NumPy's scalars pass for Python's own everywhere but in JSON, so none is let in.
        plain = {
            "box": Box(*map(float, self.box)),
            "value": None if self.value is None else int(self.value),
            "confidence": float(self.confidence),
            "sure": bool(self.sure),
            "top": tuple(map(float, self.top)),
            "colour": tuple(map(int, self.colour)),
        }
        for name, value in plain.items():
            object.__setattr__(self, name, value)

    @property
    def phase(self) -> int | None:
        return self.value if self.kind in COUNTER_KINDS else None
