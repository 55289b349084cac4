"""Reads a roster in any known format, told from its content and never from its name."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from kiosk.rosters import fields
from kiosk.rosters.creature import Creature, Roster, RosterError
from kiosk.rosters.formats import FORMATS
from kiosk.rosters.source import Source
from kiosk.text import Text

_MAX_ANCESTORS = 8


def parse_roster(text: str, known: Callable[[], Iterable[Creature]] = tuple) -> Roster:
    """`known` gives the creatures in which to look up those that the text only names."""
    source = Source(text)
    roster = next(filter(None, (read(source) for read in FORMATS)), None)
    if roster is None:
        raise RosterError("roster.unknown" if source.json is None else "roster.unknown_json")
    if not roster.creatures:
        raise RosterError("roster.nobody", roster.problems[0] if roster.problems else Text("roster.no_rows"))
    if any(creature.base for creature in roster.creatures):
        _inherit(roster, known())
    return roster


def _inherit(roster: Roster, known: Iterable[Creature]) -> None:
    named = {
        fields.folded(creature.name): creature
        for creature in (*known, *roster.creatures)
        if creature.size or creature.attacks or fields.folded(creature.base) != fields.folded(creature.name)
    }
    for place, creature in enumerate(roster.creatures):
        for _ in range(_MAX_ANCESTORS):
            if parent := named.get(fields.folded(creature.base)):
                creature = replace(
                    creature,
                    size=creature.size or parent.size,
                    attacks=creature.attacks or parent.attacks,
                    initiative=parent.initiative if creature.initiative is None else creature.initiative,
                    base=parent.base,
                )
        if creature.base and not creature.size and not creature.player:
            roster.report(creature.name, Text("roster.not_found", (creature.base,)))
        roster.creatures[place] = replace(creature, base="")
