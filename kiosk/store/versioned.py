"""How a stored file is kept: versioned, migrated, replaced atomically, and set aside when it is damaged."""

import json
import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from kiosk.errors import KioskError, Refusal
from kiosk.store.files import unused_name, write_atomically
from kiosk.text import Text, say

T = TypeVar("T")
Json = dict[str, Any]

reports: deque[Text] = deque(maxlen=20)
"""What became of damaged files. The session takes these and shows them to the GM."""
_log = logging.getLogger(__name__)


class NewerFile(Refusal):
    """It comes from a later release, and is left as it is."""


class DamagedFile(Refusal):
    """It cannot be read, and there is no sound copy."""


def refuse_newer(path: object, found: int, known: int) -> None:
    if found > known:
        raise NewerFile("file.newer", str(path), found)


def report(text: Text) -> None:
    _log.warning("%s", say(text, "en"))
    reports.append(text)


@cache
def _lock(path: Path) -> threading.RLock:
    return threading.RLock()


@dataclass(frozen=True)
class VersionedFile(Generic[T]):
    """One JSON object with a `version`. The file that a save replaces is kept beside it, as `NAME.previous.json`."""

    path: Path
    parse: Callable[[Json], T]
    """Raises `ValueError`, `LookupError`, `TypeError` or `KioskError` if the content is damaged."""
    dump: Callable[[T], Json]
    migrations: Sequence[Callable[[Json], Json]] = ()
    """The first turns version 1 into version 2, and so on. Adding one raises the version."""
    max_bytes: int = 16 * 1024 * 1024
    keeps_previous: bool = True
    mode: int = 0o666

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    @property
    def previous(self) -> Path:
        return self.path.with_suffix(f".previous{self.path.suffix}")

    def read(self) -> T | None:
        """Changes nothing on the disk. None if there is no file; raises `DamagedFile` or `NewerFile`."""
        return self._read(self.path)

    def load(self) -> T | None:
        """As `read`, but a damaged file is set aside and reported, and the previous one takes its place if sound."""
        with _lock(self.path):
            with suppress(DamagedFile):
                return self.read()
            aside, sound = unused_name(self.path, "damaged"), None
            with suppress(KioskError):
                sound = self._read(self.previous)
            with suppress(OSError):  # on a read-only disk, the sound copy still serves
                self.path.replace(aside)
                if sound is not None:
                    write_atomically(self.path, self.previous.read_bytes(), self.mode)
            report(Text("file.set_aside" if sound is None else "file.restored", (self.path.name, aside.name)))
            return sound

    def save(self, value: T) -> None:
        self.update(lambda _: value)

    def update(self, change: Callable[[T | None], T]) -> T:
        """Loads, changes and saves, with no other writer in between."""
        with _lock(self.path):
            before = self.load()
            value = change(before)
            text = json.dumps({"version": self.version} | self.dump(value), ensure_ascii=False, indent=1)
            if before is not None and self.keeps_previous:
                write_atomically(self.previous, self.path.read_bytes(), self.mode)
            write_atomically(self.path, f"{text}\n".encode(), self.mode)
            return value

    def _read(self, path: Path) -> T | None:
        try:
            with path.open("rb") as file:
                stored = json.loads(file.read(self.max_bytes))
            refuse_newer(path, stored["version"], self.version)
            for migrate in self.migrations[stored["version"] - 1 :]:
                stored = migrate(stored)
            return self.parse(stored)
        except FileNotFoundError:
            return None
        except NewerFile:
            raise
        except (KioskError, ValueError, LookupError, TypeError, RecursionError) as error:
            raise DamagedFile("file.damaged", str(path)) from error
