"""The notes on a fight's dice as they are stored, and how their dice and minis are known again after a restart."""

import json
import logging
import math
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter

from kiosk.session.dice.notes import Notes, RoundNotes
from kiosk.table.dice import Die, gap, shows_the_same
from kiosk.table.minis import Mini
from kiosk.table.owners import Habit
from kiosk.table.watcher import Table
from vision.reading import Box, Reading

SOUGHT_S = 60.0
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Die:
    id: int
    reading: Reading
    face: int
    placed_at: float


@dataclass(frozen=True)
class _Saved:
    version: Literal[1]
    at: float
    """All times are on the clock that showed this."""
    rounds: dict[int, RoundNotes]
    habits: dict[str, Habit]
    without_names: bool
    last_mark: int
    dice: list[_Die]
    minis: list[Mini]


_FORMAT = TypeAdapter(_Saved)


class FormerPieces:
    """Gives each piece that lies where it did the identity that the notes know it by. The others get unused ones."""

    def __init__(self, dice: list[Die], minis: list[Mini], highest_id: int, loaded_at: float) -> None:
        self._dice, self._minis, self._offset, self._loaded_at = dice, minis, highest_id, loaded_at
        self._found_dice: dict[int, tuple[Die, Die]] = {}
        """By the watcher's id: the die as the watcher first saw it, and as it was saved."""
        self._found_minis: dict[int, int] = {}

    def recognise(self, table: Table) -> Table:
        if not self._offset:
            return table
        return replace(table, dice=tuple(map(self._die, table.dice)), minis=tuple(map(self._mini, table.minis)))

    @property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(die.reading.box for die in self._dice)

    def with_unfound(self, table: Table, now: float) -> Table:
        """A second restart must not lose what the camera has not had time to find."""
        if table.size and now > self._loaded_at + SOUGHT_S:
            return table
        return replace(table, dice=(*table.dice, *self._dice), minis=(*table.minis, *self._minis))

    def _die(self, die: Die) -> Die:
        was_there = not die.brought or die.placed_at <= self._loaded_at
        if die.id not in self._found_dice and was_there and die.presence == "seen" and not die.provisional:
            for old in self._dice:
                turned = old.reading.sure and die.reading.sure and not shows_the_same(old.reading, die.reading)
                if gap(old.reading.box, die.reading.box) < 0.4 and not turned:
                    self._dice.remove(old)
                    self._found_dice[die.id] = replace(die, closeup=None), old
                    break
        if die.id not in self._found_dice:
            return replace(die, id=die.id + self._offset, face=die.face + self._offset)
        first, old = self._found_dice[die.id]
        face = old.face if die.face == first.face else die.face + self._offset
        placed_at = old.placed_at if die.placed_at == first.placed_at else die.placed_at
        return replace(die, id=old.id, face=face, placed_at=placed_at)

    def _mini(self, mini: Mini) -> Mini:
        if mini.id not in self._found_minis and mini.placed_at <= self._loaded_at:
            old = next((each for each in self._minis if math.dist(each.at, mini.at) < mini.radius), None)
            if old:
                self._minis.remove(old)
                self._found_minis[mini.id] = old.id
        return replace(mini, id=self._found_minis.get(mini.id, mini.id + self._offset))


def places(table: Table) -> object:
    """Changes when a piece has moved."""
    return [(die.id, die.placed_at) for die in _lying(table)], table.minis


def dump(notes: Notes, table: Table, now: float) -> str:
    dice = [_Die(die.id, die.reading, die.face, die.placed_at) for die in _lying(table)]
    saved = _Saved(1, now, notes.rounds, notes.habits, notes.without_names, notes.last_mark, dice, list(table.minis))
    return json.dumps(_FORMAT.dump_python(saved), default=sorted, separators=(",", ":"))


def load(text: str, now: float) -> tuple[Notes, FormerPieces]:
    """Without notes, or with ones that cannot be read, the kiosk asks again what it needs to know."""
    notes = Notes()
    try:
        saved = _FORMAT.validate_python(json.loads(text)) if text else None
    except (ValueError, RecursionError) as error:
        _log.warning("the notes on this fight's dice cannot be read: %s", str(error)[:200])
        saved = None
    if saved is None:
        return notes, FormerPieces([], [], 0, now)
    later = now - saved.at
    notes.rounds = {number: each.later(later) for number, each in saved.rounds.items()}
    notes.habits, notes.without_names, notes.last_mark = saved.habits, saved.without_names, saved.last_mark
    dice = [Die(die.id, die.reading, die.face, die.placed_at + later) for die in saved.dice]
    return notes, FormerPieces(dice, saved.minis, _highest_id(saved), now)


def _lying(table: Table) -> list[Die]:
    return [die for die in table.dice if die.presence in ("seen", "covered") and not die.provisional]


def _highest_id(saved: _Saved) -> int:
    """Of any die, face or mini that the notes speak of."""
    ids = [number for die in saved.dice for number in (die.id, die.face)] + [mini.id for mini in saved.minis]
    ids += [id for habit in saved.habits.values() for id in habit.minis]
    for notes in saved.rounds.values():
        edits = notes.edits
        ids += [binding.mark for binding in notes.bound.values()]
        ids += [*edits.corrections, *edits.ignored, *edits.counted, *edits.owners, *edits.points]
    return max([0, *ids])
