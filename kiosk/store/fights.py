"""The stored fights: the open one with its undo history, and those that are paused."""

import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from kiosk.errors import KioskError, Refusal
from kiosk.rules.commands import Command
from kiosk.rules.errors import RuleError
from kiosk.rules.gestures import applied
from kiosk.rules.state import Fight
from kiosk.store.backups import Notice
from kiosk.store.database import FightRow, Step, step_count
from kiosk.store.journal import Logged, logged
from kiosk.store.saving import Saver
from kiosk.store.snapshots import freeze, thaw

_NAMES_LISTED = 8


@dataclass(frozen=True, slots=True)
class Saved:
    id: int
    title: str
    rules: str
    round: int
    names: tuple[str, ...]
    """The first few combatants, to know it by."""
    updated: float
    open: bool
    started: float
    finished: bool


@cache
def _journal_json() -> TypeAdapter[list[Logged]]:
    return TypeAdapter(list[Logged])


class Store:
    """Every step keeps the state that it left, so resuming, undo and redo never run a rule again.

    With no folder it lives in memory. Read-only, it takes no lock, and works beside a running kiosk.
    """

    def __init__(self, folder: Path | None, read_only: bool = False) -> None:
        self.fight: Fight | None = None
        self.note = ""
        self.fight_id: int | None = None
        self._guard = threading.RLock()
        self._saver = Saver(folder, read_only)
        rows = [] if read_only else list(self._saver.fights.values())
        if row := next((row for row in rows if row.open), None):
            self.fight_id, (self.fight, self.note) = row.id, self._load(row)
        gone = (row for row in rows if row.deleted and row.length)
        if deleted := [row._replace(title="", names="", notes="", cursor=0, length=0) for row in gone]:
            self._saver.write(deleted, {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _row(self) -> FightRow | None:
        return self._saver.fights.get(self.fight_id or 0)

    @property
    def notes(self) -> str:
        """What `keep_notes` was last given for the open fight."""
        return self._row.notes if self._row else ""

    @property
    def stamp(self) -> str:
        """The same after a restart, and another after any step."""
        row = self._row
        return f"{zlib.crc32(repr(row and (row.id, row.serial, row.updated)).encode()):08x}"

    @property
    def step(self) -> int:
        return self._row.cursor if self._row else 0

    @property
    def can_undo(self) -> bool:
        return self.step > 1

    @property
    def can_redo(self) -> bool:
        return (row := self._row) is not None and row.cursor < row.length

    @property
    def unsaved(self) -> bool:
        return self._saver.unsaved

    @property
    def notice(self) -> Notice | None:
        return self._saver.notice

    @contextmanager
    def gesture(self, request: str | None = None) -> Iterator[None]:
        """Whatever is done inside is saved in one transaction: with the request's id, if nothing is raised."""
        with self._guard:
            self._saver.holding, done = True, None
            try:
                yield
                done = request
            finally:
                self._saver.holding = False
                self._saver.write([], {}, done)

    def was_done(self, request: str | None) -> bool:
        with self._guard:
            return request in self._saver.requests

    def keep_notes(self, notes: str) -> None:
        """Keeps a text with the open fight, outside its undo history."""
        if self._row and notes != self._row.notes:
            self._change(self._row, notes=notes)

    def rename(self, id: int, title: str) -> None:
        self._change(self._known(id), title=title)

    def delete(self, id: int) -> None:
        """`restore` brings it back, until the kiosk next starts."""
        if id == self.fight_id:
            raise Refusal("store.delete_open")
        self._change(self._known(id), deleted=True)

    def restore(self, id: int) -> None:
        row = self._saver.fights.get(id)
        self._change(row if row and row.length else self._known(id), deleted=False)

    def _change(self, row: FightRow, **fields: Any) -> None:
        with self._guard:
            self._saver.write([row._replace(**fields)], {})

    def start(self, commands: Iterable[Command], title: str = "", note: str = "") -> Fight:
        """Pauses the open fight. The commands are the new one's first step, which cannot be undone."""
        with self._guard:
            row = FightRow(max(self._saver.fights, default=0) + 1, title, "", 0, "", 0.0, True, 0, 0, time.time())
            return self._take_step(row, None, commands, note)

    def do(self, commands: Iterable[Command], note: str = "") -> Fight:
        """One gesture: all of its commands or none, on the disk before this returns."""
        with self._guard:
            if self._row is None:
                return self.start(commands, note=note)
            return self._take_step(self._row, self.fight, commands, note)

    def _take_step(self, row: FightRow, fight: Fight | None, commands: Iterable[Command], note: str) -> Fight:
        number, now = row.cursor + 1, time.time()
        entries = []
        for command, before, after in applied(fight, commands):
            fight = after
            entries.append(logged(command, before, after, number, now))
        if fight is None:
            raise RuleError("not_started")
        step = Step(_journal_json().dump_json(entries, exclude_defaults=True).decode(), note, freeze(fight))
        return self._show(row._replace(cursor=number, length=number), fight, note, {(row.id, number): step})

    def undo(self) -> Fight:
        with self._guard:
            if self._row is None or not self.can_undo:
                raise RuleError("no_undo")
            return self._go_to(self._row._replace(cursor=self._row.cursor - 1))

    def redo(self) -> Fight:
        with self._guard:
            if self._row is None or not self.can_redo:
                raise RuleError("no_redo")
            return self._go_to(self._row._replace(cursor=self._row.cursor + 1))

    def resume(self, id: int) -> Fight:
        """Pauses the open fight."""
        with self._guard:
            return self._go_to(self._known(id))

    def pause(self) -> None:
        with self._guard:
            if self._row:
                self._saver.write([self._row._replace(open=False)], {})
            self.fight_id, self.fight, self.note = None, None, ""

    def _go_to(self, row: FightRow) -> Fight:
        return self._show(row, *self._load(row), {})

    def _load(self, row: FightRow) -> tuple[Fight, str]:
        step = self._saver.step(row.id, row.cursor)
        try:
            return thaw(step.snapshot if step else b""), step.note if step else ""
        except ValueError as error:
            raise KioskError(f"step {row.cursor} of fight {row.id} is damaged on the disk") from error

    def _show(self, row: FightRow, fight: Fight, note: str, steps: dict[tuple[int, int], Step]) -> Fight:
        names = [each.name for each in fight.combatants if not each.anonymous][:_NAMES_LISTED]
        row = row._replace(rules=fight.rules, round=fight.round, names="\n".join(names), updated=time.time(), open=True)
        row = row._replace(serial=step_count(self._saver.fights.values()) + 1, finished=fight.finished)
        paused = [self._row._replace(open=False)] if self._row and self._row.id != row.id else []
        self._saver.write([*paused, row], steps)
        self.fight_id, self.fight, self.note = row.id, fight, note
        return fight

    def _known(self, id: int) -> FightRow:
        if id not in self._saver.fights or self._saver.fights[id].deleted:
            raise Refusal("store.no_fight", id)
        return self._saver.fights[id]

    def fights(self, deleted: bool = False) -> list[Saved]:
        """The open one, then the latest first. Or those that `restore` can bring back."""
        with self._guard:
            rows = [row for row in self._saver.fights.values() if row.deleted == deleted and row.length]
        rows.sort(key=lambda row: (row.open, row.serial, row.updated, row.id), reverse=True)
        return [
            Saved(
                row.id,
                row.title,
                row.rules,
                row.round,
                tuple(row.names.splitlines()),
                row.updated,
                bool(row.open),
                row.started or row.updated,
                bool(row.finished),
            )
            for row in rows
        ]

    def journal(self, last: int | None = None, fight_id: int | None = None) -> list[Logged]:
        """The commands that stand, oldest first: of the open fight unless one is named, and of its `last` steps."""
        with self._guard:
            row = self._row if fight_id is None else self._known(fight_id)
            if row is None:
                return []
            journals = self._saver.journals(row.id, 1 if last is None else row.cursor - last + 1, row.cursor)
        try:
            return [entry for journal in journals for entry in _journal_json().validate_json(journal)]
        except ValueError as error:
            raise KioskError(f"the log of fight {row.id} is damaged on the disk") from error

    def retry(self) -> None:
        """Tries again to save what a full disk refused. Every step does so too."""
        with self._guard:
            self._saver.flush()

    def close(self) -> None:
        with self._guard:
            self._saver.close()
