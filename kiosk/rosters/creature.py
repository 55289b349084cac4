"""A roster and its creatures, as every format gives them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from kiosk.errors import KioskError, Refusal
from kiosk.rules.commands import Attack, Cost
from kiosk.rules.dice import Size
from kiosk.text import Text

MAX_CREATURES = 10_000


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


@dataclass
class Roster:
    creatures: list[Creature] = field(default_factory=list)
    problems: list[Text] = field(default_factory=list)
    """One line for each thing that was left out or is incomplete, starting with its name."""

    def take(self, name: object, read: Callable[[], Creature]) -> None:
        """Adds one creature, or reports it by name: a bad entry never stops the rest."""
        if len(self.creatures) + len(self.problems) >= MAX_CREATURES:
            raise RosterError("roster.too_many", MAX_CREATURES)
        try:
            self.creatures.append(read())
        except KioskError as error:
            self.leave_out(name, error.text)

    def leave_out(self, name: object, cause: Text) -> None:
        self.report(name, Text("roster.left_out", (cause,)))

    def report(self, name: object, problem: Text) -> None:
        known = " ".join(str(name).split())[:60] if isinstance(name, str | int) else ""
        place = Text("roster.entry", (len(self.creatures) + len(self.problems) + 1,))
        self.problems.append(Text("roster.problem", (name if isinstance(name, Text) else known or place, problem)))


def add_up(creatures: Iterable[Creature]) -> list[Creature]:
    """Joins entries that differ only in their count."""
    joined: dict[object, Creature] = {}
    for place, creature in enumerate(creatures):
        key = replace(creature, count=1) if isinstance(creature.count, int) else place
        earlier = joined.get(key)
        joined[key] = replace(creature, count=int(earlier.count) + int(creature.count)) if earlier else creature
    return list(joined.values())
