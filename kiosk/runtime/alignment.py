"""The calibration in force, and the watch for a bumped camera or projector."""

from collections.abc import Callable

import cv2
import numpy as np

from calibration import drift
from calibration.model import Calibration
from calibration.spaces import CameraPoint, Size
from hardware.camera import Camera
from hardware.errors import HardwareError
from kiosk.model.intents import Calibrate, Point, SetCorners
from kiosk.session.steps import Action, Menu
from kiosk.table.watcher import Projection, Table
from kiosk.text import Text

CHECK_EVERY_S = 4.0
RECHECK_S = 0.7


class Alignment:
    """`check` runs on the watcher's thread, and everything else on the main one."""

    def __init__(self, calibration: Calibration | None, save: Callable[[Calibration], object]) -> None:
        self.calibration = calibration
        self.questions: tuple[Menu, ...] = ()
        self._save = save
        self._shift = Table().shift
        self._due = 0.0
        self._strikes = 0
        self._declined = False

    def adopt(self, calibration: Calibration, table: Table) -> None:
        self.calibration, self._shift, self._strikes, self.questions = calibration, table.shift, 0, ()

    def set_corners(self, corners: tuple[Point, ...], table: Table, camera_size: Size, projector_size: Size) -> None:
        points = [CameraPoint(*corner) for corner in corners]
        if self.calibration:
            calibration = self.calibration.resized(camera_size).with_corners(points)
        else:
            calibration = Calibration.from_corners(points, camera_size, projector_size)
        self.adopt(calibration, table)
        self._save(calibration)

    def rest(self) -> None:
        """In mid-round nothing is asked. A declined offer is made again between the next two rounds."""
        self._strikes, self._declined, self.questions = 0, False, ()

    def check(self, camera: Camera, projection: Projection | None, table: Table, now: float) -> None:
        calibration = self.calibration
        if self._declined or self.questions or now < self._due or calibration is None or projection is None:
            return
        if now < projection.shown_at + calibration.light.delay_s + 0.1:
            return
        try:
            frame = camera.capture(timeout=0.0)
        except HardwareError:
            return
        self._strikes = self._strikes + 1 if drift.moved(calibration, projection.picture, frame.image) else 0
        self._due = now + (RECHECK_S if self._strikes else CHECK_EVERY_S)
        if self._strikes >= 2:
            # If only the camera moved, the map moved with the projection, and that tells where the corners are now.
            calibration = calibration.resized(frame.full_size)
            corners = self._carried(calibration.corners, table)
            enough = drift.moved(calibration.with_corners(corners), projection.picture, frame.image) is False
            remedy = SetCorners((corners[0], corners[1], corners[2], corners[3])) if enough else Calibrate()
            options = (Action(Text("bump.realign"), remedy), Action(Text("bump.later"), self.decline))
            self.questions = (Menu("bumped", Text("ask.bumped"), options),)

    def decline(self) -> None:
        self._declined, self.questions = True, ()

    def _carried(self, corners: list[CameraPoint], table: Table) -> list[CameraPoint]:
        back = cv2.invertAffineTransform(np.reshape(self._shift, (2, 3)))
        moved = cv2.transform(cv2.transform(np.array([corners], float), back), np.reshape(table.shift, (2, 3)))
        return [CameraPoint(x, y) for x, y in moved[0].tolist()]
