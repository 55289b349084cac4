"""Watches the camera, and reads only what has changed and come to rest."""

import itertools
import statistics
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from calibration.model import Calibration
from calibration.rig import shrunk
from hardware.camera import Camera, Frame
from hardware.errors import HardwareError
from kiosk.table import looks
from kiosk.table.dice import Die, Followed, gap
from kiosk.table.motion import Motion, grow
from kiosk.table.register import Register
from kiosk.table.surface import find_shift, warped
from vision.reading import Array, Box, Reading, Viewpoint

LATE_MARGIN_S = 0.2
BACKDROP_WIDTH = 2400
Rectangle = tuple[int, int, int, int]


class DiceReader(Protocol):
    def read(
        self, image: Array, die_px: float | None = None, viewpoint: Viewpoint | None = None, region: Box | None = None
    ) -> list[Reading]: ...


@dataclass(frozen=True)
class Table:
    """What the watcher knows at one moment."""

    dice: tuple[Die, ...] = ()
    size: tuple[int, int] | None = None
    shift: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    """The 2 x 3 matrix by which the whole view has moved since the watcher started, in camera pixels."""

    def die(self, id: int | None) -> Die | None:
        return self._by_id.get(id)

    def unseen(self, since: float) -> "Table":
        """With the camera out, every die is as good as hidden."""
        dice = (replace(die, presence="covered", left_at=since) if die.presence == "seen" else die for die in self.dice)
        return replace(self, dice=tuple(dice))

    @cached_property
    def _by_id(self) -> dict[int | None, Die]:
        return {die.id: die for die in self.dice}


@dataclass(frozen=True, eq=False)
class Projection:
    """What the projector began to show at some moment."""

    picture: Array
    lanes: tuple[Rectangle, ...]
    calibration: Calibration
    shown_at: float


