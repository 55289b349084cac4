"""A real kiosk with no window, on a thread of its own."""

from contextlib import contextmanager

from hardware.cameras.choose import NoCamera
from hardware.strip import NoStrip
from kiosk.console.server import Console
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.watchdog import Watchdog
from kiosk.runtime.wiring import in_background, main_loop, open_kiosk
from kiosk.store.home import data_home


@contextmanager
def headless(rules="recovery", camera=None, strip=None, display=None, reader=None):
    rig = Rig(camera or NoCamera(), strip or NoStrip(), display)
    with open_kiosk(rig, data_home(), rules, reader=reader) as kiosk, in_background(kiosk) as session:
        yield session


def serve_forever(home, port, told):
    """For a process of its own. Once it listens, it sends `told` the notices that it started with."""
    with open_kiosk(Rig(NoCamera()), home) as kiosk, Console(kiosk.session, home, "127.0.0.1", port):
        told.send([notice.text.key for notice in kiosk.session.inbox.view.notices])
        main_loop(kiosk, Watchdog(), list)
