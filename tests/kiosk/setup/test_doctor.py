import json
import os
import shutil
import threading
import zipfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from calibration.model import Calibration
from calibration.spaces import CameraPoint
from hardware.camera import Frame
from hardware.standins.board import Board
from hardware.standins.stream import Stream
from kiosk.cli import main
from kiosk.console.pairing import Pairing
from kiosk.display.modes import Mode
from kiosk.display.window import Window
from kiosk.setup.doctor import computer, optics
from kiosk.store.settings import Settings
from tests.hardware.fakes import FakeCamera
from vision.render.maps import battle_map

SIZE = (1280, 720)
CHECKS = ["settings", "camera", "focus", "scale", "clipping", "flicker", "calibration", "display", "strip", "disk"]


@pytest.fixture(scope="module")
def table():
    image = np.full((*SIZE[::-1], 3), (150, 180, 200), np.uint8)
    for line in np.arange(20, SIZE[0], 25.4 * 3.5).astype(int):
        image[:, line : line + 3] = image[line : line + 3] = 50
    return image


@pytest.fixture
def doctor(capsys, monkeypatch):
    monkeypatch.setattr("kiosk.setup.service.is_running", lambda: False)

    def run(*words):
        assert main(["doctor", "--json", *map(str, words)]) == 0
        return {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}

    return run


def aligned(shift=0):
    corners = [CameraPoint(x + shift, y) for x, y in ((0, 0), (1279, 0), (1279, 719), (0, 719))]
    return Calibration.from_corners(corners, SIZE, SIZE)


def test_a_good_rig_passes_through_the_real_drivers(doctor, table, tmp_path):
    with closing(Stream(table)) as stream, closing(Board(tmp_path / "board")) as board:
        found = doctor("--camera", stream.url, "--led", board.port)
    assert list(found) == [*CHECKS, "permissions"]
    assert {check for check, line in found.items() if line["status"] != "ok"} == {"calibration", "display"}
    assert found["scale"]["found"].startswith("3.5 pixels a millimetre")


def test_everything_wrong_is_listed_with_its_remedy(doctor, home):
    home.mkdir()
    (home / "settings.toml").write_text("[strip]\ncount = 3")
    (home / "calibration.json").write_text("{")
    found = doctor("--camera", "missing.jpg", "--led", home / "missing")
    problems = {check: line for check, line in found.items() if line["status"] == "problem"}
    assert problems.keys() == {"settings", "camera", "calibration", "display", "strip"}
    assert all(line["fix"] for line in problems.values()) and "strip.count" in problems["settings"]["found"]


def test_devices_that_the_service_holds_are_left_alone(doctor, monkeypatch, tmp_path):
    monkeypatch.setattr("kiosk.setup.service.is_running", lambda: True)
    found = doctor("--camera", "missing.jpg", "--led", tmp_path / "missing")
    assert found["camera"]["status"] == found["strip"]["status"] == "skipped"
    assert "systemctl stop" in found["camera"]["fix"]


def test_focus(table):
    for image in (table, battle_map(1, *SIZE, 4.0)):
        assert optics.check_focus(image).status == "ok"
        assert optics.check_focus(cv2.GaussianBlur(image, (0, 0), 3.5)).status != "ok"
    assert "no edges" in optics.check_focus(np.full_like(table, 99)).found


def test_small_dice_say_how_far_to_lower_the_camera(table):
    finding = optics.check_scale(Frame(table, 0, SIZE), aligned().with_figures(1.5, 850))
    assert finding.status == "problem" and "50% of its height" in finding.fix


