import time

import numpy as np
import pygame
import pytest

from hardware.camera import Camera, Frame, shrink
from hardware.cameras.choose import NoCamera
from hardware.health import Health, Status
from kiosk.display.window import Window
from kiosk.setup.guide import first_start, is_due, page, steps
from kiosk.setup.guide.camera_checks import BLINK_SECONDS, blinking_spots
from kiosk.store.calibration import calibration_file
from kiosk.store.settings import load_settings, save_setting
from tests.calibration.bench_rig import FRAME, SCREEN, BenchRig, table_picture
from tests.hardware.fakes import FakeCamera


class SeesTheWindow(Camera):
    def __init__(self, rig, window, monkeypatch):
        self.rig, self.locks = rig, 0
        monkeypatch.setattr(window, "flip", lambda: rig.show(window.picture()[..., 1].copy()))

    def capture(self, after=0.0, timeout=5.0):
        return Frame(self.rig.capture(), time.monotonic(), FRAME)

    def preview(self, after=0.0, timeout=0.0):
        time.sleep(min(timeout, 0.1))
        return Frame(shrink(self.rig.capture()), time.monotonic(), FRAME)

    def health(self):
        return Health(Status.OK)

    def lock(self, wanted):
        self.locks += 1


@pytest.fixture
def gm(monkeypatch):
    """Plays a script: each line is a step, the verdict to wait for there, and the key to press then."""

    def play(window, camera, script):
        script, give_up = list(script), time.monotonic() + 90

        def draw(screen, step, language, verdict, preview):
            page.draw_page(screen, step, language, verdict, preview)
            assert time.monotonic() < give_up, f"still waiting for {script[0]}, with {step} and {verdict}"
            if script and script[0][:2] == (step, verdict and verdict.key):
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=script.pop(0)[2], scancode=0, mod=0))

        monkeypatch.setattr(steps, "draw_page", draw)
        beats = []
        result = first_start(window, camera, "en", lambda: beats.append(1))
        assert beats and not script
        return result

    return play


def test_it_leads_through_aim_focus_and_calibration(gm, home, monkeypatch):
    monkeypatch.setattr("calibration.light.START_S", 0.2)
    assert is_due("once") and not is_due(None)
    script = [("aim", "guide.aim.good"), ("focus", "guide.focus.good"), ("align", None), ("done", "guide.done.small")]
    with Window(SCREEN) as window:
        camera = SeesTheWindow(BenchRig(late=0), window, monkeypatch)
        calibration = gm(window, camera, [(*line, pygame.K_PAGEDOWN) for line in script])
    assert camera.rig.errors_px(calibration).max() < 1 and calibration_file(home).read() == calibration
    assert camera.locks >= 2 and load_settings().play.lift == "ends-turn"
    assert not is_due("once") and is_due("always")


@pytest.mark.parametrize(
    ("stored", "seen_before", "keys", "saved"),
    [
        ("starts-turn", False, [], "starts-turn"),
        ("off", True, [], "off"),
        ("off", False, [pygame.K_3], "off"),
        ("off", False, [pygame.K_F5], "starts-turn"),
    ],
)
def test_the_recommended_lift_replaces_nothing_that_was_chosen(gm, home, monkeypatch, stored, seen_before, keys, saved):
    save_setting("play", "lift", stored)
    if seen_before:
        (home / steps.SKIPPED_FILE).touch()
    monkeypatch.setattr(steps, "STEPS", ("aim", "done"))
    script = [("aim", "guide.camera.failing", pygame.K_RETURN), *(("done", None, k) for k in (*keys, pygame.K_RETURN))]
    with Window(SCREEN) as window:
        gm(window, FakeCamera(None), script)
    assert load_settings().play.lift == saved


def test_without_a_camera_it_says_so_and_can_be_skipped_for_good(gm):
    script = [
        ("aim", "guide.camera.failing", pygame.K_l),
        ("aim", "guide.camera.failing", pygame.K_RETURN),
        ("focus", "guide.camera.failing", pygame.K_RETURN),
        ("align", "guide.camera.failing", pygame.K_ESCAPE),
        ("align", "guide.camera.failing", pygame.K_0),
    ]
    with Window(SCREEN) as window:
        assert gm(window, FakeCamera(None), script) is None
        assert first_start(window, NoCamera(), "en") is None
    assert not is_due("once") and load_settings().display.language == "ru"


@pytest.mark.parametrize(("spread", "count"), [(0.8, 4), (1.6, 0)])
def test_marks_are_counted_on_a_busy_map(spread, count, monkeypatch):
    rig, window, frames = BenchRig(table=table_picture(busy=True), spread=spread, late=3), Window.offscreen(SCREEN), []
    for now in np.arange(0, 2 * BLINK_SECONDS + 0.4, 0.1):
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda now=now: now)
            page.draw_page(window.surface, "aim", "en", None, None)
        rig.show(window.picture()[..., 1].copy())
        frames.append(Frame(shrink(rig.capture()), now, FRAME))
    assert len(blinking_spots(frames[4:])) == count


def test_the_language_key_goes_through_every_language(monkeypatch):
    monkeypatch.setattr("kiosk.text.LANGUAGES", ("de", "en", "ru"))
    assert [page.next_language(language) for language in ("en", "ru", "de")] == ["ru", "de", "en"]
