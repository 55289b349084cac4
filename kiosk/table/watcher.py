"""Watches the camera, and publishes what lies on the table."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cv2

from calibration.rig import shrunk
from hardware.camera import Camera, Frame
from hardware.errors import HardwareError
from kiosk.table.cells import Grid, share
from kiosk.table.dice import Die
from kiosk.table.minis import Mini
from kiosk.table.projection import Projection, Throw
from kiosk.table.recording import Recorder
from kiosk.table.surface import Surface
from kiosk.table.tracker import DiceReader, Tracker
from vision.reading import Array, Box

__all__ = ["DiceReader", "Projection", "Table", "Watcher"]
BACKDROP_WIDTH = 2400
WIDEST_GRID = 400
IDLE_AFTER_S, IDLE_PAUSE_S = 1.0, 0.22
"""Once nothing has happened for a while, frames are skipped. No hand comes and goes between two that are not."""


@dataclass(frozen=True)
class Table:
    """What the watcher knows at one moment."""

    dice: tuple[Die, ...] = ()
    size: tuple[int, int] | None = None
    shift: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    """The 2 x 3 matrix by which the whole view has moved since the watcher started, in camera pixels."""
    minis: tuple[Mini, ...] = ()
    surface: Surface | None = None
    die_px: float | None = None

    def die(self, id: int | None) -> Die | None:
        return self._by_id.get(id)

    def unseen(self, since: float) -> "Table":
        """With the camera out, every die is as good as hidden."""
        dice = (replace(die, presence="covered", left_at=since) if die.presence == "seen" else die for die in self.dice)
        return replace(self, dice=tuple(dice))

    @cached_property
    def _by_id(self) -> dict[int | None, Die]:
        return {die.id: die for die in self.dice}


class Watcher:
    """One thread calls `step`. Any thread may set `projection` or call `read_again`."""

    def __init__(self, camera: Camera, reader: DiceReader) -> None:
        self.table = Table()
        self.projection: Projection | None = None
        self.backdrop: Array | None = None
        """With no projector, the picture for the monitor: small while things move, and sharp once they rest."""
        self.known_dice: tuple[Box, ...] = ()
        """Where dice lay before a restart. A doubtful one there is no scenery."""
        self.replaying = False
        """The projection is a recorded one, so the monitor still shows the camera's picture."""
        self.counters_out = False
        """The players are putting out their counters, so that a die must not be missed."""
        self.tracker: Tracker | None = None
        self.recorder: Recorder | None = None
        self._camera, self._reader = camera, reader
        self._serials = itertools.count(1)
        self._throw: Throw | None = None
        self._size = (0, 0)
        self._noted: Projection | None = None
        self._taken_at = 0.0
        self._sharp = self._taught = False

    def step(self, timeout: float = 0.0) -> bool:
        """Takes the next frame, if there is one. Gives whether `table` has changed."""
        idle = self.tracker and self.tracker.quiet_for > IDLE_AFTER_S and self.projection is self._noted
        frame = self._camera.preview(self._taken_at + (IDLE_PAUSE_S if idle and not self._taught else 0), timeout)
        if frame is None:
            return False
        self._taken_at = frame.taken_at
        small = frame.image
        if small.shape[1] > WIDEST_GRID:
            small = cv2.resize(small, (small.shape[1] // 2, max(1, small.shape[0] // 2)), interpolation=cv2.INTER_AREA)
        if self.backdrop is None and self.projection is None:
            self.backdrop = frame.image
        tracker = self._tracker_for(frame, small)
        before = self.table
        if self.recorder:
            self.recorder.preview(frame)
        if tracker is None:
            self.table = Table(size=frame.full_size)
            return self.table != before
        if self._taught:
            self._taught = False
            tracker.register.read_again()
        tracker.step(small, frame.taken_at, partial(self._capture, frame), self.counters_out)
        self._refresh_backdrop(tracker, frame)
        self.table = Table(
            tuple(each.die for each in tracker.register.followed),
            frame.full_size,
            tuple(tracker.shift[:2].ravel().tolist()),
            tuple(thing.mini for thing in tracker.minis.standing if not thing.small),
            tracker.bare.surface(tracker.light, frame.image) if self._noted else None,
            tracker.die_px,
        )
        return self.table != before

    def pause(self, until: float) -> None:
        """Skips the frames taken before then."""
        self._taken_at = max(self._taken_at, until)

    def read_again(self) -> None:
        """Has every die in sight read afresh, since the reader has been taught something."""
        self._taught = True

    def _tracker_for(self, frame: Frame, small: Array) -> Tracker | None:
        """None until the camera has seen the first projection, from which the map is learnt."""
        if self._throw is None or frame.full_size != self._size:
            self._throw = Throw(Grid(small.shape[:2], frame.full_size[0] / small.shape[1]))
            self._size, self._noted, self.tracker, self._sharp = frame.full_size, None, None, False
        throw, projection, noted = self._throw, self.projection, self._noted
        if projection and projection is not noted:
            self._noted = projection
            throw.follow(projection, frame.full_size)
            if self.recorder:
                self.recorder.projection(projection)
            if self.tracker and (noted is None or noted.calibration != projection.calibration):
                self.tracker.calibrate(projection.calibration.resized(camera_size=frame.full_size), afresh=True)
        if self.tracker is None:
            throw.catch_up(small, frame.taken_at, None)
            if share(throw.changing) < 0.02:
                self.tracker = Tracker(small, frame.taken_at, throw, self._reader, self._serials)
                self.tracker.register.scenery.known_dice = self.known_dice
                if projection:
                    self.tracker.calibrate(projection.calibration.resized(camera_size=frame.full_size), afresh=False)
        return self.tracker

    def _capture(self, frame: Frame) -> Array | None:
        """The preview's picture in full. On a failure the camera's health says why, and the next frame tries again."""
        try:
            full = self._camera.capture(frame.taken_at - 1e-6, timeout=2.0)
        except HardwareError:
            return None
        if self.recorder:
            self.recorder.full(full)
        return full.image if full.full_size == frame.full_size else None

    def _refresh_backdrop(self, tracker: Tracker, frame: Frame) -> None:
        if self.projection is not None and not self.replaying:
            self.backdrop, self._sharp = None, False
        elif self.replaying or tracker.motion.moving.any():
            self.backdrop, self._sharp = frame.image, False
        elif not self._sharp and not tracker.motion.waiting.any() and (image := self._capture(frame)) is not None:
            self.backdrop, self._sharp = shrunk(image, BACKDROP_WIDTH), True
