import shutil
import threading

import pytest

from vision import studying
from vision.examining import Examiner
from vision.lessons import Lessons
from vision.stopwatch import Stopwatch
from vision.studying import Studies

COUNT = 40


class CountingExaminer(Examiner):
    examined = 0

    def examine(self, dice):
        self.examined += len(dice)
        return super().examine(dice)


@pytest.fixture
def lessons(tmp_path, new_table):
    table, lessons = new_table(), Lessons(tmp_path)
    first = lessons.add(table.image, table.die("d8", 3, 400, 300), "d8", 3)
    for number in range(1, COUNT):
        shutil.copy(first.path, tmp_path / f"{number:08x}.png")
    return lessons


def start(lessons, patient=True):
    examiner = CountingExaminer(Stopwatch())
    studies = Studies(lessons, examiner, patient)
    studies.refresh()
    return studies, examiner


def test_the_next_start_studies_nothing_again(lessons):
    (first, before), (second, after) = start(lessons), start(lessons)
    assert (before.examined, after.examined) == (COUNT, 0)
    assert (first.table == second.table).all()
    lessons.forget("00000001")
    assert len(start(lessons)[0].table) == COUNT - 1


@pytest.mark.parametrize("change", ["other weights", "a torn file"])
def test_stale_studies_are_made_again(lessons, monkeypatch, change):
    start(lessons)
    if change == "other weights":
        monkeypatch.setattr(studying, "_fingerprint", lambda: 1)
    else:
        stored = lessons.folder / "studies.npz"
        stored.write_bytes(stored.read_bytes()[:5000])
    assert start(lessons)[1].examined == COUNT


def test_a_backlog_does_not_hold_up_reading(lessons, monkeypatch):
    monkeypatch.setattr(studying, "_MOST_SECONDS_A_READ", -1)
    release, study = threading.Event(), Studies._study_some
    monkeypatch.setattr(Studies, "_study_some", lambda self, ids: release.wait(30) and study(self, ids))
    studies, _ = start(lessons, patient=False)
    assert len(studies.table) == 0
    release.set()
    studies._thread.join()
    studies.refresh()
    assert len(studies.table) == COUNT
