from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.errors import CalibrationError
from calibration.geometry import Lens
from calibration.model import Calibration
from calibration.spaces import CameraPoint

CORNERS = [(200, 150), (2100, 100), (2150, 1200), (150, 1150)]
PLAIN = Calibration.from_corners(CORNERS, (2304, 1296), (1920, 1080))
FULL = replace(PLAIN, lens=Lens(0.08, -0.01)).with_figures(2.0, 850)
points = st.builds(CameraPoint, st.floats(0, 2304), st.floats(0, 1296))


@given(points)
def test_conversions_come_back(point):
    assert FULL.to_camera(FULL.to_projector(point)) == pytest.approx(point, abs=1e-3)
    assert FULL.from_table(FULL.to_table(point)) == pytest.approx(point, abs=1e-3)


@given(points)
def test_other_resolutions_mean_the_same_places(point):
    resized = FULL.resized((1152, 648), (3840, 2160))
    smaller = CameraPoint((point.x - 0.5) / 2, (point.y - 0.5) / 2)
    assert resized.to_projector(smaller) == pytest.approx([2 * c + 0.5 for c in FULL.to_projector(point)], abs=0.3)
    assert resized.to_table(smaller) == pytest.approx(FULL.to_table(point), abs=0.1)


def test_a_top_face_appears_further_out_by_the_textbook_amount():
    calibration = PLAIN.with_figures(2.0, 850)
    foot = calibration.footprint(CameraPoint(1152 + 2 * 407.7, 648), 16)
    assert calibration.to_table(foot) == pytest.approx((400, 0), abs=0.1)
    assert calibration.viewpoint == pytest.approx((1152, 648, 1700))
    assert calibration.die_px() == pytest.approx(40)


def test_without_a_scale_nothing_is_made_up():
    assert (PLAIN.px_per_mm(), PLAIN.viewpoint, PLAIN.error_mm) == (None, None, None)
    assert PLAIN.footprint(CameraPoint(5, 5), 16) == (5, 5)


def test_dragged_corners_keep_the_lens_and_scale():
    moved = [(x + 30, y - 20) for x, y in CORNERS]
    realigned = FULL.with_corners(moved)
    assert [c for corner in realigned.corners for c in corner] == pytest.approx(sum(moved, ()), abs=0.01)
    assert (realigned.lens, realigned.table) == (FULL.lens, FULL.table)


@pytest.mark.parametrize(
    "corners",
    [CORNERS[:3], [CORNERS[i] for i in (0, 2, 1, 3)], [(5, 5)] * 4, [(float("nan"), 0), *CORNERS[1:]]],
    ids=["three", "crossed", "one spot", "not a number"],
)
def test_impossible_corners_are_refused(corners):
    with pytest.raises(CalibrationError, match="corners"):
        PLAIN.with_corners(corners)
