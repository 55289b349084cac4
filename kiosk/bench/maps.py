"""Opening a large map and drawing it, in a whole kiosk that watches a 12 MP picture of a table."""

import base64
import json
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.model import Calibration, Light
from calibration.spaces import Array, CameraPoint
from kiosk.bench import Figure, peak_memory_mb
from kiosk.bench.drawing import CAMERA, COMBATANTS, SCREEN, TARGET_MS, Printed
from kiosk.display.compensation import BareMap
from kiosk.display.screen import Display
from kiosk.display.spots import Mini
from kiosk.display.window import Window
from kiosk.model import intents
from kiosk.model.view import View
from kiosk.runtime.devices import camera_for
from kiosk.runtime.kiosk import TICK_S, Kiosk, Rig
from kiosk.runtime.maps import add_map, put_up
from kiosk.runtime.wiring import open_kiosk
from kiosk.store.settings import Settings
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite

SQUARES, PIXELS_A_SQUARE = (48, 27), 128
KINDS = {"JPEG": "map 48x27.jpg", "PNG with only its grid for a scale": "map.png", "Universal VTT": "map.uvtt"}
ROUNDS, PX_PER_MM = 4, 4.2
_MAT = Printed(np.full((360, 640, 3), 200, np.uint8))
"""A still picture does not show the projection, so the kiosk cannot learn the surface from it."""
_DICE = [(600 + 620 * (number % 6), 450 + 600 * (number // 6)) for number in range(COMBATANTS)]


class _TimedDisplay(Display):
    def __init__(self) -> None:
        super().__init__(Window.offscreen(SCREEN))
        self.times: list[float] = []

    def draw(
        self,
        view: View,
        calibration: Calibration | None,
        backdrop: Array | None = None,
        now: float | None = None,
        surface: BareMap | None = None,
        minis: Sequence[Mini] = (),
    ) -> bool:
        started = time.thread_time()
        if drawn := super().draw(view, calibration, backdrop, now, _MAT, minis):
            self.times.append(1000 * (time.thread_time() - started))
        if self.failures:
            raise RuntimeError(self.failures)
        return drawn


def measure() -> Iterator[Figure]:
    """The kiosk has a process of its own, so that the memory is its alone."""
    fresh = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as process:
        process.submit(_write_files, Path(folder)).result()
        yield from process.submit(_run_kiosk, Path(folder)).result()


def _write_files(folder: Path) -> None:
    table = battle_map(1, *CAMERA, PX_PER_MM)
    for number, at in enumerate(_DICE):
        die_sprite("d6", 1 + number % 6, number, number, PX_PER_MM).paste(table, *at)
    cv2.imwrite(str(folder / "table.jpg"), table)
    image = battle_map(2, SQUARES[0] * PIXELS_A_SQUARE, SQUARES[1] * PIXELS_A_SQUARE, PIXELS_A_SQUARE / 25.4)
    jpeg, png, vtt = (folder / name for name in KINDS.values())
    for path in (jpeg, png):
        cv2.imwrite(str(path), image)
    webp = base64.b64encode(cv2.imencode(".webp", image, [cv2.IMWRITE_WEBP_QUALITY, 90])[1].tobytes()).decode()
    vtt.write_text(json.dumps({"resolution": {"pixels_per_grid": PIXELS_A_SQUARE}, "image": webp}))


def _run_kiosk(folder: Path) -> list[Figure]:
    corners = [CameraPoint(*corner) for corner in ((200, 150), (4450, 100), (4400, 2500), (150, 2450))]
    calibration = Calibration.from_corners(corners, CAMERA, SCREEN).with_figures(PX_PER_MM, 850)
    display, home = _TimedDisplay(), folder / "home"
    with camera_for(str(folder / "table.jpg"), Settings()) as camera:
        rig = Rig(camera, display=display, calibration=replace(calibration, light=Light(white=180)))
        with open_kiosk(rig, home, "recovery") as kiosk:
            kiosk.start_watching()
            settled = time.monotonic() + 4
            _wait(kiosk, lambda: time.monotonic() > settled)
            figures = [*_opening(kiosk, folder, home), *_playing(kiosk, display)]
    return [*figures, Figure("the kiosk's peak memory", peak_memory_mb(), "MB", 600)]


def _wait(kiosk: Kiosk, until: Callable[[], bool]) -> float:
    """Runs the main loop, and gives its longest pass in seconds."""
    longest = 0.0
    while not longest or not until():
        started = time.perf_counter()
        kiosk.tick([], wait=TICK_S)
        longest = max(longest, time.perf_counter() - started)
    return longest


def _until_drawn(kiosk: Kiosk) -> float:
    return _wait(kiosk, lambda: not kiosk.session.context.shown_map.busy)


def _opening(kiosk: Kiosk, folder: Path, home: Path) -> Iterator[Figure]:
    """Each is read on another thread, as an upload is, while the one before it is on show."""
    passes = []
    with ThreadPoolExecutor(1) as thread:
        for kind, name in KINDS.items():
            started, adding = time.perf_counter(), thread.submit(add_map, home, folder / name)
            passes.append(_wait(kiosk, adding.done))
            put_up(kiosk.session, adding.result())
            passes.append(_until_drawn(kiosk))
            if kiosk.session.inbox.view.map.state.squares != SQUARES:
                raise RuntimeError(f"{name} is not on show at its scale")
            yield Figure(f"open a 6144 x 3456 map, {kind}", time.perf_counter() - started, "s", 2)
    yield Figure("the display's longest wait meanwhile", 1000 * max(passes), "ms", 100)


def _playing(kiosk: Kiosk, display: _TimedDisplay) -> Iterator[Figure]:
    """Before each turn the GM strokes the fog, and before every third moves the map."""
    chance, waits = random.Random(1), []

    def send(intent: intents.Intent) -> float:
        started = time.perf_counter()
        if (outcome := kiosk.session.press(intent)).status != "done":
            raise RuntimeError(outcome.reason)
        _until_drawn(kiosk)
        return 1000 * (time.perf_counter() - started)

    names = [f"Combatant {number}" for number in range(COMBATANTS)]
    circle = {"do": "template", "shape": "circle", "feet": 20, "x": 24, "y": 13}
    send(intents.Do(({"do": "cover"}, {"do": "grid"}, circle, *({"do": "add", "name": n, "id": n} for n in names))))
    display.times.clear()
    for turn in range(ROUNDS * COMBATANTS):
        if kiosk.session.inbox.view.stage == "counters":
            for name, at in zip(names, _DICE, strict=True):
                send(intents.AddDie(at=at, value=chance.randint(1, 4), owner=name))
        x, y = chance.uniform(8, 40), chance.uniform(6, 21)
        stroke = {"do": "uncover", "path": [(x + step / 2, y + chance.random()) for step in range(10)]}
        pan = [{"do": "pan", "x": chance.randint(-5, 5)}] * (turn % 3 == 0)
        waits.append(send(intents.Do((stroke, *pan))))
        send(intents.Advance())
    for name, times, target in (
        ("draw a 1080p frame with map and fog", display.times, TARGET_MS),
        ("from a stroke or a pan to the table", waits, None),
    ):
        yield Figure(f"{name}: median", statistics.median(times), "ms")
        yield Figure(f"{name}: 95th percentile", statistics.quantiles(times, n=20)[-1], "ms", target)
