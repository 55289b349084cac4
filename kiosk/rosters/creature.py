"""A roster and its creatures, as every format gives them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import ParamSpec, TypeVar

from kiosk.errors import KioskError, Refusal
from kiosk.rosters.markup import plain_name
from kiosk.rules.commands import Attack, Cost, Use
from kiosk.rules.dice import Size
from kiosk.text import Text

MAX_CREATURES = 10_000
P = ParamSpec("P")
T = TypeVar("T")


class RosterError(Refusal):
    """A roster, or one creature in it, cannot be read."""


@dataclass(frozen=True)
class Creature:
    name: str
    size: Size | None = None
    count: int | str = 1
    """A number, or dice to roll when it joins a fight."""
    attacks: tuple[Attack, ...] = ()
    player: bool = False
    hidden: bool = False
    initiative: int | None = None
    steps: int = 0
    ap: int | None = None
    mental: int | None = None
    costs: tuple[Cost, ...] = ()
    encounter: str = ""
    base: str = ""
    """Another creature, by name, from which to take whatever this one lacks."""
    hp: int | None = None
    ac: int | None = None
    uses: tuple[Use, ...] = ()


@dataclass
class Roster:
    format: str
    """The end of its `roster.format.` key in the catalogues."""
    creatures: list[Creature] = field(default_factory=list)
    problems: list[Text] = field(default_factory=list)
    """One line for each thing that was left out or is incomplete, starting with its name."""
    remarks: list[Text] = field(default_factory=list, compare=False)
    """What was read, skipped or assumed in the file as a whole."""
    _entries: int = field(default=0, compare=False)
    _current: object = field(default=None, compare=False)

    def take(self, name: object, read: Callable[[], Creature]) -> None:
        """Adds one creature, or reports it by name: a bad entry never stops the rest."""
        self._entries, self._current = self._entries + 1, name
        if self._entries > MAX_CREATURES:
            raise RosterError("roster.too_many", MAX_CREATURES)
        try:
            self.creatures.append(read())
        except KioskError as error:
            self.leave_out(name, error.text)

    def optional(self, read: Callable[P, T | None], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """One value of the creature being taken. A bad value is reported, and the creature does without."""
        try:
            return read(*args, **kwargs)
        except KioskError as error:
            self.warn(Text("roster.ignored", (error.text,)))
            return None

    def warn(self, problem: Text) -> None:
        """Reports a problem of the creature being taken."""
        self.report(self._current, problem)

    def leave_out(self, name: object, cause: Text) -> None:
        self.report(name, Text("roster.left_out", (cause,)))

    def report(self, name: object, problem: Text) -> None:
        known = " ".join(plain_name(str(name)[:400]).split())[:60] if isinstance(name, str | int) else ""
        place = Text("roster.entry", (max(1, self._entries),))
        self.problems.append(Text("roster.problem", (name if isinstance(name, Text) else known or place, problem)))

    def extend(self, part: "Roster", title: str = "") -> None:
        """Adds one table or sheet of a file. A `title` goes before each of its remarks and problems."""
        self.creatures += part.creatures
        if len(self.creatures) > MAX_CREATURES:
            raise RosterError("roster.too_many", MAX_CREATURES)
        for own, more in ((self.problems, part.problems), (self.remarks, part.remarks)):
            own += [Text("roster.problem", (title, one)) if title else one for one in more]
        self.remarks = list(dict.fromkeys(self.remarks))[:40]


def add_up(creatures: Iterable[Creature]) -> list[Creature]:
    """Joins entries that differ only in their count."""
    joined: dict[object, Creature] = {}
    for place, creature in enumerate(creatures):
        key = replace(creature, count=1) if isinstance(creature.count, int) else place
        earlier = joined.get(key)
        joined[key] = replace(creature, count=int(earlier.count) + int(creature.count)) if earlier else creature
    return list(joined.values())
