"""Reads a roster in any known format, told from its content and never from its name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from kiosk.rosters import fields, foundry, improved_initiative, initiative_tracker, open5e, statblocks, typed
from kiosk.rosters.creature import MAX_CREATURES, Creature, Roster, RosterError
from kiosk.rosters.notes import Note
from kiosk.store.text_files import TextError, parse_json

_JSON_FORMATS = (foundry.read, improved_initiative.read, open5e.read)
_NOTE_FORMATS = (statblocks.read, initiative_tracker.read)
_MAX_ANCESTORS = 8
_MAX_LETTERS, _MAX_LINES = 2_000_000, 100_000


def parse_roster(text: str, known: Callable[[], Iterable[Creature]] = tuple) -> Roster:
    """`known` gives the creatures in which to look up those that the text only names."""
    roster = _read(text)
    if not roster.creatures:
        cause = f"; {roster.problems[0]}" if roster.problems else ": there are no rows under the header"
        raise RosterError(f"no creature could be read{cause}")
    if any(creature.base for creature in roster.creatures):
        _inherit(roster, known())
    return roster


def _read(text: str) -> Roster:
    if not text.strip():
        raise RosterError("the file is empty")
    if re.match(r'\s*(?:\{|\[\s*(?:[{"\]]|\[\s*[\[{\]]))', text):
        try:
            document = parse_json(text)
        except TextError as error:
            raise RosterError(str(error)) from error
        if max(len(fields.listed(part)) for part in (document, *fields.listed(document)[:20])) > MAX_CREATURES:
            raise RosterError(f"too many entries: the limit is {MAX_CREATURES:,}")
        for adapter in _JSON_FORMATS:
            if found := adapter(document):
                return found
        raise RosterError("this JSON is not from Open5e, 5e-bits, Foundry's dnd5e or Improved Initiative")
    if len(text) > _MAX_LETTERS or text.count("\n") > _MAX_LINES:
        raise RosterError(
            f"too long for a table or a note: the limit is {_MAX_LINES:,} lines and {_MAX_LETTERS:,} letters"
        )
    roster, note = Roster(), Note(text)
    for read_note in _NOTE_FORMATS:
        read_note(note, roster)
    if roster.creatures or roster.problems:
        return roster
    if table := typed.read(text):
        return table
    raise RosterError("not a roster: it has no header row with a Name (Имя) column, and no statblock or encounter")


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
            roster.report(creature.name, f"no size or attacks: first import a bestiary that has {creature.base}")
        roster.creatures[place] = replace(creature, base="")
