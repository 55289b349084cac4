"""What the kiosk knows of a fight's dice that is not in the fight's log."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from kiosk.model.intents import Point
from kiosk.table.appearance import Colour
from kiosk.table.dice import Die
from kiosk.table.owners import Habit
from vision.reading import Box, Kind

ROUNDS_KEPT = 4
EDITS_KEPT = 200
K = TypeVar("K")


class Correction(NamedTuple):
    face: int
    value: int
    kind: Kind | None


class Added(NamedTuple):
    """A counter that the camera has not seen."""

    at: Point | None
    value: int | None
    kind: Kind | None


@dataclass(frozen=True)
class Edits:
    """What the GM has said about the dice, by mark."""

    corrections: Mapping[int, Correction] = field(default_factory=dict)
    ignored: Mapping[int, float] = field(default_factory=dict)
    """With each die's `placed_at`: once it is moved, the word no longer holds."""
    counted: Mapping[int, float] = field(default_factory=dict)
    owners: Mapping[int, str | None] = field(default_factory=dict)
    added: Mapping[int, Added] = field(default_factory=dict)
    points: Mapping[int, int] = field(default_factory=dict)
    """Base action points of counters with no name."""
    mental: frozenset[str] = frozenset()

    def correction(self, die: Die) -> Correction | None:
        correction = self.corrections.get(die.id)
        return correction if correction and correction.face == die.face else None

    def ignores(self, die: Die) -> bool:
        return self.ignored.get(die.id) == die.placed_at

    def counts(self, die: Die) -> bool:
        return self.counted.get(die.id) == die.placed_at


class Binding(NamedTuple):
    """The die that stands for a combatant, and the face that it is known to have shown."""

    mark: int
    face: int
    colour: Colour | None = None
    kind: Kind | None = None
    """With `colour`, it names a counter whose die is out of sight."""


@dataclass
class RoundNotes:
    opened_at: float
    """When "counters out" was called."""
    edits: Edits = field(default_factory=Edits)
    confirmed_at: float | None = None
    count: int | None = None
    bound: dict[str, Binding] = field(default_factory=dict)
    boxes: dict[str, Box] = field(default_factory=dict)
    """Where each combatant's counter last lay."""
    nameless: bool = False
    """Some counters were nobody's."""
    acting_since: dict[str, float] = field(default_factory=dict)
    done_at: dict[str, float] = field(default_factory=dict)
    spent: set[str] = field(default_factory=set)
    """Proposals already made, which must not come back."""

    def later(self, seconds: float) -> "RoundNotes":
        """The same notes on a clock that is that much ahead."""

        def shifted(times: Mapping[K, float]) -> dict[K, float]:
            return {key: time + seconds for key, time in times.items()}

        return replace(
            self,
            opened_at=self.opened_at + seconds,
            edits=replace(self.edits, ignored=shifted(self.edits.ignored), counted=shifted(self.edits.counted)),
            confirmed_at=None if self.confirmed_at is None else self.confirmed_at + seconds,
            acting_since=shifted(self.acting_since),
            done_at=shifted(self.done_at),
        )


class Notes:
    def __init__(self) -> None:
        self.habits: dict[str, Habit] = {}
        self.without_names = False
        self.rounds: dict[int, RoundNotes] = {}
        self._undone: list[tuple[int, RoundNotes, Edits]] = []
        self._done: deque[tuple[int, RoundNotes, Edits]] = deque(maxlen=EDITS_KEPT)
        self.last_mark = 0
        self._stand_ins: dict[str, int] = {}

    def round(self, number: int, now: float) -> RoundNotes:
        if number not in self.rounds:
            last = self.rounds.get(number - 1)
            edits = Edits(last.edits.corrections, last.edits.ignored) if last else Edits()
            self.rounds[number] = RoundNotes(now if last else -math.inf, edits)
            self.rounds = {n: notes for n, notes in self.rounds.items() if abs(n - number) < ROUNDS_KEPT}
        return self.rounds[number]

    def reopen(self, number: int, now: float) -> None:
        """Calls "counters out" afresh, also when an earlier call for this round was undone."""
        self.rounds.pop(number, None)
        self.round(number, now)

    def before(self, number: int) -> RoundNotes | None:
        return self.rounds.get(number - 1)

    def new_mark(self) -> int:
        """An id that no die has."""
        self.last_mark -= 1
        return self.last_mark

    def stand_in(self, combatant: str) -> int:
        """The id of the mark for a combatant that has no die."""
        if combatant not in self._stand_ins:
            self._stand_ins[combatant] = self.new_mark()
        return self._stand_ins[combatant]

    def keep_only(self, combatants: set[str]) -> None:
        self._stand_ins = {id: mark for id, mark in self._stand_ins.items() if id in combatants}
        self.habits = {id: habit for id, habit in self.habits.items() if id in combatants}

    def edit(self, step: int, notes: RoundNotes, edits: Edits) -> None:
        """`step` is the store's, so that undo takes edits and commands back in the order in which they came."""
        self._done.append((step, notes, notes.edits))
        self._undone.clear()
        notes.edits = edits

    def can_undo(self, step: int) -> bool:
        return bool(self._done) and self._done[-1][0] == step

    def can_redo(self, step: int) -> bool:
        return bool(self._undone) and self._undone[-1][0] == step

    def undo(self) -> None:
        step, notes, edits = self._done.pop()
        self._undone.append((step, notes, notes.edits))
        notes.edits = edits

    def redo(self) -> None:
        step, notes, edits = self._undone.pop()
        self._done.append((step, notes, notes.edits))
        notes.edits = edits

    def forget_redo(self) -> None:
        self._undone.clear()
