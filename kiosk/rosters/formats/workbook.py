"""Excel and OpenDocument workbooks. Each visible sheet is read as a table."""

import json
import subprocess
import sys
from dataclasses import replace

from kiosk.rosters import fields, workbook_cells
from kiosk.rosters.creature import Roster, RosterError
from kiosk.rosters.rows import read_rows
from kiosk.rosters.source import OLD_OFFICE, ZIP, Source
from kiosk.rosters.zip_files import check_unpacked, open_zip
from kiosk.text import Text

MAX_SECONDS = 60
_PARTY_SHEETS = {"party", "players", "pcs", "heroes", "игроки", "герои", "партия"}


def read(source: Source) -> Roster | None:
    if not _is_workbook(source.binary):
        return None
    sheets = {fields.plain(title): read_rows(rows) for title, rows in _cells(source.binary).items()}
    read = {title: sheet for title, sheet in sheets.items() if sheet and (sheet.creatures or sheet.problems)}
    if not read:
        raise RosterError("roster.unknown_workbook")
    roster = Roster("workbook")
    for title, sheet in read.items():
        party = fields.folded(title) in _PARTY_SHEETS
        group = title[: fields.MAX_NAME] if len(read) > 1 and not party else ""
        sheet.creatures = [
            replace(one, player=one.player or party, encounter=one.encounter or group) for one in sheet.creatures
        ]
        roster.extend(sheet, title if len(sheets) > 1 else "")
    if skipped := [title for title in sheets if title not in read]:
        roster.remarks.append(Text("roster.sheets_skipped", (fields.few(skipped),)))
    return roster


def _is_workbook(data: bytes) -> bool:
    if not data.startswith(ZIP):
        return data.startswith(OLD_OFFICE)
    archive = open_zip(data)
    if not {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
        return False
    check_unpacked(archive.infolist())
    return True


def _cells(data: bytes) -> dict[str, list[tuple[int, list[str]]]]:
    try:
        command = [sys.executable, "-P", workbook_cells.__file__]
        run = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise RosterError("roster.slow", MAX_SECONDS) from error
    if run.returncode == workbook_cells.LOCKED:
        raise RosterError("roster.locked_zip")
    if run.returncode == workbook_cells.TOO_LARGE or b"memory" in run.stderr.lower():
        raise RosterError("roster.big_workbook", workbook_cells.MAX_CELLS)
    if run.returncode:
        raise RosterError("roster.bad_workbook")
    sheets: dict[str, list[tuple[int, list[str]]]] = json.loads(run.stdout)
    return sheets
