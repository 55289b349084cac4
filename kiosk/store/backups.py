"""Backups of the database, and what is done with a damaged one."""

import logging
import shutil
import sqlite3
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from kiosk.store.database import DamageError, Database, holds_fights, step_count
from kiosk.store.files import put_in_place, unused_name
from kiosk.text import Text

KEPT = 5
INTERVAL_S = 180.0
_SPARE_BYTES = 20 * 1024 * 1024
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Notice:
    """What became of a database that could not be used."""

    set_aside: Path | None
    backup_time: datetime | None

    @property
    def text(self) -> Text:
        lost = Text("store.damaged", (self.set_aside.name,)) if self.set_aside else Text("store.missing")
        when = self.backup_time and f"{self.backup_time:%Y-%m-%d %H:%M}"
        return Text("joined", (lost, Text("store.backup", (when,)) if when else Text("store.no_backup")))


class Backups:
    """Numbered, since a Pi's clock may start in the past."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._folder = database.parent / "backups"
        self._copying: threading.Thread | None = None
        self._due_at = 0.0
        self._behind = False

    def newest_first(self) -> list[Path]:
        return sorted(self._folder.glob("fights-" + "[0-9]" * 8 + ".sqlite"), reverse=True)

    def changed(self) -> None:
        """Backs up in the background, if the last one is old enough."""
        self._behind = True
        if time.monotonic() >= self._due_at and not (self._copying and self._copying.is_alive()):
            self._behind, self._due_at = False, time.monotonic() + INTERVAL_S
            self._copying = threading.Thread(target=self._copy, name="backup", daemon=True)
            self._copying.start()

    def wait(self) -> None:
        if self._copying:
            self._copying.join()

    def catch_up(self) -> None:
        self.wait()
        if self._behind:
            self._behind = False
            self._copy()

    def _copy(self) -> None:
        draft = self._folder / "draft"
        try:
            if shutil.disk_usage(self._database.parent).free < 2 * self._database.stat().st_size + _SPARE_BYTES:
                return  # the last room on the disk is for the fight
            self._folder.mkdir(exist_ok=True)
            for stale in self._folder.glob("draft*"):
                stale.unlink()
            with closing(Database.reading(self._database)) as source:
                source.connection.execute("VACUUM INTO ?", (str(draft),))
            if holds_fights(draft):  # a bad copy must not push a good one out
                older = self.newest_first()
                number = int(older[0].stem[-8:]) + 1 if older else 1
                put_in_place(draft, self._folder / f"fights-{number:08}.sqlite")
                for old in older[KEPT - 1 :]:
                    old.unlink()
        except (OSError, sqlite3.Error, DamageError) as error:
            log.info("no backup was made: %s", error)
            with suppress(OSError):
                draft.unlink()

    def mend(self, damaged: bool = False) -> Notice | None:
        """Leaves a sound database alone. Any other is set aside, and the newest sound backup takes its place."""
        try:
            if not damaged and (holds_fights(self._database) or not self.newest_first()):
                return None
        except DamageError as error:
            log.info("%s is damaged: %s", self._database, error)
        aside = self._set_aside()
        for backup in self.newest_first():
            with suppress(DamageError):
                if holds_fights(backup):
                    draft = self._database.with_suffix(".draft")
                    shutil.copyfile(backup, draft)
                    put_in_place(draft, self._database)
                    return Notice(aside, datetime.fromtimestamp(backup.stat().st_mtime))
        return Notice(aside, None)

    def newest_count(self) -> int:
        """The steps that the newest backup had seen."""
        with suppress(IndexError, sqlite3.Error), closing(Database.reading(self.newest_first()[0])) as backup:
            return step_count(backup.fights())
        return 0

    def _set_aside(self) -> Path | None:
        """The write-ahead log goes too: it must never be applied to the backup."""
        aside = unused_name(self._database, "damaged")
        existed = self._database.exists()
        for suffix in ("-shm", "-wal", "-journal", ""):
            with suppress(FileNotFoundError):
                Path(f"{self._database}{suffix}").rename(f"{aside}{suffix}")
        return aside if existed else None
