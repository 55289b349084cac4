"""Opens the camera and the strip that the command line or the settings name."""

import threading
import time
from pathlib import Path

from hardware.camera import Camera, Controls, Frame, Image
from hardware.cameras.choose import open_camera
from hardware.errors import HardwareError
from hardware.health import Health, Status
from hardware.strip import Lights, NoStrip, Strip
from hardware.strips.adalight import AdalightStrip
from hardware.strips.frames import Wiring
from kiosk.store.settings import Settings
from vision.errors import VisionError

FIRST_FRAME_TIMEOUT = 15.0


class ChosenCamera(Camera):
    """The camera that the settings name, whichever that is just now."""

    def __init__(self, settings: Settings, controls: Controls | None) -> None:
        self._settings, self._camera = settings.camera, camera_for(None, settings, controls)

    def follow(self, settings: Settings) -> None:
        """A source that can never work is refused, and the camera in use stays."""
        if settings.camera != self._settings:
            before, self._camera, self._settings = self._camera, camera_for(None, settings), settings.camera
            threading.Thread(target=before.close, name="closing a camera", daemon=True).start()

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        return self._camera.preview(after, timeout)

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        return self._camera.capture(after, timeout)

    def health(self) -> Health:
        return self._camera.health()

    def lock(self, wanted: Controls) -> Controls | None:
        return self._camera.lock(wanted)

    def close(self) -> None:
        self._camera.close()


class ChosenStrip(Strip):
    """The strip that the settings name, whichever that is just now."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._strip = settings.strip, strip_for(None, settings)

    def follow(self, settings: Settings) -> None:
        if settings.strip != self._settings:
            self._strip.close()  # first: two writers on one port would garble its frames
            self._strip = NoStrip()
            self._settings, self._strip = settings.strip, strip_for(None, settings)

    def show(self, lights: Lights) -> None:
        self._strip.show(lights)

    def health(self) -> Health:
        return self._strip.health()

    def close(self) -> None:
        self._strip.close()


def camera_for(source: str | None, settings: Settings, controls: Controls | None = None) -> Camera:
    """Returns at once, and keeps looking for a camera that is absent."""
    return open_camera(source or settings.camera.source, _load_photo, settings.camera.max_width, controls)


def strip_for(port: str | None, settings: Settings) -> Strip:
    """Only ever the port that the GM named."""
    port = port or settings.strip.port
    return AdalightStrip(port, wiring_for(settings)) if port and port.lower() != "none" else NoStrip()


def wiring_for(settings: Settings, count: int | None = None) -> Wiring:
    strip = settings.strip
    count = strip.count if count is None else count
    return Wiring(count, strip.reverse, strip.colour_order, strip.baud, strip.max_milliamps)


def require(camera: Camera) -> Frame:
    """The first full frame, for commands that cannot go on without one."""
    give_up = time.monotonic() + FIRST_FRAME_TIMEOUT
    while camera.health().status in (Status.STARTING, Status.STALLED) and time.monotonic() < give_up:
        camera.preview(timeout=0.1)
    return camera.capture(timeout=10 if camera.health().status is Status.OK else 0)


def _load_photo(path: Path) -> Image:
    from vision.images import load_image  # Pillow is slow to import, and only photos need it

    try:
        return load_image(path)
    except VisionError as error:
        raise HardwareError(str(error), Status.GARBLED) from error