def test_clipping_and_darkness(table):
    assert optics.check_clipping(cv2.convertScaleAbs(table, alpha=1.5)).status == "problem"
    assert "black" in optics.check_clipping(table // 8).found


def test_rolling_bands_are_flicker_and_a_passing_hand_is_not(table):
    small = table[::2, ::2]
    bands = [1 + 0.08 * np.sin(np.arange(360) / 20 + frame)[:, None, None] for frame in range(10)]
    assert optics.check_flicker([(small * band).astype(np.uint8) for band in bands]).status == "warning"
    hands = [cv2.circle(small.copy(), (100 + 15 * frame, 180), 70, (40, 60, 90), -1) for frame in range(10)]
    assert optics.check_flicker(hands).status == "ok"


@pytest.mark.parametrize(("shift", "status"), [(0, "ok"), (25, "problem")])
def test_a_bumped_rig_is_noticed(table, shift, status, monkeypatch):
    camera, projector = FakeCamera(table), Window.offscreen(SIZE)
    monkeypatch.setattr(optics, "_project", lambda _, image, __: camera.show(cv2.multiply(table, image, scale=1 / 255)))
    assert optics.check_optics(camera, aligned(shift), projector)[-1].status == status


def test_a_calibration_for_another_camera_is_refused():
    assert "another camera" in optics.check_calibration(aligned(), (4056, 3040), None).found
    rough = replace(aligned().with_figures(2, 850), error_px=4)
    assert optics.check_calibration(rough, SIZE, False).status == "warning"


def test_ports_are_listed_and_never_opened(monkeypatch, tmp_path):
    with closing(Board(tmp_path / "board")) as board:
        monkeypatch.setattr(computer.list_ports, "comports", lambda: [SimpleNamespace(device=board.port, vid=0x1A86)])
        assert board.port in computer.check_strip("", Settings()).fix
        assert board.frames == 0 and not board.stray


def test_a_board_must_answer(monkeypatch, tmp_path):
    monkeypatch.setattr(computer, "identify", partial(computer.identify, seconds=1))
    with closing(Board(tmp_path / "board")) as board:
        finding = computer.check_strip(board.port, Settings())
        assert finding.status == "ok" and "WLED 2412100" in finding.found
        board.listening = False
        for greeting, status in ((b"Ada\r\n", "problem"), (b"Ada\n", "ok")):  # a deaf WLED, and a sketch
            threading.Timer(0.4, board.say, [greeting]).start()
            assert computer.check_strip(board.port, Settings()).status == status


@pytest.mark.parametrize(
    ("mode", "status"), [((1920, 1080, 59), "ok"), ((1920, 1080, 50), "warning"), ((800, 600, 60), "warning")]
)
def test_the_mode_of_the_display(mode, status):
    assert computer.check_mode("KMSDRM", Mode(*mode)).status == status


def test_disk_and_permissions(monkeypatch, tmp_path):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    assert computer.check_disk().status == "problem"
    (tmp_path / "ttyUSB0").touch()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "usermod -aG dialout" in computer.check_permissions(tmp_path).fix


def test_the_bundle_holds_no_secret(doctor, home, tmp_path):
    secrets = list(Pairing(home).keys.values())
    (home / "settings.toml").write_text(
        '# wifi: hunter1\n[camera]\nsource = "rtsp://gm:hunter2@cam:554/hunter3?t=hunter4"'
    )
    (home / "logs").mkdir()
    (home / "logs/kiosk.log").write_text(
        f"strip stalled\nkey {secrets[0]} {secrets[1]}\nhttp://a:hun/te@r5@cam/hunter6"
    )
    (home / "fights.sqlite").write_text("hunter7")
    doctor("--camera", "none", "--bundle", tmp_path / "help.zip")
    with zipfile.ZipFile(tmp_path / "help.zip") as bundle:
        assert set(bundle.namelist()) == {"doctor.json", "system.json", "settings.json", "kiosk.log"}
        assert json.loads(bundle.read("settings.json"))["camera"]["source"] == "rtsp://cam:554"
        everything = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert "strip stalled" in everything
    assert not [
        secret for secret in (*secrets, "hunter", "hun/", "r5@") if secret in everything.replace(str(tmp_path), "")
    ]
