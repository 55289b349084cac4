"""The newest rendered pictures, held on the device that trains."""

import numpy as np
import torch
from torch import Tensor

from vision.reading import Array

Labels = dict[str, Tensor]


class Stock:
    """A ring: once it is full, each new shard takes the place of the oldest."""

    def __init__(self, side: int, labels: np.dtype[np.void], capacity: int, device: str) -> None:
        self.count, self._capacity = 0, capacity
        self._pictures = torch.zeros((capacity, side, side, 3), dtype=torch.uint8, device=device)
        self._labels = {
            name: torch.zeros((capacity, *labels[name].shape), device=device) for name in labels.names or ()
        }

    def add(self, pictures: Array, labels: Array) -> Tensor:
        """Gives their places."""
        device = self._pictures.device
        places = torch.arange(self.count, self.count + len(pictures), device=device) % self._capacity
        self._pictures[places] = torch.from_numpy(pictures).to(device)
        for name, column in self._labels.items():
            column[places] = torch.from_numpy(labels[name].astype(np.float32)).to(device)
        self.count += len(pictures)
        return places

    def no_odds(self) -> Tensor:
        """A zero for each place."""
        return torch.zeros(self._capacity, dtype=torch.float64, device=self._pictures.device)

    def draw(self, odds: Tensor, count: int) -> tuple[Tensor, Tensor, Labels]:
        """Places chosen by their `odds`, the pictures there (channels first, 0 to 255) and their labels."""
        running = odds.cumsum(0)
        picks = torch.rand(count, dtype=odds.dtype, device=odds.device) * running[-1]
        places = torch.searchsorted(running, picks).clamp(max=self._capacity - 1)
        pictures = self._pictures[places].permute(0, 3, 1, 2).float()
        return places, pictures, {name: column[places] for name, column in self._labels.items()}
