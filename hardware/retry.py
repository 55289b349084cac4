"""How long to wait for a device, and for how long to leave it alone after it fails."""

import logging
from dataclasses import dataclass

from hardware.health import Health, Status

# A command that has not set up logging reports a failure itself, once, as its error.
_UNHEARD = logging.NullHandler()


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    stall: float = 3.0
    freeze: float = 3.5
    opening: float = 30.0
    board_reset: float = 2.0
    first_retry: float = 0.5
    longest_retry: float = 5.0

    def next_retry(self, last: float) -> float:
        return min(max(2 * last, self.first_retry), self.longest_retry)


def log_change(log: logging.Logger, device: str, before: Health, after: Health) -> None:
    """One line when a device fails or comes back, however often it is retried between."""
    log.addHandler(_UNHEARD)
    if after.status is Status.OK and before.status is not Status.OK:
        log.log(logging.WARNING if before.failing else logging.INFO, "%s %s is working", device, after.name)
    elif after.failing and after.status is not before.status:
        log.warning("%s %s: %s; still trying", device, after.name, after.problem)
