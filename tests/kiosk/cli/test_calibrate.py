import json
import time
from pathlib import Path

import numpy as np
import pygame
import pytest

from hardware.camera import Camera, Frame
from hardware.health import Health, Status
from kiosk.cli import calibrate, main
from kiosk.display import corners
from kiosk.display.window import Window
from kiosk.store.calibration import calibration_file
from tests.calibration.bench_rig import FRAME, SCREEN, BenchRig

SAMPLE = (Path(__file__).parents[1] / "store" / "samples" / "calibration-v1.json").read_text()


class Watching(Camera):
    """Sees the window through a bench rig, and plays the GM's input once the window is open."""

    def __init__(self, rig, events):
        self.rig, self.events = rig, list(events)

    def capture(self, after=0.0, timeout=5.0):
        if pygame.display.get_init() and (screen := pygame.display.get_surface()):
            self.rig.show(np.ascontiguousarray(pygame.surfarray.array_green(screen).T))
            if self.events:
                pygame.event.post(self.events.pop(0))
        return Frame(self.rig.capture(), time.monotonic(), FRAME)

    def preview(self, after=0.0, timeout=0.0):
        return None

    def health(self):
        return Health(Status.OK)


def key(code):
    return pygame.Event(pygame.KEYDOWN, key=code, scancode=0, mod=0)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(rig, *words, events=()):
        monkeypatch.setattr(calibrate, "camera_for", lambda *_: Watching(rig, events))
        monkeypatch.setattr(calibrate, "Window", lambda fullscreen: Window(SCREEN))
        monkeypatch.setattr("calibration.light.START_S", 0.2)
        monkeypatch.setattr("calibration.rig.LONGEST_DELAY_S", 1.0)
        return main(["calibrate", *words]), *capsys.readouterr()

    return run


@pytest.fixture
def good(home):
    home.mkdir()
    path = home / "calibration.json"
    path.write_text(SAMPLE)
    return path


def test_it_saves_and_reports_a_grid_of_points_and_its_own_error(run, home):
    rig = BenchRig(late=0)
    status, out, _ = run(rig, "--json")
    report = json.loads(out)
    points = np.array(report["points"])
    assert (status, points.shape) == (0, (25, 4))
    assert np.abs(rig.to_screen(points[:, 2:].copy()) - points[:, :2]).max() < 0.3
    assert 0 < report["error_mm"] < 0.5
    assert calibration_file(home).read().px_per_mm() == pytest.approx(rig.focal / rig.height, rel=0.01)


@pytest.mark.parametrize(
    ("lamp", "events", "cause"), [(0, (), "sees no projection"), (0.8, (key(pygame.K_ESCAPE),), "cancelled")]
)
def test_a_failed_or_cancelled_calibration_leaves_the_good_one(run, good, lamp, events, cause):
    status, _, err = run(BenchRig(late=0, lamp=lamp), events=events)
    assert status == 2 and cause in err and len(err.splitlines()) == 1
    assert good.read_text() == SAMPLE


def test_corners_are_dragged_with_the_mouse_and_nudged_with_keys(run, home, monkeypatch):
    place = corners.photo_place(SCREEN, FRAME)
    wanted = np.array([(60, 50), (900, 70), (880, 500), (90, 480)])
    inputs = []
    for corner in (wanted * place.w / FRAME[0] + place.topleft).tolist():
        grab = (corner[0] + 9, corner[1] - 9)
        inputs.append(([], [corners.Mouse("down", *grab), corners.Mouse("move", *corner), corners.Mouse("up", 0, 0)]))
    inputs.append(([key(pygame.K_2), *[key(pygame.K_RIGHT)] * 5, key(pygame.K_RETURN)], []))
    monkeypatch.setattr(corners, "_wait_for_input", lambda window: inputs.pop(0))
    status, out, _ = run(BenchRig(late=0), "--corners", "--height", "800", "--fov", "60")
    assert status == 0 and "by hand" in out and "800 mm" in out
    wanted[1, 0] += 4
    assert np.array(calibration_file(home).read().corners) == pytest.approx(wanted, abs=0.1)


def test_the_target_is_a_pdf(tmp_path):
    assert main(["calibrate", "--target", str(tmp_path / "мишень.pdf")]) == 0
    assert (tmp_path / "мишень.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--camera", "none"], "needs a camera"),
        (["--camera", "missing.jpg"], "missing.jpg"),
        (["--height", "85"], "from 150 to 4000 mm"),
        (["--target", "sheet.png"], ".pdf"),
    ],
)
def test_bad_input_gets_one_line(words, cause, capsys):
    assert main(["calibrate", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
