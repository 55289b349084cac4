"""The SQLite file: its tables, and reading and writing them. It knows no rules."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from kiosk.errors import KioskError
from kiosk.store.snapshots import thaw
from kiosk.store.versioned import refuse_newer

FILE_NAME = "fights.sqlite"
REQUESTS_KEPT = 1000
_MIGRATIONS = (
    """
    CREATE TABLE fights (
        id INTEGER PRIMARY KEY, title TEXT NOT NULL, rules TEXT NOT NULL, round INTEGER NOT NULL, names TEXT NOT NULL,
        updated REAL NOT NULL, open INTEGER NOT NULL, cursor INTEGER NOT NULL, length INTEGER NOT NULL
    );
    CREATE TABLE steps (
        fight INTEGER NOT NULL, number INTEGER NOT NULL, journal TEXT NOT NULL, note TEXT NOT NULL,
        snapshot BLOB NOT NULL, PRIMARY KEY (fight, number)
    )""",
    """
    ALTER TABLE fights ADD started REAL NOT NULL DEFAULT 0;
    ALTER TABLE fights ADD serial INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE fights ADD deleted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE fights ADD finished INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE fights ADD notes TEXT NOT NULL DEFAULT '';
    CREATE TABLE requests (number INTEGER PRIMARY KEY, id TEXT NOT NULL)""",
)
VERSION = len(_MIGRATIONS)


class FightRow(NamedTuple):
    """Steps 1 to `cursor` stand. Those after it, up to `length`, are undone."""

    id: int
    title: str
    rules: str
    round: int
    names: str
    updated: float
    open: bool
    cursor: int
    length: int
    started: float = 0.0
    serial: int = 0
    """Of its latest step, undo or resumption, counted over all fights. Clocks can go back, and this cannot."""
    deleted: bool = False
    finished: bool = False
    notes: str = ""


class Step(NamedTuple):
    """One gesture: its commands as JSON, and the fight as they left it."""

    journal: str
    note: str
    snapshot: bytes


class DamageError(KioskError):
    pass


def is_damage(error: sqlite3.Error) -> bool:
    """As against a full disk, a missing permission or a faulty query, where the file itself is sound."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF  # undecodable text comes without a code
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    def __init__(self, connection: sqlite3.Connection, name: object) -> None:
        self.connection = connection
        self.shuts_out_readers = False
        self._name = name

    @classmethod
    def reading(cls, path: Path) -> "Database":
        """Never changes the file, and works beside a running kiosk."""
        try:
            return cls._reading(path, "mode=ro", "NORMAL")
        except sqlite3.OperationalError:  # a full or read-only disk has no room for the index that readers share
            logged = Path(f"{path}-wal").exists()
            return cls._reading(path, "mode=ro&vfs=unix-none" if logged else "immutable=1", "EXCLUSIVE")

    @classmethod
    def _reading(cls, path: Path, how: str, locking: str) -> "Database":
        uri = f"{path.absolute().as_uri()}?{how}"
        database = cls(sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False), path)
        try:
            database.connection.execute(f"PRAGMA locking_mode = {locking}")
            database.version()
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    def writing(cls, path: Path | None) -> "Database":
        try:
            return cls._writing(path, "NORMAL")
        except sqlite3.OperationalError:  # a full disk has no room for the index that other readers would share
            database = cls._writing(path, "EXCLUSIVE")
            database.shuts_out_readers = True
            return database

    @classmethod
    def _writing(cls, path: Path | None, locking: str) -> "Database":
        database = cls(sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False), path)
        try:
            database.connection.execute(f"PRAGMA locking_mode = {locking}")
            blank = database.is_blank()
            database.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if blank:
                database.write([], {})
        except BaseException:
            database.close()
            raise
        return database

    def version(self) -> int:
        """Refuses a newer format. An older one is read as it is, and migrated with the first write."""
        version: int = self.connection.execute("PRAGMA user_version").fetchone()[0]
        refuse_newer(self._name, version, VERSION)
        return version

    def is_blank(self) -> bool:
        return bool(self.version() == 0 and not self.connection.execute("SELECT 1 FROM sqlite_master").fetchone())

    def check(self) -> None:
        """Raises DamageError unless the pages are sound and the open fight's state can be read."""
        (verdict,) = self.connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise DamageError(verdict)
        for row in self.fights():
            if row.open:
                step = self.step(row.id, row.cursor)
                try:
                    thaw(step.snapshot if step else b"")
                except ValueError as error:
                    raise DamageError(str(error)) from error

    def fights(self) -> list[FightRow]:
        return [FightRow(*row) for row in self.connection.execute("SELECT * FROM fights")]

    def requests(self) -> list[str]:
        """The ids of the latest gestures that were done, oldest first."""
        query = "SELECT id FROM requests ORDER BY number"
        return [id for (id,) in self.connection.execute(query)] if self.version() > 1 else []

    def step(self, fight: int, number: int) -> Step | None:
        query = "SELECT journal, note, snapshot FROM steps WHERE fight = ? AND number = ?"
        row = self.connection.execute(query, (fight, number)).fetchone()
        return Step(*row) if row else None

    def journals(self, fight: int, first: int, last: int) -> Iterator[tuple[int, str]]:
        query = "SELECT number, journal FROM steps WHERE fight = ? AND number BETWEEN ? AND ?"
        return self.connection.execute(query, (fight, first, last))

    def write(
        self, fights: Iterable[FightRow], steps: Mapping[tuple[int, int], Step], requests: Iterable[str] = ()
    ) -> None:
        """All or nothing, and on the disk when it returns."""
        execute = self.connection.execute
        try:
            execute("BEGIN IMMEDIATE")
            if due := _MIGRATIONS[self.version() :]:
                for statement in (*";".join(due).split(";"), f"PRAGMA user_version = {VERSION}"):
                    execute(statement)
            for request in requests:
                number = execute("INSERT INTO requests (id) VALUES (?)", (request,)).lastrowid or 0
                execute("DELETE FROM requests WHERE number <= ?", (number - REQUESTS_KEPT,))
            for key, step in steps.items():
                execute("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)", (*key, *step))
            for row in fights:
                execute(f"INSERT OR REPLACE INTO fights VALUES ({', '.join('?' * len(row))})", row)
                execute("DELETE FROM steps WHERE fight = ? AND number > ?", (row.id, row.length))
            execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # SQLite may have rolled back by itself
                execute("ROLLBACK")
            raise

    def close(self) -> None:
        self.connection.close()


def holds_fights(path: Path) -> bool:
    """Looks without touching. Raises DamageError for a damaged file."""
    if not path.exists() or path.stat().st_size == 0:
        return False
    try:
        with closing(Database.reading(path)) as database:
            if database.is_blank():
                return False
            database.check()
    except sqlite3.Error as error:
        if is_damage(error):
            raise DamageError(str(error)) from error
    return True


def step_count(fights: Iterable[FightRow]) -> int:
    return max((row.serial for row in fights), default=0)
