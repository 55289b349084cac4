"""Runs the shipped ONNX networks through OpenCV."""

from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.reading import Array

WEIGHTS = Path(__file__).with_name("weights")
_BATCH = 32


class Network:
    def __init__(self, name: str, *outputs: str) -> None:
        path = WEIGHTS / f"{name}.onnx"
        try:
            self._net = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
        except (OSError, cv2.error):
            raise VisionError(f"{path}: these weights are missing or damaged; install phasetrack again") from None
        self._outputs = outputs

    def __call__(self, inputs: Array) -> list[Array]:
        """Channels last in, channels first out. Small batches keep memory flat however many dice there are."""
        results = []
        for start in range(0, len(inputs), _BATCH):
            self._net.setInput(np.ascontiguousarray(inputs[start : start + _BATCH].transpose(0, 3, 1, 2)))
            results.append([np.array(output) for output in self._net.forward(self._outputs)])
        return [np.concatenate(parts) for parts in zip(*results, strict=True)]


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
