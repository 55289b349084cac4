import importlib.util
import os
import subprocess
import sys
import textwrap
import time

import numpy as np
import pytest

from hardware.camera import Controls
from hardware.cameras.picamera import PiCamera
from hardware.errors import HardwareError
from hardware.health import Status
from hardware.standins.faults import Fault
from hardware.standins.pi import AUTOMATIC, SENSOR_FPS, Pi

# The real child runs against the real package's signatures; the stand-in supplies the behaviour behind them.
WITH_REAL_SIGNATURES = """
    import runpy, sys
    from pathlib import Path
    from unittest.mock import MagicMock, create_autospec
    for name in ("libcamera kms prctl av pidng pidng.camdefs pidng.core OpenEXR Imath libarchive videodev2 "
                 "simplejpeg piexif jsonschema tqdm").split():
        sys.modules[name] = MagicMock()
    import picamera2
    from hardware.standins import pi

    real, pi.Picamera2.folder = picamera2.Picamera2, Path(sys.argv[1])
    stand_in, checked = pi.Picamera2(), create_autospec(real)
    camera = checked.return_value
    checked.global_camera_info.side_effect = stand_in.global_camera_info
    for name in "configure camera_configuration start set_controls cancel_all_and_flush close".split():
        getattr(camera, name).side_effect = getattr(stand_in, name)
    for name in ("camera_properties", "camera_controls"):
        assert isinstance(getattr(real, name), property)
        setattr(camera, name, getattr(stand_in, name))
    camera.sensor_resolution = stand_in.sensor_resolution

    def configuration(**options):
        itself = MagicMock(_make_initial_stream_config=real._make_initial_stream_config, align_stream=real.align_stream)
        return real.create_still_configuration(itself, **options)

    def request(**options):
        made = stand_in.capture_request(**options)
        checked_request = create_autospec(picamera2.CompletedRequest, instance=True)
        checked_request.make_array.side_effect = made.make_array
        checked_request.get_metadata.side_effect = made.get_metadata
        return checked_request

    camera.create_still_configuration.side_effect, camera.capture_request.side_effect = configuration, request
    picamera2.Picamera2 = checked
    sys.argv = sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_calls_fit_the_real_package(tmp_path, scene):
    if not importlib.util.find_spec("picamera2"):
        pytest.skip("needs `pip install --no-deps picamera2`")
    Pi(tmp_path, scene())
    driver = PiCamera((sys.executable, "-c", textwrap.dedent(WITH_REAL_SIGNATURES), str(tmp_path)))()
    try:
        assert driver.read(full=True).full()[100, 10].tolist() == [220, 30, 30]
        assert driver.lock(Controls(20_000, 2.0, 1.0, (1.5, 1.5)), lambda _: None).exposure_us == 20_000
    finally:
        driver.close()


def test_it_locks_what_the_automatics_chose_and_holds_it_after_a_hang(rig, quick, until):
    built = rig("picamera", patience=quick)
    camera, pi = built.camera, built.end
    camera.capture(timeout=30)
    assert camera.health().name == "Pi camera Module 3 (800x448)"
    assert pi.controls["ExposureTime"] == 33_334, "two whole projector frames"
    assert pi.controls["ExposureTime"] * pi.controls["AnalogueGain"] == pytest.approx(41_000 * 2.0, rel=0.01)
    assert (pi.controls["AfMode"], pi.controls["LensPosition"]) == (0, AUTOMATIC["LensPosition"])
    assert (pi.controls["AwbEnable"], pi.controls["ColourGains"]) == (False, [1.9, 1.5])

    assert camera.lock(Controls(exposure_us=16_667, gain=0.5, focus=1.3)).gain == 1.12, "the sensor's least"
    hung = pi.child
    pi.fault = Fault.STALLED
    until(lambda: camera.health().failing)
    pi.fault = Fault.NONE
    camera.capture(timeout=30)
    assert pi.child != hung
    with pytest.raises(ProcessLookupError):
        os.kill(hung, 0)
    assert (pi.controls["ExposureTime"], pi.controls["LensPosition"]) == (16_667, 1.3)


def test_a_camera_without_autofocus_is_not_asked_to_focus(rig):
    built = rig("picamera-hq", controls=Controls(focus=1.2))
    built.camera.capture(timeout=30)
    assert "HQ" in built.camera.health().name
    assert built.end.controls.keys() == {"ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains"}


def test_previews_skip_no_frame_and_a_full_picture_is_fresh(tmp_path, scene):
    driver = PiCamera(Pi(tmp_path, scene()).python)()
    try:
        gaps = {full: np.diff([driver.read(full).taken_at for _ in range(8)]) * SENSOR_FPS for full in (False, True)}
        assert gaps[False].min() == pytest.approx(1) and gaps[True].min() > 1.99
        asked_at = time.monotonic()
        assert driver.read(full=True).taken_at >= asked_at
        assert driver.read(full=False).taken_at < time.monotonic() - 1 / SENSOR_FPS, "dated by its exposure"
    finally:
        driver.close()


NOT_OPENED = "raise RuntimeError('Camera __init__ sequence did not complete.') from"


def says(line):
    return f"import sys; print('[0:59:20.97] [3232] {line}', file=sys.stderr); {NOT_OPENED} RuntimeError('failed')"


def test_what_libcamera_says_is_logged_once(tmp_path, caplog):
    (tmp_path / "picamera2.py").write_text(says("WARN RPI vc4.cpp:1 Mismatch between Unicam and CamHelper"))
    connect = PiCamera(("env", f"PYTHONPATH={tmp_path}", sys.executable, "-S"))
    with caplog.at_level("INFO"):
        for _ in range(2):
            with pytest.raises(HardwareError):
                connect()
    assert caplog.text.count("Mismatch between Unicam") == 1


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("raise ModuleNotFoundError('picamera2')", "apt install python3-picamera2"),
        (f"{NOT_OPENED} RuntimeError('Failed to acquire camera: Device or resource busy')", "another program"),
        (says("INFO Camera camera.cpp:1021 Pipeline handler in use by another process"), "another program"),
        (f"{NOT_OPENED} RuntimeError('Failed to acquire camera: Permission denied')", "usermod -aG video"),
        (f"{NOT_OPENED} KeyError('PixelArraySize')", "KeyError: 'PixelArraySize'"),
        (says("ERROR RPI vc4.cpp:22 Failed to load a suitable IPA library"), "libcamera: Failed to load a suitable"),
        ("raise ImportError('libpisp.so.1: cannot open shared object file')", "libpisp"),
        ("raise RuntimeError('No camera number 0 found')", "none is connected"),
        ("raise OSError(12, 'Cannot allocate memory')", "cma-512"),
        ("import os; os._exit(1)", "its driver stopped"),
    ],
)
def test_failures_say_what_to_do(tmp_path, failure, advice):
    (tmp_path / "picamera2.py").write_text(failure)
    with pytest.raises(HardwareError, match=advice):
        PiCamera(("env", f"PYTHONPATH={tmp_path}", sys.executable, "-S"))()


@pytest.mark.slow
def test_no_second_child_starts_while_one_is_stuck_in_the_kernel(tmp_path, scene, monkeypatch):
    pi = Pi(tmp_path, scene())
    connect = PiCamera(pi.python)
    driver = connect()
    with monkeypatch.context() as patch:
        patch.setattr(subprocess.Popen, "kill", lambda _: None)
        pi.fault = Fault.UNPLUGGED  # its close() now hangs
        driver.close()
        with pytest.raises(HardwareError, match="restart the Pi") as refusal:
            connect()
    driver.close()
    assert refusal.value.status is Status.STALLED
