"""Tells systemd that the kiosk is alive. Outside a service, it does nothing."""

import os
import socket
import time
from contextlib import suppress


class Watchdog:
    """Call `beat` from the main loop, so that a hung display gets the kiosk restarted."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        limit = os.environ.get("WATCHDOG_USEC", "")
        self._interval = int(limit) / 1e6 / 4 if limit.isdecimal() else 5.0
        self._due = 0.0
        self._ready = False

    def beat(self) -> None:
        """Cheap enough for every picture drawn. The first beat also says that start-up is over."""
        if self._address and (now := time.monotonic()) >= self._due:
            self._due = now + self._interval
            self._ready |= self._send(b"WATCHDOG=1" if self._ready else b"READY=1\nWATCHDOG=1")

    def stop(self) -> None:
        if self._address:
            self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.setblocking(False)
            link.sendto(message, self._address)
            return True
        return False
