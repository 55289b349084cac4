import json
from dataclasses import replace
from pathlib import Path

import pytest

from calibration import storage
from calibration.errors import CalibrationError, NewerCalibration
from calibration.model import Exposure, Light

SAMPLE = (Path(__file__).parent / "samples" / "version-1.json").read_text()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "calibration.json"
    path.write_text(SAMPLE)
    return path


def test_version_1_opens(file):
    calibration = storage.load(file.parent)
    assert calibration.light == Light(180, 0.12, Exposure(16667, 1.5, 1.18, (1.8, 1.6)))
    assert calibration.to_projector((1000, 500)) == pytest.approx((855.3, 396.8), abs=0.1)
    assert calibration.px_per_mm() == pytest.approx(2.1, abs=0.01)


def test_saving_keeps_the_one_before(file):
    changed = replace(storage.load(file.parent), error_px=0.9)
    storage.save(changed, file.parent)
    assert storage.load(file.parent) == changed
    assert (file.parent / "calibration.previous.json").read_text() == SAMPLE


def test_none_before_the_first_calibration(tmp_path):
    assert storage.load(tmp_path / "new") is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_opens_after_an_editor_saved_it(file, encoding):
    before = storage.load(file.parent)
    file.write_text(SAMPLE, encoding, newline="\r\n")
    assert storage.load(file.parent) == before


def test_a_newer_file_is_refused_and_left_alone(file):
    calibration = storage.load(file.parent)
    file.write_text('{"version": 2}')
    for attempt in (lambda: storage.load(file.parent), lambda: storage.save(calibration, file.parent)):
        with pytest.raises(NewerCalibration, match="newer"):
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
    good = storage.load(file.parent)
    file.write_text(content)
    with pytest.raises(CalibrationError, match=r"calibration\.json is damaged"):
        storage.load(file.parent)
    storage.save(good, file.parent)
    assert storage.load(file.parent) == good
