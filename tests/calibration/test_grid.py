import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.geometry import Lens
from calibration.grid import find_grid
from calibration.model import Calibration
from calibration.pose import Figures, plane_from_grid
from calibration.target import DPI, draw_target

SIZE = (1200, 676)


def measured(picture, figures=None):
    size = picture.shape[::-1]
    grid = find_grid(picture, Lens(), size)
    if grid is None:
        return None
    return Calibration(size, size, np.eye(3), table=plane_from_grid(grid, size, figures or Figures()))


def ruled(pitch, turn=0.0, depth=60, grain=2):
    x, y = np.meshgrid(*map(np.arange, SIZE))
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    off_line = np.minimum(*(np.abs(along % pitch - pitch / 2) for along in (x * cos + y * sin, y * cos - x * sin)))
    noise = np.random.default_rng(1).normal(0, grain, x.shape)
    return (140 - depth * np.exp(-(off_line**2)) + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("pitch", "turn", "depth", "grain"),
    [(21.3, 3, 60, 2), (88.0, 45, 60, 2), (40.0, -17, -60, 2), (33.0, 0, 22, 10)],
    ids=["fine", "coarse and diagonal", "light lines", "faint on a grainy print"],
)
def test_scale_from_a_grid(pitch, turn, depth, grain):
    assert measured(ruled(pitch, turn, depth, grain)).px_per_mm() == pytest.approx(pitch / 25.4, rel=0.005)


def test_the_gms_figures_settle_what_a_grid_from_above_cannot():
    picture = ruled(40.0)
    assert measured(picture, Figures(square_mm=20)).px_per_mm() == pytest.approx(2.0, rel=0.005)
    assert measured(picture, Figures(height_mm=1100)).table.camera_height_mm == 1100
    assert measured(picture, Figures(fov_deg=90)).table.camera_height_mm == pytest.approx(600 * 25.4 / 40, rel=0.01)


def test_the_printed_target_on_a_bare_table():
    sheet = cv2.resize(np.array(draw_target()), None, fx=30 / DPI, fy=30 / DPI, interpolation=cv2.INTER_AREA)
    placing = cv2.getRotationMatrix2D((sheet.shape[1] / 2, sheet.shape[0] / 2), 70, 1)
    placing[:, 2] += np.subtract(SIZE, sheet.shape[::-1]) / 2 + (25, -15)
    table = cv2.warpAffine(sheet, placing, SIZE, borderValue=110) * 0.8
    table += np.random.default_rng(2).normal(0, 3, table.shape)
    assert measured(table.clip(0, 255).astype(np.uint8)).px_per_mm() == pytest.approx(30 / 25.4, rel=0.01)


def test_no_grid_in_noise_planks_or_a_blank():
    noise = np.random.default_rng(3).integers(60, 200, SIZE[::-1], np.uint8)
    planks = ruled(1e9, grain=6)
    planks[::50] = 40
    assert [measured(picture) for picture in (noise, planks, np.full(SIZE[::-1], 99, np.uint8))] == [None] * 3


@pytest.mark.parametrize("figures", [{"height_mm": 85}, {"fov_deg": 0}, {"square_mm": 1}, {"height_mm": np.nan}])
def test_absurd_figures_are_refused(figures):
    with pytest.raises(CalibrationError, match="must be from"):
        Figures(**figures)
