"""The database, made dependable: one kiosk at a time, and nothing dropped while the disk will not take it."""

import errno
import logging
import sqlite3
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kiosk.errors import KioskError
from kiosk.store.backups import Backups, Notice
from kiosk.store.database import FILE_NAME, REQUESTS_KEPT, Database, FightRow, Step, is_damage, step_count
from kiosk.store.step_count import read_count, write_count
from kiosk.store.versioned import report
from kiosk.text import Text, say

_RECENT_STEPS = 300  # more than are played between two backups
log = logging.getLogger(__name__)


class Saver:
    """What could not be written stays in memory, reads as if it had been, and goes out with the next write."""

    def __init__(self, folder: Path | None, read_only: bool = False) -> None:
        self.notice: Notice | None = None
        self.fights: dict[int, FightRow] = {}
        self._path = None if folder is None else folder / FILE_NAME
        self._backups = Backups(self._path) if self._path and not read_only else None
        self._lock = FileLock(folder / "kiosk.lock", timeout=0, thread_local=False) if folder else None
        self._database: Database | None = None
        self._changed: set[int] = set()
        self._steps: dict[tuple[int, int], Step] = {}
        self._recent: deque[tuple[tuple[int, int], Step]] = deque(maxlen=_RECENT_STEPS)
        self.requests: deque[str] = deque(maxlen=REQUESTS_KEPT)
        self.holding = False
        """While it is set, writes wait for `flush`, so that they are saved together."""
        self._new_requests: list[str] = []
        self._closed = self._failing = False
        try:
            self._database = self._read_only() if read_only else self._opened()
            self.fights = {row.id: row for row in self._database.fights()} if self._database else {}
            self.requests.extend(self._database.requests() if self._database else ())
        except (OSError, sqlite3.Error) as error:
            if not (_is_full(error) and self._path and not read_only and not self._holds_anything(self._path)):
                self.close()
                raise KioskError(f"{self._path}: cannot open the fights: {_cause(error)}") from error
        except BaseException:
            self.close()
            raise

    @property
    def unsaved(self) -> bool:
        return bool(self._changed or self._new_requests)

    def _holds_anything(self, path: Path) -> bool:
        return bool(self._backups and self._backups.newest_first()) or (path.exists() and path.stat().st_size > 4096)

    def _read_only(self) -> Database | None:
        if self._path is None or not self._path.exists():
            return None
        self._database = Database.reading(self._path)
        if self._database.is_blank():
            self._database.close()
            return None
        return self._database

    def _opened(self) -> Database:
        if self._path and self._lock and self._backups:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            try:
                if not self._lock.is_locked:
                    self._lock.acquire()
            except Timeout as error:
                advice = "close it, or give this one another folder with PHASETRACK_HOME"
                raise KioskError(f"another kiosk is already running on {self._path.parent}: {advice}") from error
            self._note(self._backups.mend())
            return self._counted(self._path, self._backups)
        return Database.writing(self._path)

    def _counted(self, path: Path, backups: Backups) -> Database:
        """SQLite takes a write-ahead log that was cut short for a crash, and drops its end without a word."""
        database, saved = Database.writing(path), 0 if self.fights else read_count(path.parent)
        if step_count(database.fights()) < min(saved, backups.newest_count()):
            database.close()
            self._note(backups.mend(damaged=True))
            database = Database.writing(path)
        if (found := step_count(database.fights())) < saved:
            report(Text("store.lost_steps", (saved - found,)))
            write_count(path.parent, found)
        return database

    def _note(self, notice: Notice | None) -> None:
        if notice:
            self.notice = notice
            log.warning("%s", say(notice.text, "en"))

    def step(self, fight: int, number: int) -> Step | None:
        """None if the disk has lost it."""
        step = self._steps.get((fight, number))
        if step is None and self._database:
            with suppress(sqlite3.Error):
                return self._database.step(fight, number)
        return step

    def journals(self, fight: int, first: int, last: int) -> list[str]:
        try:
            found = dict(self._database.journals(fight, first, last)) if self._database else {}
        except sqlite3.Error as error:
            raise KioskError(f"{self._path}: cannot read the log: {_cause(error)}") from error
        found |= {n: step.journal for (of, n), step in self._steps.items() if of == fight and first <= n <= last}
        return [found[number] for number in sorted(found)]

    def write(self, fights: Iterable[FightRow], steps: dict[tuple[int, int], Step], request: str | None = None) -> None:
        if self._closed:
            raise KioskError("the kiosk is closing")
        for row in fights:
            self.fights[row.id] = row
            self._changed.add(row.id)
        self._steps |= steps
        if request:
            self.requests.append(request)
            self._new_requests.append(request)
        if not self.holding:
            problem = self.flush()
            if problem and not self._failing:
                log.warning("the fight is not being saved (%s); play goes on, and saving is retried", problem)
            self._failing = bool(problem)

    def flush(self) -> str | None:
        """Gives the cause if something is left unsaved."""
        if not self.unsaved:
            return None
        try:
            try:
                self._write()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self._rescue()
                self._write()
        except (OSError, sqlite3.Error, KioskError) as error:
            return _cause(error)
        self._recent.extend(self._steps.items())
        self._changed, self._steps, self._new_requests = set(), {}, []
        if self._backups and self._path:
            write_count(self._path.parent, step_count(self.fights.values()))
            self._backups.changed()
        return None

    def _write(self) -> None:
        if self._database is None:
            self._database = self._opened()
            self.fights = {row.id: row._replace(open=False) for row in self._database.fights()} | self.fights
            self._changed = set(self.fights)
        self._database.write([self.fights[id] for id in self._changed], self._steps, self._new_requests)
        if self._database.shuts_out_readers:  # there is room again, so let backups and `export` back in
            database, self._database = self._database, None
            database.close()
            self._database = Database.writing(self._path)

    def _rescue(self) -> None:
        """Damage in mid-fight: what is in memory, or can still be read, goes on top of the backup."""
        self._steps = dict(self._recent) | self._steps
        self.fights = {id: self.fights[id] for id in self._changed | {id for id, _ in self._steps}}
        for row in self.fights.values():
            steps = ((number, self.step(row.id, number)) for number in range(1, row.length + 1))
            self._steps |= {(row.id, number): step for number, step in steps if step}
        database, self._database = self._database, None
        if self._backups and database:
            self._backups.wait()
            database.close()
            self._note(self._backups.mend(damaged=True))

    def close(self) -> None:
        if self._closed:
            return
        if problem := self.flush():
            log.warning("the latest steps of the fight could not be saved: %s", problem)
        self._closed = True
        if self._backups:
            self._backups.catch_up()
        if self._database:
            self._database.close()
        if self._lock:
            self._lock.release(force=True)


def _is_full(error: OSError | sqlite3.Error) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def _cause(error: Exception) -> str:
    if isinstance(error, sqlite3.Error) and is_damage(error):
        return f"it is damaged ({error}); `phasetrack run` sets it aside and opens the newest backup"
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
