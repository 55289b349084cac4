"""Settings that apply while the kiosk runs."""

import cv2
import numpy as np

from hardware.cameras.choose import NoCamera
from kiosk.model.intents import SetCorners, SetSetting
from kiosk.runtime.device_actions import RemoveAlignment
from kiosk.runtime.device_actions import TestStrip as LightEachPhase
from kiosk.runtime.devices import ChosenCamera, ChosenStrip
from kiosk.runtime.kiosk import STRIP_TEST_S, Rig
from kiosk.runtime.wiring import open_kiosk
from kiosk.store.calibration import calibration_file
from kiosk.store.settings import Settings, load_settings
from kiosk.table.watcher import Table
from tests.hardware.fakes import FakeStrip


def test_another_camera_and_strip_are_taken_up_and_a_bad_one_changes_nothing(home, tmp_path):
    cv2.imwrite(photo := str(tmp_path / "table.png"), np.full((90, 160, 3), 128, np.uint8))
    settings = Settings().changed("camera", "source", "none")
    with ChosenCamera(settings, None) as camera, ChosenStrip(settings) as strip:  # noqa: SIM117
        with open_kiosk(Rig(camera, strip), home, settings=settings) as kiosk:
            press = kiosk.session.press
            assert press(SetSetting("camera", "source", photo)).status == "done"
            assert press(SetSetting("camera", "source", str(tmp_path / "absent.png"))).status == "refused"
            assert press(SetSetting("strip", "count", 3)).status == "refused"
            assert press(SetSetting("strip", "port", port := str(tmp_path / "board"))).status == "done"
            assert camera.capture(timeout=30).full_size == (160, 90)
            kiosk.tick([])
            details = {each.device: each.detail for each in kiosk.session.inbox.view.health}
    assert "table.png" in details["camera"] and "board" in details["strip"]
    assert (load_settings().camera.source, load_settings().strip.port) == (photo, port)


def test_the_strip_test_lights_each_phase_and_then_rests():
    strip, now, lit = FakeStrip(), [0.0], []
    with open_kiosk(Rig(NoCamera(), strip), clock=lambda: now[0]) as kiosk:
        kiosk.tick([LightEachPhase()])
        for _ in range(11):
            lit.append(strip.lights.active)
            now[0] += STRIP_TEST_S
            kiosk.tick([])
    assert lit == [*range(1, 11), None]


def test_a_removed_alignment_is_kept_as_the_previous_one(home):
    with open_kiosk(Rig(NoCamera()), home) as kiosk:
        kiosk.watcher.table = Table(size=(640, 360))
        kiosk.tick([SetCorners(((0, 0), (640, 0), (640, 360), (0, 360)))])
        assert kiosk.session.inbox.view.corners
        kiosk.tick([RemoveAlignment()])
        assert not kiosk.session.inbox.view.corners
    assert calibration_file(home).load() is None and calibration_file(home).previous.exists()
