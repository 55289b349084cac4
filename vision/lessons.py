"""What the GM has taught, on disk: a PNG close-up each, with its facts in a text chunk.

Only pixels are kept, never what a network made of them, so lessons outlive the weights.
"""

import io
import json
import logging
import math
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, PngImagePlugin

from vision.closeup import CloseUp
from vision.errors import VisionError
from vision.reading import KINDS, Array, Box, Kind, Viewpoint, values_of

FACE_VERSION, FORMAT_VERSION = 1, 2
"""Version 2 added things to ignore. A die's face is still written as version 1, which every release reads."""
MOST_LESSONS = 2000
MOST_CORRECTIONS_A_FACE = 8
MOST_IGNORED = 200
SMALLEST_DIE_PX = 12
_CHUNK = "phasetrack-lesson"
_LARGEST_SIDE = 1024
_SETTLED_SECONDS = 2.5
"""A folder's time of change may be too coarse to show a second change within this long."""
_log = logging.getLogger(__name__)

Writer = Callable[[Path, bytes], object]


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=["PNG"]) as png:
            yield png
    except (OSError, SyntaxError, ValueError, KeyError, TypeError, Image.DecompressionBombError):
        raise VisionError("it is damaged") from None


@dataclass(frozen=True)
class Lesson:
    path: Path
    kind: Kind | None
    """None, as is the value, for a thing that is not a die."""
    value: int | None
    source: str
    """`teach`, `correction` or `ignore`."""
    taught_at: float
    box: Box
    lean: tuple[float, float] | None

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def picture(self) -> Array:
        """Read each time, since all the lessons' pixels would fill 200 MB."""
        with _opened(self.path) as png:
            return cv2.cvtColor(np.asarray(png.convert("RGB")), cv2.COLOR_RGB2BGR)

    @property
    def close_up(self) -> CloseUp:
        return CloseUp(self.picture, self.box, self.lean or (0.0, 0.0), self.lean is not None)


def _check_face(kind: Kind, value: int) -> None:
    if kind not in KINDS:
        raise VisionError(f"{kind} is no kind of die: use one of {', '.join(KINDS)}")
    if value not in values_of(kind):
        raise VisionError(f"a {kind} cannot show {value}")


def _check_box(box: Box, width: int, height: int) -> None:
    x, y = box.centre
    if not (0 <= x < width and 0 <= y < height and box.size <= 2 * max(width, height)):
        raise VisionError(f"the box lies outside the picture, which is {width} x {height} pixels")


def _load(path: Path) -> Lesson:
    with _opened(path) as png:
        facts = json.loads(png.info[_CHUNK])
        if facts["version"] > FORMAT_VERSION:
            raise VisionError("it was taught by a newer phasetrack")
        if max(png.size) > _LARGEST_SIDE:
            raise VisionError("it is too large to be a close-up")
        png.verify()
        if (facts["kind"], facts["value"]) != (None, None):
            _check_face(facts["kind"], facts["value"])
        box, taught_at = Box(*map(float, facts["box"])), float(facts["taught_at"])
        x, y = map(float, facts["lean"] or (0, 0))
        if not all(map(math.isfinite, (*box, x, y, taught_at))) or min(box.w, box.h) <= 0:
            raise VisionError("it is damaged")
        lean = None if facts["lean"] is None else (x, y)
        return Lesson(path, facts["kind"], facts["value"], str(facts["source"]), taught_at, box, lean)


def _as_png(lesson: Lesson, picture: Array) -> bytes:
    facts = {
        "version": FACE_VERSION if lesson.kind else FORMAT_VERSION,
        "kind": lesson.kind,
        "value": lesson.value,
        "source": lesson.source,
        "taught_at": lesson.taught_at,
        "box": lesson.box,
        "lean": lesson.lean,
    }
    chunks, file = PngImagePlugin.PngInfo(), io.BytesIO()
    chunks.add_text(_CHUNK, json.dumps(facts))
    Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).save(file, "PNG", pnginfo=chunks)
    return file.getvalue()


