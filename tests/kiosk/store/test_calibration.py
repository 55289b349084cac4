import json
from dataclasses import replace
from pathlib import Path

import pytest

from calibration.model import Exposure, Light
from kiosk.store.calibration import calibration_file
from kiosk.store.versioned import DamagedFile, NewerFile

SAMPLE = (Path(__file__).parent / "samples" / "calibration-v1.json").read_text()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "calibration.json"
    path.write_text(SAMPLE)
    return path


def test_version_1_opens(file):
    calibration = calibration_file(file.parent).read()
    assert calibration.light == Light(180, 0.12, Exposure(16667, 1.5, 1.18, (1.8, 1.6)))
    assert calibration.to_projector((1000, 500)) == pytest.approx((855.3, 396.8), abs=0.1)
    assert calibration.px_per_mm() == pytest.approx(2.1, abs=0.01)


def test_saving_keeps_the_one_before(file):
    changed = replace(calibration_file(file.parent).read(), error_px=0.9)
    calibration_file(file.parent).save(changed)
    assert calibration_file(file.parent).read() == changed
    assert (file.parent / "calibration.previous.json").read_text() == SAMPLE


def test_none_before_the_first_calibration(tmp_path):
    assert calibration_file(tmp_path / "new").read() is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_opens_after_an_editor_saved_it(file, encoding):
    before = calibration_file(file.parent).read()
    file.write_text(SAMPLE, encoding, newline="\r\n")
    assert calibration_file(file.parent).read() == before


def test_a_newer_file_is_refused_and_left_alone(file):
    calibration = calibration_file(file.parent).read()
    file.write_text('{"version": 2}')
    for attempt in (
        lambda: calibration_file(file.parent).read(),
        lambda: calibration_file(file.parent).save(calibration),
    ):
        with pytest.raises(NewerFile, match="newer"):
            attempt()
    assert file.read_text() == '{"version": 2}'


@pytest.mark.parametrize(
    "content",
    [
        "",
        SAMPLE[:200],
        "[" * 50_000,
        "[1]",
        json.dumps(json.loads(SAMPLE) | {"homography": [[0, 0, 0]] * 3}),
        json.dumps(json.loads(SAMPLE) | {"homography": [[1, 0], [1]]}),
        json.dumps(json.loads(SAMPLE) | {"camera_size": [0, 5]}),
    ],
    ids=["empty", "cut short", "nested", "a list", "singular", "ragged", "no size"],
)
def test_a_damaged_file_is_named_and_can_be_replaced(file, content):
    good = calibration_file(file.parent).read()
    file.write_text(content)
    with pytest.raises(DamagedFile, match=r"calibration\.json is damaged"):
        calibration_file(file.parent).read()
    calibration_file(file.parent).save(good)
    assert calibration_file(file.parent).read() == good


def test_calibrating_over_a_damaged_file_keeps_the_sound_one_before(file):
    stored = calibration_file(file.parent)
    first = stored.read()
    stored.save(replace(first, error_px=0.5))
    file.write_text("{")
    stored.save(replace(first, error_px=0.9))
    assert (stored.previous.read_text(), stored.read().error_px) == (SAMPLE, 0.9)
    assert (file.parent / "calibration.damaged-1.json").read_text() == "{"
