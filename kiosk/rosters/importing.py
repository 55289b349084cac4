"""An import in two steps: `preview_import` says what a file holds and would replace, and `keep_import` keeps it."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from kiosk.rosters import fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.detect import parse_roster
from kiosk.rosters.joining import heroes_replaced, join_party
from kiosk.rosters.library import Library, kept_title
from kiosk.rosters.source import MAX_BYTES
from kiosk.text import Text

__all__ = ["MAX_BYTES", "Kept", "Preview", "keep_import", "preview_import", "read_roster"]
MAX_PROBLEMS = 200


@dataclass(frozen=True)
class Preview:
    title: str
    creatures: list[Creature]
    summary: list[Text]
    """What was understood, skipped and assumed in the file as a whole."""
    problems: list[Text]
    """What was left out of single entries."""
    replaces_roster: bool = False
    replaces_heroes: tuple[str, ...] = ()

    @property
    def questions(self) -> list[Text]:
        """What keeping it would replace, to be put to the GM first."""
        roster = [Text("roster.replaces_roster", (self.title,))] if self.replaces_roster else []
        return roster + (
            [Text("roster.replaces_heroes", (fields.few(self.replaces_heroes),))] if self.replaces_heroes else []
        )


@dataclass(frozen=True)
class Kept:
    title: str
    joined: list[str]
    """The players who were saved in the party."""


def read_roster(home: Path, file_name: str, data: bytes, party: bool = False, encoding: str | None = None) -> Preview:
    """As `preview_import`, with no look at what would be replaced."""
    roster = parse_roster(data, Library(home).everyone, file_name, encoding)
    roster.creatures = [replace(creature, player=creature.player or party) for creature in roster.creatures]
    problems = roster.problems[:MAX_PROBLEMS]
    if more := len(roster.problems) - len(problems):
        problems.append(Text("roster.more_problems", (more,)))
    return Preview(kept_title(PurePosixPath(file_name).stem), roster.creatures, _summary(roster), problems)


def preview_import(
    home: Path, file_name: str, data: bytes, party: bool = False, encoding: str | None = None
) -> Preview:
    """Keeps nothing. With `party`, everyone in the file is a player."""
    read = read_roster(home, file_name, data, party, encoding)
    heroes = tuple(heroes_replaced(home, read.creatures))
    return replace(read, replaces_roster=Library(home).has(read.title), replaces_heroes=heroes)


def keep_import(home: Path, preview: Preview, replace_roster: bool = True, replace_heroes: bool = True) -> Kept:
    """What is not to be replaced stays: the roster takes a free title, and only new heroes join the party."""
    title = Library(home).save(preview.title, preview.creatures, replace_roster)
    return Kept(title, join_party(home, preview.creatures, replace_heroes))


def _summary(roster: Roster) -> list[Text]:
    creatures = roster.creatures
    players, encounters = sum(one.player for one in creatures), {one.encounter for one in creatures} - {""}
    sized, armed, healthy = (sum(bool(getattr(one, key)) for one in creatures) for key in ("size", "attacks", "hp"))
    return [
        Text("roster.read_as", (Text(f"roster.format.{roster.format}"), len(creatures), players)),
        Text("roster.understood", (sized, armed, healthy)),
        *([Text("roster.encounters", (fields.few(sorted(encounters)),))] if encounters else []),
        *roster.remarks,
    ]
