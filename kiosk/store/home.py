"""Where stored data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_home() -> Path:
    """The data folder. It may not exist yet: whoever writes there creates it."""
    chosen = os.environ.get("PHASETRACK_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("phasetrack", appauthor=False)
