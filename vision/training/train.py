"""Trains the networks in turn, a step each, on pictures that are being rendered meanwhile."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vision.reading import Array
from vision.training.jobs import JOBS, Job, shards_for
from vision.training.optimiser import Optimiser
from vision.training.shards import SHARDS, Renderers
from vision.training.stock import Stock

_WARM_UP_ROUNDS, _REPORT_SECONDS = 600, 45
_STOCK_ON_A_CPU = 60_000
_CPU_BATCH_DIVISOR = 8
_LEAST_ODDS, _MOST_ODDS = 0.15, 3.0
"""A network that reports each picture's loss is shown its hard pictures more often, within these bounds."""


def _half_precision(device: str) -> torch.autocast:
    """Only where the hardware has it: emulated, it is slower than full precision."""
    native = device == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device, torch.bfloat16, native, cache_enabled=False)


class Learner:
    """One network in training. It goes on from `checkpoint`, if that exists."""

    def __init__(self, job: Job, stock: Stock, checkpoint: Path, device: str) -> None:
        self.job, self._stock, self._checkpoint, self._device = job, stock, checkpoint, device
        self._net = job.net()
        if checkpoint.exists():
            self._net.load_state_dict(torch.load(checkpoint, "cpu"))
        self._net.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser, self._odds = Optimiser(self._net), stock.no_odds()
        self._batch = job.batch if device == "cuda" else job.batch // _CPU_BATCH_DIVISOR
        self._steps, self._means = 0, dict[str, Tensor]()
        self._graph: torch.cuda.CUDAGraph | None = None
        # None of these small networks fills a GPU, so each has a stream and they run side by side.
        self._stream = torch.cuda.Stream() if device == "cuda" else None  # type: ignore[no-untyped-call]

    def admit(self, places: Tensor, labels: Array) -> None:
        self._odds[places] = torch.from_numpy(self.job.odds(labels).astype(np.float64)).to(self._device)

    def _learn(self) -> None:
        places, pictures, labels = self._stock.draw(self._odds, self._batch)
        inputs, wanted = self.job.examples(pictures, labels)
        with _half_precision(self._device):
            outputs = self._net(inputs.contiguous(memory_format=torch.channels_last))
        terms = self.job.loss(tuple(output.float() for output in outputs), wanted)
        if "each" in terms:
            self._odds[places] = (_LEAST_ODDS + 6 * terms.pop("each").detach()).clamp(max=_MOST_ODDS).double()
        torch.autograd.backward([term for key, term in terms.items() if key != "hits"])
        with _half_precision(self._device):
            self._optimiser.step()
        for key, term in terms.items():
            self._means.setdefault(key, term.detach().clone()).lerp_(term.detach(), 0.005)

    def step(self, pace: float) -> None:
        """On a GPU, launching a step's thousand kernels takes longer than running them, so it is recorded once."""
        self._steps += 1
        with torch.cuda.stream(self._stream):
            self._optimiser.set_pace(pace)
            if self._stream is not None and self._steps == 4:
                self._graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self._graph, stream=self._stream):
                    self._learn()
            if self._graph:
                self._graph.replay()
            else:
                self._learn()

    def save(self) -> str:
        """Gives a line on how it stands."""
        draft = self._checkpoint.with_suffix(".draft")
        torch.save({name: tensor.cpu() for name, tensor in self._net.state_dict().items()}, draft)
        draft.replace(self._checkpoint)
        means = " ".join(f"{key} {mean:.3f}" for key, mean in self._means.items())
        return f"  {self._checkpoint.stem}, {self._steps * self._batch:,} examples: {means}"


def _stocks(sorts: set[str], device: str) -> dict[str, Stock]:
    side = SHARDS["close-ups"][0]
    count = int(torch.cuda.mem_get_info()[0] * 0.5 / (3 * side**2)) if device == "cuda" else _STOCK_ON_A_CPU
    return {sort: Stock(*SHARDS[sort], count // (1 if sort == "close-ups" else 3), device) for sort in sorts}


def train(names: Sequence[str], renderers: Renderers, folder: Path, seed: int, seconds: float, pace: float) -> None:
    """Ends with a checkpoint of each network in `folder`. `pace` scales the rates, which run down in `seconds`."""
    started = reported = time.monotonic()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    stocks = _stocks(shards_for(names), device)
    learners = [Learner(JOBS[name], stocks[JOBS[name].shards], folder / f"{name}.pt", device) for name in names]

    def settle() -> None:
        if device == "cuda":
            torch.cuda.synchronize()

    def restock() -> None:
        settle()
        for sort, stock in stocks.items():
            for pictures, labels in renderers.finished(sort):
                places = stock.add(pictures, labels)
                for learner in learners:
                    if learner.job.shards == sort:
                        learner.admit(places, labels)
        settle()

    while not all(stock.count for stock in stocks.values()):
        time.sleep(0.2)
        restock()
    for number in itertools.count():
        left = 1 - (time.monotonic() - started) / seconds
        for learner in learners:
            if number % learner.job.every == 0:
                learner.step(min((number + 1) / _WARM_UP_ROUNDS, pace, pace * (max(left, 0) / 0.8 + 0.003)))
        if number % 4 == 0:
            restock()
        if left <= 0 or time.monotonic() > reported + _REPORT_SECONDS:
            settle()
            reported = time.monotonic()
            rendered = ", ".join(f"{stock.count:,} {sort}" for sort, stock in stocks.items())
            print(f"{reported - started:.0f} s, {rendered}", *(each.save() for each in learners), sep="\n", flush=True)
        if left <= 0:
            return
