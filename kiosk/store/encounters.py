"""The prepared fights. Each keeps its own copy of its creatures, so it outlives the rosters that they came from."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from kiosk.errors import Refusal
from kiosk.rules.commands import Add, Name, Number, Text
from kiosk.store.versioned import VersionedFile

MAX_ENCOUNTERS, MAX_KINDS, MAX_COUNT = 200, 100, 100


class Foes(BaseModel):
    """Some of one creature."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    creature: Add
    count: Annotated[int, Field(ge=0, le=MAX_COUNT)] | Annotated[str, StringConstraints(max_length=20)] = 1
    """A number, or dice to roll as they join."""
    grouped: bool = True
    """They share one counter. A creature's own `group` shares it with other creatures too."""


class Arrival(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    foes: Annotated[tuple[Foes, ...], Field(max_length=MAX_KINDS)] = ()
    ap: Number | None = None
    """For those who have no action points of their own, in a system that needs them."""


class Encounter(Arrival):
    title: Text = ""
    rules: Name
    options: dict[str, bool | str] = Field(default_factory=dict)
    map: Text = ""
    """A title in the library of maps. With none, the map that is up stays up."""
    fogged: bool = False


Encounters = tuple[Encounter, ...]


def load_encounters(folder: Path) -> Encounters:
    """In the order in which they were prepared."""
    return encounters_file(folder).load() or ()


def change_encounters(folder: Path, change: Callable[[Encounters], Iterable[Encounter]]) -> None:
    def changed(before: Encounters | None) -> Encounters:
        encounters = tuple(change(before or ()))
        if len(encounters) > MAX_ENCOUNTERS:
            raise Refusal("encounter.too_many", MAX_ENCOUNTERS)
        return encounters

    encounters_file(folder).update(changed)


def encounters_file(folder: Path) -> VersionedFile[Encounters]:
    return VersionedFile(
        folder / "encounters.json",
        lambda stored: tuple(map(Encounter.model_validate, stored["encounters"])),
        lambda encounters: {"encounters": [each.model_dump(mode="json", exclude_defaults=True) for each in encounters]},
    )