class Watcher:
    """One thread calls `step`. Any thread may set `projection`."""

    def __init__(self, camera: Camera, reader: DiceReader) -> None:
        self.table = Table()
        self.projection: Projection | None = None
        self.backdrop: Array | None = None
        """With no projector, the picture for the monitor: small while things move, and sharp once they rest."""
        self._camera, self._reader = camera, reader
        self._serials = itertools.count(1)
        self._register: Register | None = None
        self._noted: Projection | None = None
        self._lookup: tuple[Calibration, Array] | None = None
        self._known_die_px: float | None = None
        self._viewpoint: Viewpoint | None = None
        self._shift = np.eye(3)
        self._taken_at = 0.0
        self._sharp = False

    def step(self, timeout: float = 0.0) -> bool:
        """Takes the next frame, if there is one. Gives whether `table` has changed."""
        frame = self._camera.preview(self._taken_at, timeout)
        if frame is None:
            return False
        self._taken_at = frame.taken_at
        small = frame.image
        if small.shape[1] > 400:
            small = cv2.resize(small, (small.shape[1] // 2, max(1, small.shape[0] // 2)), interpolation=cv2.INTER_AREA)
        if self._register is None or frame.full_size != self.table.size:
            motion = Motion(small, frame.full_size[0] / small.shape[1], frame.taken_at)
            self._register, self._noted, self._lookup = Register(motion, self._serials), None, None
            self._sharp = False
        register = self._register
        self._note_projection(register.motion, frame)
        due = register.motion.see(small, frame.taken_at, self._die_px(register) or frame.full_size[0] / 40)
        if self.backdrop is None and self.projection is None:
            self.backdrop = frame.image
        if due.any() and register.motion.changed_all_over() and self._follow_shift(register):
            due = np.zeros_like(due)
        self._read(register, frame, due)
        register.review()
        self._refresh_backdrop(register.motion, frame)
        dice = tuple(each.die for each in register.followed)
        before, self.table = self.table, Table(dice, frame.full_size, tuple(self._shift[:2].ravel().tolist()))
        return self.table != before

    def pause(self, until: float) -> None:
        """Skips the frames taken before then."""
        self._taken_at = max(self._taken_at, until)

    def _capture(self, frame: Frame) -> Array | None:
        """The preview's picture in full. On a failure the camera's health says why, and the next frame tries again."""
        try:
            full = self._camera.capture(frame.taken_at - 1e-6, timeout=2.0)
        except HardwareError:
            return None
        return full.image if full.full_size == frame.full_size else None

    def _refresh_backdrop(self, motion: Motion, frame: Frame) -> None:
        if self.projection is not None:
            self.backdrop, self._sharp = None, False
        elif motion.moving.any():
            self.backdrop, self._sharp = frame.image, False
        elif not self._sharp and not motion.waiting.any() and (image := self._capture(frame)) is not None:
            self.backdrop, self._sharp = shrunk(image, BACKDROP_WIDTH), True

    def _die_px(self, register: Register) -> float | None:
        if self._known_die_px:
            return self._known_die_px
        sizes = [each.box.size for each in register.followed if each.die.reading.sure]
        return statistics.median(sizes) if sizes else None

    def _note_projection(self, motion: Motion, frame: Frame) -> None:
        projection = self.projection
        if projection is self._noted or projection is None:
            return
        self._noted = projection
        if self._lookup is None or self._lookup[0] != projection.calibration:
            calibration = projection.calibration.resized(camera_size=frame.full_size)
            rows, columns = motion.lanes.shape
            centres = (np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5) * motion.cell - 0.5
            lookup = calibration.project(centres.reshape(-1, 2)).reshape(rows, columns, 2).astype(np.float32)
            self._lookup = (projection.calibration, lookup)
            self._known_die_px = calibration.die_px()
            self._viewpoint = calibration.viewpoint and Viewpoint(*calibration.viewpoint)
        lookup, picture = self._lookup[1], projection.picture
        while picture.shape[1] >= 2 * lookup.shape[1]:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale = picture.shape[1] / projection.picture.shape[1]
        steady = [projection.calibration.light.white] * 3  # beyond the projection's edge, as good as plain white
        light = cv2.remap(picture, (lookup + 0.5) * scale - 0.5, None, cv2.INTER_LINEAR, borderValue=steady)
        lanes, x, y = np.zeros_like(motion.lanes), lookup[..., 0], lookup[..., 1]
        for left, top, width, height in projection.lanes:
            lanes |= (x >= left) & (x < left + width) & (y >= top) & (y < top + height)
        until = projection.shown_at + projection.calibration.light.delay_s + LATE_MARGIN_S
        motion.project(light, steady[0], grow(lanes, 1), until)

    def _follow_shift(self, register: Register) -> bool:
        """A bumped camera or a slid map moves every die at once."""
        motion = register.motion
        matrix = find_shift(motion.reference, motion.picture)
        if matrix is None:
            return False
        motion.reference = warped(motion.reference, matrix)
        register.shift(matrix)
        self._shift = np.vstack([matrix * (1, 1, motion.cell), (0, 0, 1)]) @ self._shift
        return True

    def _read(self, register: Register, frame: Frame, due: Array) -> None:
        motion = register.motion
        resting = [
            each for each in register.in_sight() if register.at_rest(each.box) and not register.in_lane(each.box)
        ]
        stirred = [each for each in resting if register.was_touched(each) or register.was_relit(each)]
        again = [each for each in resting if each.wants_another_look]
        if not (stirred or again or due.any()):
            return
        image = self._capture(frame)
        if image is None:
            return
        for each in stirred:
            if each not in again and looks.unchanged(each.body, looks.body(image, each.box)):
                each.checked_at = motion.now
            elif each not in again:
                again.append(each)
        die_px = self._die_px(register)
        if due.mean() > 0.5 and not self._known_die_px:
            die_px = None  # another scene, perhaps at another scale
        regions = self._regions(register, due, again, die_px)
        readings: list[Reading] = []
        too_soon = []
        for reading in (one for region in regions for one in self._reader.read(image, die_px, self._viewpoint, region)):
            if register.in_lane(reading.box) or any(gap(reading.box, other.box) <= 0.3 for other in readings):
                continue
            # A die's new box may just reach into motion that its old one is clear of.
            if register.at_rest(reading.box) or any(gap(each.box, reading.box) < 0.15 for each in again):
                readings.append(reading)
            elif all(gap(each.box, reading.box) > 0.3 for each in register.in_sight()):
                too_soon.append(reading.box)
        expected = [each for each in resting if each in again or any(_holds(region, each.box) for region in regions)]
        register.update(image, readings, expected)
        for region in filter(None, regions):
            if die_px and region.size < 3 * die_px and not any(_holds(region, each.box) for each in readings):
                register.probe_glare(image, Box.around(region.centre, die_px))
        if die_px:
            register.probe_colour(image, due, die_px)
        motion.accept(due)
        for box in too_soon:
            motion.unread[motion.cells(box)] = True

    def _regions(self, register: Register, due: Array, again: list[Followed], die_px: float | None) -> list[Box | None]:
        motion = register.motion
        wanted = due.copy()
        # Specks too small to be any part of a die, and changes round a die that has not itself changed.
        for each in register.in_sight():
            if each not in again:
                wanted[motion.cells(each.box, 1.0)] = False
        width = (die_px or 0) / motion.cell
        if width >= 4:
            side = round(0.6 * width)
            wanted &= grow(cv2.blur(wanted.view(np.uint8) * np.uint8(255), (side, side)) > 100, side // 2)
        for each in again:
            wanted[motion.cells(each.box, 0.2)] = True
        if not wanted.any():
            return []
        if die_px is None:
            return [None]
        regions = motion.regions(wanted, die_px)
        area = sum((region.w + die_px) * (region.h + die_px) for region in regions) / motion.cell**2
        return [None] if area > 0.6 * wanted.size else list(regions)


def _holds(region: Box | None, box: Box) -> bool:
    x, y = box.centre
    return region is None or (region.x <= x < region.x + region.w and region.y <= y < region.y + region.h)
