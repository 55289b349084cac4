"""Checks of what the camera sees."""

import time
from collections.abc import Iterator

import cv2
import numpy as np

from calibration.drift import moved
from calibration.geometry import Lens
from calibration.grid import find_grid
from calibration.light import CLIPPED_SHARE
from calibration.model import DIE_WIDTH_MM, Calibration
from calibration.pose import INCH_MM
from hardware.camera import Camera, Frame, Image
from hardware.errors import HardwareError
from kiosk.display.window import Window
from kiosk.runtime.devices import require
from kiosk.setup import picture_quality
from kiosk.setup.doctor.finding import Finding

CHECKS = ("focus", "scale", "clipping", "flicker")
LEAST_DIE_PX, GOOD_DIE_PX = 45, 60
MOST_ERROR_MM = 1.0
DARK_LEVEL = 45
FLICKER_FRAMES = 10


def check_optics(camera: Camera, calibration: Calibration | None, projector: Window | None) -> list[Finding]:
    """With a projector, the picture is judged under the white that lights the dice in play."""
    try:
        require(camera)
        if projector and calibration:
            _project(projector, np.full((*projector.size[::-1], 3), calibration.light.white, np.uint8), calibration)
        frame = camera.capture(after=time.monotonic())
        findings = [
            Finding("camera", "ok", _describe(camera, frame)),
            check_focus(frame.image),
            check_scale(frame, calibration),
            check_clipping(frame.image),
            check_flicker(list(_previews(camera))),
        ]
        has_moved = _has_moved(camera, calibration, projector) if projector and calibration else None
    except HardwareError as error:
        fix = "check its cable and camera.source in the settings; the kiosk can be played by hand meanwhile"
        return without_picture(Finding("camera", "problem", str(error).removeprefix("camera "), fix), calibration)
    return [*findings, check_calibration(calibration, frame.full_size, has_moved)]


def without_picture(camera: Finding, calibration: Calibration | None) -> list[Finding]:
    skipped = [Finding(check, "skipped", "no picture") for check in CHECKS]
    return [camera, *skipped, check_calibration(calibration, None, None)]


def check_focus(image: Image) -> Finding:
    width = picture_quality.edge_width(picture_quality.middle(image, 1600, 1000))
    if width is None:
        return Finding("focus", "warning", "no edges to judge by", "lay a map or some dice in the middle of the table")
    found = f"edges are {width:.1f} pixels wide"
    if width <= picture_quality.SHARP_EDGE_PX:
        return Finding("focus", "ok", found)
    found += f"; sharp is {picture_quality.SHARP_EDGE_PX:g} or less"
    fix = "wipe the lens, then refocus with `phasetrack run --guide`"
    return Finding("focus", "warning" if width <= 1.5 * picture_quality.SHARP_EDGE_PX else "problem", found, fix)


def check_scale(frame: Frame, calibration: Calibration | None) -> Finding:
    scale = (calibration and calibration.resized(frame.full_size).px_per_mm()) or _scale_from_grid(frame)
    if not scale:
        return Finding("scale", "warning", "unknown: no grid in view", "lay out a map with one-inch squares")
    die_px = scale * DIE_WIDTH_MM
    found = f"{scale:.1f} pixels a millimetre, so a die is about {die_px:.0f} pixels wide"
    if die_px >= GOOD_DIE_PX:
        return Finding("scale", "ok", found)
    fix = f"lower the camera to {die_px / GOOD_DIE_PX:.0%} of its height, or use one with more pixels"
    return Finding("scale", "problem" if die_px < LEAST_DIE_PX else "warning", found, fix)


def check_clipping(image: Image) -> Finding:
    share = picture_quality.clipped_share(image)
    found = f"{share:.1%} of the picture is burnt out"
    if share > CLIPPED_SHARE:
        fix = "run `phasetrack calibrate` in this light; if that is not enough, dim the projector or fit an ND filter"
        return Finding("clipping", "problem" if share > 10 * CLIPPED_SHARE else "warning", found, fix)
    if np.quantile(image[::8, ::8], 0.95) < DARK_LEVEL:
        fix = "uncover the lens, light the table, and run `phasetrack calibrate`"
        return Finding("clipping", "problem", "the picture is nearly black", fix)
    return Finding("clipping", "ok", found)


def check_flicker(previews: list[Image]) -> Finding:
    if len(previews) < FLICKER_FRAMES:
        return Finding("flicker", "warning", "too few frames came to judge", "lower the camera's resolution")
    share = picture_quality.flicker(previews)
    found = f"brightness varies by {share:.1%} between frames"
    if share <= picture_quality.STEADY:
        return Finding("flicker", "ok", found)
    fix = (
        "run `phasetrack calibrate` to match the exposure to the projector, and switch off dimmed or fluorescent lamps"
    )
    return Finding("flicker", "warning", found, fix)


def check_calibration(calibration: Calibration | None, size: tuple[int, int] | None, has_moved: bool | None) -> Finding:
    fix = "run `phasetrack calibrate`, or press C at the kiosk"
    if calibration is None:
        return Finding("calibration", "warning", "none, so the kiosk draws as on a plain monitor", fix)
    width, height = calibration.camera_size
    if size and abs(size[0] / size[1] - width / height) > 0.02:
        return Finding("calibration", "problem", f"made with another camera, of {width}x{height} pixels", fix)
    if has_moved:
        return Finding("calibration", "problem", "the camera or the projector has moved since", fix)
    error = calibration.error_mm
    if error is not None and error > MOST_ERROR_MM:
        return Finding("calibration", "warning", f"its mean error is {error:.1f} mm", f"focus both, then {fix}")
    found = "saved" if error is None else f"mean error {error:.2f} mm"
    return Finding("calibration", "ok", f"{found}; {'not tried now' if has_moved is None else 'it still fits'}")


def _describe(camera: Camera, frame: Frame) -> str:
    name, size = camera.health().name, "{}x{}".format(*frame.full_size)
    return name if size in name else f"{name} ({size})"


def _scale_from_grid(frame: Frame) -> float | None:
    grid = find_grid(cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY), Lens(), frame.full_size)
    if grid is None:
        return None
    centre = cv2.perspectiveTransform(np.array([[frame.full_size]]) / 2, np.linalg.inv(grid))
    square = cv2.perspectiveTransform(np.add(centre, [[(0, 0), (1, 0), (1, 1), (0, 1)]]), grid)
    return float(cv2.contourArea(square.astype(np.float32)) ** 0.5 / INCH_MM)


def _previews(camera: Camera) -> Iterator[Image]:
    taken_at = 0.0
    for _ in range(FLICKER_FRAMES):
        if (frame := camera.preview(taken_at, timeout=3)) is None:
            return
        taken_at = frame.taken_at
        yield frame.image


def _project(projector: Window, image: Image, calibration: Calibration) -> None:
    seen_at = time.monotonic() + calibration.light.delay_s + 0.7
    while time.monotonic() < seen_at:  # drawn again and again, since a new window takes a while to reach its size
        projector.show(image)
        projector.key_events()
        time.sleep(0.1)


def _has_moved(camera: Camera, calibration: Calibration, projector: Window) -> bool | None:
    blocks = (np.random.default_rng(1).random((18, 32)) > 0.5).astype(np.uint8) * calibration.light.white
    shown = cv2.cvtColor(cv2.resize(blocks, projector.size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)
    _project(projector, shown, calibration)
    return moved(calibration, shown, camera.capture(after=time.monotonic()).image)
