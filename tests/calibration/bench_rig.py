"""A small projector and pinhole camera with known geometry, on a clock of their own."""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.model import Exposure
from calibration.rig import Rig

SCREEN, FRAME, FPS = (640, 360), (960, 540), 10
MAP_MM = (1400, 1400)
TO_LINEAR = (np.arange(256, dtype=np.float32) / 255) ** 2.2


def table_picture(grid=True, busy=False):
    """Two pixels to a millimetre, centred on the table's origin."""
    rng = np.random.default_rng(0)
    width, height = (2 * side for side in MAP_MM)
    picture = np.full((height, width), 200, np.uint8)
    if busy:
        picture = cv2.resize(rng.integers(90, 230, (70, 70), np.uint8), (width, height), interpolation=cv2.INTER_CUBIC)
        for x, y, dx, dy in rng.integers(0, width, (500, 4)).tolist():
            cv2.line(picture, (x, y), (x + dx % 300 - 150, y + dy % 300 - 150), 40, 1 + dx % 6)
    for place in np.arange(13, width - 3, 50.8).round().astype(int) if grid else ():
        picture[place : place + 2] //= 2
        picture[:, place : place + 2] //= 2
    return cv2.GaussianBlur(picture, (0, 0), 1.0)


@dataclass
class BenchRig:
    height: float = 800
    fov: float = 60
    tilt: float = 0
    """Degrees from straight down; the camera still looks at the origin."""
    turn: float = 7
    barrel: float = 0.04
    upside_down: bool = False
    spread: float = 0.8
    """The share of the camera's width that the projection takes."""
    late: int = 2
    gain: float = 1.0
    lamp: float = 0.8
    controls: bool = False
    automatic: bool = False
    table: np.ndarray | None = None

    def __post_init__(self):
        self.time, self.held, self.rng = 0.0, None, np.random.default_rng(1)
        self.shown = np.zeros(SCREEN[::-1], np.uint8)
        self.on_the_way = deque([self.shown] * (self.late + 1), self.late + 1)
        tilt, turn = np.radians([self.tilt, self.turn])
        rotation = cv2.Rodrigues(np.array([0, 0, turn]))[0] @ cv2.Rodrigues(np.array([tilt, 0, 0]))[0]
        self.position = -rotation.T @ (0, 0, self.height / np.cos(tilt))
        self.focal = FRAME[0] / 2 / np.tan(np.radians(self.fov) / 2)
        intrinsics = np.array([[self.focal, 0, FRAME[0] / 2], [0, self.focal, FRAME[1] / 2], [0, 0, 1]])
        self.projection = intrinsics @ np.column_stack([rotation, -rotation @ self.position])
        square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
        keystoned = 0.5 + self.spread * (square - 0.5) + [[0.05, 0.02], [-0.04, -0.02], [0.02, 0.03], [-0.01, 0]]
        self.aim(np.roll(keystoned * FRAME, 2 * self.upside_down, 0))
        on_table = self._through(np.linalg.inv(self.projection[:, [0, 1, 3]]), self._pixels())
        picture = table_picture() if self.table is None else self.table
        self.albedo = cv2.remap(picture, (2 * on_table + MAP_MM).astype("f"), None, cv2.INTER_LINEAR) / np.float32(255)
        self.noise = self.rng.normal(0, 2, (FRAME[1] + 32, FRAME[0])).astype("f")

    def aim(self, corners):
        self.corners = corners
        square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
        self.homography = cv2.getPerspectiveTransform(corners.astype("f"), (square * SCREEN).astype("f"))
        self.lookup = self.to_screen(self._pixels()).astype("f")

    def _pixels(self):
        return np.dstack(np.meshgrid(*map(np.arange, FRAME))).astype(float)

    def _through(self, homography, pixels):
        half = np.array(FRAME) / 2
        offset = pixels - half
        straight = half + offset * (1 + self.barrel * (offset**2).sum(-1, keepdims=True) / (half @ half))
        return cv2.perspectiveTransform(straight.reshape(-1, 1, 2), homography).reshape(pixels.shape)

    def to_screen(self, pixels):
        return self._through(self.homography, pixels)

    def pinhole(self, x, y, above=0.0):
        """Where an ideal lens shows a point that is `above` the table."""
        u, v, w = self.projection @ (x, y, -above, 1)
        return u / w, v / w

    def show(self, picture):
        self.shown = picture

    def capture(self):
        self.time += 1 / FPS
        self.on_the_way.append(self.shown)
        light = 0.2 + self.lamp * cv2.remap(cv2.LUT(self.on_the_way[0], TO_LINEAR), self.lookup, None, cv2.INTER_LINEAR)
        gain = self.gain * (self.held.exposure_us / 4000 if self.held else 1)
        if self.automatic:
            gain = 0.4 / float(light.mean())
        frame = 255 * self.albedo * cv2.pow(light * np.float32(gain), 1 / 2.2)
        frame = cv2.GaussianBlur(frame, (0, 0), 0.7) + self.noise[self.rng.integers(32) :][: FRAME[1]]
        return cv2.cvtColor(np.clip(frame, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)

    def hold(self, wanted):
        if self.controls:
            self.held = wanted if wanted.exposure_us else Exposure(exposure_us=4000, gain=1.0)
        return self.held

    def rig(self, **changes):
        return replace(Rig(SCREEN, self.show, self.capture, self.hold, lambda: self.time), **changes)

    def errors_px(self, calibration):
        projected = np.dstack(np.meshgrid(*(np.linspace(0, side - 1, 5) for side in SCREEN))).reshape(-1, 2)
        return np.linalg.norm(self.to_screen(calibration.observe(projected)) - projected, axis=1)
