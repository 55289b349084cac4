"""Opens and closes a kiosk twice when imported, so that those forked from this process start in a few milliseconds."""

import tempfile
from pathlib import Path

from hardware.cameras.choose import NoCamera
from kiosk.console.server import Console
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import open_kiosk

with tempfile.TemporaryDirectory() as folder:
    for _ in ("a new fight", "a stored one"):
        with open_kiosk(Rig(NoCamera()), Path(folder)) as kiosk, Console(kiosk.session, Path(folder), "127.0.0.1", 0):
            pass
