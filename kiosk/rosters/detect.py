"""Reads a roster in any known format, told from its content and never from its name."""

from collections.abc import Callable, Iterable

from kiosk.rosters import archive, lookup
from kiosk.rosters.creature import Creature, Roster, RosterError
from kiosk.rosters.formats import read_any
from kiosk.rosters.source import Source
from kiosk.text import Text


def parse_roster(
    content: bytes | str, known: Callable[[], Iterable[Creature]] = tuple, name: str = "", encoding: str | None = None
) -> Roster:
    """`known` gives the creatures in which to look up those that the file only names."""
    source = Source(content, name, encoding)
    roster = read_any(source) or archive.read(source, encoding)
    if roster is None and source.xml is not None:
        raise RosterError("roster.unknown_xml")
    if roster is None:
        raise RosterError("roster.unknown" if source.json is None else "roster.unknown_json")
    if not roster.creatures:
        raise RosterError("roster.nobody", roster.problems[0] if roster.problems else Text("roster.no_rows"))
    lookup.complete(roster, known)
    return roster
