"""The roster formats, in the order in which they are tried. Each `read` gives None for a file that is not its own."""

from kiosk.rosters.creature import Roster
from kiosk.rosters.formats import fight_club, foundry, improved_initiative, obsidian, open5e, table, workbook
from kiosk.rosters.source import Source

FORMATS = (
    foundry.read,
    improved_initiative.read,
    open5e.read,
    fight_club.read,
    workbook.read,
    obsidian.read,
    table.read,
)


def read_any(source: Source) -> Roster | None:
    roster = next(filter(None, (read(source) for read in FORMATS)), None)
    if roster and source.assumed:
        roster.remarks.append(source.assumed)
    return roster
