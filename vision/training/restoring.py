"""Makes a checkpoint of a shipped network, so that training can go on from it."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vision.reading import Array

_SETTLED_LENGTH = 1.4
"""About the length at which the optimiser holds a filter. A shorter one would be thrown off by the first steps."""


def _module_name(node: str) -> str:
    """From `/at8/at8.0/at8.0.0/Conv` to `at8.0.0`."""
    return ".".join(part for part, inner in pairwise(node.split("/")[1:]) if not inner.startswith(f"{part}."))


def _convolutions(path: Path) -> dict[str, list[Tensor]]:
    """The weights and the bias of each, in floating point."""
    graph = onnx.load(path).graph
    arrays = {stored.name: onnx.numpy_helper.to_array(stored) for stored in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in arrays:
            arrays[node.output[0]] = (arrays[node.input[0]].T * arrays[node.input[1]]).T
    return {
        _module_name(node.name): [torch.tensor(arrays[name].astype(np.float32)) for name in node.input[1:]]
        for node in graph.node
        if node.op_type == "Conv"
    }


def _unfold(convolution: nn.Conv2d, norm: nn.BatchNorm2d, weights: Tensor, bias: Tensor) -> None:
    """Export folds a normalisation into its convolution. This parts them again, as the next batch passes through."""
    scale = weights.flatten(1).norm(dim=1).clamp(min=1e-6) / _SETTLED_LENGTH
    convolution.weight.copy_(weights / scale[:, None, None, None])

    def settle(_: nn.Module, inputs: tuple[Tensor]) -> None:
        norm.running_var, norm.running_mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.weight.copy_(scale * (norm.running_var + norm.eps).sqrt())
        norm.bias.copy_(bias + scale * norm.running_mean)

    norm.register_forward_pre_hook(settle)


@torch.no_grad()
def restore(net: nn.Module, shipped: Path, samples: Array, checkpoint: Path) -> None:
    """`net` is an untrained one of the same design, and `samples` are typical inputs."""
    stored = _convolutions(shipped)
    for (name, layer), following in zip(net.named_modules(), [*net.modules(), None][1:], strict=True):
        if isinstance(layer, nn.Conv2d) and isinstance(following, nn.BatchNorm2d):
            _unfold(layer, following, *stored[name])
        elif isinstance(layer, nn.Conv2d):
            layer.load_state_dict(dict(zip(("weight", "bias"), stored[name], strict=True)))
    net.eval()(torch.from_numpy(samples))
    torch.save(net.state_dict(), checkpoint)
