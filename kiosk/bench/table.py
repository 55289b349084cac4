"""Following the table, in real time and on the kiosk's real threads, with the simulated camera."""

import time
from collections.abc import Callable, Iterator

from hardware.camera import Camera, Frame
from hardware.health import Health
from kiosk.bench import Figure
from kiosk.runtime.kiosk import TICK_S, Kiosk
from kiosk.sim.people import BESIDE
from kiosk.sim.simulation import Simulation
from kiosk.sim.world import Hardship

DICE = 8
STILL_S = 8.0
GIVE_UP_S = 3.0


class _Metered(Camera):
    """Adds up the processor time of the camera itself."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.seconds = 0.0

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        started = time.thread_time()
        frame = self._camera.preview(after, timeout)
        self.seconds += time.thread_time() - started
        return frame

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        started = time.thread_time()
        frame = self._camera.capture(after, timeout)
        self.seconds += time.thread_time() - started
        return frame

    def health(self) -> Health:
        return self._camera.health()


def _run(kiosk: Kiosk, seconds: float, until: Callable[[], bool] = lambda: False) -> float:
    started = time.monotonic()
    while time.monotonic() - started < seconds and not until():
        kiosk.tick([], wait=TICK_S)
    return time.monotonic() - started


def measure() -> Iterator[Figure]:
    yield from _measure((), "")
    yield from _measure(("flicker",), " under a flickering lamp")


def _measure(hardships: tuple[Hardship, ...], where: str) -> Iterator[Figure]:
    with Simulation("recovery", None, 1, fighters=DICE, mess=0.0, hardships=hardships, through=_Metered) as table:
        kiosk, world, camera = table.kiosk, table.world, table.kiosk.rig.camera
        assert isinstance(camera, _Metered)
        kiosk.start_watching()
        _run(kiosk, 2.0)
        waits = []
        for fighter in table.players.fighters:
            die = table.players.new_counter(fighter)
            with world.lock:
                world.put(die, world.free_place(table.chance, fighter.mini.at, *BESIDE))

            def ringed(die: object = die) -> bool:
                marks = [mark for mark in table.session.inbox.view.marks if mark.role == "proposed" and mark.box]
                return any(mark.box and table.players.piece_under(mark.box.centre) is die for mark in marks)

            waits.append(_run(kiosk, GIVE_UP_S, ringed))
            _run(kiosk, 0.3)
        yield Figure(f"from a die at rest to its ring{where}, slowest of {DICE}", max(waits), "s", 1.0)

        _run(kiosk, 2.0)
        before = time.process_time() - camera.seconds
        elapsed = _run(kiosk, STILL_S)
        used = 100 * (time.process_time() - camera.seconds - before) / elapsed
        yield Figure(f"the whole kiosk watching a still table{where}, without the camera", used, "% of a core", 10)
