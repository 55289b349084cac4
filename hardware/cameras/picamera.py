"""The Raspberry Pi's own cameras. Picamera2 can hang for good, so it runs in a child process that can be killed."""

import errno
import json
import logging
import re
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np

from hardware.camera import PREVIEW_WIDTH, Controls, Image, shrink
from hardware.cameras.driver import LONGEST_EXPOSURE_US, READ_TIMEOUT, Driver, Picture, Publish, without_banding
from hardware.errors import HardwareError
from hardware.health import Status

SYSTEM_PYTHON = ("/usr/bin/python3", "-I")
"""Isolated, so that our environment's numpy never shadows the one that apt built Picamera2 against."""
CHILD = Path(__file__).with_name("picamera_child.py")
START_TIMEOUT = 20.0

_MODELS = {"imx219": "Module 2", "imx708": "Module 3", "imx477": "HQ"}
_AF_MANUAL, _AF_AUTO, _AF_START = 0, 1, 0
_AF_FINISHED = (2, 3)
_CHANGE_FRAMES, _MOST_FRAMES = 12, 90
_MOST_ARRAY_BYTES = 256 * 1024 * 1024

Metadata = dict[str, Any]
log = logging.getLogger(__name__)


class PiCamera:
    """Starts the child, unless the last one is stuck in the kernel, where not even a kill reaches it."""

    def __init__(self, python: Sequence[str] = SYSTEM_PYTHON) -> None:
        self._python = python
        self._child: subprocess.Popen[bytes] | None = None
        self._logged = ""

    def __call__(self) -> "PiDriver":
        if sys.platform != "linux" and self._python == SYSTEM_PYTHON:
            raise HardwareError("this computer is not a Raspberry Pi")
        if self._child and self._child.poll() is None:
            raise HardwareError("its driver is stuck: check the ribbon cable, and restart the Pi", Status.STALLED)
        link, theirs = socket.socketpair()
        with theirs:
            command = [*self._python, str(CHILD), str(PREVIEW_WIDTH)]
            try:
                self._child = subprocess.Popen(
                    command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                )
            except OSError as error:
                link.close()
                raise HardwareError(f"cannot run {command[0]}: {error.strerror}") from error
        return PiDriver(self._child, link, self._log_once)

    def _log_once(self, error: HardwareError, output: str) -> None:
        """The camera is tried again every few seconds, and says the same each time."""
        if output and str(error) != self._logged:
            self._logged = str(error)
            log.info("libcamera said:\n%s", output)


