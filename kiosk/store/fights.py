"""The stored fights: the open one with its undo history, and those that are paused."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from kiosk.errors import KioskError
from kiosk.rules.commands import Command
from kiosk.rules.engine import apply
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Fight
from kiosk.store.backups import Notice
from kiosk.store.database import FightRow, Step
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
        self._row: FightRow | None = None
        self._guard = threading.RLock()
        self._saver = Saver(folder, read_only)
        if not read_only and (row := next((row for row in self._saver.fights.values() if row.open), None)):
            self._row, (self.fight, self.note) = row, self._load(row)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def fight_id(self) -> int | None:
        return self._row.id if self._row else None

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

    def start(self, commands: Iterable[Command], title: str = "", note: str = "") -> Fight:
        """Pauses the open fight. The commands are the new one's first step, which cannot be undone."""
        with self._guard:
            row = FightRow(max(self._saver.fights, default=0) + 1, title, "", 0, "", 0.0, True, 0, 0)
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
        for command in commands:
            before, fight = fight, apply(fight, command)
            entries.append(logged(command, before, fight, number, now))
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
            self._row, self.fight, self.note = None, None, ""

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
        paused = [self._row._replace(open=False)] if self._row and self._row.id != row.id else []
        self._saver.write([*paused, row], steps)
        self._row, self.fight, self.note = row, fight, note
        return fight

    def _known(self, id: int) -> FightRow:
        if id not in self._saver.fights:
            raise KioskError(f"there is no fight {id}")
        return self._saver.fights[id]

    def fights(self) -> list[Saved]:
        """The open one, then the latest first."""
        with self._guard:
            rows = sorted(self._saver.fights.values(), key=lambda row: (row.open, row.updated, row.id), reverse=True)
        return [
            Saved(row.id, row.title, row.rules, row.round, tuple(row.names.splitlines()), row.updated, bool(row.open))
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
