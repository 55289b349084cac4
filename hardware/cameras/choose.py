"""From what the GM typed after `--camera` to a running camera."""

import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from hardware.camera import Camera, Controls, Frame
from hardware.cameras import usb
from hardware.cameras.driver import Driver
from hardware.cameras.files import VIDEO_SUFFIXES, FolderDriver, LoadImage, PhotoDriver, VideoDriver
from hardware.cameras.network import MjpegDriver, RtspDriver, public_name
from hardware.cameras.picamera import PiCamera
from hardware.cameras.supervisor import SupervisedCamera
from hardware.errors import HardwareError
from hardware.health import Health, Status

Connect = Callable[[], Driver]

log = logging.getLogger(__name__)


class NoCamera(Camera):
    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        time.sleep(timeout)  # or a loop that waits for frames would spin
        return None

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        raise HardwareError("this needs a camera, and the camera is set to none")

    def health(self) -> Health:
        return Health(Status.OFF)


def open_camera(source: str, load_image: LoadImage, max_width: int = 4096, controls: Controls | None = None) -> Camera:
    """Returns at once for a device, present or not. Raises for a file or an address that can never work."""
    source = source.strip()
    word, (scheme, is_url, rest) = source.lower(), source.partition("://")
    if word == "none":
        return NoCamera()
    connect: Connect
    if word == "auto":
        name, connect = "auto", BestCamera(PiCamera(), max_width)
    elif word in ("picamera", "picamera2"):
        name, connect = "picamera", PiCamera()
    elif is_url:
        url = f"{scheme.lower()}://{rest}"
        drivers = {"http": MjpegDriver, "https": MjpegDriver, "rtsp": RtspDriver, "rtsps": RtspDriver}
        if scheme.lower() not in drivers:
            raise HardwareError("a camera's address starts with http://, https:// or rtsp://")
        name, connect = public_name(url), partial(drivers[scheme.lower()], url)
    elif (source.isdecimal() and len(source) <= 3) or source.startswith(("/dev/video", "/dev/v4l/")):
        name, connect = source, usb.Webcam(source, max_width)
    else:
        name, connect = Path(source).name, _opened_now(_file_driver(Path(source).expanduser(), load_image))
    return SupervisedCamera(name, connect, controls)


def _file_driver(path: Path, load_image: LoadImage) -> Connect:
    if path.is_dir():
        return partial(FolderDriver, path, load_image)
    if not path.is_file():
        raise HardwareError(
            f"{path}: no such file; a camera is auto, picamera, a USB index or device, "
            "an http:// or rtsp:// address, a photo, a folder, a video, sim or none"
        )
    return (
        partial(VideoDriver, path) if path.suffix.lower() in VIDEO_SUFFIXES else partial(PhotoDriver, path, load_image)
    )


def _opened_now(connect: Connect) -> Connect:
    """So that a bad file is refused before the kiosk starts."""
    first = [connect()]
    return lambda: first.pop() if first else connect()


class BestCamera:
    """The Pi's own camera, or else the webcam with the most pixels.

    It keeps to its choice: when the table's camera is unplugged, the one in a laptop's lid is no substitute.
    """

    def __init__(self, pi_camera: Connect, max_width: int) -> None:
        self._pi_camera, self._max_width = pi_camera, max_width
        self._chosen: Connect | None = None

    def __call__(self) -> Driver:
        if self._chosen:
            return self._chosen()
        try:
            driver, self._chosen = self._pi_camera(), self._pi_camera
        except HardwareError as no_pi_camera:
            webcam = self._largest_webcam()
            if webcam is None:
                raise HardwareError(f"no USB camera found, and no Pi camera ({no_pi_camera})") from no_pi_camera
            driver, self._chosen = webcam(), webcam
        log.warning("camera auto: using %s", driver.name)
        return driver

    def _largest_webcam(self) -> Connect | None:
        best, most_pixels = None, 0
        for device in usb.plugged_in():
            webcam = usb.Webcam(device, self._max_width)
            with suppress(HardwareError), closing(webcam()) as driver:
                if driver.pixels > most_pixels:
                    best, most_pixels = webcam, driver.pixels
        return best
