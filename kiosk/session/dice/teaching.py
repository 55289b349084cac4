"""Hands the GM's word on a die to the reader, off the main thread."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from kiosk.errors import Refusal
from kiosk.model.view import Mark
from kiosk.session.dice.scene import Scene
from kiosk.table.dice import Die
from vision.errors import VisionError
from vision.lessons import Lessons
from vision.reading import Array, Box, Kind, values_of

_log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, lessons: Lessons) -> None:
        self._lessons = lessons
        self._worker = ThreadPoolExecutor(1, "lessons")
        self._last: Future[None] | None = None
        self._ignored: deque[tuple[int, int]] = deque(maxlen=200)
        self.read_again: Callable[[], None] = lambda: None
        """Has the dice on the table read afresh."""

    def teach(self, die: Die | None, kind: Kind, value: int) -> None:
        self._lessons.add(*_picture_of(die), kind, value)
        self.read_again()

    def teach_not_a_die(self, die: Die | None) -> None:
        self._lessons.ignore(*_picture_of(die))
        if die:
            self._ignored.append((die.id, die.face))

    def forget(self, lesson: str) -> None:
        self._lessons.forget(lesson)
        self.read_again()

    def learn_ignored(self, scene: Scene) -> None:
        """Called on confirming. A sure die that the GM ignores is only a spare, and teaches nothing."""
        for die in scene.dice:
            doubtful = scene.round.edits.ignores(die) and not die.reading.sure and die.presence == "seen"
            if doubtful and (die.id, die.face) not in self._ignored:
                self._ignored.append((die.id, die.face))
                self._learn_later(die, self._lessons.ignore)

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
            self._learn_later(die, partial(self._lessons.add, kind=mark.kind, value=mark.value, source="correction"))

    def wait(self) -> None:
        if self._last:
            self._last.result()

    def close(self) -> None:
        self._worker.shutdown()

    def _learn_later(self, die: Die, learn: Callable[[Array, Box], object]) -> None:
        def save() -> None:
            try:
                learn(*_picture_of(die))
            except (VisionError, Refusal) as error:
                _log.warning("the GM's word on a die was not learnt: %s", error)

        self._last = self._worker.submit(save)


def _picture_of(die: Die | None) -> tuple[Array, Box]:
    if die is None or die.closeup is None:
        raise Refusal("refused.unseen")
    return die.closeup, die.closeup_box
