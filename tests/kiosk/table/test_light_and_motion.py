"""The light, motion and the bare map by themselves, on small drawn pictures."""

import itertools

import cv2
import numpy as np
import pytest

from kiosk.sim.printed import printed_map
from kiosk.table.cells import Grid, share
from kiosk.table.projection import Throw
from kiosk.table.relit import UNLIKE
from kiosk.table.surface import LOOKS_TO_LEARN, find_shift
from kiosk.table.tracker import Tracker
from vision.reading import Box, Reading

MAP = cv2.resize(printed_map(3, 640, 360, 1.0), (320, 180), interpolation=cv2.INTER_AREA)
ROWS = np.linspace(0, 1, 180)[:, None, None]
SPOT = np.s_[85:95, 155:165]
DIE = Reading(Box(155, 85, 10, 10), "d6", 4, 0.99, True)


class Watch:
    """A tracker whose cells are the camera's pixels, and whose reader finds `readings` wherever it is asked."""

    def __init__(self, first=MAP, readings=()):
        self.now, self.readings, self._noise = 0.0, list(readings), np.random.default_rng(0)
        self.tracker = Tracker(first, 0.0, Throw(Grid((180, 320), 1.0)), self, itertools.count(1))
        self.motion, self.bare = self.tracker.motion, self.tracker.bare
        self.show(first, 0.5)

    def read(self, image, die_px, viewpoint, region):
        return self.readings

    def show(self, picture, seconds=0.125):
        for _ in range(round(seconds * 8)):
            self.now += 0.125
            frame = np.clip(picture + self._noise.integers(-2, 3, MAP.shape), 0, 255).astype(np.uint8)
            self.tracker.step(frame, self.now, lambda frame=frame: frame)

    @property
    def dice(self):
        return [(each.die.presence, each.die.brought) for each in self.tracker.register.followed]


def with_die(picture=MAP):
    picture = picture.copy()
    picture[SPOT] = (30, 30, 220)
    picture[89:91, 159:161] = 255
    return picture


def with_arm(picture, tip=80):
    return cv2.line(picture.copy(), (160, 200), (160, tip), (130, 160, 215), 34)


@pytest.mark.parametrize(
    "light",
    [
        lambda step: 0.7 + 0.1 * step,
        lambda step: 0.9 * np.sqrt(1 + 0.08 * np.sin(20 * ROWS + 2 * step)),
        lambda step: np.array([0.8, 0.9, 1.0]) if step % 2 else 1.0,
    ],
    ids=["exposure", "flicker", "white balance"],
)
def test_a_change_of_light_is_no_motion(light):
    watch = Watch()
    for step in range(4):
        watch.show(MAP * light(step))
        assert share(watch.motion.moving | watch.motion.changed | watch.bare.covered()) == 0


def test_sway_is_no_motion_and_a_bump_is_measured():
    def moved(by):
        return cv2.warpAffine(
            MAP, np.array([[1, 0, by], [0, 1, 0]], float), (320, 180), borderMode=cv2.BORDER_REPLICATE
        )

    watch = Watch()
    watch.show(moved(0.25))
    assert not watch.motion.moving.any()
    assert find_shift(MAP, moved(3))[:, 2] == pytest.approx((3, 0), abs=0.2)


def test_an_arm_that_rests_is_not_learnt_and_a_pen_line_is():
    watch, drawn = Watch(), cv2.line(MAP.copy(), (20, 30), (100, 30), (250, 250, 250), 1)
    watch.show(with_arm(drawn), LOOKS_TO_LEARN + 3)
    covered = watch.bare.covered()
    assert (watch.motion.arms[120, 160], covered[120, 160], covered[30].any()) == (True, True, False)


def test_a_hand_whose_arm_does_not_show_in_the_lane_is_an_arm():
    watch, hand = Watch(), with_arm(MAP)
    watch.tracker._throw.lanes[140:] = True
    hand[142:] = MAP[142:]
    watch.show(hand, 2)
    assert watch.motion.arms[120, 160]
    assert not watch.tracker.minis.standing


