"""Where the reader's lessons are kept, and how."""

from pathlib import Path

from kiosk.store.files import write_atomically
from vision.lessons import Lessons


def open_lessons(home: Path) -> Lessons:
    return Lessons(home / "lessons", write_atomically)
