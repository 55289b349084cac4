"""What the camera makes of each step. These take a while, and run off the display's thread."""

import time
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.rig import shrunk
from hardware.camera import Camera, Image
from kiosk.appliance import picture

LEAST_FILL = 0.3
"""Of the camera's picture, between the marks. Less wastes the pixels that reading needs."""


@dataclass(frozen=True, eq=False)
class Verdict:
    key: str
    good: bool = False
    number: int = 0
    detail: str = ""
    closeup: Image | None = None
    sharpness: float | None = None
    """From 0 to 1."""


def corner_mark(corner: int) -> Image:
    return cv2.aruco.generateImageMarker(_marks(), corner, 6)


def judge_aim(camera: Camera) -> Verdict:
    grey = shrunk(cv2.cvtColor(_fresh(camera), cv2.COLOR_BGR2GRAY), 960)
    centres: dict[int, Image] = {}
    # The blurred copy loses the map's print under the marks.
    for view in (grey, cv2.medianBlur(grey, 5)):
        outlines, ids, _ = cv2.aruco.ArucoDetector(_marks()).detectMarkers(view)
        for outline, corner in zip(outlines, [] if ids is None else ids.ravel(), strict=True):
            if corner < 4:
                centres[int(corner)] = outline.reshape(-1, 2).mean(axis=0)
    if len(centres) < 4:
        return Verdict("aim.some", number=len(centres))
    fill = cv2.contourArea(np.array([centres[corner] for corner in range(4)])) / grey.size
    return Verdict("aim.good", good=True) if fill >= LEAST_FILL else Verdict("aim.far")


def judge_focus(camera: Camera) -> Verdict:
    image = _fresh(camera)
    side = min(image.shape[1] // 5, 640)
    closeup = picture.middle(image, side, side).copy()
    width = picture.edge_width(closeup)
    if width is None:
        return Verdict("focus.bare", closeup=closeup, sharpness=0)
    good = width <= picture.SHARP_EDGE_PX
    return Verdict("focus.good" if good else "focus.soft", good, closeup=closeup, sharpness=min(1, 2 / width))


def _fresh(camera: Camera) -> Image:
    return camera.capture(after=time.monotonic(), timeout=2).image


def _marks() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
