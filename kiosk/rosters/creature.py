"""What every adapter produces."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from kiosk.errors import KioskError
from kiosk.rules.commands import Attack, Cost
from kiosk.rules.dice import Size

MAX_CREATURES = 10_000


class RosterError(KioskError):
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
    problems: list[str] = field(default_factory=list)
    """One line for each thing that was left out or is incomplete, starting with its name."""

    def take(self, name: object, read: Callable[[], Creature]) -> None:
        """Adds one creature, or reports it by name: a bad entry never stops the rest."""
        if len(self.creatures) + len(self.problems) >= MAX_CREATURES:
            raise RosterError(f"too many creatures: the limit is {MAX_CREATURES:,}")
        try:
            self.creatures.append(read())
        except KioskError as error:
            self.report(name, f"left out: {error}")

    def report(self, name: object, problem: str) -> None:
        known = isinstance(name, str | int) and str(name).strip()
        label = " ".join(known.split())[:60] if known else f"entry {len(self.creatures) + len(self.problems) + 1}"
        self.problems.append(f"{label}: {problem}")


def add_up(creatures: Iterable[Creature]) -> list[Creature]:
    """Joins entries that differ only in their count."""
    joined: dict[object, Creature] = {}
    for place, creature in enumerate(creatures):
        key = replace(creature, count=1) if isinstance(creature.count, int) else place
        earlier = joined.get(key)
        joined[key] = replace(creature, count=int(earlier.count) + int(creature.count)) if earlier else creature
    return list(joined.values())
