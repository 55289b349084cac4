"""The reader's stages, on simulated 12 MP tables."""

import shutil
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from kiosk.bench import Figure
from vision.lessons import MOST_LESSONS, Lessons
from vision.reader import Reader
from vision.reading import KINDS, Array, Box, Viewpoint, values_of
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite, mini_sprite

_WIDTH, _HEIGHT, _PX_PER_MM, _DIE_PX = 4608, 2592, 4.2, 95
_CAMERA = Viewpoint(_WIDTH / 2, _HEIGHT / 2, 3550)


def _table(dice: int) -> Array:
    """Two dice in three have a mini beside them."""
    rng, image = np.random.default_rng(dice), battle_map(1, _WIDTH, _HEIGHT, _PX_PER_MM)
    places = [(x, y) for x in range(150, _WIDTH - 200, 240) for y in range(130, _HEIGHT - 100, 130)]
    for number, (x, y) in enumerate(rng.permutation(places)[:dice].tolist()):
        kind, lean = KINDS[number % 6], ((x - _CAMERA.x) / _CAMERA.height, (y - _CAMERA.y) / _CAMERA.height)
        if number % 3:
            mini_sprite(number, _PX_PER_MM, lean).paste(image, x + 120, y)
        die_sprite(kind, int(rng.choice(values_of(kind))), number, number, _PX_PER_MM, lean).paste(image, x, y)
    return image


def _best_ms(work: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times) * 1000


def _with_lessons(table: Array, untaught: Reader) -> Iterator[Figure]:
    """Every lesson is of a die on the table, so that none can be passed over for its colour."""
    with TemporaryDirectory() as folder:
        lessons = Lessons(Path(folder))
        dice = untaught.read(table, _DIE_PX, _CAMERA)
        taught = [lessons.add(table, die.box, die.kind, die.value, viewpoint=_CAMERA) for die in dice if die.value]
        for number, lesson in zip(range(len(taught), MOST_LESSONS), cycle(taught)):
            shutil.copy(lesson.path, lessons.folder / f"{number:08x}.png")
        Reader(lessons, patient=True).read(table, _DIE_PX, _CAMERA)
        start = _best_ms(lambda: Reader(Lessons(lessons.folder)).read(table, _DIE_PX, _CAMERA))
        yield Figure(f"starting and reading with {MOST_LESSONS:,} lessons", start, "ms", 3000)
        reader = Reader(lessons)
        ratio = _best_ms(lambda: reader.read(table, _DIE_PX, _CAMERA), 5)
        ratio /= _best_ms(lambda: untaught.read(table, _DIE_PX, _CAMERA), 5)
        yield Figure("reading with them, against none", ratio, "times", 1.1)


def measure() -> Iterator[Figure]:
    reader, table, cores = Reader(), _table(30), cv2.getNumThreads()
    jpeg = cv2.imencode(".jpg", table)[1]
    first = reader.read(table, _DIE_PX, _CAMERA)[0].box
    yield Figure(f"30 dice in 12 MP, {cores} cores", _best_ms(lambda: reader.read(table, _DIE_PX, _CAMERA)), "ms")
    cv2.setNumThreads(1)
    try:
        yield Figure(
            "decoding that table's JPEG, one core", _best_ms(lambda: cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), "ms"
        )
        reader.stopwatch.seconds.clear()
        thirty = _best_ms(lambda: reader.read(table, _DIE_PX, _CAMERA))
        yield Figure("30 dice in 12 MP, one core", thirty, "ms")
        for stage, seconds in reader.stopwatch.seconds.items():
            yield Figure(f"  of which {stage} (mean)", seconds / 3 * 1000, "ms")
        changed = Box(first.x - 20, first.y - 20, first.w + 40, first.h + 40)
        yield Figure("one die that changed", _best_ms(lambda: reader.read(table, _DIE_PX, _CAMERA, changed)), "ms")
        crowded = _table(300)
        ratio = _best_ms(lambda: reader.read(crowded, _DIE_PX, _CAMERA), 1) / thirty
        yield Figure("300 dice, against 30", ratio, "times", 10)
        quarter = _best_ms(lambda: reader.read(crowded[: _HEIGHT // 2, : _WIDTH // 2], _DIE_PX, _CAMERA), 1)
        yield Figure("300 dice, against a quarter of that table", ratio * thirty / quarter, "times")
        yield from _with_lessons(table, reader)
    finally:
        cv2.setNumThreads(cores)
