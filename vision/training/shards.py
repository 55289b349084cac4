"""Processes that render training pictures for as long as the networks train, and hand them over in files."""

import itertools
import multiprocessing
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from vision.closeup import CloseUp
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.reading import Array
from vision.stopwatch import Stopwatch
from vision.training.close_ups import close_up, decoy, real_close_up
from vision.training.labels import CLOSE_UP, MOST_CLOSE_UP_PX, NO_DIE, TABLE, TABLE_PX, box_of
from vision.training.rolls import any_style
from vision.training.studio import Studio
from vision.training.supplies import Supplies
from vision.training.tables import table

_CLOSE_UPS, _REAL_CLOSE_UPS, _DECOYS, _D4S, _TABLES = 250, 16, 230, 80, 80
SHARDS = {"close-ups": (MOST_CLOSE_UP_PX, CLOSE_UP), "d4s": (MOST_CLOSE_UP_PX, CLOSE_UP), "tables": (TABLE_PX, TABLE)}
"""The side of each sort's pictures, and the type of its labels."""


def _stacked(samples: list[tuple[Array, Array]], side: int) -> tuple[Array, Array]:
    padded = [
        cv2.copyMakeBorder(image, 0, side - len(image), 0, side - len(image), cv2.BORDER_REPLICATE)
        for image, _ in samples
    ]
    return np.stack(padded), np.stack([label for _, label in samples])


def _label_by_first_glance(close_ups: list[tuple[Array, Array]]) -> None:
    """Marks what the shipped quick networks settle. A decoy or a photo gets the top face that they take it to have."""
    things = [Evidence(CloseUp(image, box_of(label)), finder_score=1) for image, label in close_ups]
    unclear = set(Examiner(Stopwatch()).glance_at(things)[1])
    for thing, (_, label) in zip(things, close_ups, strict=True):
        label["settled"] = thing not in unclear
        if label["kind"] == NO_DIE or label["real"]:
            label["top"], label["face"], _ = thing.poses[0].tops[0]


def _close_ups(studio: Studio) -> list[tuple[Array, Array]]:
    close_ups = [close_up(studio) for _ in range(_CLOSE_UPS)] + [decoy(studio) for _ in range(_DECOYS)]
    if studio.photos_of_dice:
        close_ups += [real_close_up(studio) for _ in range(_REAL_CLOSE_UPS)]
    _label_by_first_glance(close_ups)
    return close_ups


def render_shards(studio: Studio, sorts: Collection[str]) -> dict[str, tuple[Array, Array]]:
    """Pictures and their labels, of each of these sorts."""
    samples = {}
    if "d4s" in sorts:
        samples["d4s"] = [close_up(studio, any_style(studio.rng, studio.supplies, "d4")) for _ in range(_D4S)]
    if "close-ups" in sorts or "tables" in sorts:  # tables are laid with their dice
        samples["close-ups"] = _close_ups(studio)
    if "tables" in sorts:
        samples["tables"] = [table(studio) for _ in range(_TABLES)]
    return {sort: _stacked(samples[sort], SHARDS[sort][0]) for sort in sorts}


def _keep_rendering(folder: Path, seed: int, worker: int, supplies: Supplies, sorts: Collection[str]) -> None:
    studio = Studio(np.random.default_rng([seed, worker]), supplies)
    for number in itertools.count():
        for sort, (pictures, labels) in render_shards(studio, sorts).items():
            draft = folder / f"{worker}-{number}.draft"
            with draft.open("wb") as file:
                np.save(file, pictures)
                np.save(file, labels)
            draft.replace(draft.with_suffix(f".{sort}"))


class Renderers:
    def __init__(self, folder: Path, workers: list[multiprocessing.context.ForkProcess]) -> None:
        self._folder, self._workers = folder, workers

    def finished(self, sort: str) -> Iterator[tuple[Array, Array]]:
        """Each shard is given once."""
        if not any(worker.is_alive() for worker in self._workers):
            raise RuntimeError("every rendering process has failed")
        for path in self._folder.glob(f"*.{sort}"):
            with path.open("rb") as file:
                yield np.load(file), np.load(file)
            path.unlink()


@contextmanager
def rendering(seed: int, supplies: Supplies, sorts: Collection[str], count: int) -> Iterator[Renderers]:
    """Enter it before CUDA is first used, since it forks."""
    with TemporaryDirectory() as folder:
        fork = multiprocessing.get_context("fork")
        workers = [
            fork.Process(target=_keep_rendering, args=(Path(folder), seed, n, supplies, sorts)) for n in range(count)
        ]
        threads = cv2.getNumThreads()
        cv2.setNumThreads(1)  # before the fork, or a worker would wait for ever for threads that it does not have
        for worker in workers:
            worker.start()
        cv2.setNumThreads(threads)
        try:
            yield Renderers(Path(folder), workers)
        finally:
            for worker in workers:
                worker.terminate()
                worker.join()
