"""The imported rosters: one versioned JSON file each, in the data folder's `rosters`."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from pydantic import TypeAdapter

from kiosk.errors import KioskError
from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import Creature, RosterError
from kiosk.store.text_files import MEGABYTE
from kiosk.store.versioned import Json, VersionedFile

MAX_ROSTERS = 200
_MAX_NAME_BYTES = 200
_saving = threading.Lock()


def kept_title(title: str) -> str:
    """A title as the library keeps it. One too long for a file's name is cut, and ends in a mark of the whole."""
    whole = "".join(filter(str.isprintable, fields.tidy(re.split(r"[/\\]", title)[-1]))).strip() or "roster"
    if len(_file_name(whole).encode()) <= _MAX_NAME_BYTES:
        return whole
    cut = whole[:_MAX_NAME_BYTES]
    while len(_file_name(cut).encode()) > _MAX_NAME_BYTES - 20:
        cut = cut[:-1]
    return f"{cut.strip()} {hashlib.sha256(whole.encode()).hexdigest()[:6]}"


def _file_name(title: str) -> str:
    """Marks that some disk forbids are written as in a web address, so no two titles share a file."""
    return re.sub(r"[^\w ()',+-]", lambda mark: "".join(f"%{byte:02X}" for byte in mark[0].encode()), title)


def _with_spells(stored: Json) -> Json:
    """Version 1 did not tell a spell from a bow. Where an attack's name shows it, it is marked."""
    for creature in stored["creatures"]:
        for attack in fields.listed(fields.dig(creature, "attacks")):
            if spell := attacks.spell_kind(attack["label"]):
                attack["spell"] = spell
    return stored


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "rosters"
        self._codec = TypeAdapter(list[Creature])

    def titles(self) -> list[str]:
        """The newest first."""
        return [unquote(file.stem) for file in sorted(self._paths(), key=lambda file: -file.stat().st_mtime_ns)]

    def has(self, title: str) -> bool:
        return self._file(title).path.exists()

    def load(self, title: str) -> list[Creature]:
        if (creatures := self._file(title).load()) is None:
            raise RosterError("roster.gone", title)
        return creatures

    def save(self, title: str, creatures: Sequence[Creature], replacing: bool = True) -> str:
        """Gives the title as it is kept. Unless `replacing`, a title that is taken gets a number."""
        with _saving:
            if not replacing and self.has(title):
                title = next(free for number in count(2) if not self.has(free := f"{title} {number}"))
            file, times = self._file(title), [path.stat().st_mtime_ns for path in self._paths()]
            if not file.path.exists() and len(times) >= MAX_ROSTERS:
                raise RosterError("roster.library_full", MAX_ROSTERS)
            file.save(list(creatures))
            # The files' times give the order, and a Pi's clock can go back. Some disks count in steps of 2 s.
            if times and file.path.stat().st_mtime_ns <= max(times):
                os.utime(file.path, ns=(max(times) + 2 * 10**9,) * 2)
        return kept_title(title)

    def delete(self, title: str) -> None:
        self._file(title).path.unlink(missing_ok=True)

    def everyone(self) -> Iterator[Creature]:
        """The creatures of every sound roster, the newest roster last."""
        for title in reversed(self.titles()):
            with suppress(KioskError):
                yield from self._file(title).read() or ()

    def _paths(self) -> list[Path]:
        return [path for path in self._folder.glob("*.json") if "." not in path.stem]  # those set aside have a dot

    def _file(self, title: str) -> VersionedFile[list[Creature]]:
        return VersionedFile(
            self._folder / f"{_file_name(kept_title(title))}.json",
            lambda stored: self._codec.validate_python(stored["creatures"]),
            lambda creatures: {"creatures": self._codec.dump_python(creatures, mode="json", exclude_defaults=True)},
            migrations=[_with_spells],
            max_bytes=64 * MEGABYTE,
            keeps_previous=False,
        )
