"""Muon for the hidden layers and AdamW for the rest.

Torch's own Muon takes no convolutions and computes in bfloat16, which most CPUs only emulate.
"""

import torch
from torch import Tensor, nn

_MOMENTUM, _MUON_RATE, _ADAM_RATE, _DECAY = 0.9, 0.012, 0.003, 0.03


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring every singular value near 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    matrix = (matrix.T if tall else matrix) / (torch.linalg.norm(matrix) + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix.T if tall else matrix


class Optimiser:
    def __init__(self, net: nn.Module) -> None:
        self._hidden: list[tuple[Tensor, Tensor]] = []
        others = []
        for name, weight in net.named_parameters():
            if weight.ndim == 4 and "head" not in name:
                self._hidden.append((weight, torch.zeros_like(weight)))
            else:
                others.append(weight)
        self._adam = torch.optim.AdamW(others, _ADAM_RATE, (0.9, 0.98), weight_decay=0.01, fused=True)

    def step(self, pace: float) -> None:
        """`pace` scales the learning rates. Gradients are cleared afterwards."""
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        self._adam.step()
        self._adam.zero_grad()
        with torch.no_grad():
            for weight, momentum in self._hidden:
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                ahead = weight.grad.lerp_(momentum, _MOMENTUM).permute(0, 2, 3, 1)  # as it lies in memory
                update = _orthogonalised(ahead.reshape(len(weight), -1)).reshape(ahead.shape).permute(0, 3, 1, 2)
                weight.mul_(1 - _MUON_RATE * _DECAY * pace).sub_(update, alpha=_MUON_RATE * pace)
                weight.grad = None
