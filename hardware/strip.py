"""What every LED strip offers. No method but `close` ever blocks."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

from hardware.health import Health, Status

PHASES = 10


@dataclass(frozen=True)
class Lights:
    """What the strip should say. The default is dark."""

    active: int | None = None
    """The phase being played, 1 to 10: bright. Those before it are dark."""
    occupied: frozenset[int] = frozenset()
    """Phases in which someone acts: dim."""
    progress: float | None = None
    """For systems without phases, the share of the round that has passed, 0 to 1. What is left is dim."""


class Strip(ABC):
    @abstractmethod
    def show(self, lights: Lights) -> None:
        """Cheap enough to call for every picture drawn."""

    @abstractmethod
    def health(self) -> Health: ...

    @abstractmethod
    def close(self) -> None:
        """Goes dark, and lets the device go. Safe to call twice."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class NoStrip(Strip):
    def show(self, lights: Lights) -> None:
        pass

    def health(self) -> Health:
        return Health(Status.OFF)

    def close(self) -> None:
        pass
