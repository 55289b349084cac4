"""Workbooks, written by other libraries than the one that reads them, and zipped folders."""

import io

import openpyxl
import pytest
from odf import opendocument, table, text

from kiosk.errors import Refusal
from kiosk.rosters.detect import parse_roster
from kiosk.text import say

ROWS = [
    ["The ford"],
    [],
    ["Name", "Size", "Count", "Attacks", "Dex", "HP"],
    ["Огр", "Large", 2, "Club 2d8+4", -1, 59.0],
]
CSV = "Name,Size,Count,Attacks,Dex,HP\nОгр,Large,2,Club 2d8+4,-1,59\n"
NOTE = "```statblock\nname: Newt (MM)\nsize: Small\n```\n```encounter-table\nname: Newt\ncreatures:\n - 1: Newt\n```"


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Ford")
    book.spreadsheet.addElement(sheet)
    for values in rows:
        sheet.addElement(row := table.TableRow())
        for value in values:
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            row.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=str(value)))
    sheet.addElement(padding := table.TableRow(numberrowsrepeated=1_048_000))  # as LibreOffice ends a formatted sheet
    padding.addElement(table.TableCell(numbercolumnsrepeated=1024))
    return book


def test_a_workbook_reads_as_its_csv_does():
    for book in (xlsx(Ford=ROWS), ods(ROWS)):
        assert parse_roster(saved(book)).creatures == parse_roster(CSV).creatures


def test_each_sheet_is_an_encounter_and_the_others_are_named():
    book = xlsx(Loot=[["Gold", 5]], Party=[["Name"], ["Odo"]], Ford=ROWS, Old=ROWS)
    book["Old"].sheet_state = "hidden"
    roster = parse_roster(saved(book))
    assert [(one.name, one.player, one.encounter) for one in roster.creatures] == [
        ("Odo", True, ""),
        ("Огр", False, "Ford"),
    ]
    assert say(roster.remarks[-1], "en").endswith("Loot, Old")


def test_a_stray_cell_in_the_far_corner_is_refused_and_ends_no_process_of_ours():
    book = xlsx(Ford=ROWS)
    book["Ford"]["XFD1048576"] = "x"
    with pytest.raises(Refusal, match="stray cell"):
        parse_roster(saved(book))


def test_a_zipped_vault_is_one_roster(zipped):
    roster = parse_roster(
        zipped(
            {
                "Vault/Act 1/Ford.md": "```encounter\nname: Ford\ncreatures:\n  - 3: [[Newt]]\n```",
                "Vault/Beasts/Newt.md": NOTE,
                "Vault/Beasts/Toad.md": "```statblock\nname: Toad\nsize: [\n```",
                "Vault/People.md": "| Name | Race |\n|-|-|\n| Mayor | Elf |",
                "Vault/Empty.md": "",
                "Vault/map.png": b"\x89PNG",
                "Vault/.trash/Newt.md": NOTE,
                "__MACOSX/Vault/._Newt.md": b"\0\5",
            }
        )
    )
    assert [(one.name, one.count, one.size) for one in roster.creatures] == [
        ("Newt", 3, "small"),
        ("Newt (MM)", 1, "small"),
    ]
    assert [say(one, "en")[:23] for one in roster.problems] == ["Toad.md: Toad: left out"]
    assert say(roster.remarks[0], "en") == "Files with creatures: 2. Other files, which are skipped: 4"


@pytest.mark.parametrize("marker", ["notes.md", "[Content_Types].xml"])
def test_too_much_to_unpack_is_refused_before_unpacking(zipped, marker):
    data = zipped({marker: "x"})
    size_at = data.index(b"PK\x01\x02") + 24
    with pytest.raises(Refusal, match="unpacked: the limit is 100 MB"):
        parse_roster(data[:size_at] + (2**30).to_bytes(4, "little") + data[size_at + 4 :])


def test_other_zip_files_are_refused_with_their_cause(zipped):
    causes = {
        "cut short": zipped({"a.md": NOTE})[:60],
        "no file in this zip": zipped({"inner.zip": zipped({"a.md": NOTE})}),
        "another kind": zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<a/>"}),
        "30,000": b"PK\x03\x04" + b"PK\x01\x02" * 30_001,
    }
    for cause, data in causes.items():
        with pytest.raises(Refusal, match=cause):
            parse_roster(data)
