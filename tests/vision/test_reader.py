import cv2
import numpy as np
import pytest

from vision.closeup import CloseUp
from vision.networks import WEIGHTS
from vision.reading import KINDS, Box, values_of

ONE_OF_EACH = [("d4", 3), ("d6", 5), ("d8", 7), ("d10", 10), ("d12", 4), ("d20", 17), ("d100", 40)]


def faces(readings):
    return [reading and (reading.kind, reading.value) for reading in readings]


def test_reads_every_kind_and_gives_only_counters_a_phase(new_table, reader):
    table = new_table().row(*ONE_OF_EACH)
    readings = table.as_read(table.read(reader))
    assert faces(readings) == ONE_OF_EACH
    assert [reading.phase for reading in readings] == [3, 5, 7, 10, None, None, None]


@pytest.mark.parametrize("px_per_mm", [2.2, 5, 11])
def test_finds_the_scale_itself(new_table, reader, px_per_mm):
    table = new_table(px_per_mm, (round(150 * px_per_mm), round(100 * px_per_mm))).row(*ONE_OF_EACH[1:4])
    readings = reader.read(table.image)
    assert faces(table.as_read(readings)) == ONE_OF_EACH[1:4]
    assert len(readings) == 3


def test_dice_that_touch_each_other_and_a_mini_are_told_apart(new_table, reader):
    table = new_table()
    table.mini(300, 300)
    table.die("d8", 2, 392, 300, look=2)
    table.die("d10", 5, 474, 305, look=3)
    assert faces(table.as_read(table.read(reader))) == [("d8", 2), ("d10", 5)]


def test_minis_grid_and_written_numbers_are_no_dice(new_table, reader):
    table = new_table()
    assert table.read(reader) == []
    for number in range(24):
        table.mini(80 + 145 * (number % 6), 80 + 145 * (number // 6), look=number)
    asked_about = table.read(reader)  # a square base can look like a half-hidden d6
    assert len(asked_about) <= 2
    assert not any(reading.sure for reading in asked_about)


def test_without_a_viewpoint_a_die_is_taken_to_lean_away_from_the_middle_of_the_picture():
    picture = np.zeros((600, 1000, 3), np.uint8)
    middle, right, top = (CloseUp.of(picture, Box.around(at, 60)) for at in ((500, 300), (900, 300), (500, 100)))
    assert not middle.lean_is_known
    assert (middle.lean, right.lean, top.lean) == ((0, 0), (0.5, 0), (0, -0.25))


def test_a_region_gives_only_its_own_dice(new_table, reader):
    table = new_table().row(*ONE_OF_EACH[:4])
    assert faces(table.read(reader, region=table.dice[2][2])) == [("d8", 7)]
    assert table.read(reader, region=Box(-500, -500, 50, 50)) == []


def spoil(table, how, number):
    x, y = 110 + 170 * (number % 5), 150 + 300 * (number // 5)
    kind = KINDS[1 + number % 3]
    box = table.die(kind, 2 + number % 5, x, y, look=number, pose=number, cocked=how == "cocked")
    part = table.image[y - 80 : y + 80, x - 80 : x + 80]
    if how == "half-hidden":
        table.mini(box.centre[0] + 50, box.centre[1], look=number)
    elif how == "blurred":
        part[:] = cv2.GaussianBlur(part, (0, 0), 7)
    elif how == "glaring":
        part[:] = cv2.add(part, cv2.blur(cv2.circle(np.zeros_like(part), (80, 80), 22, (255,) * 3, -1), (9, 9)))


@pytest.mark.parametrize("how", ["cocked", "half-hidden", "blurred", "glaring"])
def test_spoilt_dice_are_mostly_found_and_doubted_and_never_surely_wrong(new_table, reader, how):
    table = new_table()
    for number in range(10):
        spoil(table, how, number)
    readings = table.as_read(table.read(reader))
    assert sum(bool(reading and not reading.sure) for reading in readings) >= 6
    for (_, value, _), reading in zip(table.dice, readings, strict=True):
        assert not (reading and reading.sure) or reading.value == value


@pytest.mark.parametrize("size", [(1, 1), (2, 700), (40, 40), (300, 200)])
@pytest.mark.parametrize("die_px", [None, 16, 5000])
def test_any_picture_gives_only_possible_values(reader, size, die_px):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for reading in reader.read(noise, die_px):
        assert reading.value is None or reading.value in values_of(reading.kind)
        assert not reading.sure


TOKENS = ["numbered disc", "chip", "coin", "dotted disc", "brick", "numbered tile", "keycap"]


def a_die_among_tokens(new_table, kind):
    table = new_table()
    for look in range(8):
        table.token(kind, 90 + 200 * (look % 4), 150 + 300 * (look // 4), look)
    table.die("d8", 6, 190, 150)
    return table


@pytest.mark.parametrize("kind", TOKENS)
def test_tokens_are_never_sure_and_hide_no_die(new_table, reader, kind):
    table = a_die_among_tokens(new_table, kind)
    readings = table.read(reader)
    assert faces(table.as_read(readings)) == [("d8", 6)]
    assert sum(reading.sure for reading in readings) == 1


@pytest.mark.parametrize("kind", TOKENS)
def test_tokens_are_seldom_asked_about(new_table, reader, kind):
    assert len(a_die_among_tokens(new_table, kind).read(reader)) <= 2


@pytest.mark.parametrize("kind", ["numbered tile", "keycap"])
def test_a_square_with_a_sign_on_it_is_seldom_taken_for_a_d6(new_table, reader, kind):
    table = new_table(size=(1280, 1280))
    for look in range(64):
        table.token(kind, 80 + 160 * (look % 8), 80 + 160 * (look // 8), look)
    readings = table.read(reader)
    assert len(readings) <= 6
    assert not any(reading.sure for reading in readings)


def test_d6s_straight_under_the_camera_are_mostly_sure(new_table, reader):
    table = new_table(size=(1280, 640))
    table.camera = table.camera._replace(height=1e6)
    for look in range(32):
        table.die("d6", 1 + look % 6, 80 + 160 * (look % 8), 80 + 160 * (look // 8), look, pose=look)
    readings = table.as_read(table.read(reader))
    assert faces(readings) == [die[:2] for die in table.dice]
    assert sum(reading.sure for reading in readings) >= 30


@pytest.mark.parametrize("scale", [0.65, 1.45])
def test_plain_dice_of_an_unusual_size_are_read(new_table, reader, scale):
    table = new_table().row(*ONE_OF_EACH[:4])
    table.die_px /= scale
    assert faces(table.as_read(table.read(reader))) == ONE_OF_EACH[:4]


def test_the_weights_fit_in_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) <= 10 * 2**20