class Lessons:
    """Threads and processes may share a folder: a lesson's file never changes once it is there.

    `write` puts bytes in a file. The kiosk hands in one that a power cut cannot tear.
    """

    def __init__(self, folder: Path, write: Writer = Path.write_bytes) -> None:
        self.folder, self.write = folder, write
        self._loaded: dict[str, Lesson | None] = {}
        self._listed: tuple[float | None, list[str]] = None, []

    def ids(self) -> list[str]:
        """Of every file, usable or not. Quick enough to ask at every read, while the folder stays as it is."""
        try:
            changed, (listed_at, ids) = self.folder.stat().st_mtime, self._listed
            if changed != listed_at:
                settled = abs(time.time() - changed) > _SETTLED_SECONDS
                ids = [name[:-4] for name in os.listdir(self.folder) if name.endswith(".png")]  # noqa: PTH208
                self._listed = changed if settled else None, ids
        except (FileNotFoundError, NotADirectoryError):
            return []
        return ids

    def get(self, id: str) -> Lesson | None:
        """A file that cannot be used is reported once, and left alone."""
        if id not in self._loaded:
            try:
                self._loaded[id] = _load(self.folder / f"{id}.png")
            except VisionError as error:
                _log.warning("lesson %s is skipped: %s", id, error)
                self._loaded[id] = None
        return self._loaded[id]

    def all(self) -> list[Lesson]:
        """Oldest first."""
        return sorted(filter(None, map(self.get, self.ids())), key=lambda lesson: lesson.taught_at)

    def add(
        self, image: Array, box: Box, kind: Kind, value: int, source: str = "teach", viewpoint: Viewpoint | None = None
    ) -> Lesson:
        """The die in `box` shows this face."""
        _check_face(kind, value)
        lesson = self._keep(image, box, kind, int(value), source, viewpoint)
        if source == "correction":
            self._keep_newest(MOST_CORRECTIONS_A_FACE, lesson)
        return lesson

    def ignore(self, image: Array, box: Box, viewpoint: Viewpoint | None = None) -> Lesson:
        """The thing in `box` is not a die."""
        lesson = self._keep(image, box, None, None, "ignore", viewpoint)
        self._keep_newest(MOST_IGNORED, lesson)
        return lesson

    def forget(self, id: str) -> None:
        if id not in self.ids():
            raise VisionError(f"there is no lesson {id}: `phasetrack teach --list` shows them")
        (self.folder / f"{id}.png").unlink(missing_ok=True)

    def _keep(
        self, image: Array, box: Box, kind: Kind | None, value: int | None, source: str, viewpoint: Viewpoint | None
    ) -> Lesson:
        _check_box(box, image.shape[1], image.shape[0])
        if min(box.w, box.h) < SMALLEST_DIE_PX:
            raise VisionError(f"the box is too small to learn from: {SMALLEST_DIE_PX} pixels each way at least")
        if len(self.ids()) >= MOST_LESSONS:
            raise VisionError(f"the limit of {MOST_LESSONS} lessons is reached: forget some first")
        close_up, path = CloseUp.of(image, box, viewpoint), self.folder / f"{secrets.token_hex(4)}.png"
        lean = close_up.lean if close_up.lean_is_known else None
        lesson = Lesson(path, kind, value, source, time.time(), Box(*map(float, close_up.box)), lean)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.write(path, _as_png(lesson, close_up.image))
        except OSError as error:
            raise VisionError(f"the lesson could not be saved in {self.folder}: {error.strerror}") from None
        return lesson

    def _keep_newest(self, most: int, newest: Lesson) -> None:
        alike = [
            old for old in self.all() if (old.kind, old.value, old.source) == (newest.kind, newest.value, newest.source)
        ]
        for old in [old for old in alike if old.id != newest.id][: 1 - most]:
            self.forget(old.id)
