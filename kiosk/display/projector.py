"""The window of a computer with no desktop, where the projector may come late, be unplugged, or show a login prompt."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pygame

from kiosk.display.terminal import SERVICE, Terminal
from kiosk.display.window import DEFAULT_SIZE, Window, has_desktop, has_screen
from kiosk.errors import KioskError
from kiosk.text import Text, say

CONNECTORS = Path("/sys/class/drm")
LOOK_SECONDS = 0.5
RETRY_SECONDS = 5.0
REPEAT_SECONDS = (0.5, 5.0)
"""SDL never retries a page flip that failed, so a picture is sent again: soon after it changed, and then seldom."""
MISSING = Text("projector.missing")

_log = logging.getLogger(__name__)


def open_window(fullscreen: bool, phone_will_do: bool) -> Window:
    """The kiosk's window. Where no screen can ever come, it is refused unless the phone alone will do."""
    driver = os.environ.get("SDL_VIDEODRIVER", "").lower()
    if driver == "kmsdrm" or (not driver and not has_desktop() and _connectors()):
        return Projector()
    if phone_will_do and not has_screen():
        return Window.offscreen(DEFAULT_SIZE)
    return Window(fullscreen=fullscreen)


class Projector(Window):
    """Draws into memory while it cannot have the screen, and `problem` says why. Asking for keys keeps it in step."""

    def __init__(self, terminal: Terminal | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(in_memory=True)
        self._terminal, self._clock = terminal or Terminal(), clock
        self._plugged: set[str] = set()
        self._next_look = self._next_try = self._next_repeat = 0.0
        self._terminal.take_screen()
        self._follow_screen()

    def flip(self) -> None:
        self._next_repeat = self._clock() + REPEAT_SECONDS[0]
        if self._plugged:
            super().flip()

    def close(self) -> None:
        super().close()
        self._terminal.give_screen_back()

    def _pump(self) -> None:
        super()._pump()
        if number := next(filter(None, map(_terminal_asked_for, self._keys)), None):
            self._keys = []
            self._leave_for(number)
        if self._clock() >= self._next_look:
            self._follow_screen()
        if self._clock() >= self._next_repeat:
            self.flip()
            self._next_repeat = self._clock() + REPEAT_SECONDS[1]

    def _leave_for(self, number: int) -> None:
        """SDL must close first: it holds the screen, and would read a password as the GM's keys."""
        if self._terminal.number not in (None, number):
            self._let_go()
            self._terminal.switch_to(number)
            self._next_look = self._clock() + 2 * LOOK_SECONDS

    def _follow_screen(self) -> None:
        before, self._plugged = self._plugged, {name for name, connected in _connectors().items() if connected}
        if not self._terminal.is_on_show():
            self._let_go()
            self._report(Text("projector.login", (self._terminal.number,)))
        elif not self._plugged:
            self._report(MISSING)  # SDL stays open if it was, so that the keys go on working
        elif self._plugged != before or (self._memory is not None and self._clock() >= self._next_try):
            self._take_up()
        self._next_look = self._clock() + LOOK_SECONDS

    def _take_up(self) -> None:
        self._let_go()  # SDL looks for displays only when it starts
        try:
            self._open(DEFAULT_SIZE, fullscreen=True)
        except KioskError as error:
            pygame.display.quit()
            self._next_try = self._clock() + RETRY_SECONDS
            self._report(Text("projector.failed", (str(error.__cause__ or error),)))
        else:
            self._memory, self._painted_over = None, True
            self._report(None)
            _log.info("the projector shows %dx%d at %d Hz", *self.size, self.hz)

    def _let_go(self) -> None:
        if self._memory is None:
            self._memory = self.surface.copy()
            pygame.display.quit()

    def _report(self, problem: Text | None) -> None:
        if problem and problem != self.problem:
            _log.log(logging.INFO if problem.key == "projector.login" else logging.WARNING, "%s", say(problem, "en"))
        self.problem = problem


def _connectors() -> dict[str, bool]:
    """The video outputs, each with whether a display is on it."""
    found = {}
    for status in CONNECTORS.glob("card*-*/status"):
        with suppress(OSError):
            found[status.parent.name] = status.read_text().strip() == "connected"
    return found


def _terminal_asked_for(event: pygame.Event) -> int | None:
    """Ctrl+Alt+F1 to F7, which the kernel no longer sees once SDL has the keyboard."""
    if event.type != pygame.KEYDOWN or not (event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_ALT):
        return None
    number = int(event.key - pygame.K_F1 + 1)
    return number if 1 <= number <= SERVICE else None
