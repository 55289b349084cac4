"""How a device is doing, in a form that the GM can be shown."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OFF = "off"
    """Not asked for. Nothing is wrong."""
    STARTING = "starting"
    OK = "ok"
    ABSENT = "absent"
    """Cannot be opened, or was unplugged."""
    STALLED = "stalled"
    FROZEN = "frozen"
    GARBLED = "garbled"


@dataclass(frozen=True)
class Health:
    status: Status
    name: str = ""
    """Which device this is. It never holds a password."""
    problem: str = ""
    """One English line, when the device is failing."""

    @property
    def failing(self) -> bool:
        return self.status not in (Status.OFF, Status.STARTING, Status.OK)
