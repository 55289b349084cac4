"""An Adalight board on a serial port. One thread owns the port, so that a stalled one holds up nobody else."""

import errno
import logging
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import serial

from hardware.aliases import stable_name
from hardware.errors import HardwareError
from hardware.health import Health, Status
from hardware.retry import Patience, log_change
from hardware.strip import Lights, Strip
from hardware.strips.frames import Wiring, encode

if sys.platform == "win32":
    _PORT_ERRORS = (OSError, ValueError)
else:
    import termios

    _PORT_ERRORS = (OSError, ValueError, termios.error)

BY_ID = Path("/dev/serial/by-id")
KEEP_ALIVE = 0.8
"""WLED goes back to its own effect after 2.5 s without a frame."""
ANSWER_SECONDS = 4.0
"""Long enough for a board to restart, which opening its port makes it do."""

log = logging.getLogger(__name__)


class AdalightStrip(Strip):
    def __init__(self, port: str, wiring: Wiring, patience: Patience | None = None) -> None:
        self._port, self._wiring = port, wiring
        self._patience = patience or Patience()
        self._lights = Lights()
        self._health = Health(Status.STARTING, port)
        self._cut_short = False
        self._wake, self._closed, self._tried = threading.Event(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_lit, name="strip", daemon=True)
        self._thread.start()

    def show(self, lights: Lights) -> None:
        if lights != self._lights:
            self._lights = lights
            self._wake.set()

    def health(self) -> Health:
        return self._health

    def wait_for_first_frame(self) -> None:
        """Raises if the first try at the port fails."""
        self._tried.wait(self._patience.opening)
        if (health := self._health).status is not Status.OK:
            raise HardwareError(f"strip {health.name}: {health.problem or 'the port does not open'}")

    def close(self) -> None:
        self._closed.set()
        self._wake.set()
        self._thread.join(self._patience.stall + 3 * self._wiring.frame_seconds + 1)
        self._health = Health(Status.OFF, self._health.name)

    def _keep_lit(self) -> None:
        retry = 0.0
        while not self._closed.wait(retry):
            try:
                self._serve()
            except _PORT_ERRORS as error:
                retry = self._patience.next_retry(0 if self._health.status is Status.OK else retry)
                self._report(*_explain(error, worked=self._health.status is Status.OK))

    def _serve(self) -> None:
        timeout = self._patience.stall / 2 + self._wiring.frame_seconds
        with serial.Serial(self._port, self._wiring.baud, timeout=0, write_timeout=timeout, exclusive=True) as link:
            # From here on, only this board: after a replug its old number may belong to something else.
            self._port = stable_name(self._port, BY_ID)
            try:
                if not self._wait_out_reset(link):
                    return
                while not self._closed.is_set():
                    self._wake.clear()
                    self._send(link, self._lights)
                    self._report(Status.OK)
                    self._wake.wait(max(0.0, KEEP_ALIVE - self._wiring.frame_seconds))
                self._send(link, Lights())
            except _PORT_ERRORS:
                with suppress(*_PORT_ERRORS):
                    link.reset_output_buffer()  # or closing waits half a minute for it to drain
                raise

    def _wait_out_reset(self, link: serial.Serial) -> bool:
        """Opening the port restarts most boards. Some greet when they are ready, and some never do."""
        ready_at, heard = time.monotonic() + self._patience.board_reset, b""
        while time.monotonic() < ready_at and b"Ada" not in heard:
            if self._closed.wait(0.05):
                return False
            heard = heard[-2:] + link.read(4096)
        return True

    def _send(self, link: serial.Serial, lights: Lights) -> None:
        frame = encode(lights, self._wiring)
        link.read(4096)  # greetings and chatter mean nothing, but a full buffer could stop the board
        if self._cut_short:
            link.write(bytes(len(frame)))  # fills out the broken frame; between frames, zeros are ignored
        self._cut_short = True
        link.write(frame)
        time.sleep(self._wiring.frame_seconds + 0.02)  # a board is deaf while it updates its LEDs
        give_up = time.monotonic() + self._patience.stall / 2
        while link.out_waiting:
            if time.monotonic() > give_up:
                raise serial.SerialTimeoutException
            time.sleep(0.02)
        self._cut_short = False

    def _report(self, status: Status, problem: str = "") -> None:
        before, self._health = self._health, Health(status, self._health.name, problem)
        log_change(log, "strip", before, self._health)
        self._tried.set()


def identify(port: str, baud: int, seconds: float = ANSWER_SECONDS) -> str | None:
    """What listens on the port: WLED answers `v` with its version, and an Adalight sketch greets by itself.

    WLED's own greeting, which ends in CR LF, proves nothing: it sends that even when it will ignore the port.
    """
    heard, give_up = b"", time.monotonic() + seconds
    try:
        with serial.Serial(port, baud, timeout=0.25, write_timeout=1, exclusive=True) as link:
            while time.monotonic() < give_up:
                link.write(b"v")
                heard = heard[-4096:] + link.read(4096)
                if version := re.search(rb"WLED \d+(?=\r)", heard):
                    return version[0].decode()
                if b"Ada\n" in heard:
                    return "an Adalight sketch"
    except _PORT_ERRORS as error:
        raise HardwareError(f"strip {port}: {_explain(error, worked=False)[1]}") from error
    return None


def _explain(error: BaseException, worked: bool) -> tuple[Status, str]:
    if isinstance(error, serial.SerialTimeoutException):
        return Status.STALLED, "the board has stopped listening: replug it"
    if worked:
        return Status.ABSENT, "it was unplugged"
    return Status.ABSENT, {
        errno.ENOENT: "no such port: plug the board in; `phasetrack doctor` lists the ports",
        errno.EACCES: "no permission to use the port: run `sudo usermod -aG dialout $USER`, and log in again",
        errno.EAGAIN: "another program is using the port",
        errno.EBUSY: "another program is using the port",
    }.get(getattr(error, "errno", 0), "not a serial port that can be opened; `phasetrack doctor` lists the ports")
