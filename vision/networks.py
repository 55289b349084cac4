"""Runs the shipped networks, whose weights are 8-bit, through ONNX Runtime."""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidProtobuf, NoSuchFile

from vision.errors import VisionError
from vision.reading import Array

WEIGHTS = Path(__file__).with_name("weights")
_BATCH = 8
_MOST_THREADS = 4


class Network:
    """It uses as many cores as OpenCV did when it was made."""

    def __init__(self, name: str) -> None:
        path, options = WEIGHTS / f"{name}.onnx", onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(cv2.getNumThreads(), _MOST_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # a still table should cost nothing
        options.enable_mem_pattern = False  # it would keep a plan for every size of region
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except (Fail, InvalidArgument, InvalidProtobuf, NoSuchFile):
            raise VisionError(f"{path}: these weights are missing or damaged; install phasetrack again") from None

    def __call__(self, inputs: Array) -> list[Array]:
        """Small batches stay in the processor's cache."""
        batches = (inputs[start : start + _BATCH] for start in range(0, len(inputs), _BATCH))
        results = [self._session.run(None, {"input": batch}) for batch in batches]
        return [np.concatenate(parts) for parts in zip(*results, strict=True)]


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
