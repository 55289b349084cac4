"""What each network learns from, as a seeded run of batches."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import Dataset

from vision import geometry
from vision.reading import Array
from vision.training import batches, losses, nets
from vision.training.scenes import NO_DIE
from vision.training.shards import load_shards


@dataclass(frozen=True)
class Job:
    net: Callable[[], nn.Module]
    example: Callable[[Generator, Array, Array], batches.Example]
    loss: Callable[[tuple[Tensor, ...], losses.Terms], losses.Terms]
    batch: int
    outputs: tuple[str, ...]
    shards: str = "close-ups-*"
    suits: Callable[[Array], Array] = lambda labels: np.ones(len(labels), bool)


def _has_a_face(labels: Array) -> Array:
    some_decoys = (labels["kind"] == NO_DIE) & (np.arange(len(labels)) % 3 == 0)
    return np.asarray((labels["kind"] > 0) & ~labels["covered"] & ~labels["real"] | some_decoys)


JOBS = {
    "finder": Job(nets.Finder, batches.finder_example, losses.finder_loss, 24, ("cells",), "tables-*"),
    "locator": Job(nets.Locator, batches.locator_example, losses.locator_loss, 96, ("maps", "facts")),
    "face": Job(nets.FaceReader, batches.face_example, losses.face_loss, 96, ("scores",), suits=_has_a_face),
    "triangle": Job(
        nets.TriangleReader,
        batches.triangle_example,
        losses.triangle_loss,
        96,
        ("scores",),
        suits=lambda labels: (labels["kind"] == 0) & ~labels["covered"] & ~labels["real"],
    ),
}


class Batches(Dataset[tuple[Tensor, losses.Terms]]):
    """Each batch follows from the seed and its number, whichever process makes it."""

    def __init__(self, name: str, folder: Path, size: int, seed: int) -> None:
        self._job, self._size, self._seed = JOBS[name], size, seed
        self._images, self._labels = load_shards(folder, self._job.shards)
        self._usable = np.flatnonzero(self._job.suits(self._labels))

    def __getitem__(self, number: int) -> tuple[Tensor, losses.Terms]:
        rng = np.random.default_rng([self._seed, number])
        chosen = rng.choice(self._usable, self._size)
        views, facts = zip(*(self._job.example(rng, self._images[n], self._labels[n]) for n in chosen), strict=True)
        wanted = {key: torch.from_numpy(np.array([one[key] for one in facts], np.float32)) for key in facts[0]}
        return torch.from_numpy(np.stack(views)), wanted


def as_input(name: str, views: Tensor, wanted: losses.Terms) -> Tensor:
    """What `vision.geometry` does to views before a network sees them, on the device that holds them."""
    if name == "finder":
        return torch.from_numpy(geometry.FINDER_LEVELS).to(views.device)[views.int()].permute(0, 3, 1, 2)
    spread, mean = torch.var_mean(views.float(), (1, 2), correction=0, keepdim=True)
    inputs = (views - mean) / (spread.mean(3, keepdim=True).sqrt() + geometry.LEAST_CONTRAST)
    if "lean" in wanted:
        inputs = torch.cat([inputs, wanted["lean"][:, None, None].expand(*inputs.shape[:3], -1)], 3)
    return inputs.permute(0, 3, 1, 2)
