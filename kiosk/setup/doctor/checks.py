"""Runs every check in turn. One that fails never stops the rest."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from calibration.model import Calibration
from hardware.errors import HardwareError
from kiosk.display.align import controls_of
from kiosk.display.window import Window
from kiosk.errors import KioskError
from kiosk.runtime.devices import camera_for
from kiosk.setup import service
from kiosk.setup.doctor import computer, optics
from kiosk.setup.doctor.finding import Finding
from kiosk.store.calibration import calibration_file
from kiosk.store.home import data_home
from kiosk.store.settings import Settings, create_settings, load_settings, settings_path

STOP_FIRST = "to check them, run `sudo systemctl stop phasetrack`, then this again; `start` brings the kiosk back"


def run_checks(camera: str | None, port: str | None) -> Iterator[Finding]:
    create_settings()  # so that the advice can point at it
    try:
        settings = load_settings()
        yield Finding("settings", "ok", str(settings_path()))
    except KioskError as error:
        settings = Settings()
        yield Finding("settings", "problem", str(error), "correct that line, or delete the file to get the defaults")

    calibration, unreadable = None, None
    try:
        calibration = calibration_file(data_home()).read()
    except (KioskError, OSError) as error:
        unreadable = Finding("calibration", "problem", str(error), "run `phasetrack calibrate`")

    if service.is_running():
        busy = Finding("camera", "skipped", "the running kiosk holds the camera, screen and strip", STOP_FIRST)
        findings = optics.without_picture(busy, calibration)
        findings += [replace(busy, check=check, found="in use", fix="") for check in ("display", "strip")]
    else:
        display = computer.check_display()
        findings = _check_camera(camera or settings.camera.source, settings, calibration, display.status != "problem")
        findings += [display, computer.check_strip(port or settings.strip.port, settings)]
    yield from (unreadable if unreadable and each.check == "calibration" else each for each in findings)
    yield computer.check_disk()
    yield computer.check_permissions()


def _check_camera(source: str, settings: Settings, calibration: Calibration | None, has_screen: bool) -> list[Finding]:
    if source.lower() in ("none", "sim"):
        return optics.without_picture(Finding("camera", "skipped", f"the camera is set to {source}"), calibration)
    with ExitStack() as stack:
        try:
            camera = stack.enter_context(camera_for(source, settings, controls_of(calibration)))
        except HardwareError as error:
            fix = "correct --camera, or camera.source in the settings"
            return optics.without_picture(Finding("camera", "problem", str(error), fix), calibration)
        projector = None
        with suppress(KioskError):
            projector = stack.enter_context(Window(fullscreen=True)) if calibration and has_screen else None
        return optics.check_optics(camera, calibration, projector)
