"""The table's scale and the camera's place over it, from a grid or from the GM's figures."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.errors import CalibrationError
from calibration.geometry import as_matrix, transform
from calibration.model import TablePlane
from calibration.spaces import Array, Size

USUAL_FOV_DEG = 66.0
USUAL_HEIGHTS_MM = (600.0, 1500.0)
INCH_MM = 25.4


@dataclass(frozen=True)
class Figures:
    """What the GM may know. None of it is needed."""

    height_mm: float | None = None
    """From the table to the camera's lens."""
    fov_deg: float | None = None
    """The camera's horizontal field of view."""
    square_mm: float = INCH_MM

    def __post_init__(self) -> None:
        limits = (
            ("the camera's height", self.height_mm, 150, 4000, "mm"),
            ("the field of view", self.fov_deg, 10, 140, "degrees"),
            ("a square's side", self.square_mm, 5, 100, "mm"),
        )
        for name, value, least, most, unit in limits:
            if value is not None and not least <= value <= most:
                raise CalibrationError(f"{name} must be from {least} to {most} {unit}, not {value:g}")

    def px_per_mm(self, size: Size) -> float | None:
        """For a camera that points straight down."""
        return self.height_mm and _focal_px(self.fov_deg or USUAL_FOV_DEG, size) / self.height_mm


def plane_from_grid(grid: Array, size: Size, figures: Figures) -> TablePlane:
    """`grid` takes squares to straightened camera pixels."""
    to_image = grid @ np.diag([1 / figures.square_mm, 1 / figures.square_mm, 1])
    centred = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, 1]]) @ to_image
    x, y, height = _camera_place(centred, _focal_length(centred, size, figures))
    to_table = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ np.linalg.inv(to_image)
    left, right = transform(to_table, np.array([[0.4, 0.5], [0.6, 0.5]]) * size)
    cos, sin = (right - left) / np.linalg.norm(right - left)
    upright = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])  # the table's x runs along the picture's
    return TablePlane(as_matrix(upright @ to_table), figures.height_mm or height, "grid")


def _focal_px(fov_deg: float, size: Size) -> float:
    return size[0] / 2 / math.tan(math.radians(fov_deg) / 2)


def _focal_length(centred: Array, size: Size, figures: Figures) -> float:
    """A grid seen from straight above looks the same from near and far, so then a usual camera is assumed."""
    if figures.fov_deg:
        return _focal_px(figures.fov_deg, size)
    candidates = np.geomspace(_focal_px(120, size), _focal_px(15, size), 200)
    heights = np.array([_camera_place(centred, focal)[2] for focal in candidates])
    if figures.height_mm:
        return float(candidates[np.abs(heights - figures.height_mm).argmin()])
    squared = _focal_squared(centred, size)
    if squared is not None and candidates[0] ** 2 < squared < candidates[-1] ** 2:
        return math.sqrt(squared)
    usual = np.clip(_camera_place(centred, _focal_px(USUAL_FOV_DEG, size))[2], *USUAL_HEIGHTS_MM)
    return float(candidates[np.abs(heights - usual).argmin()])


def _focal_squared(centred: Array, size: Size) -> float | None:
    """From the squares having equal sides at right angles. None unless the camera is tilted enough to tell."""
    (a, b, _), (c, d, _), (e, f, _) = centred
    if np.linalg.norm(np.linalg.inv(centred)[2, :2] / np.linalg.inv(centred)[2, 2]) * size[0] < 0.2:
        return None
    flat, deep = np.array([2 * (a * b + c * d), a * a + c * c - b * b - d * d]), np.array([2 * e * f, e * e - f * f])
    return float(-(flat @ deep) / (deep @ deep))


def _camera_place(centred: Array, focal: float) -> tuple[float, float, float]:
    across, down, origin = (np.diag([1 / focal, 1 / focal, 1]) @ centred).T
    length = math.sqrt(np.linalg.norm(across) * np.linalg.norm(down))
    left, _, right = np.linalg.svd(np.column_stack([across, down, np.cross(across, down) / length]))
    x, y, z = -(left @ right).T @ origin / length
    return float(x), float(y), abs(float(z))
