from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.pose import Figures
from calibration.procedure import calibrate
from calibration.spaces import CameraPoint
from tests.calibration.bench_rig import FRAME, SCREEN, BenchRig, table_picture


@pytest.fixture(scope="module")
def askew():
    rig = BenchRig(upside_down=True, tilt=20, turn=40, late=4, table=table_picture(busy=True))
    return rig, calibrate(rig.rig())


def test_aligns_an_upside_down_projector_through_a_tilted_barrel_lens_on_a_busy_map(askew):
    rig, (calibration, warnings) = askew
    assert rig.errors_px(calibration).max() < 0.3
    assert calibration.lens.k1 == pytest.approx(rig.barrel, abs=0.005)
    assert warnings == ()


def test_its_own_error_estimate_does_not_flatter(askew):
    rig, (calibration, _) = askew
    assert rig.errors_px(calibration).mean() <= calibration.error_px < 0.5
    assert 0 < calibration.error_mm < 0.5


def test_measures_the_delay(askew):
    assert askew[1].calibration.light.delay_s == pytest.approx(0.5, abs=0.01)


def test_the_grid_gives_the_tilted_cameras_place(askew):
    rig, (calibration, _) = askew
    assert calibration.table.camera_height_mm == pytest.approx(rig.height, rel=0.03)
    below = calibration.lens.bend(np.array([rig.pinhole(*rig.position[:2])]), FRAME)[0]
    assert calibration.viewpoint[:2] == pytest.approx(below, abs=10)


def test_a_top_face_is_brought_down_to_the_table(askew):
    rig, (calibration, _) = askew
    top, foot = calibration.lens.bend(np.array([rig.pinhole(200, -150, 16), rig.pinhole(200, -150)]), FRAME)
    assert np.linalg.norm(top - foot) > 4
    assert calibration.footprint(CameraPoint(*top), 16) == pytest.approx(foot, abs=0.5)


def test_a_camera_that_sets_its_own_exposure_and_a_small_projection():
    rig = BenchRig(automatic=True, spread=0.5)
    assert rig.errors_px(calibrate(rig.rig()).calibration).max() < 0.3


def test_a_stream_that_is_two_seconds_late():
    rig = BenchRig(late=7)
    slow = rig.rig(clock=lambda: 3 * rig.time)
    calibration = calibrate(slow).calibration
    assert rig.errors_px(calibration).max() < 0.3
    assert calibration.light.delay_s == pytest.approx(2.4)


def test_exposure_is_fixed_to_the_projectors_frame_and_white_dimmed_until_nothing_clips():
    rig = BenchRig(controls=True, gain=0.75)
    calibration, warnings = calibrate(rig.rig())
    assert calibration.light.exposure.exposure_us == 16_667
    assert calibration.light.white < 255
    rig.show(np.full(SCREEN[::-1], calibration.light.white, np.uint8))
    assert np.mean([rig.capture() for _ in range(4)][-1] >= 250) < 0.01
    assert warnings == ()


def test_exposure_follows_a_projector_at_50_hz():
    calibration, _ = calibrate(replace(BenchRig(controls=True, gain=0.6).rig(), hz=50))
    assert calibration.light.exposure.exposure_us == 20_000


def test_exposure_is_shortened_when_dimming_is_not_enough():
    calibration, warnings = calibrate(BenchRig(controls=True, gain=1.5).rig())
    assert calibration.light.exposure.exposure_us < 16_667
    assert warnings == ()


def test_without_a_grid_it_aligns_and_takes_the_scale_from_figures_or_from_before():
    rig = BenchRig(table=table_picture(grid=False, busy=True))
    bare, warnings = calibrate(rig.rig())
    assert bare.table is None and bare.die_px() is None
    assert rig.errors_px(bare).max() < 0.3
    assert "no grid" in warnings[0]
    told = calibrate(rig.rig(), Figures(height_mm=800, fov_deg=60)).calibration
    assert told.px_per_mm() == pytest.approx(rig.focal / 800)
    assert calibrate(rig.rig(), previous=told).calibration.table == told.table


def test_the_scale_of_another_mounting_is_not_kept():
    elsewhere = Calibration.from_corners([(0, 0), (400, 0), (400, 300), (0, 300)], FRAME, SCREEN).with_figures(3, 500)
    assert calibrate(BenchRig(table=table_picture(grid=False)).rig(), previous=elsewhere).calibration.table is None


def test_a_hand_over_part_of_the_table_is_left_out():
    rig = BenchRig()
    rig.lookup[150:330, 200:380] += (7, 4)
    assert rig.errors_px(calibrate(rig.rig()).calibration).max() < 0.3


def test_refuses_when_the_projector_is_off():
    with pytest.raises(CalibrationError, match="sees no projection"):
        calibrate(BenchRig(lamp=0).rig())


def test_refuses_a_crumpled_map():
    rig = BenchRig()
    rig.lookup += 4 * np.sin(rig.lookup[..., ::-1] / 23)
    with pytest.raises(CalibrationError, match="flatten the map"):
        calibrate(rig.rig())


def test_refuses_when_the_camera_sees_little_of_the_projection():
    with pytest.raises(CalibrationError, match=r"sees only \d+% of the projection"):
        calibrate(BenchRig(spread=1.9).rig())


def test_refuses_a_frame_of_another_size():
    rig = BenchRig()
    changing = replace(rig.rig(), capture=lambda: rig.capture()[: 540 if rig.time < 3 else 500])
    with pytest.raises(CalibrationError, match="changed size"):
        calibrate(changing)
