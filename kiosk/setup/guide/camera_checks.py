"""Checks of the camera's aim and focus. They take seconds, so they run off the display's thread."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from hardware.camera import Camera, Frame, Image
from kiosk.setup import picture_quality

BLINK_SECONDS = 1.2
LEAST_FILL = 0.3
"""The least share of the camera's picture that the marks should enclose. Less wastes pixels that reading needs."""


@dataclass(frozen=True, eq=False)
class Verdict:
    """The result of a check. `key` and `number` word it."""

    key: str
    good: bool = False
    number: int = 0
    detail: str = ""
    closeup: Image | None = None
    sharpness: float | None = None
    """From 0 to 1."""
    marks: tuple[tuple[float, float], ...] = ()
    """Where the camera sees corner marks, as shares of its picture's width and height."""


def check_aim(camera: Camera) -> Verdict:
    frames, taken_at = [], time.monotonic()
    until = taken_at + 2 * BLINK_SECONDS
    while taken_at < until and (frame := camera.preview(taken_at + 0.05, timeout=1)):
        frames.append(frame)
        taken_at = frame.taken_at
    marks = blinking_spots(frames)
    if len(marks) < 4:
        return Verdict("guide.aim.some", number=len(marks), marks=marks)
    good = cv2.contourArea(cv2.convexHull(np.array(marks, np.float32))) >= LEAST_FILL
    return Verdict("guide.aim.good" if good else "guide.aim.far", good, marks=marks)


def blinking_spots(frames: Sequence[Frame]) -> tuple[tuple[float, float], ...]:
    """Up to four places that blink at the marks' rate. The marks blink because a map's print would hide still ones."""
    if len(frames) < 6:
        return ()
    greys = [
        cv2.resize(cv2.cvtColor(f.image, cv2.COLOR_BGR2GRAY), (160, 90), interpolation=cv2.INTER_AREA) for f in frames
    ]
    levels = np.log(np.stack(greys).reshape(len(frames), -1) + np.float32(10))
    angles = 2 * np.pi * np.array([frame.taken_at for frame in frames]) / BLINK_SECONDS
    waves = np.column_stack([np.cos(angles), np.sin(angles), np.ones_like(angles)])
    in_time = (waves @ (np.linalg.pinv(waves) @ levels)).std(axis=0)
    blinking = ((in_time > 0.04) & (in_time > 0.7 * levels.std(axis=0))).reshape(90, 160).astype(np.uint8)
    blinking = cv2.morphologyEx(blinking, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, _, stats, centres = cv2.connectedComponentsWithStats(blinking)
    areas = stats[1:, cv2.CC_STAT_AREA]
    largest = [spot for spot in np.argsort(-areas)[:4] if areas[spot] >= max(6, 0.3 * areas.max())]
    return tuple((float(x) / 160, float(y) / 90) for x, y in centres[1:][largest])


def check_focus(camera: Camera) -> Verdict:
    image = camera.capture(after=time.monotonic(), timeout=2).image
    side = min(image.shape[1] // 5, 640)
    closeup = picture_quality.middle(image, side, side).copy()
    width = picture_quality.edge_width(closeup)
    if width is None:
        return Verdict("guide.focus.bare", closeup=closeup, sharpness=0)
    good = width <= picture_quality.SHARP_EDGE_PX
    return Verdict(
        "guide.focus.good" if good else "guide.focus.soft", good, closeup=closeup, sharpness=min(1, 2 / width)
    )
