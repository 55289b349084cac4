"""How long a tap takes to show on the projection and on the phone, with viewers connected and one stalled."""

import json
import queue
import shutil
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hardware.cameras.choose import NoCamera
from kiosk.bench import Figure
from kiosk.console.server import Console
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.intents import Do
from kiosk.model.view import View
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import in_background, open_kiosk
from kiosk.session.session import Session

SCREEN = (1920, 1080)
CROWDS = (30, 300, 1000)
VIEWERS, TAPS, TARGET_MS = 8, 60, 100.0
_TURNS, _BETWEEN_TAPS_S = 10, 0.1
_TAP_TO_PAINT = """(button) => new Promise((done) => {
    const started = performance.now(), turn = () => document.querySelector(".turn h2").textContent, before = turn();
    const painted = () => done(performance.now() - started);
    const look = () => (turn() === before ? requestAnimationFrame(look) : setTimeout(painted));
    document.querySelector(button).click();
    requestAnimationFrame(look);
})"""


class _TimedDisplay(Display):
    def __init__(self) -> None:
        super().__init__(Window.offscreen(SCREEN))
        self.drawn: queue.SimpleQueue[tuple[int, float]] = queue.SimpleQueue()

    def draw(self, view: View, *args: Any, **kwargs: Any) -> bool:
        if drew := super().draw(view, *args, **kwargs):
            self.drawn.put((view.revision, time.perf_counter()))
        return drew

    def time_of(self, revision: int) -> float:
        while (frame := self.drawn.get(timeout=30))[0] < revision:
            pass
        return frame[1]


def measure() -> Iterator[Figure]:
    medians = {}
    for crowd in CROWDS:
        with _table(crowd) as (console, display, session):
            drawn, told = zip(*_taps(console, display, session), strict=True)
            shown = list(_taps_in_a_browser(console)) if crowd == CROWDS[1] else []
        medians[crowd], target = statistics.median(told), TARGET_MS if crowd <= CROWDS[1] else None
        for name, times in (
            ("the projection", drawn),
            ("the phone's new state", told),
            ("the page in Chromium", shown),
        ):
            if times:
                yield Figure(f"tap to {name}, {crowd} combatants: median", statistics.median(times), "ms", target)
                yield Figure("  its 95th percentile", statistics.quantiles(times, n=20)[-1], "ms", target)
    few, most = CROWDS[0], CROWDS[-1]
    yield Figure(f"growth from {few} combatants to {most}", medians[most] / medians[few], "x", round(most / few))


@contextmanager
def _table(crowd: int) -> Iterator[tuple[Console, _TimedDisplay, Session]]:
    with ExitStack() as stack:
        home, display = Path(stack.enter_context(tempfile.TemporaryDirectory())), _TimedDisplay()
        kiosk = stack.enter_context(open_kiosk(Rig(NoCamera(), display=display), home, "recovery-full"))
        session = stack.enter_context(in_background(kiosk))
        console = stack.enter_context(Console(session, home, "127.0.0.1", 0))
        session.inbox.submit(_opening(crowd)).result(60)
        gm, players = urlsplit(console.pairing_url), urlsplit(console.players_url)
        for viewer in range(VIEWERS - 1):
            path = f"/api/players/events?{players.query}" if viewer else f"/api/events?{gm.query}"
            stack.enter_context(_viewer(gm.port or 0, path, stalled=viewer == 0))
        yield console, display, session


def _taps(console: Console, display: _TimedDisplay, session: Session) -> Iterator[tuple[float, float]]:
    """Milliseconds until the projection is drawn, and until the phone has the state. Turns are taken, then undone."""
    gm = urlsplit(console.pairing_url)
    with (
        closing(HTTPConnection(gm.netloc, timeout=30)) as phone,
        closing(HTTPConnection(gm.netloc, timeout=30)) as feed,
    ):
        feed.request("GET", f"/api/events?{gm.query}")
        events = feed.getresponse()
        for tap in range(TAPS):
            time.sleep(_BETWEEN_TAPS_S)
            awaited, started = session.inbox.view.revision + 1, time.perf_counter()
            button = "/page/intent/Advance" if tap // _TURNS % 2 == 0 else "/api/undo"
            phone.request("POST", f"{button}?{gm.query}", json.dumps({"request": str(tap)}))
            revision = json.load(phone.getresponse())["revision"].encode()
            next(line for line in events if revision in line[:100])
            told = time.perf_counter()
            yield 1000 * (display.time_of(awaited) - started), 1000 * (told - started)


def _taps_in_a_browser(console: Console) -> Iterator[float]:
    """Only where Chromium and the tests' `playwright` are installed."""
    chromium = shutil.which("chromium")
    if not (chromium and find_spec("playwright")):
        return
    with import_module("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(viewport={"width": 360, "height": 700})
        page.goto(console.pairing_url)
        page.wait_for_selector(".turn")
        for tap in range(TAPS):
            time.sleep(_BETWEEN_TAPS_S)
            yield page.evaluate(_TAP_TO_PAINT, ".keys .primary" if tap // _TURNS % 2 == 0 else ".keys button")


def _opening(crowd: int) -> Do:
    names = [f"Combatant {number}" for number in range(crowd)]
    stats = {"hp": 20, "ac": 13, "attacks": [{"label": "Sword", "damage": "1d8+3"}]}
    adds = ({"do": "add", "name": name, **stats} for name in names)
    rolls = ({"do": "roll", "name": name, "value": 1 + number % 6} for number, name in enumerate(names))
    return Do((*adds, *rolls, {"do": "begin"}))


def _viewer(port: int, path: str, stalled: bool) -> socket.socket:
    viewer = socket.socket()
    if stalled:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    viewer.connect(("127.0.0.1", port))
    viewer.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    if not stalled:
        threading.Thread(target=_keep_reading, args=(viewer,), daemon=True).start()
    return viewer


def _keep_reading(viewer: socket.socket) -> None:
    with suppress(OSError):
        while viewer.recv(65536):
            pass
