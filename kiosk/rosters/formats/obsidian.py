"""An Obsidian note, which may hold both stat blocks and encounters."""

from kiosk.rosters.creature import Roster
from kiosk.rosters.formats import initiative_tracker, statblocks
from kiosk.rosters.notes import Note
from kiosk.rosters.source import Source


def read(source: Source) -> Roster | None:
    roster, note = Roster(), Note(source.lines)
    statblocks.read(note, roster)
    initiative_tracker.read(note, roster)
    return roster if roster.creatures or roster.problems else None
