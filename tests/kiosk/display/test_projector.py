"""The logic of a screen that comes and goes, on SDL's dummy driver. tests/vm runs it on the real KMSDRM."""

from types import SimpleNamespace

import pygame
import pytest

from kiosk.display import projector as module
from kiosk.display.modes import Mode, best_mode
from kiosk.display.projector import Projector, open_window


class FakeTerminal:
    number = active = 7

    def is_on_show(self):
        return self.active == self.number

    def switch_to(self, number):
        assert not pygame.display.get_init(), "SDL would read the password"
        self.active = number

    def take_screen(self):
        pass

    def give_screen_back(self):
        self.active = 1


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "CONNECTORS", tmp_path)
    (status := tmp_path / "card1-HDMI-A-1/status").parent.mkdir()
    status.write_text("disconnected\n")
    rig = SimpleNamespace(now=0.0, status=status, terminal=FakeTerminal(), flips=[])
    monkeypatch.setattr(pygame.display, "flip", lambda: rig.flips.append(rig.now))

    def after(seconds):
        rig.now += seconds
        return rig.window.key_events()

    rig.after = after
    with Projector(rig.terminal, lambda: rig.now) as rig.window:
        yield rig
    assert rig.terminal.active == 1, "a login prompt is left"


def plug_in(rig):
    rig.status.write_text("connected\n")
    rig.after(1)
    assert rig.window.problem is None and rig.window.take_over() and not rig.window.take_over()


def press(key, mod=0):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=mod))


def test_a_projector_comes_late_goes_and_comes_back(rig):
    assert rig.window.problem.key == "projector.missing"
    rig.window.surface.fill("red")
    plug_in(rig)
    rig.status.write_text("disconnected\n")
    rig.after(1)
    press(pygame.K_RETURN)
    assert rig.window.problem.key == "projector.missing" and len(rig.after(1)) == 1, "the keys go on working"
    plug_in(rig)


def test_a_screen_that_will_not_open_is_tried_again(rig, monkeypatch):
    rig.status.write_text("connected\n")
    with monkeypatch.context() as patch:
        patch.setenv("SDL_VIDEODRIVER", "absent")
        rig.after(1)
    assert rig.window.problem.key == "projector.failed" and "absent" in rig.window.problem.args[0]
    rig.after(module.RETRY_SECONDS + 1)
    assert rig.window.problem is None


def test_ctrl_alt_f2_gives_the_screen_to_a_login_prompt(rig):
    plug_in(rig)
    press(pygame.K_F2, pygame.KMOD_LCTRL | pygame.KMOD_LALT)
    assert rig.after(0) == [] and rig.terminal.active == 2
    rig.after(60)
    assert rig.window.problem.key == "projector.login" and not pygame.display.get_init()
    rig.terminal.active = 7
    plug_in(rig)


def test_a_still_picture_is_sent_again(rig):
    plug_in(rig)
    rig.window.flip()
    start = rig.now
    for _ in range(24):
        rig.after(0.25)
    assert sorted({at - start for at in rig.flips if at >= start}) == [0, 0.5, 5.5]


def test_only_a_computer_with_no_desktop_waits_for_a_projector(monkeypatch):
    monkeypatch.setattr(module, "Projector", lambda: "waits")
    assert open_window(fullscreen=True, phone_will_do=True).problem is None
    monkeypatch.setenv("SDL_VIDEODRIVER", "kmsdrm")
    assert open_window(fullscreen=True, phone_will_do=False) == "waits"


@pytest.mark.parametrize(
    ("preferred", "others", "best"),
    [
        ((3840, 2160, 30), [(1920, 1200, 60), (1920, 1080, 30), (1920, 1080, 60)], (1920, 1080, 60)),
        ((3840, 2160, 60), [(1920, 1080, 120), (1920, 1080, 60)], (1920, 1080, 60)),
        ((1920, 1080, 50), [(1920, 1080, 59), (1280, 720, 60)], (1920, 1080, 59)),
        ((1920, 1080, 50), [(640, 480, 60)], (1920, 1080, 50)),
        ((1280, 800, 60), [(1920, 1080, 60), (1680, 1050, 60)], (1280, 800, 60)),
        ((854, 480, 60), [(1920, 1080, 60)], (854, 480, 60)),
    ],
)
def test_the_mode(preferred, others, best):
    assert best_mode(Mode(*preferred), [Mode(*each) for each in others]) == best
