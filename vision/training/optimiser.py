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
            if not weight.requires_grad:
                continue
            if weight.ndim == 4 and "head" not in name:
                self._hidden.append((weight, torch.zeros_like(weight)))
            else:
                others.append(weight)
        # The rates are tensors, so that a recorded step sees them change.
        self._rate = others[0].new_zeros(())
        self._adam = torch.optim.AdamW(
            others, self._rate, (0.9, 0.98), weight_decay=0.01, fused=True, capturable=self._rate.is_cuda
        )

    def set_pace(self, pace: float) -> None:
        """Scales the learning rates."""
        self._rate.fill_(_ADAM_RATE * pace)

    def step(self) -> None:
        """Gradients are cleared afterwards."""
        self._adam.step()
        self._adam.zero_grad()
        with torch.no_grad():
            rate = self._rate * (_MUON_RATE / _ADAM_RATE)
            kept = 1 - rate * _DECAY
            for weight, momentum in self._hidden:
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                ahead = weight.grad.lerp_(momentum, _MOMENTUM).permute(0, 2, 3, 1)  # as it lies in memory
                update = _orthogonalised(ahead.reshape(len(weight), -1)).reshape(ahead.shape).permute(0, 3, 1, 2)
                weight.mul_(kept).addcmul_(update, rate, value=-1)
                weight.grad = None
