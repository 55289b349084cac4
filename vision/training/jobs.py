"""What each network learns from, and how."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from torch import Tensor, nn

from vision.reading import Array
from vision.training import examples, losses, nets
from vision.training.labels import NO_DIE
from vision.training.stock import Labels


@dataclass(frozen=True)
class Job:
    net: Callable[[], nn.Module]
    examples: Callable[[Tensor, Labels], examples.Examples]
    loss: Callable[[tuple[Tensor, ...], losses.Terms], losses.Terms]
    batch: int
    outputs: tuple[str, ...]
    shards: str = "close-ups"
    odds: Callable[[Array], Array] = lambda labels: np.ones(len(labels))
    """How often each picture is shown, from its label."""
    every: int = 1
    """It takes a step in one round of so many."""


def _mostly_dice(labels: Array) -> Array:
    return np.where(labels["kind"] == NO_DIE, 0.45, 1.0)


def _faces_and_lookalikes(labels: Array) -> Array:
    """Dice other than d4s, and of decoys mainly those that a first glance cannot rule out."""
    dice = (labels["kind"] > 0) & ~labels["covered"]
    return np.where(labels["kind"] == NO_DIE, np.where(labels["settled"], 0.1, 1.5), dice)


def _mostly_unsettled(odds: Callable[[Array], Array], labels: Array) -> Array:
    return np.asarray(odds(labels) * np.where(labels["settled"], 0.25, 1.0))


def _widened(job: Job, net: Callable[[int], nn.Module]) -> Job:
    """A wide network is asked only about what the quick one leaves unclear, so that is most of what it learns from."""
    return replace(job, net=partial(net, 2), odds=partial(_mostly_unsettled, job.odds))


JOBS = {
    "finder": Job(nets.Finder, examples.finder_examples, losses.finder_loss, 192, ("cells",), "tables", every=2),
    "locator": Job(
        nets.Locator, examples.locator_examples, losses.locator_loss, 640, ("maps", "facts"), odds=_mostly_dice
    ),
    "checker": Job(nets.Checker, examples.checker_examples, losses.checker_loss, 256, ("shapes",), every=2),
    "face": Job(
        nets.FaceReader, examples.face_examples, losses.face_loss, 640, ("scores", "die"), odds=_faces_and_lookalikes
    ),
    "triangle": Job(
        nets.TriangleReader,
        examples.triangle_examples,
        losses.triangle_loss,
        512,
        ("scores",),
        "d4s",
        odds=lambda labels: ~labels["covered"],
        every=3,
    ),
}
JOBS["wide-locator"] = _widened(JOBS["locator"], nets.Locator)
JOBS["wide-face"] = _widened(JOBS["face"], nets.FaceReader)


def shards_for(networks: Iterable[str]) -> set[str]:
    """The sorts of picture that they learn from."""
    return {JOBS[name].shards for name in networks}
