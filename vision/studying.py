"""What the networks make of each lesson. That takes milliseconds a lesson, so it is kept in a file beside them."""

import io
import logging
import threading
import time
import zlib
from contextlib import suppress
from functools import cache

import numpy as np

from vision import networks, prints
from vision.classes import ANSWERS
from vision.confidence import FIRMLY_A_DIE, die_chance
from vision.errors import VisionError
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.geometry import ANGLES, RADII
from vision.lessons import Lesson, Lessons
from vision.prints import Patch
from vision.reading import Array

NO_DIE, UNUSED = -1, -2
"""In place of an answer: a thing to ignore, and a lesson that is damaged or would hide a real die."""
STUDY = np.dtype([("answer", "i2"), ("read_as", "i2"), ("tint", "f4", 3), ("rings", "f2", (ANGLES, RADII))])
"""`read_as` is what the networks make of the lesson's own picture."""
_RECIPE_VERSION = 1
"""Raise it when prints are taken in another way."""
_AT_ONCE = 16
_MOST_SECONDS_A_READ = 0.5
_log = logging.getLogger(__name__)


@cache
def _fingerprint() -> int:
    """Studies hold only for the weights that made them."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(networks.WEIGHTS.iterdir())), _RECIPE_VERSION)


def _study(lesson: Lesson, die: Evidence) -> Array:
    if lesson.kind and lesson.value:
        answer, patch = ANSWERS.index((lesson.kind, lesson.value)), Patch.top_face(die)
    else:
        answer, patch = (
            UNUSED if die_chance(die) > FIRMLY_A_DIE else NO_DIE,
            Patch.whole(die.close_up.image, lesson.box),
        )
    return np.array((answer, ANSWERS.index(die.answer), patch.tint(), patch.rings()[0]), STUDY)


class Studies:
    """Unless `patient`, a long backlog is worked off in a thread, and lessons take effect as it goes."""

    def __init__(self, lessons: Lessons, examiner: Examiner, patient: bool) -> None:
        self._lessons, self._examiner, self._patient = lessons, examiner, patient
        self._file = lessons.folder / "studies.npz"
        self._studied: dict[str, Array] = {}
        self._thread: threading.Thread | None = None
        self._gathered: tuple[list[str], int] = [], 0
        self.table: Array = np.zeros(0, STUDY)
        self.spectra = prints.spectra(self.table["rings"])
        self._recall()

    def refresh(self) -> None:
        """Brings `table` and `spectra` up to date with what was taught or forgotten."""
        ids = self._lessons.ids()
        if (ids, len(self._studied)) == self._gathered:
            return
        if not (self._thread and self._thread.is_alive()):
            self._begin([id for id in ids if id not in self._studied])
        elif ids != self._gathered[0]:  # what the GM has just taught does not wait its turn
            self._study_some(list(set(ids) - set(self._gathered[0]))[:_AT_ONCE])
        elif len(self._studied) < self._gathered[1] + 20 * _AT_ONCE:
            return
        self._gathered = ids, len(self._studied)
        self.table = np.frombuffer(b"".join(self._studied[id].data for id in ids if id in self._studied), STUDY)
        self.spectra = prints.spectra(self.table["rings"])

    def _begin(self, backlog: list[str]) -> None:
        if left := self._work_off(backlog, np.inf if self._patient else _MOST_SECONDS_A_READ):
            self._thread = threading.Thread(target=self._work_off, args=(left, np.inf), name="lessons")
            self._thread.start()

    def _work_off(self, backlog: list[str], seconds: float) -> list[str]:
        """Gives what there was no time for."""
        end = time.monotonic() + seconds
        for start in range(0, len(backlog), _AT_ONCE):
            if time.monotonic() > end:
                return backlog[start:]
            if not threading.main_thread().is_alive():
                break
            self._study_some(backlog[start : start + _AT_ONCE])
        if len(backlog) > _AT_ONCE:
            self._store()
        return []

    def _study_some(self, ids: list[str]) -> None:
        seen = {}
        for lesson in filter(None, map(self._lessons.get, ids)):
            with suppress(VisionError):  # forgotten meanwhile
                seen[lesson] = Evidence(lesson.close_up, finder_score=0.5, vouched_for=True)
        self._examiner.examine(list(seen.values()))
        self._examiner.check([thing for lesson, thing in seen.items() if not lesson.kind])
        unused = np.array((UNUSED, UNUSED, 0, 0), STUDY)
        self._studied |= dict.fromkeys(ids, unused) | {lesson.id: _study(lesson, die) for lesson, die in seen.items()}

    def _recall(self) -> None:
        with suppress(Exception), np.load(self._file) as stored:  # whatever is wrong with it, it can be made again
            if stored["fingerprint"] == _fingerprint() and (table := stored["table"]).dtype == STUDY:
                self._studied = {id: table[n : n + 1] for n, id in enumerate(stored["ids"].tolist())}

    def _store(self) -> None:
        """A file that could not be used is left out, so that it is tried and reported again."""
        ids = [id for id in self._lessons.ids() if id in self._studied and self._studied[id]["read_as"] != UNUSED]
        table, file = np.frombuffer(b"".join(self._studied[id].data for id in ids), STUDY), io.BytesIO()
        np.savez(file, fingerprint=_fingerprint(), ids=np.array(ids, str), table=table)
        try:
            self._lessons.write(self._file, file.getvalue())
        except OSError as error:
            _log.warning("the lessons will be studied again at the next start: %s", error)
