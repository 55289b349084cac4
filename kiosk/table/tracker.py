"""One step from a frame to what lies on the table: light, motion, reading, and the identities of dice and minis."""

import itertools
import statistics
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Protocol

import cv2
import numpy as np

from calibration.model import Calibration
from kiosk.table import appearance
from kiosk.table.bare_spots import BareSpots
from kiosk.table.cells import Point, density, grow, share
from kiosk.table.dice import Followed, gap
from kiosk.table.faint import Capture, FaintDice
from kiosk.table.light import Light
from kiosk.table.minis import Minis
from kiosk.table.missing import MissingDice
from kiosk.table.motion import REST_S, Motion
from kiosk.table.overlooked import QUIET_S, OverlookedDice
from kiosk.table.projection import Throw
from kiosk.table.register import Register
from kiosk.table.surface import BareMap, find_shift
from vision.reading import Array, Box, Reading, Viewpoint

SWAP_REST_S = 1.0
"""How long a table that has changed all over must be still before its map is learnt anew."""
MOST_PROBES = 12
SURE_IN_GLARE = 0.97
"""A washed-out top face may show nothing, and then the reader can go by a numeral on the side."""


class DiceReader(Protocol):
    def read(
        self, image: Array, die_px: float | None = None, viewpoint: Viewpoint | None = None, region: Box | None = None
    ) -> list[Reading]: ...


