"""An Adalight board on a pseudo-terminal, behind a link that comes and goes as /dev/serial/by-id does."""

import os
import random
import select
import termios
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path

from hardware.standins.faults import Fault
from hardware.strip import PHASES


class Board:
    """Parses frames, and tells its version, as WLED does. Set `fault` to break it."""

    def __init__(self, port: Path) -> None:
        self.port = str(port)
        self.pixels = b""
        """Those of the last whole frame."""
        self.frames = 0
        self.listening = True
        """False for a WLED whose receiving pin is in other use: it takes bytes, and ignores them."""
        self.stray = set[int]()
        """Byte values that came between frames, where WLED would take them for commands."""
        self._ends: tuple[int, int] | None = None
        self._received = b""
        self._closed = threading.Event()
        self._plug = threading.Lock()
        self.fault = Fault.NONE
        self._thread = threading.Thread(target=self._listen, name="stand-in", daemon=True)
        self._thread.start()

    @property
    def fault(self) -> Fault:
        return self._fault

    @fault.setter
    def fault(self, fault: Fault) -> None:
        with self._plug:
            self._fault = fault
            if fault is Fault.UNPLUGGED and self._ends:
                Path(self.port).unlink()
                for end in self._ends:
                    os.close(end)
                self._ends, self._received, self.pixels = None, b"", b""
            elif fault is not Fault.UNPLUGGED and not self._ends:
                self._ends = os.openpty()
                tty.setraw(self._ends[1])
                os.set_blocking(self._ends[0], False)
                Path(self.port).symlink_to(os.ttyname(self._ends[1]))
            if self._ends:  # stopped flow is what a full buffer comes to, without the wait to fill it
                termios.tcflow(self._ends[1], termios.TCOOFF if fault is Fault.STALLED else termios.TCOON)

    @property
    def active_phase(self) -> int | None:
        """The segment with the most red, which only the active colour has."""
        pixels = self.pixels
        reds = list(pixels[:: 3 * (len(pixels) // 3 // PHASES)][:PHASES]) if pixels else [0]
        return reds.index(max(reds)) + 1 if any(reds) else None

    def say(self, data: bytes) -> None:
        with self._plug, suppress(BlockingIOError):
            if self._ends:
                os.write(self._ends[0], data)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self.fault = Fault.UNPLUGGED

    def _listen(self) -> None:
        noise = random.Random(0)
        while not self._closed.is_set():
            time.sleep(0.02)
            if self._fault is Fault.GARBAGE:
                self.say(noise.randbytes(200))
            with self._plug:
                while self._ends and select.select([self._ends[0]], [], [], 0)[0]:
                    self._parse(os.read(self._ends[0], 65536))

    def _parse(self, data: bytes) -> None:
        data = self._received + data if self.listening else b""
        while len(data) >= 6 or data.startswith(b"v"):
            if data.startswith(b"v") and self._ends:
                with suppress(BlockingIOError):
                    os.write(self._ends[0], b"WLED 2412100\r\n")
            if data[:3] != b"Ada" or data[3] ^ data[4] ^ 0x55 != data[5]:
                self.stray.add(data[0])
                data = data[1:]
            elif len(data) >= (end := 6 + 3 * (int.from_bytes(data[3:5]) + 1)):
                self.pixels, self.frames, data = data[6:end], self.frames + 1, data[end:]
            else:
                break
        self._received = data
