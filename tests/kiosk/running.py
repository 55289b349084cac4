"""A real kiosk with no window, on a thread of its own."""

from contextlib import contextmanager

from hardware.cameras.choose import NoCamera
from hardware.strip import NoStrip
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import in_background, open_kiosk
from kiosk.store.home import data_home


@contextmanager
def headless(rules="recovery", camera=None, strip=None, display=None, reader=None):
    rig = Rig(camera or NoCamera(), strip or NoStrip(), display)
    with open_kiosk(rig, data_home(), rules, reader=reader) as kiosk, in_background(kiosk) as session:
        yield session
