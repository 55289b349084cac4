"""Trains one network on the rendered shards, and exports it for OpenCV."""

import math
import time
import warnings
from collections import defaultdict
from pathlib import Path

import cv2
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from vision.training import nets
from vision.training.jobs import JOBS, Batches, as_input
from vision.training.optimiser import Optimiser

_REPORT_STEPS, _WARM_UP_STEPS = 500, 40
_GPU_BATCHES = 4
"""A GPU takes as long over a small batch as over a large one."""


def _export(net: nn.Module, sample: Tensor, outputs: tuple[str, ...], path: Path) -> None:
    free = {0: "batch", 2: "height", 3: "width"} if isinstance(net, nets.Finder) else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net.cpu().eval(),
            (sample[:1].cpu().contiguous(),),
            path,
            input_names=["input"],
            output_names=list(outputs),
            dynamic_axes=dict.fromkeys(["input", *outputs], free),
            opset_version=13,
            dynamo=False,
        )


def _save(net: nn.Module, checkpoint: Path) -> None:
    torch.save(net.state_dict(), checkpoint.with_suffix(".draft"))
    checkpoint.with_suffix(".draft").replace(checkpoint)


def train(name: str, folder: Path, samples: int, seed: int, workers: int = 0, seconds: float = math.inf) -> None:
    """Go on from `folder`'s NAME.pt, if it has one, and end with NAME.onnx there.

    `workers` processes prepare the batches. The learning rate runs down in time for whichever limit comes first.
    """
    job, checkpoint, started = JOBS[name], folder / f"{name}.pt", time.monotonic()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    size = job.batch * (_GPU_BATCHES if device == "cuda" else 1)
    steps = max(samples // size, 1)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    net = job.net()
    if checkpoint.exists():
        net.load_state_dict(torch.load(checkpoint, "cpu"))
    net.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(net)
    totals: dict[str, list[Tensor]] = defaultdict(list)
    batches = Batches(name, folder, size, seed)
    start_by = "fork" if workers else None  # so that workers share the shards' index
    loader = DataLoader(batches, None, sampler=range(steps), num_workers=workers, multiprocessing_context=start_by)
    for step, (views, facts) in enumerate(loader, 1):
        wanted = {key: values.to(device) for key, values in facts.items()}
        inputs = as_input(name, views.to(device), wanted)
        terms = job.loss(net(inputs), wanted)
        torch.autograd.backward([term for key, term in terms.items() if key != "hits"])
        left = 1 - max(step / steps, (time.monotonic() - started) / seconds)
        optimiser.step(min(step / _WARM_UP_STEPS, 1, max(left, 0) / 0.8 + 0.005))
        for key, term in terms.items():
            totals[key].append(term.detach())
        if step % _REPORT_STEPS == 0 or left <= 0:
            report = " ".join(f"{key} {torch.stack(values).mean():.3f}" for key, values in totals.items())
            print(f"{name} {step * size}/{samples} {time.monotonic() - started:.0f} s: {report}", flush=True)
            totals.clear()
            _save(net, checkpoint)
        if left <= 0:
            break
    _export(net, inputs, job.outputs, folder / f"{name}.onnx")
