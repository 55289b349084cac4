"""Many rounds in real time while the devices fail, watching memory, threads and file handles."""

import itertools
import logging
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from hardware.retry import Patience
from hardware.standins.faults import Fault
from kiosk.bench import Figure
from kiosk.bench.evening import CameraKind, Evening
from kiosk.errors import KioskError
from kiosk.store.fights import Store

ROUNDS_A_FAULT = 20
RECOVERY_SECONDS = 60
CAMERA_FAULTS = (Fault.UNPLUGGED, Fault.STALLED, Fault.FROZEN, Fault.GARBAGE)
STRIP_FAULTS = (Fault.UNPLUGGED, Fault.STALLED, Fault.GARBAGE)


@dataclass
class Tally:
    read: int = 0
    faults: int = 0
    unrecovered: int = 0
    slowest_notice: float = 0.0


def measure(rounds: int = 1000) -> Iterator[Figure]:
    if sys.platform != "linux":
        raise KioskError("the soak needs Linux")
    logging.getLogger("hardware").addHandler(logging.NullHandler())
    began, warm_up, tally = time.monotonic(), max(1, rounds // 10), Tally()
    memory = []
    with tempfile.TemporaryDirectory() as folder:
        with ExitStack() as stack:
            evening = Evening(stack, Path(folder), Patience())
            kinds: tuple[CameraKind, ...] = ("pi", "stream")
            camera_faults = itertools.cycle(itertools.product(CAMERA_FAULTS, kinds))
            strip_faults = itertools.cycle(STRIP_FAULTS)
            _plug_in(evening, "stream", tally)
            for number in tqdm(range(1, rounds + 1), unit="round", disable=None, leave=False):
                tally.read += evening.open_round()
                if number % ROUNDS_A_FAULT == ROUNDS_A_FAULT // 4:
                    fault, then = next(camera_faults)
                    _break_in_mid_round(evening, fault, next(strip_faults), tally)
                elif number % ROUNDS_A_FAULT == ROUNDS_A_FAULT // 4 + 1:
                    _plug_in(evening, then, tally)
                evening.finish_round()
                memory.append(_status("VmRSS") / 1024)
                if number == warm_up:
                    early = _held(evening, tally)
            late, fight = _held(evening, tally), evening.store.fight
        with Store(evening.home) as reopened:
            lost = rounds - reopened.fight.round if reopened.fight and reopened.fight == fight else rounds

    warm, final = statistics.mean(memory[warm_up : 2 * warm_up] or memory), statistics.mean(memory[-warm_up:])
    yield Figure("rounds played", rounds, "rounds")
    yield Figure("of those, with every die found by the camera", tally.read, "rounds")
    yield Figure("time taken", (time.monotonic() - began) / 60, "min")
    yield Figure("faults, of camera and strip together", tally.faults, "faults")
    yield Figure("longest until a camera fault was on show", tally.slowest_notice, "s", 5)
    yield Figure("times that a device did not come back", tally.unrecovered, "times", 0)
    yield Figure("rounds missing from the reopened fight", lost, "rounds", 0)
    yield Figure("peak memory", _status("VmHWM") / 1024, "MB", 500)
    yield Figure("memory growth, second tenth to last tenth", 100 * (final / warm - 1), "%", 5)
    yield Figure(f"threads gained since warm-up, on {early[0]}", late[0] - early[0], "threads", 0)
    yield Figure(f"file handles gained since warm-up, on {early[1]}", late[1] - early[1], "handles", 0)


def _break_in_mid_round(evening: Evening, camera: Fault, strip: Fault, tally: Tally) -> None:
    evening.set_camera(evening.camera_kind, camera)
    evening.board.fault, broken_at = strip, time.monotonic()
    evening.until(lambda: evening.shown("camera") == "failing", RECOVERY_SECONDS)
    tally.slowest_notice = max(tally.slowest_notice, time.monotonic() - broken_at)
    tally.faults += 2


def _plug_in(evening: Evening, kind: CameraKind, tally: Tally) -> None:
    evening.set_camera(kind, Fault.NONE)
    evening.board.fault = Fault.NONE

    def working() -> bool:
        on_that_camera = ("Pi" in evening.kiosk.rig.camera.health().name) == (kind == "pi")
        return on_that_camera and evening.shown("camera") == evening.shown("strip") == "ok" and evening.strip_is_right()

    tally.unrecovered += not evening.until(working, RECOVERY_SECONDS)


def _held(evening: Evening, tally: Tally) -> tuple[int, int]:
    """Threads and file handles, counted with the same devices working. The least of a few looks leaves out a retry."""
    _plug_in(evening, "stream", tally)
    counts = []
    for _ in range(10):
        evening.until(lambda: False, 0.2)
        counts.append((_status("Threads"), len(list(Path("/proc/self/fd").iterdir()))))
    return min(threads for threads, _ in counts), min(handles for _, handles in counts)


def _status(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))
