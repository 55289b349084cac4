"""An Obsidian note, which may hold both stat blocks and encounters."""

from kiosk.rosters.creature import Roster
from kiosk.rosters.formats import initiative_tracker, statblocks
from kiosk.rosters.source import Source


def read(source: Source) -> Roster | None:
    roster = Roster("obsidian")
    statblocks.read(source.note, source.title, roster)
    initiative_tracker.read(source.note, roster)
    return roster if roster.creatures or roster.problems else None
