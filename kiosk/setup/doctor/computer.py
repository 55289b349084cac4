"""Checks of the computer and of what is plugged into it."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pygame
from serial.tools import list_ports

from hardware.aliases import stable_name
from hardware.errors import HardwareError
from hardware.strips.adalight import BY_ID, identify
from kiosk.display.modes import LEAST_HEIGHT, WANTED_HZ, Mode, is_wanted_rate
from kiosk.display.window import Window, has_screen
from kiosk.errors import KioskError
from kiosk.runtime.devices import wiring_for
from kiosk.setup.doctor.finding import Finding
from kiosk.store.home import data_home
from kiosk.store.settings import Settings

LEAST_FREE_MB, GOOD_FREE_MB = 50, 500
DEVICES_BY_GROUP = {
    "video": ("video*", "media*", "dri/card*"),
    "render": ("dri/renderD*",),
    "input": ("input/event*",),
    "dialout": ("ttyUSB*", "ttyACM*"),
}


def check_display() -> Finding:
    if not has_screen():
        fix = "plug in the projector and switch it on; with no desktop, stop whatever else holds the screen"
        return Finding("display", "problem", "no screen to draw on", fix)
    try:
        with Window(fullscreen=True) as window:
            return check_mode(pygame.display.get_driver(), Mode(*window.size, window.hz))
    except KioskError as error:
        return Finding("display", "problem", str(error), "stop whatever else holds the screen")


def check_mode(driver: str, mode: Mode) -> Finding:
    found = f"driver {driver}, {mode.width}x{mode.height} at {mode.hz} Hz"
    fix = (
        f"set the projector to 1920x1080 at {WANTED_HZ} Hz; "
        "on a Pi, add video=HDMI-A-1:1920x1080@60D to the line in /boot/firmware/cmdline.txt"
    )
    if mode.height < LEAST_HEIGHT:
        return Finding("display", "warning", f"{found}, too coarse for the track", fix)
    if not is_wanted_rate(mode.hz):
        return Finding("display", "warning", f"{found}, so the picture may flicker", fix)
    return Finding("display", "ok", found)


def check_strip(port: str, settings: Settings) -> Finding:
    """Tries the strip's port. Other serial ports are only listed, since opening one can reset its device."""
    ports = [stable_name(each.device, BY_ID) for each in list_ports.comports() if each.vid is not None]
    choice = f"set strip.port in the settings to the board's port: {', '.join(ports)}" if ports else ""
    if not port or port.lower() == "none":
        return Finding("strip", "skipped", "none is set up", choice and f"to use one, {choice}")
    try:
        board = identify(port, wiring_for(settings).baud)
    except HardwareError as error:
        found = str(error).removeprefix("strip ").partition("; `phasetrack doctor`")[0]
        return Finding("strip", "problem", found, choice or "no USB serial port is in sight: try another cable")
    if board is None:
        fix = "set the board's serial speed to strip.baud; in WLED, free GPIO3 and GPIO1; then replug the board"
        return Finding("strip", "problem", f"{port} opens, but no board answers there", fix)
    return Finding("strip", "ok", f"{board} answers on {port}; `phasetrack led` shows whether they light the LEDs")


def check_disk() -> Finding:
    home = data_home().absolute()
    nearest = next(folder for folder in (home, *home.parents) if os.path.exists(folder))  # noqa: PTH110 (never raises)
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"phasetrack")
        free_mb = shutil.disk_usage(nearest).free // 2**20
    except OSError as error:
        fix = "free some space, give the folder to this user, or set PHASETRACK_HOME to another"
        return Finding("disk", "problem", f"cannot write to {home}: {error.strerror}", fix)
    found = f"{free_mb:,} MB free for {home}"
    if free_mb >= GOOD_FREE_MB:
        return Finding("disk", "ok", found)
    return Finding(
        "disk", "problem" if free_mb < LEAST_FREE_MB else "warning", found, "delete files, or use a larger card"
    )


def check_permissions(dev: Path = Path("/dev")) -> Finding:
    on_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    missing = [
        group
        for group, patterns in DEVICES_BY_GROUP.items()
        if not (on_desktop and group in ("input", "render"))
        and any(not _usable(node) for pattern in patterns for node in dev.glob(pattern))
    ]
    if missing:
        fix = f"run `sudo usermod -aG {','.join(missing)} $USER`, and log in again"
        return Finding("permissions", "problem", f"this user may not open the {', '.join(missing)} devices", fix)
    with suppress(OSError):
        for path in data_home().iterdir():
            if not _usable(path):
                fix = f"run `sudo chown -R $USER: {data_home()}`, and start phasetrack without sudo"
                return Finding("permissions", "problem", f"{path} belongs to another user", fix)
    return Finding("permissions", "ok", "this user may open the devices and the data folder")


def _usable(path: Path) -> bool:
    return os.access(path, os.R_OK | os.W_OK)
