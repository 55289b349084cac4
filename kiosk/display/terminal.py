"""Linux's virtual terminals: the kiosk draws on one, and the others hold login prompts."""

import os
import re
from contextlib import suppress
from pathlib import Path

BOOT, SERVICE = 1, 7
"""The terminal that is on show after a boot, and the one that the service is given."""
_ACTIVE = Path("/sys/class/tty/tty0/active")
_VT_ACTIVATE = 0x5606


class Terminal:
    """The one on standard input. A kiosk that was started over SSH has none, and always counts as on show."""

    def __init__(self) -> None:
        self.number: int | None = None
        with suppress(OSError):
            self.number = _number(os.ttyname(0))

    def is_on_show(self) -> bool:
        return self.number is None or _active() in (None, self.number)

    def switch_to(self, number: int) -> None:
        import fcntl  # absent on Windows

        with suppress(OSError):
            fcntl.ioctl(0, _VT_ACTIVATE, number)

    def take_screen(self) -> None:
        """Only from the boot terminal: a service that keeps restarting must not interrupt whoever is mending it."""
        if self.number == SERVICE and _active() == BOOT:
            self.switch_to(SERVICE)

    def give_screen_back(self) -> None:
        if self.number == SERVICE and self.is_on_show():
            self.switch_to(BOOT)


def _active() -> int | None:
    with suppress(OSError):
        return _number(_ACTIVE.read_text())
    return None


def _number(name: str) -> int | None:
    match = re.fullmatch(r"(?:/dev/)?tty(\d+)\s*", name)
    return int(match[1]) if match else None
