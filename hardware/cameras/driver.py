"""What a camera driver owes the supervisor: blocking reads of pictures, which are decoded only if someone looks."""

import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable

import cv2
import numpy as np

from hardware.camera import Controls, Image, shrink

READ_TIMEOUT = 2.0
PROJECTOR_FRAME_US = 16_667
LONGEST_EXPOSURE_US = 200_000


class Picture:
    """A frame held as pixels. With `full` left out, only its preview was fetched."""

    def __init__(self, size: tuple[int, int], small: Image | None = None, full: Image | None = None) -> None:
        self.size = size
        self.taken_at = time.monotonic()
        self.has_full = full is not None
        self._small, self._full = small, full
        self._sample = full[::8] if small is None and full is not None else small

    @staticmethod
    def of(image: Image, small: Image | None = None) -> "Picture":
        return Picture((image.shape[1], image.shape[0]), small, image)

    def small(self) -> Image | None:
        """None if the picture turns out to be damaged."""
        if self._small is None and self._full is not None:
            self._small = shrink(self._full)
        return self._small

    def full(self) -> Image | None:
        return self._full

    def fingerprint(self) -> int:
        """Equal for a repeated frame. Sensor noise makes it differ between real ones."""
        return 0 if self._sample is None else zlib.crc32(np.ascontiguousarray(self._sample).data)


class JpegPicture(Picture):
    def __init__(self, data: bytes, size: tuple[int, int]) -> None:
        super().__init__(size)
        self.has_full = True
        self._data = data

    def small(self) -> Image | None:
        if self._small is None:
            reduced = self._full if self._full is not None else self._decode(_reduction(self.size[0]))
            self._small = None if reduced is None else shrink(reduced, self.size)
        return self._small

    def full(self) -> Image | None:
        if self._full is None:
            self._full = self._decode(cv2.IMREAD_COLOR)
        return self._full

    def fingerprint(self) -> int:
        return zlib.crc32(self._data)

    def _decode(self, flags: int) -> Image | None:
        try:
            return cv2.imdecode(np.frombuffer(self._data, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
        except cv2.error:
            return None


def _reduction(width: int) -> int:
    """The decoder can skip most of its work when asked for a half, a quarter or an eighth."""
    for widest, flags in ((640, cv2.IMREAD_COLOR), (1920, cv2.IMREAD_REDUCED_COLOR_2)):
        if width <= widest:
            return flags
    return cv2.IMREAD_REDUCED_COLOR_4 if width <= 4480 else cv2.IMREAD_REDUCED_COLOR_8


Publish = Callable[[Picture | None], None]


class Driver(ABC):
    """One connection to a camera: made by the constructor, used by one thread, and dropped at its first error."""

    name: str
    can_freeze = True
    """False where the same picture again and again is normal."""
    starts_locked = False
    """True if it locks its controls even before any were asked for."""

    @abstractmethod
    def read(self, full: bool) -> Picture | None:
        """The next picture, or None for a damaged one. Raises HardwareError after READ_TIMEOUT without any."""

    def lock(self, wanted: Controls, publish: Publish) -> Controls | None:
        """As `Camera.lock`. Pictures read on the way go to `publish`."""
        return None

    @abstractmethod
    def close(self) -> None: ...


def without_banding(exposure_us: float) -> int:
    """The whole number of projector frames that fits in an exposure; a shorter exposure stays as it is."""
    whole = int(min(exposure_us, LONGEST_EXPOSURE_US) * 1.01 // PROJECTOR_FRAME_US)
    return whole * PROJECTOR_FRAME_US or round(exposure_us)
