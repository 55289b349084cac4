"""The imported rosters: one versioned JSON file each, in the data folder's `rosters`."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kiosk.errors import KioskError
from kiosk.rosters import fields
from kiosk.rosters.creature import Creature, Roster, RosterError
from kiosk.rosters.detect import parse_roster
from kiosk.store.files import write_atomically
from kiosk.store.text_files import TextError, parse_json, read_text

VERSION = 1
MAX_ROSTERS = 200


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "rosters"
        self._codec = TypeAdapter(list[Creature])

    def titles(self) -> list[str]:
        """The newest first."""
        files = sorted(self._folder.glob("*.json"), key=lambda file: -file.stat().st_mtime_ns)
        return [file.stem for file in files]

    def parse(self, text: str) -> Roster:
        """Reads a roster, looking up here the creatures that it only names."""
        return parse_roster(text, self._everyone)

    def load(self, title: str) -> list[Creature]:
        path = self._path(title)
        try:
            return self._codec.validate_python(_stored_creatures(path))
        except ValidationError as error:
            raise RosterError(f"{path} is damaged: import that roster again") from error

    def save(self, title: str, creatures: Sequence[Creature]) -> str:
        """Replaces any roster of that title, and gives the title as it is kept."""
        path = self._path(title)
        if path.exists():
            with suppress(TextError):  # a damaged roster may be replaced, but not a newer one
                _stored_creatures(path)
        elif len(self.titles()) >= MAX_ROSTERS:
            raise RosterError(f"at most {MAX_ROSTERS} rosters are kept: delete one from {self._folder}")
        stored = self._codec.dump_python(list(creatures), mode="json", exclude_defaults=True)
        write_atomically(path, json.dumps({"version": VERSION, "creatures": stored}, ensure_ascii=False).encode())
        return path.stem

    def delete(self, title: str) -> None:
        self._path(title).unlink(missing_ok=True)

    def _path(self, title: str) -> Path:
        plain = fields.tidy(re.sub(r"[^\w ()',+-]", " ", fields.tidy(title)))[:60].strip()
        return self._folder / f"{plain or 'roster'}.json"

    def _everyone(self) -> Iterator[Creature]:
        for title in reversed(self.titles()):
            with suppress(KioskError):  # one damaged roster must not stop another from being read
                yield from self.load(title)


def _stored_creatures(path: Path) -> object:
    stored = parse_json(read_text(path))
    version = fields.dig(stored, "version")
    if isinstance(version, int) and version > VERSION:
        raise RosterError(f"{path} is from a newer phasetrack (format {version}): update this one")
    return fields.dig(stored, "creatures")
