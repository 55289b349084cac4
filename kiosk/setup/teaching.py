"""Guides the GM through showing the camera each face of one die."""

import time

import cv2
import numpy as np

from hardware.camera import Camera
from kiosk.errors import KioskError
from kiosk.runtime.devices import camera_for, require
from kiosk.store.calibration import calibration_file
from kiosk.store.home import data_home
from kiosk.store.settings import load_settings
from vision.lessons import Lessons
from vision.reader import Reader
from vision.reading import KINDS, Array, Box, Kind, Viewpoint, values_of

_LEAST_CHANGE = 4.0
"""Mean levels by which a die's box must differ from the last picture to be the die that was just turned."""


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except EOFError:
        raise KioskError("the answers ran out; the faces taught so far are kept") from None


def _ask_kind() -> Kind:
    while True:
        answer = _ask(f"Which kind of die ({', '.join(KINDS)})? ")
        for kind in KINDS:
            if answer.lstrip("dк") == kind[1:]:
                return kind


def _change(before: Array, after: Array, box: Box) -> float:
    size = max(int(box.w), 1), max(int(box.h), 1)
    parts = [cv2.blur(cv2.getRectSubPix(image, size, box.centre), (3, 3)) for image in (before, after)]
    return float(np.mean(cv2.absdiff(parts[0], parts[1])))


def teach_faces(
    camera: Camera, lessons: Lessons, kind: Kind, values: list[int], die_px: float | None, viewpoint: Viewpoint | None
) -> int:
    """Other dice may lie about: the one to learn is the one that changed. Gives the number of lessons."""
    reader, taught = Reader(), 0
    _ask(f"Take the {kind} off the table, then press Enter. ")
    before = camera.capture(after=time.monotonic()).image
    for value in values:
        while _ask(f"Put it down showing {value}, take your hand away, and press Enter (s skips this face). ") != "s":
            image = camera.capture(after=time.monotonic()).image
            changed = [box for box in reader.outlines(image, die_px) if _change(before, image, box) > _LEAST_CHANGE]
            before = image
            if changed:
                lessons.add(image, changed[0], kind, value, viewpoint=viewpoint)
                taught += 1
                break
            print("No die was seen to move. Put it somewhere else, clear of other things.")
    return taught


def teach_at_camera(source: str | None, lessons: Lessons, kind: Kind | None, value: int | None) -> None:
    calibration = calibration_file(data_home()).read()
    with camera_for(source, load_settings()) as camera:
        fits = require(camera).full_size == (calibration and calibration.camera_size)
        die_px, above = (calibration.die_px(), calibration.viewpoint) if calibration and fits else (None, None)
        kind = kind or _ask_kind()
        values = list(values_of(kind)) if value is None else [value]
        taught = teach_faces(camera, lessons, kind, values, die_px, Viewpoint(*above) if above else None)
    print(f"Faces taught: {taught}. Going through them again, in other places on the map, makes it surer.")
