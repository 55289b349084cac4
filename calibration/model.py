"""What a calibration knows, and the conversions that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.geometry import Lens, Matrix, as_matrix, corners_of, rescaling, transform
from calibration.spaces import Array, CameraPoint, ProjectorPoint, Size, TablePoint

DIE_WIDTH_MM = 20.0
"""A standard polyhedral die, seen from above with its sides."""
TOP_FACE_MM = {"d4": 15.0, "d6": 16.0, "d8": 14.0, "d10": 15.0, "d100": 15.0, "d12": 18.0, "d20": 20.0}
"""How high the top face (a d4's apex) of a standard die lies."""


@dataclass(frozen=True)
class TablePlane:
    """The table's scale, and where the camera hangs over it."""

    homography: Matrix
    """Straightened camera pixels to table millimetres."""
    camera_height_mm: float
    source: Literal["grid", "figures"] = "figures"


@dataclass(frozen=True)
class Exposure:
    """What the camera was told to hold. None where it has no such control."""

    exposure_us: int | None = None
    gain: float | None = None
    focus: float | None = None
    colour_gains: tuple[float, float] | None = None


@dataclass(frozen=True)
class Light:
    """What keeps the camera from clipping, and how late it sees the projection."""

    white: int = 255
    """The brightest level to project."""
    delay_s: float = 0.3
    exposure: Exposure | None = None


@dataclass(frozen=True)
class Calibration:
    camera_size: Size
    projector_size: Size
    homography: Matrix
    """Straightened camera pixels to projector pixels, for points on the table."""
    lens: Lens = field(default_factory=Lens)
    table: TablePlane | None = None
    light: Light = field(default_factory=Light)
    error_px: float | None = None
    """The estimated mean error in projector pixels. None for corners placed by hand."""

    @classmethod
    def from_corners(cls, corners: Sequence[CameraPoint], camera_size: Size, projector_size: Size) -> "Calibration":
        """From where the camera sees the projection's corners: top left, top right, bottom right, bottom left."""
        return cls(camera_size, projector_size, as_matrix(np.eye(3))).with_corners(corners)

    def with_corners(self, corners: Sequence[CameraPoint]) -> "Calibration":
        """Realigned by hand. The lens, scale and light stay."""
        seen = np.array(corners, float)
        if seen.shape != (4, 2) or not np.isfinite(seen).all():
            raise CalibrationError("aligning by hand takes four corners")
        outline = self.lens.straighten(seen, self.camera_size).astype(np.float32)
        if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < 0.01 * math.prod(self.camera_size):
            raise CalibrationError("the four corners must go round the projection in order, well apart")
        matrix = cv2.getPerspectiveTransform(outline, corners_of(self.projector_size).astype(np.float32))
        return replace(self, homography=as_matrix(matrix), error_px=None)

    def with_figures(self, px_per_mm: float, camera_height_mm: float) -> "Calibration":
        """With the scale of a camera that points straight down."""
        x, y = np.array(self.camera_size) / 2
        matrix = np.array([[1, 0, -x], [0, 1, -y], [0, 0, px_per_mm]])
        return replace(self, table=TablePlane(as_matrix(matrix), camera_height_mm))

    def resized(self, camera_size: Size | None = None, projector_size: Size | None = None) -> "Calibration":
        """For the same view and the same projection at other resolutions."""
        camera_size, projector_size = camera_size or self.camera_size, projector_size or self.projector_size
        if (camera_size, projector_size) == (self.camera_size, self.projector_size):
            return self
        back = rescaling(camera_size, self.camera_size)
        matrix = rescaling(self.projector_size, projector_size) @ np.array(self.homography) @ back
        table = self.table and replace(self.table, homography=as_matrix(np.array(self.table.homography) @ back))
        error = self.error_px and self.error_px * projector_size[0] / self.projector_size[0]
        return Calibration(camera_size, projector_size, as_matrix(matrix), self.lens, table, self.light, error)

    def project(self, camera_points: Array) -> Array:
        """`to_projector` for an array shaped (n, 2)."""
        return transform(self.homography, self.lens.straighten(camera_points, self.camera_size))

    def observe(self, projector_points: Array) -> Array:
        """`to_camera` for an array shaped (n, 2)."""
        return self.lens.bend(transform(np.linalg.inv(self.homography), projector_points), self.camera_size)

    def to_projector(self, point: CameraPoint) -> ProjectorPoint:
        return ProjectorPoint(*self.project(np.array([point], float))[0].tolist())

    def to_camera(self, point: ProjectorPoint) -> CameraPoint:
        return CameraPoint(*self.observe(np.array([point], float))[0].tolist())

    @property
    def corners(self) -> list[CameraPoint]:
        """Where the camera sees the projection's corners, in the order of `from_corners`."""
        return [CameraPoint(x, y) for x, y in self.observe(corners_of(self.projector_size)).tolist()]

    def to_table(self, point: CameraPoint) -> TablePoint:
        straight = self.lens.straighten(np.array([point], float), self.camera_size)
        return TablePoint(*transform(self._plane().homography, straight)[0].tolist())

    def from_table(self, point: TablePoint) -> CameraPoint:
        straight = transform(np.linalg.inv(self._plane().homography), np.array([point], float))
        return CameraPoint(*self.lens.bend(straight, self.camera_size)[0].tolist())

    def footprint(self, seen: CameraPoint, height_mm: float) -> CameraPoint:
        """The spot of table under something seen at a height. Without a scale, the same point."""
        if self.table is None:
            return seen
        x, y = self.to_table(seen)
        share = 1 - height_mm / self.table.camera_height_mm
        return self.from_table(TablePoint(x * share, y * share))

    def px_per_mm(self, at: CameraPoint | None = None) -> float | None:
        """Camera pixels to a millimetre of table, by default at the picture's centre. None without a scale."""
        if self.table is None:
            return None
        x, y = at or (self.camera_size[0] / 2, self.camera_size[1] / 2)
        here, right, below = (np.array(self.to_table(CameraPoint(*p))) for p in ((x, y), (x + 1, y), (x, y + 1)))
        return 1 / math.sqrt(abs(np.linalg.det([right - here, below - here])))

    def die_px(self, at: CameraPoint | None = None) -> float | None:
        scale = self.px_per_mm(at)
        return scale and scale * DIE_WIDTH_MM

    @property
    def viewpoint(self) -> tuple[float, float, float] | None:
        """The pixel straight below the camera, and the camera's height in pixels: every die's view direction."""
        scale = self.px_per_mm()
        if self.table is None or scale is None:
            return None
        return (*self.from_table(TablePoint(0, 0)), self.table.camera_height_mm * scale)

    @property
    def error_mm(self) -> float | None:
        scale = self.px_per_mm()
        if self.error_px is None or scale is None:
            return None
        middle = np.array(self.projector_size) / 2
        here, beside = self.observe(np.array([middle, middle + (1, 0)]))  # noqa: RUF005
        return float(self.error_px * np.linalg.norm(beside - here) / scale)

    def _plane(self) -> TablePlane:
        if self.table is None:
            raise CalibrationError("the table's scale is unknown: calibrate over a gridded map")
        return self.table
