"""A roster typed into a spreadsheet or a text editor: a row for each creature, under English or Russian headers."""

import csv
import io
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import MAX_CREATURES, Creature, Roster, RosterError
from kiosk.rosters.source import Source
from kiosk.rules.commands import Attack, Cost, Pool
from kiosk.text import Text

_COLUMNS = {
    "name": "names?|(?:creature|monster|character|combatant)(?: ?name)?|имя|название|существо|монстр|персонаж",
    "size": "size|размер",
    "count": "count|number|qty|quantity|amount|how many|количество|кол ?во|кол|число",
    "attack": "attacks?(?: ?name)?|weapons?|атак[аи]|оружие",
    "damage": "damage(?: ?di[c]?e)?|dmg|урон|кость урона",
    "player": "player|is ?player|pc|side|type|игрок|сторона|тип",
    "hidden": "hidden|скрыт(?:ый|о|а)?",
    "initiative": "init(?:iative)?(?: ?(?:mod|modifier|bonus))?|modifier|инициатива",
    "dexterity": "dex(?:terity)?|ловкость|лов",
    "steps": "steps?|шаги?|ступени",
    "ap": "ap|action ?points|од|очки действи[йя]",
    "mental": "mental(?: ?points)?|mp|мод|ментальные(?: очки| од)?",
    "costs": "(?:action )?costs?|стоимость|цены",
    "mental costs": "mental ?costs?|ментальная стоимость|ментальные цены",
    "encounter": "encounter|столкновение|сцена",
}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN, _MAX_COLUMNS = 30, 200
_END = "\x01"  # no text holds this: a cell that does has run on to the end of the file
_FOOTER = re.compile(r"(?:(?:grand )?totals?|sum|итого|всего):?|#.*|```.*")
_PLAYER_WORDS = {"player", "pc", "character", "hero", "party", "игрок", "персонаж", "герой"}

Row = list[tuple[str, str]]
"""Pairs of column and cell, left to right. Attack and damage columns may come several times."""


def read(source: Source) -> Roster | None:
    text = source.lines
    headers = [found for separator in _SEPARATORS if (found := _header(text, separator))]
    if not headers:
        return None
    separator, place, columns = max(headers, key=lambda found: sum(map(bool, found[2])))
    roster, above_was_read = Roster(), False
    rows = list(islice(_rows(text, separator), place + 1, place + 2 + MAX_CREATURES))
    if len(rows) > MAX_CREATURES:
        raise RosterError("roster.too_many", MAX_CREATURES)
    for line, cells in rows:
        row = [(column, cell) for column, cell in zip(columns, cells, strict=False) if column]
        name = _cell(row, "name")
        if not any(cell.strip(" -:") for _, cell in row) or _FOOTER.fullmatch(fields.folded(name)):
            continue
        if _column(name) == "name" and [*map(_column, cells)] == columns:
            continue  # the header again, at the top of another page
        problems = len(roster.problems)
        if any(cell.strip() for cell in cells[len(columns) :]):
            roster.leave_out(name, Text("roster.extra_cells", (line, repr(separator))))
        elif not name and above_was_read and all(key in ("attack", "damage") for key, cell in row if cell.strip()):
            roster.take(Text("roster.line", (line,)), partial(_with_more_attacks, roster, row))
        else:
            roster.take(name or Text("roster.line", (line,)), partial(_creature, row))
        above_was_read = len(roster.problems) == problems
    return roster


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


def _header(text: str, separator: str) -> tuple[str, int, list[str]] | None:
    """The row that looks most like a header. A title above it may well hold the word "Name" too."""
    best: tuple[str, int, list[str]] | None = None
    with suppress(RosterError):  # it may only be the wrong separator
        for place, (_, cells) in enumerate(islice(_rows(text[:50_000], separator), _HEADER_WITHIN)):
            columns = [_column(cell) for cell in cells[:_MAX_COLUMNS]]
            if "name" in columns and (best is None or len({*columns} - {""}) > len({*best[2]} - {""})):
                best = separator, place, columns
    return best


def _column(cell: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+", fields.folded(cell[:80]).partition("(")[0]))
    return next((column for column, spelt in _COLUMNS.items() if re.fullmatch(spelt, words)), "")


def _cell(row: Row, wanted: str) -> str:
    text = next((cell for column, cell in row if column == wanted and cell.strip()), "").strip()
    return text[1:] if re.match(r"'[=+@\d-]", text) else text  # the mark by which a spreadsheet keeps a cell as text


def _creature(row: Row) -> Creature:
    cell = partial(_cell, row)
    initiative = fields.modifier(cell("initiative"))
    return Creature(
        fields.name(cell("name")),
        fields.size(cell("size")),
        fields.count(cell("count")),
        attacks.distinct(_attacks(row)),
        player=fields.folded(cell("player")) in _PLAYER_WORDS | fields.YES,
        hidden=fields.flag(cell("hidden"), "hidden"),
        initiative=fields.dexterity_modifier(cell("dexterity")) if initiative is None else initiative,
        steps=fields.number(cell("steps"), "steps", -3, 3) or 0,
        ap=fields.number(cell("ap"), "ap", 1, 999),
        mental=fields.number(cell("mental"), "mental", 0, 999) or None,
        costs=(*_costs(cell("costs"), None), *_costs(cell("mental costs"), "mental")),
        encounter=fields.tidy(cell("encounter"))[: fields.MAX_NAME],
    )


def _with_more_attacks(roster: Roster, row: Row) -> Creature:
    """A row with nothing but an attack belongs to the creature above it."""
    longer = attacks.distinct([*roster.creatures[-1].attacks, *_attacks(row)])
    return replace(roster.creatures.pop(), attacks=longer)


def _attacks(row: Row) -> Iterator[Attack]:
    names = [cell for column, cell in row if column == "attack"]
    rolls = [cell for column, cell in row if column == "damage"]
    for place in range(max(len(names), len(rolls))):
        name, roll = (cells[place] if place < len(cells) else "" for cells in (names, rolls))
        if fields.is_blank(name) or fields.is_blank(roll):
            yield from attacks.from_cell(roll if fields.is_blank(name) else name)
            continue
        each_name, each_roll = attacks.split(name), attacks.split(roll)
        if len(each_name) != len(each_roll):
            each_name = [" ".join(each_name)] * len(each_roll)
        for one_name, one_roll in zip(each_name, each_roll, strict=True):
            for attack in attacks.from_cell(one_roll):
                yield attacks.named(one_name, attack.damage[0], attack.ranged or attacks.sounds_ranged(one_name))


def _costs(cell: str, pool: Pool | None) -> Iterator[Cost]:
    for part in [] if fields.is_blank(cell) else attacks.split(cell)[: attacks.MAX_ATTACKS]:
        label = part.rstrip(")").rstrip(string.digits)
        cost = fields.number(part[len(label) :].rstrip(")"), "cost", 0, 9999)
        if cost is None:
            raise RosterError("roster.bad_cost", part[:40])
        yield Cost(label=fields.name(label.rstrip(attacks.PUNCTUATION)), cost=cost, pool=pool)
