"""The projector and camera as calibration sees them: a few functions, handed in."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.model import Exposure
from calibration.spaces import Array, Size

LONGEST_DELAY_S = 5.0
WORKING_WIDTH = 2400
"""Wider frames are shrunk: more pixels cost memory and add no accuracy that a projector could use."""


@dataclass(frozen=True)
class Rig:
    size: Size
    """The projector's."""
    show: Callable[[Array], None]
    """Projects a grey picture of that size."""
    capture: Callable[[], Array]
    """Waits for a BGR frame that it has not given before."""
    hold: Callable[[Exposure], Exposure | None] = lambda wanted: None
    """Fixes the camera's controls, and gives what is held; None if it has none."""
    clock: Callable[[], float] = time.monotonic
    hz: int = 60
    """The projector's refresh rate. A DLP projector shows its colours in turn, so only whole frames show no bands."""


@dataclass(frozen=True)
class Shot:
    grey: Array
    """At the working resolution."""
    peak: Array
    """A thumbnail of each pixel's brightest channel."""


@dataclass
class Shooter:
    """Shows a picture, and waits until the camera has seen all of it, however late that is."""

    rig: Rig
    camera_size: Size = (0, 0)
    delays: list[float] = field(default_factory=list)
    _last: Array | None = None

    def look(self) -> Shot:
        return self._shot(self._frame())

    def shoot(self, picture: Array) -> Shot | None:
        """None if the camera saw no change."""
        before = self._last if self._last is not None else self.look().peak
        self.rig.show(picture)
        shown_at = self.rig.clock()
        patience = min(LONGEST_DELAY_S, 1 + 3 * max(self.delays)) if self.delays else LONGEST_DELAY_S
        frames = 0
        while (change := _changed_share(before, _thumbnail(frame := self._frame()))) < 0.02:
            frames += 1
            if self.rig.clock() - shown_at > patience and frames > 6:
                return None
        self.delays.append(self.rig.clock() - shown_at)
        for _ in range(8):  # the first changed frame may hold parts of both pictures
            earlier, frame = _thumbnail(frame), self._frame()
            change = max(change, _changed_share(before, _thumbnail(frame)))
            if _changed_share(earlier, _thumbnail(frame)) < 0.1 * change:
                break
        return self._shot(frame)

    def settle(self, picture: Array, seconds: float) -> Shot:
        """For a picture that may look no different from the last."""
        self.rig.show(picture)
        until = self.rig.clock() + seconds
        while self.rig.clock() < until:
            self._frame()
        return self.look()

    def _frame(self) -> Array:
        frame = self.rig.capture()
        size = (frame.shape[1], frame.shape[0])
        if self.camera_size not in ((0, 0), size):
            raise CalibrationError("the camera's picture changed size: calibrate again")
        self.camera_size = size
        return frame

    def _shot(self, frame: Array) -> Shot:
        self._last = _thumbnail(frame)
        return Shot(shrunk(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), WORKING_WIDTH), self._last)


def shrunk(image: Array, widest: int) -> Array:
    """Divided by a whole number, so that it is no wider than `widest`."""
    divisor = -(-image.shape[1] // widest)
    size = (image.shape[1] // divisor, image.shape[0] // divisor)
    return image if divisor == 1 else cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def _thumbnail(frame: Array) -> Array:
    step = max(1, frame.shape[1] // 480)
    sparse = np.ascontiguousarray(frame[::step, ::step])
    brightest = np.maximum(np.maximum(sparse[..., 0], sparse[..., 1]), sparse[..., 2])
    return np.asarray(cv2.blur(brightest, (3, 3)))


def _changed_share(one: Array, other: Array) -> float:
    return float(np.mean(cv2.absdiff(one, other) > 10))
