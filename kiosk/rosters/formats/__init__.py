"""The roster formats, in the order in which they are tried. Each `read` gives None for a file that is not its own."""

from kiosk.rosters.formats import foundry, improved_initiative, obsidian, open5e, table

FORMATS = (foundry.read, improved_initiative.read, open5e.read, obsidian.read, table.read)
