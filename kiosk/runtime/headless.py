"""A real kiosk with no window, on a thread of its own."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from hardware.camera import Camera
from hardware.strip import NoStrip, Strip
from kiosk.display.screen import Display
from kiosk.model.intents import Quit
from kiosk.runtime.devices import camera_for
from kiosk.runtime.kiosk import Kiosk, Rig
from kiosk.runtime.watchdog import Watchdog
from kiosk.runtime.wiring import LazyReader, main_loop, open_fight
from kiosk.session.session import Session, Surroundings
from kiosk.store.fights import Store
from kiosk.store.home import data_home
from kiosk.store.settings import Settings
from kiosk.store.zones import Zones
from kiosk.table.watcher import DiceReader
from vision.lessons import Lessons


@contextmanager
def headless(
    rules: str = "recovery",
    camera: Camera | Path | str = "none",
    strip: Strip | None = None,
    display: Display | None = None,
    reader: DiceReader | None = None,
    home: Path | None = None,
) -> Iterator[Session]:
    """`camera` is anything that `--camera` takes but `sim`, or a camera. A display must be off screen."""
    home = home or data_home()
    with ExitStack() as stack:
        store = stack.enter_context(Store(home))
        open_fight(store, rules)
        if not isinstance(camera, Camera):
            camera = stack.enter_context(camera_for(str(camera), Settings()))
        session = Session(store, home, Lessons(home / "lessons"), Zones(home))
        rig = Rig(camera, strip or NoStrip(), display)
        kiosk = stack.enter_context(closing(Kiosk(session, rig, reader or LazyReader(session.lessons), Surroundings())))
        loop = threading.Thread(target=main_loop, args=(kiosk, Watchdog(), list), name="kiosk", daemon=True)
        loop.start()
        try:
            yield session
        finally:
            session.inbox.submit(Quit())
            loop.join(timeout=30)
