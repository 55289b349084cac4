import cv2
import numpy as np
import pytest

from calibration.drift import moved
from calibration.procedure import calibrate
from tests.calibration.bench_rig import FRAME, SCREEN, BenchRig, table_picture
from tests.kiosk.display.scenes import do, projected, view_of


@pytest.fixture(scope="module")
def aligned():
    rig = BenchRig(late=0, table=table_picture(busy=True))
    shown = projected(view_of([do("start", rules="recovery")]), SCREEN).picture()
    return rig, calibrate(rig.rig()).calibration, shown


def frame_of(rig, shown):
    rig.show(cv2.cvtColor(shown, cv2.COLOR_BGR2GRAY))
    return rig.capture()


@pytest.mark.parametrize(
    ("shift", "turn", "bumped"),
    [
        ((0, 0), 0, False),
        ((1, 0), 0, False),
        ((7, 0), 0, True),
        ((0, 7), 0, True),
        ((60, -35), 0, True),
        ((0, 0), 2, True),
    ],
)
def test_a_bump_is_noticed_and_a_tremor_is_not(aligned, shift, turn, bumped):
    rig, calibration, shown = aligned
    bump = cv2.getRotationMatrix2D((FRAME[0] / 2, FRAME[1] / 2), turn, 1)
    bump[:, 2] += shift
    assert moved(calibration, shown, cv2.warpAffine(frame_of(rig, shown), bump, FRAME)) is bumped


def test_an_arm_across_the_lane_is_no_bump(aligned):
    rig, calibration, shown = aligned
    frame = cv2.line(frame_of(rig, shown), (330, 540), (450, 200), (120, 120, 120), 110)
    assert not moved(calibration, shown, frame)


def test_cannot_tell_with_the_projector_off(aligned):
    rig, calibration, shown = aligned
    assert moved(calibration, shown, frame_of(rig, np.zeros_like(shown))) is None
