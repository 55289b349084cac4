"""A camera over the simulated table. It sees the kiosk's own projection late, and hands, noise and glare."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from calibration.model import Calibration, Light
from calibration.spaces import CameraPoint
from hardware.camera import Camera, Frame
from hardware.health import Health, Status
from kiosk.sim import room
from kiosk.sim.canvas import CAMERA_HEIGHT_MM, GAIN, MARGIN_MM, PROJECTED_CORNERS, PROJECTOR_SIZE, PX_PER_MM, Canvas
from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Hand, Place, World
from vision.reading import Array

SIZE = (round(2 * HALF_WIDTH * PX_PER_MM), round(2 * HALF_HEIGHT * PX_PER_MM))
DELAY_S = 0.12
SWAY_MM, SWAY_HZ, SWAY_S = 0.6, 2.7, 1.0
_NOISE_ROWS = 64


class SimulatedCamera(Camera):
    def __init__(self, world: World, seed: int, clock: Callable[[], float]) -> None:
        self._world, self._clock = world, clock
        self._canvas = Canvas(world, seed)
        self._thrown: deque[tuple[float, Array]] = deque(maxlen=16)
        self._chance = np.random.default_rng(seed)
        # One-sided, so that a single saturating subtraction applies it.
        grain = self._chance.binomial(16, 0.5, (_NOISE_ROWS + 5, SIZE[0], 3)).clip(3, 13).astype(np.uint8) - 3
        grain *= 2 if "dim" in world.hardships else 1
        self._noise = np.resize(grain, (SIZE[1] + _NOISE_ROWS, SIZE[0], 3))
        self._small_noise = self._noise[: SIZE[1] // PX_PER_MM + _NOISE_ROWS, : SIZE[0] // PX_PER_MM] // 2 + 3
        self._exposure = 0.7 if "dim" in world.hardships else 1.0
        self._projector: tuple[object, Array] | None = None
        self._gains: tuple[float, Array | None] = (-math.inf, None)

    def calibration(self) -> Calibration:
        """What aligning this rig finds, so that the demo need not begin with it."""
        corners = [CameraPoint(*self.to_pixels(corner)) for corner in PROJECTED_CORNERS]
        aligned = Calibration.from_corners(corners, SIZE, PROJECTOR_SIZE).with_figures(PX_PER_MM, CAMERA_HEIGHT_MM)
        return replace(aligned, light=Light(delay_s=DELAY_S))

    def to_pixels(self, at: Place) -> tuple[float, float]:
        dx, dy = self._world.knocked
        return (at[0] + HALF_WIDTH - dx) * PX_PER_MM, (at[1] + HALF_HEIGHT - dy) * PX_PER_MM

    def to_table(self, pixel: tuple[float, float]) -> Place:
        dx, dy = self._world.knocked
        return pixel[0] / PX_PER_MM - HALF_WIDTH + dx, pixel[1] / PX_PER_MM - HALF_HEIGHT + dy

    def project(self, picture: Array) -> None:
        with self._world.lock:
            self._thrown.append((self._clock() + DELAY_S, picture))

    def swap_map(self, seed: int) -> None:
        with self._world.lock:
            self._canvas.swap_map(seed)

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        return self._frame(small=True) if self._clock() > after else None

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        return self._frame(small=False)

    def health(self) -> Health:
        return Health(Status.OK, "simulated camera")

    def scene_key(self) -> object:
        """Changes when the picture does, noise apart."""
        with self._world.lock:
            now = self._catch_up()
            return self._canvas.changes, self._world.knocked, [hand.at(now) for hand in self._world.hands]

    def _catch_up(self) -> float:
        now, picture = self._clock(), None
        while self._thrown and self._thrown[0][0] <= now:
            picture = self._thrown.popleft()[1]
        if picture is not None:
            self._canvas.project(picture)
        self._canvas.update()
        return now

    def _frame(self, small: bool) -> Frame:
        canvas, world, scale = self._canvas, self._world, 1 if small else PX_PER_MM
        with world.lock:
            now = self._catch_up()
            lit, light = (canvas.small_lit, canvas.small_light) if small else (canvas.lit, canvas.light)
            since = now - world.leant_at
            swaying = "sway" in world.hardships and since < 3 * SWAY_S
            sway = SWAY_MM * math.exp(-since / SWAY_S) * math.sin(math.tau * SWAY_HZ * since) if swaying else 0.0
            view = self._view(scale, 0 if small else round(sway * scale))
            # A preview sways by less than a pixel.
            image = (
                cv2.addWeighted(lit[view], 1 - abs(sway), lit[self._view(1, 1 if sway > 0 else -1)], abs(sway), 0)
                if small and sway
                else lit[view].copy()
            )
            for hand in world.hands:
                if math.dist(hand.at(now), hand.shoulder) > 1:
                    wrist, shoulder = (np.array(self.to_pixels(at)) / PX_PER_MM for at in (hand.at(now), hand.shoulder))
                    _draw_arm(image, light[view], hand, wrist * scale, shoulder * scale, scale)
            if (gains := self._gains_at(now)) is not None:
                cv2.multiply(image, cv2.resize(gains, image.shape[1::-1]), image, scale=1 / room.ONE)
            if small and "exposure" in world.hardships:
                self._exposure = min(max(self._exposure * (125 / cv2.mean(image[::8, ::8])[1]) ** 0.3, 0.6), 1.9)
            noise = (self._small_noise if small else self._noise)[self._chance.integers(_NOISE_ROWS) :]
        return Frame(cv2.subtract(image, noise[: len(image)], image), now, SIZE)

    def _view(self, scale: int, aside: int = 0) -> tuple[slice, slice]:
        """The part of the canvas that the camera sees, at `scale` pixels a millimetre."""
        left, top = ((MARGIN_MM + knock) * scale + aside for knock in self._world.knocked)
        return np.s_[top : top + SIZE[1] * scale // PX_PER_MM, left : left + SIZE[0] * scale // PX_PER_MM]

    def _gains_at(self, now: float) -> Array | None:
        world, key = self._world, (self._canvas.relights, self._world.knocked)
        if world.hardships and now != self._gains[0]:
            if self._projector is None or self._projector[0] != key:
                shrink = 1 / room.MM_PER_CELL
                light = cv2.resize(self._canvas.small_light[self._view(1)], None, fx=shrink, fy=shrink)
                power = np.maximum((np.arange(256, dtype=np.float32) / 255) ** 2.2 - room.room_light(world), 0)
                self._projector = key, cv2.LUT(light, power)
            self._gains = now, room.gains(world, now, self._projector[1], self._exposure)
        return self._gains[1]


def _draw_arm(image: Array, light: Array, hand: Hand, tip: Array, shoulder: Array, scale: int) -> None:
    """From a shoulder to the fingers over `tip`, lit by the projector like everything else."""
    along = (tip - shoulder) / np.linalg.norm(tip - shoulder) * scale
    across = np.array([-along[1], along[0]])
    strokes = [
        (shoulder - 150 * along, tip - 150 * along, 66, hand.sleeve),
        (tip - 150 * along, tip - 70 * along, 50, hand.skin),
    ]
    strokes += [
        (tip - 62 * along, tip - 40 * along, 68, hand.skin),
        (tip - 55 * along + 30 * across, tip - 12 * along + 40 * across, 19, hand.skin),
    ]
    strokes += [
        (tip - 30 * along + side * across, tip + (16 - abs(side) / 2) * along + side * across, 17, hand.skin)
        for side in (-24, -8, 8, 24)
    ]
    ends = np.array([end for stroke in strokes for end in stroke[:2]])
    low = np.maximum(ends.min(axis=0) - 36 * scale, 0).astype(int)
    high = np.maximum(ends.max(axis=0) + 36 * scale, 0).astype(int)
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    if not image[window].size:
        return
    arm, mask = np.zeros_like(image[window]), np.zeros(image[window].shape[:2], np.uint8)
    for narrowing, shade in ((1.0, 0.8), (0.7, 1.0)):
        for start, end, width, colour in strokes:
            line = (start - low).astype(int).tolist(), (end - low).astype(int).tolist()
            cv2.line(arm, *line, [shade * part for part in colour], round(width * narrowing * scale))
            if narrowing == 1:
                cv2.line(mask, *line, [255], width * scale)
    cv2.copyTo(cv2.multiply(arm, light[window], scale=GAIN), mask, image[window])
