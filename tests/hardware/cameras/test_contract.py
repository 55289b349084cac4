"""What every camera promises, and what every real device's driver survives."""

import threading
import time

import numpy as np
import pytest

from hardware.camera import PREVIEW_WIDTH, Controls
from hardware.errors import HardwareError
from hardware.health import Status
from hardware.retry import Patience
from hardware.standins.faults import Fault

EVERY_CAMERA = ["picamera", "usb", "usb-uncompressed", "mjpeg", "rtsp", "photo", "folder", "video", "fake"]


def camera_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("camera")}


@pytest.mark.parametrize("kind", EVERY_CAMERA)
def test_contract(kind, rig, scene, until):
    threads = camera_threads()
    built = rig(kind)
    camera = built.camera

    small, full = camera.preview(timeout=30), camera.capture(timeout=30)
    assert full.image.shape == (448, 800, 3) and full.image.dtype == np.uint8
    assert small.full_size == full.full_size == (800, 448)
    assert small.image.shape[1] <= PREVIEW_WIDTH and small.scale == 2
    assert np.abs(full.image.astype(int) - scene()).mean() < 5, "BGR, upright, and with its true levels"
    assert np.abs(small.image.astype(int) - scene()[::2, ::2]).mean() < 5
    assert camera.health().status is Status.OK and camera.health().name

    asked = time.monotonic()
    assert camera.preview(after=asked, timeout=30).taken_at > asked
    assert asked < camera.capture(after=asked, timeout=30).taken_at <= time.monotonic()
    assert camera.preview(after=time.monotonic(), timeout=30) and camera.capture(timeout=0)
    assert camera.preview(after=time.monotonic() + 60) is None
    with pytest.raises(HardwareError, match="no picture"):
        camera.capture(after=time.monotonic() + 60, timeout=0.05)

    if built.end:  # nobody looked while many frames went by: the next look must not start from the oldest
        time.sleep(0.4)
        built.end.show(scene(level=250))
        until(lambda: camera.preview(timeout=30).image[-5].mean() > 240)
        assert camera.capture(timeout=30).image[-5].mean() > 240

    held = camera.lock(Controls(exposure_us=16_700))
    assert held is None or held.exposure_us == 16_700

    camera.close()
    camera.close()
    assert camera.preview() is None
    with pytest.raises(HardwareError):
        camera.capture(timeout=0)
    until(lambda: camera_threads() <= threads)


FAULTS = {
    Fault.UNPLUGGED: Status.ABSENT,
    Fault.STALLED: Status.STALLED,
    Fault.FROZEN: Status.FROZEN,
    Fault.GARBAGE: Status.GARBLED,
}


@pytest.mark.parametrize("kind", ["picamera", "usb", "mjpeg", pytest.param("rtsp", marks=pytest.mark.slow)])
def test_every_fault_is_reported_and_outlived(kind, rig, scene, quick, until):
    built = rig(kind, Fault.UNPLUGGED, quick)
    camera = built.camera
    until(lambda: camera.health().status is Status.ABSENT)
    built.end.fault = Fault.NONE
    assert camera.capture(timeout=30)

    for level, (fault, status) in enumerate(FAULTS.items(), 1):
        if (kind, fault) == ("rtsp", Fault.GARBAGE):
            status = Status.STALLED  # FFmpeg drops such packets without a word
        built.end.fault = fault
        health = until(lambda status=status: camera.health().status is status and camera.health())
        assert health.problem and "\n" not in health.problem
        assert camera.preview() is None, f"a stale frame was given while {fault}"
        with pytest.raises(HardwareError, match=r"^camera "):
            camera.capture(timeout=0)

        built.end.show(scene(level=40 * level))
        built.end.fault = Fault.NONE
        until(lambda level=level: abs(camera.capture(timeout=30).image[-5].mean() - 40 * level) < 6)


def test_default_patience_notices_a_fault_within_five_seconds():
    patience = Patience()
    assert max(1.5 * patience.stall, patience.freeze + 1) <= 5


@pytest.mark.parametrize("kind", ["photo", "folder", "video"])
def test_a_still_picture_is_not_a_frozen_camera(kind, rig, monkeypatch):
    monkeypatch.setattr("hardware.cameras.supervisor.Patience", lambda: Patience(freeze=0.05))
    camera = rig(kind).camera
    assert camera.capture(after=time.monotonic() + 0.5, timeout=30)
    assert camera.health().status is Status.OK