def squared_mat():
    mat = np.full(MAP.shape, (150, 175, 195), np.uint8)
    mat[::14] = mat[:, ::14] = (95, 110, 125)
    return mat


def test_a_hand_of_the_mats_colour_that_hides_its_lines_is_an_arm_and_leaves_nothing_behind():
    watch = Watch(squared_mat())
    hand = cv2.line(squared_mat(), (160, 200), (160, 90), (142, 163, 203), 34)
    cv2.circle(hand, (160, 80), 14, (130, 150, 205), cv2.FILLED)
    watch.show(hand, 1)
    assert watch.motion.arms[80, 160]
    watch.show(squared_mat(), 1)
    assert not (watch.motion.arms.any() or watch.tracker.minis.standing)


def test_a_hand_whose_wrist_hardly_shows_is_an_arm():
    mat = np.full(MAP.shape, (150, 175, 195), np.uint8)
    watch, hand = Watch(mat), with_arm(mat)
    hand[110:130][(hand != mat).any(axis=2)[110:130]] = (146, 166, 208)
    watch.show(hand, 1)
    assert watch.motion.arms[80, 160]
    assert not watch.tracker.minis.standing


def test_a_die_is_lifted_only_once_the_hand_has_gone():
    watch = Watch()
    watch.readings = [DIE]
    watch.show(with_die(), 1)
    assert watch.dice == [("seen", True)]
    watch.readings = []
    watch.show(with_arm(MAP), 2.5)
    assert watch.dice == [("covered", True)]
    watch.show(with_arm(MAP, tip=135), 2.5)
    assert watch.dice == [("gone", True)]
    watch.show(MAP, 0.75)
    assert watch.dice == [("lifted", True)]


@pytest.mark.parametrize(("sure", "dice"), [(True, [("seen", False)]), (False, [])])
def test_of_what_lay_there_from_the_start_only_a_sure_die_counts(sure, dice):
    assert Watch(with_die(), [Reading(DIE.box, "d6", 4, 0.99 if sure else 0.7, sure)]).dice == dice


def test_a_picture_on_the_map_is_no_die_even_when_a_shadow_falls_on_it():
    watch, shaded = Watch(with_die()), with_die().astype(float)
    watch.readings = [DIE]
    shaded[75:105, 145:175] *= 0.55
    watch.show(shaded, 1)
    assert watch.dice == []


def test_a_die_carried_to_where_neither_its_colour_nor_the_reader_shows_it_is_not_lifted():
    striped = MAP.copy()
    striped[100:140, 140:180] = 110
    striped[100:140:4, 140:180] = striped[101:140:4, 140:180] = 130
    watch, moved = Watch(striped), striped.copy()
    watch.readings = [DIE]
    watch.show(with_die(striped), 1)
    watch.readings, moved[115:125, 155:165] = [], 120
    watch.show(with_arm(moved), 0.5)
    watch.show(moved, 1.5)
    assert watch.dice == [("covered", True)]
    assert watch.tracker.register.followed[0].box.centre == pytest.approx((160, 120), abs=4)


def test_patterns_are_compared_whatever_their_brightness():
    watch, flat = Watch(), MAP.copy()
    row, column = np.unravel_index(
        cv2.blur(np.abs(cv2.Laplacian(MAP[..., 1], cv2.CV_32F)), (9, 9))[10:-10, 10:-10].argmax(), (160, 300)
    )
    spot = np.s_[row + 4 : row + 17, column + 4 : column + 17]
    flat[spot] = flat[spot].mean(axis=(0, 1))
    unlike = watch.tracker.light.divide(flat // 2).unlikeness(watch.bare.picture, 7)
    assert unlike[row + 10, column + 10] > UNLIKE
    unlike[max(row - 4, 0) : row + 25, max(column - 4, 0) : column + 25] = 0
    assert unlike.max() < 0.2
