"""The guide's steps, and the keys that move between them."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Literal

import pygame

from calibration.errors import CalibrationError
from calibration.model import Calibration
from hardware.camera import Camera, Controls
from hardware.errors import HardwareError
from hardware.health import Status
from kiosk.display.align import Beat, Cancelled, align, restore_exposure
from kiosk.display.keys import intent_of
from kiosk.display.window import Window
from kiosk.errors import KioskError
from kiosk.model import intents
from kiosk.setup.doctor.optics import LEAST_DIE_PX
from kiosk.setup.guide.camera_checks import Verdict, check_aim, check_focus
from kiosk.setup.guide.page import LIFTS, draw_lifts, draw_page
from kiosk.store.calibration import calibration_file
from kiosk.store.home import data_home
from kiosk.store.settings import load_settings, save_setting
from kiosk.text import next_language

STEPS = ("aim", "focus", "align", "done")
SKIPPED_FILE = "guide-skipped"
FRAME_SECONDS = 0.1
CHECK_SECONDS = 0.4


def is_due(when: Literal["always", "once"] | None) -> bool:
    """Whether the guide should be shown, given the value of `--guide`."""
    seen = any((data_home() / name).exists() for name in (calibration_file(data_home()).path.name, SKIPPED_FILE))
    return when == "always" or (when == "once" and not seen)


def first_start(window: Window, camera: Camera, language: str, beat: Beat = lambda: None) -> Calibration | None:
    """Blocks until the GM has finished or skipped, or the projector has gone. Saves and gives any new calibration."""
    if camera.health().status is Status.OFF:
        return None
    with ThreadPoolExecutor(1, "guide") as worker:
        return _Guide(window, camera, language, beat, worker).run()


def _lift_to_offer() -> intents.Lift:
    """The recommended one on a first start. A kiosk that has been set up before keeps what it has."""
    stored: intents.Lift = "off"
    with suppress(KioskError):
        stored = load_settings().play.lift
    return LIFTS[0] if stored == "off" and is_due("once") else stored


class _Guide:
    def __init__(self, window: Window, camera: Camera, language: str, beat: Beat, worker: ThreadPoolExecutor) -> None:
        self._window, self._camera, self._language, self._beat, self._worker = window, camera, language, beat, worker
        self._calibration: Calibration | None = None
        self._checking: Future[Verdict] | None = None
        self._over = False
        self._lift = _lift_to_offer()
        self._enter("aim")

    def run(self) -> Calibration | None:
        while not self._over and self._window.problem is None:
            self._beat()
            self._draw()
            self._check_camera()
            for event in self._window.key_events():
                self._press(intent_of(event))
            time.sleep(FRAME_SECONDS)
        if self._step != "done":
            self._finish_checking()
            with suppress(HardwareError, CalibrationError):
                restore_exposure(self._camera, calibration_file(data_home()).load())
        return self._calibration

    def _enter(self, step: str, verdict: Verdict | None = None) -> None:
        self._step, self._verdict = step, verdict
        self._needs_lock = step in ("aim", "focus")
        self._checked_step = ""
        self._next_check = time.monotonic() + CHECK_SECONDS  # by then the camera sees this page's light

    def _press(self, intent: intents.Intent | None) -> None:
        match intent:
            case _ if self._over:
                pass
            case intents.Quit():
                pygame.event.post(pygame.Event(pygame.QUIT))  # for the kiosk's own loop
                self._over = True
            case intents.Next() | intents.Cancel() if self._step == "done":
                if intent == intents.Next():
                    with suppress(KioskError):
                        save_setting("play", "lift", self._lift)
                self._over = True
            case intents.Digit(digit) if self._step == "done" and 1 <= digit <= len(LIFTS):
                self._lift = LIFTS[digit - 1]
            case intents.Move(by) if self._step == "done":
                self._lift = LIFTS[(LIFTS.index(self._lift) + by) % len(LIFTS)]
            case intents.Next() if self._step == "align":
                self._align()
            case intents.Next():
                self._enter(STEPS[STEPS.index(self._step) + 1])
            case intents.Back() | intents.Minus() | intents.Undo():
                self._enter(STEPS[max(0, STEPS.index(self._step) - 1)])
            case intents.Plus():
                self._enter(self._step, self._verdict)
            case intents.Move() | intents.NextLanguage():
                self._language = next_language(self._language)
                with suppress(KioskError):
                    save_setting("display", "language", self._language)
            case intents.Digit(0) | intents.OpenMenu():  # not Escape, which a clicker sends by accident
                with suppress(OSError):
                    data_home().mkdir(parents=True, exist_ok=True)
                    (data_home() / SKIPPED_FILE).touch()
                self._over = True

    def _draw(self) -> None:
        health, verdict = self._camera.health(), self._verdict
        if health.status is not Status.OK and self._step != "done":
            verdict = (
                Verdict("guide.camera.failing", detail=health.problem)
                if health.failing
                else Verdict("guide.camera.waiting")
            )
        frame = self._camera.preview() if self._step == "aim" else None
        draw_page(self._window.surface, self._step, self._language, verdict, frame.image if frame else None)
        if self._step == "done":
            draw_lifts(self._window.surface, self._language, self._lift)
        self._window.flip()

    def _check_camera(self) -> None:
        if self._checking and self._checking.done():
            with suppress(HardwareError):  # the camera's health says why
                verdict = self._checking.result()
                self._verdict = verdict if self._checked_step == self._step else self._verdict
            self._checking = None
        ready = self._camera.health().status is Status.OK and time.monotonic() >= self._next_check
        if ready and not self._checking and self._step in ("aim", "focus"):
            self._checking = self._worker.submit(self._run_check, self._step, self._needs_lock)
            self._checked_step, self._needs_lock = self._step, False
            self._next_check = time.monotonic() + CHECK_SECONDS

    def _run_check(self, step: str, lock: bool) -> Verdict:
        if lock:
            self._camera.lock(Controls())
        return check_aim(self._camera) if step == "aim" else check_focus(self._camera)

    def _finish_checking(self) -> None:
        while self._checking and wait([self._checking], timeout=0.5).not_done:
            self._beat()

    def _align(self) -> None:
        self._finish_checking()
        try:
            self._calibration = align(self._window, self._camera, self._language, self._beat)
        except Cancelled:
            self._enter("align")
        except (CalibrationError, HardwareError, OSError) as error:
            self._enter("align", Verdict("guide.align.failed", detail=str(error)))
        else:
            die_px = round(self._calibration.die_px() or LEAST_DIE_PX)
            self._enter(
                "done",
                Verdict("guide.done.small", number=die_px)
                if die_px < LEAST_DIE_PX
                else Verdict("guide.done.good", True),
            )
