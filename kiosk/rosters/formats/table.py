"""A table in a text file: CSV with any usual separator, or the tables of a Markdown note."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kiosk.rosters import columns
from kiosk.rosters.creature import Roster, RosterError
from kiosk.rosters.rows import read_rows
from kiosk.rosters.source import Source

_SEPARATORS = ",;\t|"
_END = "\x01"  # no text holds this: a cell that does has run on to the end of the file


def read(source: Source) -> Roster | None:
    tables = [read_rows(rows) for rows in source.note.tables()]
    tables += [_separated(text) for text in source.note.fences("csv", "tsv")]
    if not tables:
        return _separated(source.note.text)
    roster = Roster("table")
    for table in filter(None, tables):
        roster.extend(table)
    return roster if any(tables) else None


def _separated(text: str) -> Roster | None:
    separator = max(_SEPARATORS, key=lambda separator: _known_columns(text, separator))
    return read_rows(_rows(text, separator)) if _known_columns(text, separator) else None


def _known_columns(text: str, separator: str) -> int:
    rows = []
    with suppress(RosterError):  # it may only be the wrong separator
        for _, cells in islice(_rows(text[:50_000], separator), columns.HEADER_WITHIN):
            rows.append(cells)
    return max(map(columns.header_score, rows), default=0)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=separator != "\t")
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and _END in cells[-1]:
                break
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    raise RosterError("roster.open_quote", line)
