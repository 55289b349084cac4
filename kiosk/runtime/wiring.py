"""The one place that puts a kiosk together, for `run`, `demo`, the benchmarks and the tests."""

import gc
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

from kiosk.model.intents import Intent, Quit
from kiosk.rules.lines import parse_command
from kiosk.rules.maps import carried_over
from kiosk.runtime import actions, device_actions  # noqa: F401 (they register their handlers)
from kiosk.runtime.devices import ChosenCamera, ChosenStrip
from kiosk.runtime.kiosk import TICK_S, Kiosk, Rig
from kiosk.runtime.watchdog import Watchdog
from kiosk.session.session import Session
from kiosk.store.calibration import calibration_file
from kiosk.store.fights import Store
from kiosk.store.lessons import open_lessons
from kiosk.store.settings import Settings, SettingsFile
from kiosk.store.zones import Zones
from kiosk.table.watcher import DiceReader
from kiosk.text import Text
from vision.lessons import Lessons
from vision.reader import Reader
from vision.reading import Array, Box, Reading, Viewpoint


class LazyReader:
    """Loads the networks at the first picture, on the watcher's thread, and never without a camera."""

    def __init__(self, lessons: Lessons) -> None:
        self._lessons = lessons

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._lessons)

    def read(
        self, image: Array, die_px: float | None = None, viewpoint: Viewpoint | None = None, region: Box | None = None
    ) -> list[Reading]:
        return self._reader.read(image, die_px, viewpoint, region)


@contextmanager
def open_kiosk(
    rig: Rig,
    home: Path | None = None,
    rules: str | None = None,
    settings: Settings | None = None,
    *,
    store: Store | None = None,
    reader: DiceReader | None = None,
    clock: Callable[[], float] = time.monotonic,
    simulated: bool = False,
) -> Iterator[Kiosk]:
    """With no `home`, nothing is kept. Nor is what is learnt, marked or aligned on a `simulated` table.

    The open fight stays open, unless `rules` names another system: then it is paused.
    """
    settings = settings or Settings()
    with ExitStack() as stack:
        scratch = (
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="phasetrack-")))
            if simulated or not home
            else home
        )
        store = store or stack.enter_context(Store(home))
        if store.fight is None or rules not in (None, store.fight.rules):
            start = parse_command({"do": "start", "rules": rules or settings.play.rules})
            store.start([start, *(carried_over(store.fight.map) if store.fight else ())])
        lessons, home = open_lessons(scratch), home or scratch
        session = Session(store, home, SettingsFile(home, settings), lessons, Zones(scratch), clock, simulated)
        chosen = [device for device in (rig.camera, rig.strip) if isinstance(device, ChosenCamera | ChosenStrip)]

        def apply(changed: Settings) -> None:
            for device in chosen:
                device.follow(changed)
            for name in ("camera", "strip"):
                before = getattr(session.context.settings.current, name)
                if getattr(changed, name) != before and getattr(rig, name) not in chosen:
                    session.tell(Text("notice.from_command_line", (Text(f"device.{name}"),)), warning=True)

        session.context.settings.apply = apply
        gc.freeze()  # or every full collection walks all that was imported, and stalls a tap
        stack.callback(gc.unfreeze)
        yield stack.enter_context(
            closing(Kiosk(session, rig, reader or LazyReader(lessons), calibration_file(scratch)))
        )


def main_loop(kiosk: Kiosk, watchdog: Watchdog, keys: Callable[[], list[Intent]]) -> None:
    kiosk.start_watching()
    while kiosk.running:
        pressed = []
        with kiosk.session.guarding("reading the keys"):
            pressed = keys()
        kiosk.tick(pressed, wait=TICK_S)
        watchdog.beat()


@contextmanager
def in_background(kiosk: Kiosk) -> Iterator[Session]:
    """Runs the main loop on a thread of its own, with no keys. Any display must be off screen."""
    loop = threading.Thread(target=main_loop, args=(kiosk, Watchdog(), list), name="kiosk", daemon=True)
    loop.start()
    try:
        yield kiosk.session
    finally:
        kiosk.session.inbox.submit(Quit())
        loop.join(timeout=30)
