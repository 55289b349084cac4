"""The SQLite file: its tables, and reading and writing them. It knows no rules."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from kiosk.errors import KioskError
from kiosk.store.snapshots import thaw
from kiosk.store.versioned import refuse_newer

VERSION = 1
FILE_NAME = "fights.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE fights (
    id INTEGER PRIMARY KEY, title TEXT NOT NULL, rules TEXT NOT NULL, round INTEGER NOT NULL, names TEXT NOT NULL,
    updated REAL NOT NULL, open INTEGER NOT NULL, cursor INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE TABLE steps (
    fight INTEGER NOT NULL, number INTEGER NOT NULL, journal TEXT NOT NULL, note TEXT NOT NULL, snapshot BLOB NOT NULL,
    PRIMARY KEY (fight, number)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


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
        uri = f"{path.absolute().as_uri()}?mode=ro"
        return cls(sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False), path)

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
                database.connection.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database

    def is_blank(self) -> bool:
        """Refuses a newer format."""
        (version,) = self.connection.execute("PRAGMA user_version").fetchone()
        refuse_newer(self._name, version, VERSION)
        return bool(version == 0 and not self.connection.execute("SELECT 1 FROM sqlite_master").fetchone())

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
        return [FightRow(*row) for row in self.connection.execute(f"SELECT {', '.join(FightRow._fields)} FROM fights")]

    def step(self, fight: int, number: int) -> Step | None:
        query = "SELECT journal, note, snapshot FROM steps WHERE fight = ? AND number = ?"
        row = self.connection.execute(query, (fight, number)).fetchone()
        return Step(*row) if row else None

    def journals(self, fight: int, first: int, last: int) -> Iterator[tuple[int, str]]:
        query = "SELECT number, journal FROM steps WHERE fight = ? AND number BETWEEN ? AND ?"
        return self.connection.execute(query, (fight, first, last))

    def write(self, fights: Iterable[FightRow], steps: Mapping[tuple[int, int], Step]) -> None:
        """All or nothing, and on the disk when it returns."""
        execute = self.connection.execute
        try:
            execute("BEGIN IMMEDIATE")
            for key, step in steps.items():
                execute("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)", (*key, *step))
            for row in fights:
                execute("INSERT OR REPLACE INTO fights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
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
