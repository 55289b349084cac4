"""What every camera offers. Its methods may be called from any thread."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import cv2
from numpy.typing import NDArray

from hardware.health import Health

Image = NDArray[Any]
"""BGR, uint8. Frames are shared between callers: copy one before drawing on it."""

PREVIEW_WIDTH = 640


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    taken_at: float
    """By `time.monotonic()`. No two frames of one camera share it."""
    full_size: tuple[int, int]
    """Width and height at full resolution."""

    @property
    def scale(self) -> float:
        """Full-resolution pixels to one pixel of this image."""
        return float(self.full_size[0] / self.image.shape[1])


@dataclass(frozen=True)
class Controls:
    """What a camera holds fixed. None leaves the choice to the camera, or means that it has no such control."""

    exposure_us: int | None = None
    gain: float | None = None
    focus: float | None = None
    """In the camera's own unit."""
    colour_gains: tuple[float, float] | None = None
    """Red and blue."""


class Camera(ABC):
    @abstractmethod
    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        """The newest frame, at most PREVIEW_WIDTH wide, if it was taken later than `after`. Cheap; never raises."""

    @abstractmethod
    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        """The newest frame at full resolution, taken later than `after`. Raises HardwareError if none comes."""

    @abstractmethod
    def health(self) -> Health:
        """Never blocks."""

    def lock(self, wanted: Controls) -> Controls | None:
        """Holds the given controls, and the rest at what the camera picks for the scene before it now.

        Takes up to a few seconds. Gives what is now held, also after a replug; None if the camera has no controls.
        """
        return None

    def close(self) -> None:  # noqa: B027 (most stand-ins hold nothing)
        """Lets the device go. Safe to call twice."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def preview_size(full_size: tuple[int, int]) -> tuple[int, int]:
    """The full size divided by a whole number, which is the fast case for averaging."""
    width, height = full_size
    divisor = -(-width // PREVIEW_WIDTH)
    return max(1, width // divisor), max(1, height // divisor)


def shrink(image: Image, full_size: tuple[int, int] | None = None) -> Image:
    """The preview of a picture, which may already be smaller than its `full_size`."""
    size = (image.shape[1], image.shape[0])
    wanted = preview_size(full_size or size)
    return image if size == wanted else cv2.resize(image, wanted, interpolation=cv2.INTER_AREA)