class _Output:
    """The last lines of the child's standard error, where libcamera gives its reasons."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self._lines: deque[bytes] = deque(maxlen=12)
        self._reader = threading.Thread(target=self._read, args=(child.stderr,), name="libcamera-output", daemon=True)
        self._reader.start()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(500):
                self._lines.append(line)

    def text(self) -> str:
        self._reader.join(0.1)  # the reason may still be in the pipe
        return re.sub(r"\x1b\[[\d;]*m", "", b"".join(self._lines.copy()).decode(errors="replace")).strip()


class PiDriver(Driver):
    starts_locked = True

    def __init__(
        self, child: subprocess.Popen[bytes], link: socket.socket, failed: Callable[[HardwareError, str], None]
    ) -> None:
        self._child, self._link, self._answers = child, link, link.makefile("rb")
        self._output, self._failed = _Output(child), failed
        try:
            link.settimeout(START_TIMEOUT)
            hello, _ = self._exchange(None)
            link.settimeout(READ_TIMEOUT)
            self._size: tuple[int, int] = tuple(hello["size"])
            self._preview_width: int = hello["preview_size"][0]
            self._limits: dict[str, list[Any]] = hello["controls"]
            model = _MODELS.get(hello["model"].partition("_")[0], hello["model"])
        except BaseException:
            self.close()
            raise
        self.name = f"Pi camera {model} ({self._size[0]}x{self._size[1]})"

    def read(self, full: bool) -> Picture:
        return self._frame(full, {})[0]

    def lock(self, wanted: Controls, publish: Publish) -> Controls:
        focuses = "LensPosition" in self._limits
        seen: Metadata = {}
        if None in (wanted.exposure_us, wanted.gain, wanted.colour_gains) or (focuses and wanted.focus is None):
            seen = self._let_settle(wanted, focuses and wanted.focus is None, publish)
        exposure, gain = wanted.exposure_us or seen["ExposureTime"], wanted.gain or seen["AnalogueGain"]
        if wanted.exposure_us is None and wanted.gain is None:
            exposure, gain = without_banding(exposure), gain * exposure / without_banding(exposure)
        red, blue = wanted.colour_gains or seen.get("ColourGains", (1.0, 1.0))
        held = Controls(
            exposure_us=int(self._within("ExposureTime", min(exposure, LONGEST_EXPOSURE_US))),
            gain=self._within("AnalogueGain", gain),
            focus=self._within("LensPosition", seen["LensPosition"] if wanted.focus is None else wanted.focus)
            if focuses
            else None,
            colour_gains=(red, blue),
        )
        controls = {
            "ExposureTime": held.exposure_us,
            "AnalogueGain": held.gain,
            "AwbEnable": False,
            "ColourGains": held.colour_gains,
            "AfMode": _AF_MANUAL,
            "LensPosition": held.focus,
        }
        self._wait_for(controls, lambda now, _: _near(now, controls), publish, least_frames=1)
        return held

    def close(self) -> None:
        self._answers.close()
        self._link.close()
        try:
            self._child.wait(0.5)
        except subprocess.TimeoutExpired:
            self._child.kill()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(2)

    def _let_settle(self, wanted: Controls, refocus: bool, publish: Publish) -> Metadata:
        controls: Metadata = {"ExposureTime": wanted.exposure_us or 0, "AnalogueGain": wanted.gain or 0}  # 0 is auto
        if wanted.colour_gains is None:
            controls["AwbEnable"] = True
        if refocus:
            controls |= {"AfMode": _AF_AUTO, "AfTrigger": _AF_START}

        def settled(now: Metadata, before: Metadata) -> bool:
            return _near(now, before) and (not refocus or now.get("AfState") in _AF_FINISHED)

        return self._wait_for(controls, settled, publish, least_frames=_CHANGE_FRAMES)

    def _wait_for(
        self, controls: Metadata, done: Callable[[Metadata, Metadata], bool], publish: Publish, least_frames: int
    ) -> Metadata:
        """Controls take several frames to work through the buffers. Those the camera lacks would be refused."""
        controls = {name: value for name, value in controls.items() if name in self._limits}
        now: Metadata = {}
        for count in range(1, _MOST_FRAMES):
            before = now
            picture, now = self._frame(False, controls if count == 1 else {})
            publish(picture)
            if count >= least_frames and done(now, before):
                break
        return now

    def _within(self, control: str, value: float) -> float:
        low, high = self._limits[control]
        return float(min(max(value, low), high if high > low else value))

    def _frame(self, full: bool, controls: Metadata) -> tuple[Picture, Metadata]:
        header, arrays = self._exchange({"full": full, "controls": controls})
        small = shrink(_from_yuv420(arrays[0], self._preview_width), self._size)
        picture = Picture(self._size, small, arrays[1] if full else None)
        metadata = header["metadata"]
        exposure_began = metadata["SensorTimestamp"] / 1e9 - metadata["ExposureTime"] / 1e6  # by the monotonic clock
        picture.taken_at = min(picture.taken_at, exposure_began)
        return picture, metadata

    def _exchange(self, order: Metadata | None) -> tuple[Metadata, list[Image]]:
        try:
            if order:
                self._link.sendall(json.dumps(order).encode() + b"\n")
            line = self._answers.readline(1 << 16)
            if not line:
                raise EOFError
            header = json.loads(line)
            if "error" in header:
                raise self._failure(header)
            return header, [self._array(shape) for shape in header["shapes"]]
        except TimeoutError as error:
            raise self._failure({"error": "TimeoutError"}) from error
        except (OSError, EOFError) as error:
            raise self._failure({"error": "EOFError"}) from error
        except (ValueError, KeyError, TypeError) as error:
            raise HardwareError("what it sends is not a picture", Status.GARBLED) from error

    def _failure(self, report: Metadata) -> HardwareError:
        output = self._output.text()
        error = _explain(report, output)
        self._failed(error, output)
        return error

    def _array(self, shape: list[int]) -> Image:
        if not 0 < np.prod(shape) <= _MOST_ARRAY_BYTES:
            raise ValueError(shape)
        array = np.empty(shape, np.uint8)
        if self._answers.readinto(array.data.cast("B")) < array.size:
            raise EOFError
        return array


def _near(seen: Metadata, expected: Metadata) -> bool:
    """A sensor rounds exposure to whole lines and gain to its own steps, so they rarely match exactly."""
    return all(abs(seen[key] - expected[key]) <= 0.05 * expected[key] for key in ("ExposureTime", "AnalogueGain"))


def _from_yuv420(planes: Image, width: int) -> Image:
    """Rows are padded, and the range is full: OpenCV's own I420 conversion would clip the highlights."""
    height, stride = planes.shape[0] * 2 // 3, planes.shape[1]
    blue, red = planes[height:].reshape(2, height // 2, stride // 2)[:, :, : width // 2]
    chroma = [cv2.resize(plane, (width, height)) for plane in (red, blue)]
    return cv2.cvtColor(cv2.merge([planes[:height, :width], *chroma]), cv2.COLOR_YCrCb2BGR)


def _explain(report: Metadata, output: str) -> HardwareError:
    kind, message = report["error"], report.get("message", "")
    complaints = re.findall(r"\b(?:ERROR|FATAL) .*?\.cpp:\d+ (.+)", output)
    reason = f" (libcamera: {complaints[-1][:160]})" if complaints else ""
    if kind == "TimeoutError":
        return HardwareError("it has stopped sending pictures: check the ribbon cable", Status.STALLED)
    if kind == "EOFError":
        return HardwareError(f"its driver stopped: check the ribbon cable{reason}")
    if kind == "ModuleNotFoundError":
        return HardwareError("Picamera2 is not installed: on a Raspberry Pi, run `sudo apt install python3-picamera2`")
    if "Permission denied" in message + reason:
        return HardwareError("no permission to use it: run `sudo usermod -aG video $USER`, and log in again")
    if kind == "IndexError" or message.startswith("No camera"):
        return HardwareError(f"none is connected: switch the Pi off, and check the ribbon cable{reason}")
    if "resource busy" in message or "in use by another process" in output:
        return HardwareError("another program is using it")
    if report.get("errno") == errno.ENOMEM:
        return HardwareError("out of camera memory: add cma-512 to the vc4-kms-v3d line of /boot/firmware/config.txt")
    return HardwareError(f"Picamera2 failed: {kind}: {message}{reason}")
