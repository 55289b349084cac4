"""How long a tap takes from the phone's request to the drawn projection, with viewers connected and one stalled."""

import http.client
import json
import queue
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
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

SCREEN = (1920, 1080)
COMBATANTS, VIEWERS, TAPS, TARGET_MS = 12, 8, 100, 100.0
_BETWEEN_TAPS_S = 0.05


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
    with ExitStack() as stack:
        home, display = Path(stack.enter_context(tempfile.TemporaryDirectory())), _TimedDisplay()
        kiosk = stack.enter_context(open_kiosk(Rig(NoCamera(), display=display), home, "recovery-full"))
        session = stack.enter_context(in_background(kiosk))
        console = stack.enter_context(Console(session, home, "127.0.0.1", 0))
        session.inbox.submit(_opening()).result(30)
        gm, players = urlsplit(console.pairing_url), urlsplit(console.players_url)
        for viewer in range(VIEWERS):
            path = f"/api/events?{gm.query}" if viewer < 2 else f"/api/players/events?{players.query}"
            stack.enter_context(_viewer(gm.port or 0, path, stalled=viewer == 0))
        phone = stack.enter_context(closing(http.client.HTTPConnection(gm.netloc, timeout=30)))
        times = []
        for tap in range(TAPS):
            time.sleep(_BETWEEN_TAPS_S)
            awaited, started = session.inbox.view.revision + 1, time.perf_counter()
            button = "/page/intent/Advance" if tap // (COMBATANTS - 1) % 2 == 0 else "/api/undo"
            phone.request("POST", f"{button}?{gm.query}", json.dumps({"request": str(tap)}))
            phone.getresponse().read()
            times.append(1000 * (display.time_of(awaited) - started))
    name = f"tap to projection, {VIEWERS} viewers, one stalled"
    yield Figure(f"{name}: median", statistics.median(times), "ms", TARGET_MS)
    yield Figure(f"{name}: 95th percentile", statistics.quantiles(times, n=20)[-1], "ms", TARGET_MS)


def _opening() -> Do:
    names = [f"Combatant {number}" for number in range(COMBATANTS)]
    adds = ({"do": "add", "name": name, "attacks": [{"label": "Sword", "damage": "1d8+3"}]} for name in names)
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
