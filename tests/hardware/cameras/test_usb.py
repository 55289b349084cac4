import cv2
import pytest

from hardware.camera import Controls
from hardware.cameras.choose import BestCamera
from hardware.cameras.usb import UsbDriver, Webcam
from hardware.errors import HardwareError
from hardware.standins.faults import Fault


def test_lock_finds_the_automatic_brightness_and_holds_it_after_a_replug(rig, quick, until):
    built = rig("usb", patience=quick)
    camera, controls = built.camera, built.end.controls
    camera.capture(timeout=30)
    assert camera.lock(Controls()) == Controls(exposure_us=33_300, focus=35)
    assert controls[cv2.CAP_PROP_AUTOFOCUS] == controls[cv2.CAP_PROP_AUTO_WB] == 0
    built.end.fault = Fault.UNPLUGGED
    built.end.fault = Fault.NONE
    until(lambda: (controls[cv2.CAP_PROP_AUTO_EXPOSURE], controls[cv2.CAP_PROP_EXPOSURE]) == (1, 333))


def test_a_webcam_is_found_again_under_another_number(webcams, scene):
    device = webcams.add("Acme_Cam", scene())
    webcam = Webcam(str(device.node), 4096)
    webcam().close()
    device.fault = Fault.UNPLUGGED
    with pytest.raises(HardwareError, match="not plugged in"):
        webcam()
    device.fault = Fault.NONE
    assert webcam().read(full=True).size == (800, 448)


def no_pi_camera():
    raise HardwareError("none is connected")


def test_auto_picks_the_largest_webcam_says_so_and_keeps_to_it(webcams, scene, caplog):
    best = BestCamera(no_pi_camera, 4096)
    with pytest.raises(HardwareError, match="no USB camera found, and no Pi camera"):
        best()
    webcams.add("Lid", scene())
    table = webcams.add("Table", scene(size=(1920, 1080)))
    assert best().name == "Table (USB, 1920x1080)"
    assert "using Table" in caplog.text
    table.fault = Fault.UNPLUGGED
    with pytest.raises(HardwareError, match="not plugged in"):
        best()


def test_auto_prefers_the_pi_camera(webcams, scene):
    webcams.add("Table", scene())
    pi_driver = type("Driver", (), {"name": "Pi camera"})()
    assert BestCamera(lambda: pi_driver, 4096)() is pi_driver


@pytest.mark.parametrize("at_opening", [False, True])
def test_a_driver_that_crashes_while_locking_is_reported_with_its_cause(rig, monkeypatch, at_opening):
    def crash(*_):
        raise TypeError("Argument 'value' must be double, not bool")

    monkeypatch.setattr(UsbDriver, "lock", crash)
    camera = rig("usb", controls=Controls() if at_opening else None).camera
    with pytest.raises(HardwareError, match=r"its driver failed: TypeError.*must be double"):
        camera.lock(Controls())
