"""Hands the GM's word on a die to the reader, off the main thread."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor

from kiosk.errors import Refusal
from kiosk.model.view import Mark
from kiosk.session.dice.scene import Scene
from kiosk.table.dice import Die
from vision.errors import VisionError
from vision.lessons import Lessons
from vision.reading import Kind, values_of

_log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, lessons: Lessons) -> None:
        self._lessons = lessons
        self._worker = ThreadPoolExecutor(1, "lessons")
        self._last: Future[None] | None = None

    def teach(self, die: Die | None, kind: Kind, value: int) -> None:
        if die is None or die.closeup is None:
            raise Refusal("refused.unseen")
        self._lessons.add(die.closeup, die.closeup_box, kind, value)

    def learn_from(self, scene: Scene, mark: Mark) -> None:
        """Called once a correction is confirmed, so that a slip of the finger teaches nothing."""
        die = scene.table.die(mark.id)
        if not mark.corrected or die is None or mark.kind is None or mark.value is None:
            return
        if mark.value not in values_of(mark.kind):
            return
        reading = die.reading
        known = reading.sure and (reading.kind, reading.value) == (mark.kind, mark.value)
        # A d20 is often left as rolled and its total typed, which says nothing about its face.
        total = not scene.traits.single_digit and reading.value != mark.value and reading.sure
        if not known and not total and mark.kind in scene.traits.counter_kinds and die.presence == "seen":
            self._last = self._worker.submit(self._save, die, mark.kind, mark.value)

    def wait(self) -> None:
        if self._last:
            self._last.result()

    def close(self) -> None:
        self._worker.shutdown()

    def _save(self, die: Die, kind: Kind, value: int) -> None:
        try:
            if die.closeup is not None:
                self._lessons.add(die.closeup, die.closeup_box, kind, value, source="correction")
        except VisionError as error:
            _log.warning("a correction was not learnt: %s", error)
