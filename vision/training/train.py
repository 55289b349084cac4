"""Trains one network on the rendered shards, and exports it for OpenCV."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from vision import geometry
from vision.reading import Array
from vision.training import batches, losses, nets
from vision.training.optimiser import Optimiser
from vision.training.scenes import NO_DIE
from vision.training.shards import load_shards

_REPORT_STEPS, _WARM_UP_STEPS = 200, 40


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
    return np.asarray((labels["kind"] > 0) & ~labels["covered"] | some_decoys)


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
        suits=lambda labels: (labels["kind"] == 0) & ~labels["covered"],
    ),
}


def _collate(name: str, examples: list[batches.Example]) -> tuple[Tensor, losses.Terms]:
    views = [view for view, _ in examples]
    wanted = {key: np.array([facts[key] for _, facts in examples], np.float32) for key in examples[0][1]}
    inputs = geometry.for_finder(np.stack(views)) if name == "finder" else geometry.normalised(views)
    if "lean" in wanted:
        inputs = geometry.with_lean(inputs, wanted["lean"])
    return torch.from_numpy(inputs).permute(0, 3, 1, 2), {key: torch.from_numpy(v) for key, v in wanted.items()}


def _export(net: nn.Module, sample: Tensor, outputs: tuple[str, ...], path: Path) -> None:
    free = {0: "batch", 2: "height", 3: "width"} if isinstance(net, nets.Finder) else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net.eval(),
            (sample[:1].contiguous(),),
            path,
            input_names=["input"],
            output_names=list(outputs),
            dynamic_axes=dict.fromkeys(["input", *outputs], free),
            opset_version=13,
            dynamo=False,
        )
    net.train()


def train(name: str, folder: Path, samples: int, seed: int, pace: float = 1.0) -> None:
    """Go on from `folder`'s checkpoint, if it has one. Writes NAME.pt and NAME.onnx there as it goes."""
    job, rng, checkpoint = JOBS[name], np.random.default_rng(seed), folder / f"{name}.pt"
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    net = job.net()
    if checkpoint.exists():
        net.load_state_dict(torch.load(checkpoint))
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, steps = Optimiser(net), max(samples // job.batch, 1)
    totals: dict[str, list[float]] = defaultdict(list)
    for step in range(steps):
        if step % _REPORT_STEPS == 0:  # takes in shards that were rendered meanwhile
            images, labels = load_shards(folder, job.shards)
            usable = np.flatnonzero(job.suits(labels))
        examples = [job.example(rng, images[n], labels[n]) for n in rng.choice(usable, job.batch)]
        inputs, wanted = _collate(name, examples)
        terms = job.loss(net(inputs), wanted)
        torch.autograd.backward([term for key, term in terms.items() if key != "hits"])
        optimiser.step(pace * min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / steps) / 0.7 + 0.01))
        for key, term in terms.items():
            totals[key].append(term.item())
        if (step + 1) % _REPORT_STEPS == 0 or step + 1 == steps:
            report = " ".join(f"{key} {np.mean(values):.3f}" for key, values in totals.items())
            print(f"{name} {(step + 1) * job.batch}/{samples} {time.process_time():.0f} s: {report}", flush=True)
            totals.clear()
            torch.save(net.state_dict(), checkpoint.with_suffix(".draft"))
            checkpoint.with_suffix(".draft").replace(checkpoint)
    _export(net, inputs, job.outputs, folder / f"{name}.onnx")
