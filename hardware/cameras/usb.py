"""USB webcams, through OpenCV."""

import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from hardware.aliases import stable_name
from hardware.camera import Controls
from hardware.cameras.driver import LONGEST_EXPOSURE_US, READ_TIMEOUT, Driver, Picture, Publish, without_banding
from hardware.cameras.jpeg import JpegCutter
from hardware.errors import HardwareError
from hardware.health import Status

BY_ID = Path("/dev/v4l/by-id")
ON_LINUX = sys.platform == "linux"

_MJPG = int.from_bytes(b"MJPG", "little")
_MANUAL, _AUTOMATIC = 1, 3
_EXPOSURE_UNIT_US = 100
_SETTLE_FRAMES, _CHANGE_FRAMES = 30, 6


def plugged_in() -> list[str]:
    """A webcam has further nodes that carry only metadata, and a Pi has dozens that are no cameras at all."""
    return [str(link) for link in sorted(BY_ID.glob("*-video-index0"))] if ON_LINUX else ["0", "1"]


class Webcam:
    """Opens the same physical camera again, whatever number it comes back under."""

    def __init__(self, device: str, max_width: int) -> None:
        self._device = f"/dev/video{device}" if device.isdecimal() and ON_LINUX else device
        self._max_width = max_width

    def __call__(self) -> "UsbDriver":
        driver = UsbDriver(self._device, self._max_width)
        self._device = stable_name(self._device, BY_ID)
        return driver


class UsbDriver(Driver):
    def __init__(self, device: str, max_width: int) -> None:
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(int(READ_TIMEOUT)))
        capture = cv2.VideoCapture(int(device)) if device.isdecimal() else cv2.VideoCapture(device, cv2.CAP_V4L2)
        if not capture.isOpened():
            raise HardwareError(_why_not(device))
        self._capture = capture
        # The format goes first: uncompressed, a large picture comes at a few frames a second, or not at all.
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, max_width)  # the camera picks its nearest size
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, max_width * 9 // 16)
        width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if ON_LINUX:
            if int(capture.get(cv2.CAP_PROP_FOURCC)) == _MJPG:
                capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # so that frames nobody looks at are never decoded
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTOMATIC)  # controls outlive the program that set them
        self.pixels = width * height
        self.name = f"{Path(device).name.removeprefix('usb-').removesuffix('-video-index0')} (USB, {width}x{height})"

    def read(self, full: bool) -> Picture | None:
        began = time.monotonic()
        got, data = self._capture.read()
        if not got:
            if time.monotonic() - began > READ_TIMEOUT / 2:
                raise HardwareError("it has stopped sending pictures: try another USB port", Status.STALLED)
            raise HardwareError("it was unplugged, or another program is using it")
        return Picture.of(data) if data.ndim == 3 else JpegCutter().feed(data.tobytes())

    def lock(self, wanted: Controls, publish: Publish) -> Controls | None:
        capture = self._capture
        if not ON_LINUX or not capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTOMATIC):
            return None
        capture.set(cv2.CAP_PROP_AUTO_WB, 1)
        focuses = capture.set(cv2.CAP_PROP_AUTOFOCUS, int(wanted.focus is None))
        settling = wanted.exposure_us is None or (focuses and wanted.focus is None)
        liked = self._brightness(_SETTLE_FRAMES if settling else _CHANGE_FRAMES, publish)
        capture.set(cv2.CAP_PROP_AUTO_WB, 0)
        focus = None
        if focuses:
            focus = capture.get(cv2.CAP_PROP_FOCUS) if wanted.focus is None else wanted.focus
            capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            capture.set(cv2.CAP_PROP_FOCUS, focus)
        if not capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL):
            return None
        self._expose(wanted.exposure_us or without_banding(self._exposure_giving(liked, publish)), publish)
        return Controls(exposure_us=self._exposure_us(), focus=focus)

    def close(self) -> None:
        self._capture.release()

    def _exposure_giving(self, brightness: float, publish: Publish) -> float:
        """Found by trying, because most webcams do not tell what their automatic exposure chose."""
        exposure: float = self._exposure_us()
        for _ in range(5):
            ratio = (brightness / self._expose(exposure, publish)) ** 2.2
            exposure = min(self._exposure_us() * ratio, LONGEST_EXPOSURE_US)
            if 0.9 < ratio < 1.1:
                break
        return exposure

    def _expose(self, exposure_us: float, publish: Publish) -> float:
        self._capture.set(cv2.CAP_PROP_EXPOSURE, max(1, round(exposure_us / _EXPOSURE_UNIT_US)))
        return self._brightness(_CHANGE_FRAMES, publish)

    def _exposure_us(self) -> int:
        return max(1, round(self._capture.get(cv2.CAP_PROP_EXPOSURE))) * _EXPOSURE_UNIT_US

    def _brightness(self, frames: int, publish: Publish) -> float:
        """The mean level once this many frames have passed."""
        while True:
            publish(picture := self.read(full=False))
            frames -= 1
            if frames <= 0 and picture and (small := picture.small()) is not None:
                return max(1.0, float(np.mean(small)))


def _why_not(device: str) -> str:
    if not device.isdecimal() and not Path(device).exists():
        return "it is not plugged in"
    if not device.isdecimal() and not os.access(device, os.R_OK | os.W_OK):
        return "no permission to use it: run `sudo usermod -aG video $USER`, and log in again"
    return "it cannot be opened: it is not a camera, or another program is using it"
