"""Writes a trained network as an ONNX file with 8-bit weights."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from vision.reading import Array
from vision.training.jobs import JOBS
from vision.training.shards import SHARDS
from vision.training.stock import Stock


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Iterable[Array]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"input": batch} for batch in self._batches), None)


def quantise(source: Path, samples: Array, target: Path) -> None:
    """`samples` are typical inputs, which settle each layer's range.

    The heads stay in floating point, since their outputs mix wide scores with fine measurements. Weights keep to
    7 bits, since x86 processors without VNNI overflow on 8.
    """
    graph = onnx.load(source).graph
    outputs = {output.name for output in graph.output}
    quantization.quantize_static(
        source,
        target,
        _Samples(np.array_split(samples, max(len(samples) // 16, 1))),
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        nodes_to_exclude=[node.name for node in graph.node if "head" in node.name or outputs & set(node.output)],
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.1},
    )


def typical_inputs(name: str, shards: dict[str, tuple[Array, Array]]) -> Array:
    job = JOBS[name]
    pictures, labels = shards[job.shards]
    stock = Stock(*SHARDS[job.shards], len(pictures), "cpu")
    stock.add(pictures, labels)
    _, drawn, facts = stock.draw(torch.from_numpy(job.odds(labels).astype(np.float64)), min(len(pictures), 192))
    return job.examples(drawn, facts)[0].contiguous().numpy()


def export(name: str, checkpoint: Path, samples: Array, target: Path) -> None:
    job = JOBS[name]
    net = job.net()
    net.load_state_dict(torch.load(checkpoint, "cpu"))
    free = {0: "batch", 2: "height", 3: "width"} if name == "finder" else {0: "batch"}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            net.eval(),
            (torch.from_numpy(samples[:1]),),
            exact,
            input_names=["input"],
            output_names=list(job.outputs),
            dynamic_axes=dict.fromkeys(["input", *job.outputs], free),
            opset_version=17,
            dynamo=False,
        )
        quantization.quant_pre_process(exact, exact, skip_symbolic_shape=True)
        quantise(exact, samples, target)
