import numpy as np
import pygame
import pytest

from kiosk.display import window as module
from kiosk.display.window import Mouse, Window, has_screen
from kiosk.errors import KioskError


def test_a_picture_keeps_its_shape_and_the_mouse_is_given_in_its_pixels():
    with Window((400, 200)) as window:
        window.show(np.full((1000, 1000, 3), (10, 20, 30), np.uint8))
        assert window.picture()[100, [50, 200]].tolist() == [[0, 0, 0], [10, 20, 30]]
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(150, 100), button=3))
        assert window.key_events() == []
        assert window.mouse_events() == [Mouse("down", 250, 500, 3)]


def test_only_a_hand_on_the_mouse_shows_the_pointer_and_not_for_long(monkeypatch):
    def move(times):
        for _ in range(times):
            pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(9, 9)))
        window.mouse_events()
        return pygame.mouse.get_visible()

    with Window(fullscreen=True) as window:
        assert not move(1), "SDL's own"
        assert move(10)
        monkeypatch.setattr(module, "POINTER_SECONDS", -1)
        assert not move(0)


def test_a_dummy_driver_is_no_screen():
    assert not has_screen()


def test_a_silent_fall_back_to_drawing_off_screen_is_refused(monkeypatch):
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    with pytest.raises(KioskError, match="no screen"):
        Window()


def test_with_no_desktop_it_asks_for_kmsdrm(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(module.sys, "platform", "linux")
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: module.os.environ["SDL_VIDEODRIVER"])
    assert has_screen()
    assert module.os.environ["SDL_VIDEODRIVER"] == "kmsdrm" and module.os.environ.pop("SDL_RENDER_VSYNC") == "1"
