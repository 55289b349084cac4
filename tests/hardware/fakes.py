"""A camera and a strip that exist only in memory."""

import threading
import time

from hardware.camera import Camera, Frame, Image, shrink
from hardware.errors import HardwareError
from hardware.health import Health, Status
from hardware.strip import Lights, Strip


class FakeCamera(Camera):
    """Shows the picture that it was last given. None unplugs it."""

    def __init__(self, image: Image | None = None) -> None:
        self._changed = threading.Condition()
        self.show(image)

    def show(self, image: Image | None) -> None:
        with self._changed:
            self._pictures = None if image is None else (image, shrink(image))
            self._changed.notify_all()

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        return self._take(after, timeout, small=True)

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        frame = self._take(after, timeout, small=False)
        if frame is None:
            raise HardwareError("fake camera: no picture")
        return frame

    def health(self) -> Health:
        return Health(Status.OK, "fake camera") if self._pictures else Health(Status.ABSENT, "fake camera", "unplugged")

    def close(self) -> None:
        self.show(None)

    def _take(self, after: float, timeout: float, small: bool) -> Frame | None:
        deadline = time.monotonic() + timeout
        with self._changed:
            while (now := time.monotonic()) <= after or self._pictures is None:
                if now >= deadline:
                    return None
                self._changed.wait((min(after, deadline) if now <= after else deadline) - now)
            full, preview = self._pictures
            return Frame(preview if small else full, now, (full.shape[1], full.shape[0]))


class FakeStrip(Strip):
    def __init__(self) -> None:
        self.lights = Lights()

    def show(self, lights: Lights) -> None:
        self.lights = lights

    def health(self) -> Health:
        return Health(Status.OK, "fake strip")

    def close(self) -> None:
        self.lights = Lights()
