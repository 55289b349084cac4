"""A Picamera2 with no Pi: a slow sensor, padded rows, controls that lag or are refused, and hangs that ignore signals.

`python -m hardware.standins.pi FOLDER CHILD ...` runs the real child with it. FOLDER holds the scene and the fault.
"""

import json
import math
import os
import runpy
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from hardware.standins.faults import Fault

_LIMITS: dict[str, tuple[Any, ...]] = {
    "ExposureTime": (26, 112_015_443, 20_000),
    "AnalogueGain": (1.12, 16.0, 1.0),
    "AwbEnable": (False, True, None),
    "ColourGains": (0.0, 32.0, None),
    "ScalerCrop": ((0, 0, 64, 64), (0, 0, 4608, 2592), (0, 0, 4608, 2592)),
}
_FOCUS_LIMITS = {"AfMode": (0, 2, 0), "AfTrigger": (0, 1, 0), "LensPosition": (0.0, 32.0, 1.0)}
AUTOMATIC = {"ExposureTime": 41_000, "AnalogueGain": 2.0, "ColourGains": (1.9, 1.5), "LensPosition": 1.18}
SENSOR_FPS = 14
"""A Module 3 at full resolution. A frame takes all of that time to be read out."""
_LAG_FRAMES = 7


class Pi:
    """The test's end: `python` starts a child that sees what was shown. Set `fault` to break it."""

    def __init__(self, folder: Path, image: Any, model: str = "imx708") -> None:
        self._folder = folder
        self.python = (sys.executable, "-m", __name__, str(folder))
        (folder / "model").write_text(model)
        self._image = image
        self.fault = Fault.NONE

    @property
    def fault(self) -> Fault:
        return _fault(self._folder)

    @fault.setter
    def fault(self, fault: Fault) -> None:
        if fault is not Fault.FROZEN:
            self._save_scene()
        _replace(self._folder / "fault", fault)

    @property
    def controls(self) -> Any:
        """All that the newest child has set."""
        return json.loads((self._folder / "controls").read_text())

    @property
    def child(self) -> int:
        return int((self._folder / "pid").read_text())

    def show(self, image: Any) -> None:
        self._image = image
        if self.fault is not Fault.FROZEN:
            self._save_scene()

    def close(self) -> None:
        self.fault = Fault.UNPLUGGED

    def _save_scene(self) -> None:
        np.save(self._folder / "draft.npy", self._image)
        (self._folder / "draft.npy").replace(self._folder / "scene.npy")


def _fault(folder: Path) -> Fault:
    return Fault((folder / "fault").read_text())


def _replace(path: Path, text: str) -> None:
    path.with_suffix(".draft").write_text(text)
    path.with_suffix(".draft").replace(path)


