"""Calibrates a real window against a real camera."""

import time
from collections.abc import Callable
from dataclasses import asdict

import pygame

from calibration.errors import CalibrationError
from calibration.model import Calibration, Exposure
from calibration.pose import Figures
from calibration.procedure import Result, calibrate
from calibration.rig import Rig
from calibration.spaces import Array
from hardware.camera import Camera, Controls
from kiosk.display import theme
from kiosk.display.keys import intent_of
from kiosk.display.sprites import squeezed
from kiosk.display.window import Window
from kiosk.model.intents import Cancel, Quit
from kiosk.store.calibration import calibration_file
from kiosk.store.home import data_home
from kiosk.text import word

Beat = Callable[[], None]
"""Called every second or so, for a watchdog."""


class Cancelled(CalibrationError):
    def __init__(self) -> None:
        super().__init__("calibration cancelled; nothing was changed")


def align(window: Window, camera: Camera, language: str = "en", beat: Beat = lambda: None) -> Calibration:
    """Blocks for some ten seconds, and saves. Escape cancels."""
    return align_with(window, camera, Figures(), language, beat).calibration


def align_with(window: Window, camera: Camera, figures: Figures, language: str, beat: Beat = lambda: None) -> Result:
    previous = calibration_file(data_home()).load()
    _announce(window, word("display.align.start", language))
    try:
        result = calibrate(_rig(window, camera, beat), figures, previous)
    except CalibrationError:
        restore_exposure(camera, previous)
        raise
    calibration_file(data_home()).save(result.calibration)
    return result


def controls_of(calibration: Calibration | None) -> Controls | None:
    """What the camera held when it was calibrated."""
    exposure = calibration.light.exposure if calibration else None
    return Controls(**asdict(exposure)) if exposure else None


def restore_exposure(camera: Camera, calibration: Calibration | None) -> None:
    if controls := controls_of(calibration):
        camera.lock(controls)


def _rig(window: Window, camera: Camera, beat: Beat) -> Rig:
    newest = time.monotonic()

    def show(picture: Array) -> None:
        nonlocal newest
        window.show(picture)
        newest = max(newest, time.monotonic())

    def capture() -> Array:
        nonlocal newest
        beat()
        if any(intent_of(event) in (Cancel(), Quit()) for event in window.key_events()):
            raise Cancelled
        frame = camera.capture(after=newest, timeout=10.0)
        newest = frame.taken_at
        return frame.image

    def hold(wanted: Exposure) -> Exposure | None:
        held = camera.lock(Controls(**asdict(wanted)))
        return Exposure(**asdict(held)) if held else None

    return Rig(window.size, show, capture, hold, hz=window.hz)


def _announce(window: Window, words: str) -> None:
    screen = window.surface
    screen.fill(theme.WHITE)
    line = squeezed(words, screen.height / 16, theme.NIGHT, 0.9 * screen.width)
    screen.blit(line, line.get_rect(center=screen.get_rect().center))
    window.flip()
    for _ in range(8):  # time to read it, and for the window to reach its full size
        window.key_events()
        pygame.time.wait(100)
