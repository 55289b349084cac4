"""Where stored data lives."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path


def data_home() -> Path:
    """The data folder. It may not exist yet: whoever writes there creates it."""
    chosen = os.environ.get("PHASETRACK_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("phasetrack", appauthor=False)


@contextmanager
def scratch_copy() -> Iterator[Path]:
    """A throwaway data folder for the demo, with the real one's party, rosters, settings and paired phones."""
    with tempfile.TemporaryDirectory(prefix="phasetrack-") as folder:
        if data_home().is_dir():
            left_out = shutil.ignore_patterns(
                "fights*", "backups", "lessons", "logs", "maps", "*.lock", "before-*", "restoring"
            )
            shutil.copytree(data_home(), folder, ignore=left_out, dirs_exist_ok=True)
        yield Path(folder)