class Picamera2:
    folder: Path

    def __init__(self) -> None:
        model = (self.folder / "model").read_text()
        self.camera_properties = {"Model": model}
        self.camera_controls = _LIMITS | (_FOCUS_LIMITS if model.startswith("imx708") else {})
        self.sensor_resolution = np.load(self.folder / "scene.npy").shape[1::-1]
        self._controls: dict[str, Any] = {}
        self._changes: list[tuple[float, dict[str, Any]]] = [(0.0, {})]
        self._read_out_at = time.monotonic()
        self._started, self._noise = False, np.zeros(32, np.uint8)
        self._arrays: dict[str, tuple[object, Any]] = {}
        _replace(self.folder / "pid", str(os.getpid()))

    @classmethod
    def global_camera_info(cls) -> list[dict[str, Any]]:
        return [] if _fault(cls.folder) is Fault.UNPLUGGED else [{"Id": "/base/axi/i2c@88000/imx@1a", "Num": 0}]

    def create_still_configuration(self, **streams: Any) -> dict[str, Any]:
        return streams

    def configure(self, config: dict[str, Any]) -> None:
        self._config = config

    def camera_configuration(self) -> dict[str, Any]:
        return self._config

    def start(self) -> None:
        self._started = True

    def set_controls(self, controls: dict[str, Any]) -> None:
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self._controls = self._controls | controls
        self._changes.append((time.monotonic() + _LAG_FRAMES / SENSOR_FPS, self._controls))
        _replace(self.folder / "controls", json.dumps(self._controls))

    def capture_request(self, wait: float, flush: bool) -> Any:
        fault = _fault(self.folder)
        if fault is Fault.STALLED:
            self._hang()
        if fault is Fault.UNPLUGGED or not self._started:
            time.sleep(wait / 10)
            raise TimeoutError
        if fault is Fault.GARBAGE:
            os.write(0, b"\xfe\x00 segfault in progress\n")
        self._wait_for_frame(flush)
        if fault is not Fault.FROZEN:
            self._noise = np.frombuffer(os.urandom(32), np.uint8) % 11
        return SimpleNamespace(make_array=self._array, get_metadata=self._metadata, release=lambda: None)

    def cancel_all_and_flush(self) -> None:
        pass

    def close(self) -> None:
        if _fault(self.folder) is Fault.UNPLUGGED:
            self._hang()  # as the real one does with a loose cable

    def _hang(self) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(60)

    def _wait_for_frame(self, flush: bool) -> None:
        """As Picamera2 does: it keeps the newest whole frame, and `flush` skips those that were exposed too early."""
        now, exposure = time.monotonic(), self._metadata()["ExposureTime"] / 1e6
        period = max(1 / SENSOR_FPS, exposure)
        earliest = now + exposure if flush else now - 1 / SENSOR_FPS - period
        self._read_out_at += period * max(1, math.ceil((earliest - self._read_out_at) / period))
        time.sleep(max(0.0, self._read_out_at + 1 / SENSOR_FPS - now))

    def _metadata(self) -> dict[str, Any]:
        held = next(controls for since, controls in reversed(self._changes) if since <= self._read_out_at)
        metadata: dict[str, Any] = {name: held.get(name) or AUTOMATIC[name] for name in AUTOMATIC}
        metadata["ExposureTime"] -= 7  # whole sensor lines
        if "LensPosition" not in self.camera_controls:
            del metadata["LensPosition"]
        return metadata | {"AfState": 2 if "AfTrigger" in held else 0, "SensorTimestamp": int(self._read_out_at * 1e9)}

    def _array(self, stream: str) -> Any:
        stamp = (status := (self.folder / "scene.npy").stat()).st_ino, status.st_mtime_ns
        if stream not in self._arrays or self._arrays[stream][0] != stamp:
            self._arrays[stream] = (stamp, self._expose(stream))
        array = self._arrays[stream][1]
        array[0, :32].T[...] = 100 + self._noise
        return array

    def _expose(self, stream: str) -> Any:
        scene = np.load(self.folder / "scene.npy")
        if stream == "main":
            return scene if self._config["main"]["format"] == "RGB888" else scene[..., ::-1].copy()
        width, height = self._config["lores"]["size"]
        step, stride = scene.shape[1] // width, -(-width // 64) * 64 + 64
        blue, green, red = np.moveaxis(scene[::step, ::step][:height, :width].astype(np.float32), 2, 0)
        luma = np.zeros((height, stride), np.uint8)
        luma[:, :width] = grey = 0.299 * red + 0.587 * green + 0.114 * blue
        chroma = np.zeros((2, height // 2, stride // 2), np.uint8)
        chroma[:, :, : width // 2] = np.stack([0.564 * (blue - grey), 0.713 * (red - grey)])[:, ::2, ::2] + 128
        return np.vstack([luma, chroma.reshape(-1, stride)])


if __name__ == "__main__":
    Picamera2.folder = Path(sys.argv[1])
    sys.modules["picamera2"] = sys.modules[__name__]
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
