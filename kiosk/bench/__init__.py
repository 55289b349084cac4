"""Benchmarks: one module a subject, each with `measure()`. Private."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: float | None = None
    """The most that it should be."""
