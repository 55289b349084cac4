"""A count of the saved steps, kept beside the database so that a loss inside it can be told."""

import json
import os
from contextlib import suppress
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.store.versioned import VersionedFile

FILE_NAME = "fights.count"


def read_count(folder: Path) -> int:
    with suppress(KioskError, OSError):
        return VersionedFile(folder / FILE_NAME, lambda stored: int(stored["steps"]), lambda _: {}).read() or 0
    return 0


def write_count(folder: Path, steps: int) -> None:
    """In place and with no sync, as a tap waits for it. A power cut can only leave it behind the database."""
    with suppress(OSError), os.fdopen(os.open(folder / FILE_NAME, os.O_WRONLY | os.O_CREAT, 0o666), "w") as file:
        file.write(json.dumps({"version": 1, "steps": steps}).ljust(60))
