"""Taught dice on disk: a PNG close-up each, with its facts in a text chunk.

Only pixels are kept, never what a network made of them, so lessons outlive the weights.
"""

import json
import logging
import os
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, PngImagePlugin

from vision.closeup import CloseUp
from vision.errors import VisionError
from vision.reading import KINDS, Array, Box, Kind, Viewpoint, values_of

FORMAT_VERSION = 1
MOST_LESSONS = 2000
MOST_CORRECTIONS_A_FACE = 8
SMALLEST_DIE_PX = 12
_CHUNK = "phasetrack-lesson"
_LARGEST_SIDE = 1024
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lesson:
    id: str
    kind: Kind
    value: int
    source: str
    """`teach` or `correction`."""
    taught_at: float
    close_up: CloseUp

    @property
    def picture(self) -> Array:
        return self.close_up.image


def _check_face(kind: Kind, value: int) -> None:
    if kind not in KINDS:
        raise VisionError(f"{kind} is no kind of die: use one of {', '.join(KINDS)}")
    if value not in values_of(kind):
        raise VisionError(f"a {kind} cannot show {value}")


def _load(path: Path) -> Lesson:
    with Image.open(path, formats=["PNG"]) as png:
        facts = json.loads(png.info[_CHUNK])
        if facts["version"] > FORMAT_VERSION:
            raise VisionError("it was taught by a newer phasetrack")
        if max(png.size) > _LARGEST_SIDE:
            raise VisionError("it is too large to be a close-up")
        picture = cv2.cvtColor(np.asarray(png.convert("RGB")), cv2.COLOR_RGB2BGR)
    _check_face(facts["kind"], facts["value"])
    lean = None if facts["lean"] is None else np.array(facts["lean"], float).reshape(2)
    close_up = CloseUp(picture, Box(*map(float, facts["box"])), lean)
    return Lesson(path.stem, facts["kind"], facts["value"], str(facts["source"]), float(facts["taught_at"]), close_up)


def _save(path: Path, lesson: Lesson) -> None:
    box, lean = lesson.close_up.box, lesson.close_up.lean
    facts = {
        "version": FORMAT_VERSION,
        "kind": lesson.kind,
        "value": lesson.value,
        "source": lesson.source,
        "taught_at": lesson.taught_at,
        "box": list(map(float, box)),
        "lean": None if lean is None else lean.tolist(),
    }
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text(_CHUNK, json.dumps(facts))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        Image.fromarray(cv2.cvtColor(lesson.picture, cv2.COLOR_BGR2RGB)).save(file, "PNG", pnginfo=chunks)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Lessons:
    """Threads and processes may share a folder: a lesson's file never changes once it is there."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, Lesson | None] = {}

    def all(self) -> list[Lesson]:
        """Oldest first. A file that cannot be used is reported once, and left alone."""
        known = self._loaded
        self._loaded = loaded = {name: known[name] if name in known else self._try(name) for name in self._names()}
        return sorted(filter(None, loaded.values()), key=lambda lesson: lesson.taught_at)

    def add(
        self, image: Array, box: Box, kind: Kind, value: int, source: str = "teach", viewpoint: Viewpoint | None = None
    ) -> Lesson:
        _check_face(kind, value)
        (x, y), (height, width) = box.centre, image.shape[:2]
        if not (0 <= x < width and 0 <= y < height and box.size <= 2 * max(width, height)):
            raise VisionError(f"the box lies outside the picture, which is {width} x {height} pixels")
        if min(box.w, box.h) < SMALLEST_DIE_PX:
            raise VisionError(f"the box is too small to learn from: {SMALLEST_DIE_PX} pixels each way at least")
        if len(self._names()) >= MOST_LESSONS:
            raise VisionError(f"the limit of {MOST_LESSONS} lessons is reached: forget some first")
        lesson = Lesson(secrets.token_hex(4), kind, value, source, time.time(), CloseUp.of(image, box, viewpoint))
        try:
            _save(self._folder / f"{lesson.id}.png", lesson)
        except OSError as error:
            raise VisionError(f"the lesson could not be saved in {self._folder}: {error.strerror}") from None
        if source == "correction":
            alike = [old for old in self.all() if (old.kind, old.value, old.source) == (kind, value, source)]
            for old in [old for old in alike if old.id != lesson.id][: 1 - MOST_CORRECTIONS_A_FACE]:
                self.forget(old.id)
        return lesson

    def forget(self, id: str) -> None:
        if id not in self._names():
            raise VisionError(f"there is no lesson {id}: `phasetrack teach --list` shows them")
        (self._folder / f"{id}.png").unlink(missing_ok=True)

    def _names(self) -> list[str]:
        try:
            return [name.removesuffix(".png") for name in os.listdir(self._folder) if name.endswith(".png")]  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _try(self, name: str) -> Lesson | None:
        try:
            return _load(self._folder / f"{name}.png")
        except (
            VisionError,
            OSError,
            SyntaxError,
            ValueError,
            KeyError,
            TypeError,
            Image.DecompressionBombError,
        ) as error:
            _log.warning("lesson %s is skipped: %s", name, error if isinstance(error, VisionError) else "it is damaged")
            return None
