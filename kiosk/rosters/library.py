"""The imported rosters: one versioned JSON file each, in the data folder's `rosters`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from pydantic import TypeAdapter

from kiosk.errors import KioskError
from kiosk.rosters import fields
from kiosk.rosters.creature import Creature, RosterError
from kiosk.rosters.detect import parse_roster
from kiosk.store.text_files import MEGABYTE
from kiosk.store.versioned import VersionedFile
from kiosk.text import say

MAX_ROSTERS = 200


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "rosters"
        self._codec = TypeAdapter(list[Creature])

    def titles(self) -> list[str]:
        """The newest first."""
        files = sorted(self._folder.glob("*.json"), key=lambda file: -file.stat().st_mtime_ns)
        return [file.stem for file in files if "." not in file.stem]  # those set aside have a dot

    def parse(self, text: str) -> SimpleNamespace:
        roster = parse_roster(text, self.everyone)
        return SimpleNamespace(creatures=roster.creatures, problems=[say(one, "en") for one in roster.problems])

    def load(self, title: str) -> list[Creature]:
        if (creatures := self._file(title).load()) is None:
            raise RosterError("roster.gone", title)
        return creatures

    def save(self, title: str, creatures: Sequence[Creature]) -> str:
        """Replaces any roster of that title, and gives the title as it is kept."""
        file = self._file(title)
        if not file.path.exists() and len(self.titles()) >= MAX_ROSTERS:
            raise RosterError("roster.library_full", MAX_ROSTERS)
        file.save(list(creatures))
        return file.path.stem

    def delete(self, title: str) -> None:
        self._file(title).path.unlink(missing_ok=True)

    def everyone(self) -> Iterator[Creature]:
        """The creatures of every sound roster, the newest roster last."""
        for title in reversed(self.titles()):
            with suppress(KioskError):
                yield from self._file(title).read() or ()

    def _file(self, title: str) -> VersionedFile[list[Creature]]:
        plain = fields.tidy(re.sub(r"[^\w ()',+-]", " ", fields.tidy(title)))[:60].strip()
        return VersionedFile(
            self._folder / f"{plain or 'roster'}.json",
            lambda stored: self._codec.validate_python(stored["creatures"]),
            lambda creatures: {"creatures": self._codec.dump_python(creatures, mode="json", exclude_defaults=True)},
            max_bytes=64 * MEGABYTE,
            keeps_previous=False,
        )
