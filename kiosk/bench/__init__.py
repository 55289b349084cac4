"""Benchmarks: one module a subject, each with `measure()`. Private."""

import resource
import sys
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: float | None = None
    """The most that it should be."""


def peak_memory_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