class Tracker:
    def __init__(
        self, frame: Array, now: float, throw: Throw, reader: DiceReader, serials: "itertools.count[int]"
    ) -> None:
        self._grid, self._throw, self._reader = throw.grid, throw, reader
        self.light = Light(frame, throw)
        self.motion = Motion(self.light.divide(frame), throw.grid, now)
        self.bare = BareMap(self.motion)
        self.minis = Minis(self.motion, self.bare, serials)
        self.register = Register(self.motion, throw, self.bare, self.minis, serials)
        self._bare_spots = BareSpots(self.motion, self.bare, self.minis, self.register)
        self._missing = MissingDice(self.motion, throw, self.bare, self.minis, self.register)
        self._faint = FaintDice(self.motion, throw, self.bare, self.minis, self.register)
        self._overlooked = OverlookedDice(self.motion, throw, self.bare, self.register)
        self.shift = np.eye(3)
        """By which the whole view has moved since the start, in camera pixels."""
        self._known_die_px: float | None = None
        self._viewpoint: Viewpoint | None = None
        self._sizes: deque[float] = deque(maxlen=31)
        self._survey = True
        self._stale = False
        self._busy_at = now

    @property
    def quiet_for(self) -> float:
        return self.motion.now - self._busy_at

    @property
    def die_px(self) -> float | None:
        """A die's width: from the calibration, or else from the dice that have been read."""
        if self._known_die_px:
            return self._known_die_px
        return statistics.median(self._sizes) if self._sizes else None

    def calibrate(self, calibration: Calibration, afresh: bool) -> None:
        """With `afresh`, what was learnt under another alignment is learnt again."""
        self._known_die_px, self._stale = calibration.die_px(), afresh
        self._viewpoint = calibration.viewpoint and Viewpoint(*calibration.viewpoint)

    def step(self, frame: Array, now: float, capture: Capture, counters_out: bool = False) -> None:
        """`frame` is on the grid, and `capture` gives the same frame at full resolution."""
        motion, throw = self.motion, self._throw
        motion.die_cells = max((self.die_px or 0) / self._grid.cell or self._grid.shape[1] / 32, 3.0)
        motion.lanes = throw.lanes
        throw.catch_up(frame, now, self._expected)
        if self._stale and share(throw.changing) < 0.02:
            self._start_afresh(frame)
        self.light.fit(frame, self.bare.picture, ~throw.changing)
        due = motion.see(self.light.divide(frame), now, throw.changing)
        unsettled = (each for each in self.register.followed if each.wants_another_look or each.die.provisional)
        if due.any() or motion.waiting.any() or any(unsettled):
            self._busy_at = now
        if not self._survey and motion.is_changed_all_over():
            if not self._follow_shift(frame) and share(motion.moved_at > now - SWAP_REST_S) < 0.1:
                self._start_afresh(frame)
            return
        lying = [each.box for each in self.register.followed if each.die.presence in ("seen", "covered")]
        self.bare.under_dice = self._grid.discs([(box.centre, 0.7 * box.size) for box in lying])
        self._missing.follow_hands()
        self._faint.follow_hands()
        self._overlooked.follow_hands(counters_out)
        if throw.is_on and self.quiet_for < REST_S:
            self._faint.look_into_glare(capture)
        self._read(due, capture)
        self.register.review_light()
        self._bare_spots.find()
        probe, search = partial(self._probe, capture), partial(self._search, capture)
        self._missing.review(probe, search)
        if self.quiet_for > QUIET_S:
            self._overlooked.find(probe, search)
        if self.bare.is_due():
            hidden = [
                (each.box.centre, each.box.size) for each in self.register.followed if each.die.presence != "lifted"
            ]
            covered = self.bare.covered()
            self.minis.drop_stale(covered)
            pieces = self._grid.discs(hidden + self.minis.circles(1.5))
            self._faint.look_for_camouflage(pieces)
            self.bare.learn(covered, pieces)

    def _probe(self, capture: Capture, at: Point) -> None:
        if (image := capture()) is not None:
            self.register.probe(image, Box.around(at, self.motion.die_cells * self._grid.cell), dark=False)

    def _search(self, capture: Capture, region: Box) -> list[Reading]:
        return [] if (image := capture()) is None else self._readings(image, [region], [])[0]

    def _expected(self, cells: Array, thrown: Array) -> Array:
        return np.asarray(self.motion.settled.colours.reshape(-1, 3)[cells] * self.light.under(thrown))

    def _start_afresh(self, frame: Array) -> None:
        self.light = Light(frame, self._throw)
        self.motion.start_afresh(self.light.divide(frame))
        pieces = [(each.box.centre, each.box.size) for each in self.register.followed if each.die.presence != "lifted"]
        self._survey = not self.bare.start_afresh(self._grid.discs(pieces + self.minis.circles(1.5)))
        self._stale = False
        if self._survey:
            self.minis.start_afresh()
            self.register.start_afresh()

    def _follow_shift(self, frame: Array) -> bool:
        """A bumped camera or a slid map moves every piece at once."""
        motion, throw = self.motion, self._throw
        expected = cv2.multiply(motion.settled.colours, self.light.on_cells, dtype=cv2.CV_8U)
        matrix = find_shift(expected, frame)
        if matrix is None:
            matrix = find_shift(motion.settled.colours, motion.picture.colours)
        if matrix is None:
            return False
        # The projection moves in the picture if the camera was bumped, and stays if the map was.
        settled, back = motion.settled.shifted(matrix), cv2.invertAffineTransform(matrix)
        unmoved = throw.light
        throw.shift(matrix)
        pictures = self.light.divide(frame), motion.picture
        explained = 1.5 * min(share(each.differs(settled)) for each in pictures) < share(motion.changed)
        # Only the projected edges tell the two apart, and there `differs` is too lenient.
        telling = (cv2.absdiff(unmoved, throw.light).max(axis=2) > 40) & ~throw.changing
        bumped, slid = (np.minimum(cv2.absdiff(each.colours, settled.colours)[telling], 40).sum() for each in pictures)
        if slid < bumped or not explained:
            throw.shift(back)
        if not explained:
            return False
        motion.settled, motion.picture = settled, self.light.divide(frame)
        in_pixels = matrix * (1, 1, self._grid.cell)
        self.bare.shift(matrix)
        self.minis.shift(in_pixels)
        self.register.shift(in_pixels)
        self.shift = np.vstack([in_pixels, (0, 0, 1)]) @ self.shift
        return True

    def _read(self, due: Array, capture: Capture) -> None:
        motion, register, grid = self.motion, self.register, self._grid
        wanted = self._worth_reading(due)
        stirred = register.to_check()
        too_soon: list[Box] = []
        if stirred or wanted.any():
            if (image := capture()) is None:
                return
            again = [each for each in stirred if register.check(each, image)]
            regions = self._regions(wanted, again)
            readings, too_soon = self._readings(image, regions, again)
            resting = (each for each in register.in_sight() if motion.is_at_rest(each.box) and each not in again)
            expected = again + [each for each in resting if any(gap(each.box, r.box) < 0.4 for r in readings)]
            placed = register.update(image, readings, expected, self._survey)
            self._sizes.extend(each.box.size for each in placed if each.die.reading.sure)
            self._survey &= share(due) < 0.3
            self._follow_minis(image, due, placed, too_soon)
        elif due.any():
            self._follow_minis(None, due, [], [])
        if due.any():
            motion.accept(due)
        for box in too_soon:
            motion.unread[grid.window(box, 0.8)] = True

    def _follow_minis(self, image: Array | None, due: Array, placed: list[Followed], too_soon: list[Box]) -> None:
        register, grid, die_px = self.register, self._grid, self.motion.die_cells * self._grid.cell
        read = [each for each in placed if not each.die.provisional and each in register.followed]
        # Also a die that was taken for a mini while a hand half hid it.
        self.minis.drop_at([each.box for each in register.in_sight() if not each.die.provisional])
        dice = grid.discs(register.circles() + [(box.centre, 0.7 * box.size) for box in too_soon]) | self._throw.lanes
        arrived = self.minis.update(due, dice)
        for each in read:
            self.minis.look_beside(each.box, dice)
        if image is None or not self._throw.is_on:
            return
        for thing in [each for each in arrived if each.may_be_a_die][:MOST_PROBES]:
            box = Box.around(thing.mini.at, die_px)
            glares = appearance.glares(appearance.crop(image, box.centre, 0.6 * die_px, 32).min(axis=2))
            if glares or self._throw.is_tinted(box):
                register.probe(image, box, dark=glares)
        if not self._survey:
            self._faint.look_under_labels(image, due)

    def _worth_reading(self, due: Array) -> Array:
        """Leaves out the lanes, specks too small to be any part of a die, and changes round a die that is in sight."""
        if not due.any():
            return due
        width = self.motion.die_cells
        wanted = due & ~self._throw.lanes & ~self._grid.discs(self.register.circles())
        return wanted & grow(density(wanted, 0.6 * width) > 0.25, 0.3 * width)

    def _regions(self, wanted: Array, again: list[Followed]) -> list[Box | None]:
        """Boxes that hold the centre of every die that could have changed these cells. None is the whole picture."""
        grid, die_px = self._grid, self.motion.die_cells * self._grid.cell
        wanted = wanted.copy()
        for each in again:
            wanted[grid.window(each.box, 0.2)] = True
        if not wanted.any():
            return []
        regions = grid.boxes(grow(wanted, 0.5 * self.motion.die_cells))
        area = sum((region.w + die_px) * (region.h + die_px) for region in regions) / grid.cell**2
        return [None] if area > 0.6 * wanted.size else list(regions)

    def _readings(
        self, image: Array, regions: list[Box | None], again: list[Followed]
    ) -> tuple[list[Reading], list[Box]]:
        """The dice at rest in these regions, and the places of those that are not yet."""
        readings: list[Reading] = []
        too_soon = []
        # Another scene may be at another scale, and one or two dice are too few to go by.
        die_px = self._known_die_px if self._survey or len(self._sizes) < 3 else self.die_px
        for region in regions:
            for reading in self._reader.read(image, die_px, self._viewpoint, region):
                box = reading.box
                if self.register.in_lane(box) or any(gap(box, other.box) <= 0.3 for other in readings):
                    continue
                # A die's new box may just reach into motion that its old one is clear of.
                if self.motion.is_at_rest(box) or any(gap(each.box, box) < 0.15 for each in again):
                    readings.append(self._in_white(_doubted_in_glare(image, reading)))
                elif all(gap(each.box, box) > 0.3 for each in self.register.in_sight()):
                    too_soon.append(box)
        return readings, too_soon

    def _in_white(self, reading: Reading) -> Reading:
        light = self.light.on(self._grid.window(reading.box, 0.5))
        blue, green, red = np.clip(np.rint(reading.colour / light), 0, 255).astype(int).tolist()
        return replace(reading, colour=(blue, green, red))


def _doubted_in_glare(image: Array, reading: Reading) -> Reading:
    if reading.sure and reading.confidence < SURE_IN_GLARE and appearance.glares(appearance.top_face(image, reading)):
        return replace(reading, sure=False)
    return reading
