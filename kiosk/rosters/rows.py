"""Makes creatures of a table's rows, whether they come from CSV, a Markdown note or a workbook."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest

from kiosk.rosters import abilities, attacks, columns, fields
from kiosk.rosters.creature import MAX_CREATURES, Creature, Roster, RosterError
from kiosk.rules.commands import Attack, Cost, Pool, Use
from kiosk.text import Text

_FOOTER = re.compile(r"(?:(?:grand |sub ?)?totals?|sum|итого|всего):?|#.*|```.*")
_PLAYER_WORDS = {"player", "pc", "character", "player character", "hero", "party", "игрок", "персонаж", "герой"}
_MONSTER_WORDS = {"npc", "monster", "enemy", "foe", "ally", "dm", "gm", "humanoid", "beast", "undead"}
_MONSTER_WORDS |= {"монстр", "враг", "нип", "мастер"}
_NOT_A_NAME = re.compile(r"[=<>{}]|: |[:;,]$|^\W*$|^\d+$|(?:\S+ ){8}")

Row = list[tuple[str, str]]
"""Pairs of column and cell, left to right. Attack and damage columns may come several times."""


def read_rows(numbered: Iterable[tuple[int, list[str]]]) -> Roster | None:
    """Each row comes with its line. None if there is no header, or the table is not about creatures."""
    filled = ((line, cells) for line, cells in numbered if "".join(cells).strip())
    rows = list(islice(filled, MAX_CREATURES + columns.HEADER_WITHIN + 1))
    scores = [columns.header_score(cells) for _, cells in rows[: columns.HEADER_WITHIN]]
    if not any(scores):
        return None
    (_, header), *rows = rows[scores.index(max(scores)) :]  # a title above may hold the word "Name" too
    if len(rows) > MAX_CREATURES:
        raise RosterError("roster.too_many", MAX_CREATURES)
    roster = Roster("table")
    for part_header, part in _parts(header, rows):
        roster.extend(_read_part(part_header, part))
    return roster if _is_roster(roster, header[: columns.MAX_COLUMNS], rows) else None


def _parts(
    header: list[str], rows: list[tuple[int, list[str]]]
) -> Iterator[tuple[list[str], list[tuple[int, list[str]]]]]:
    """A header that comes again starts a new part, such as the monsters under the party, or another page."""
    part: list[tuple[int, list[str]]] = []
    for line, cells in rows:
        is_header = cells == header or (
            not any(re.fullmatch(r"[+-]?\d+", cell.strip()) for cell in cells)
            and any(re.search("name|имя|название", cell, re.IGNORECASE) for cell in cells)
            and columns.header_score(cells) >= max(2, sum(map(bool, cells)) / 2)
        )
        if not is_header:
            part.append((line, cells))
        elif cells != header:
            yield header, part
            header, part = cells, []
    yield header, part


def _read_part(header: list[str], rows: list[tuple[int, list[str]]]) -> Roster:
    kinds, remarks = columns.settle(header[: columns.MAX_COLUMNS], [cells for _, cells in rows])
    roster, above_was_read = Roster("table", remarks=remarks), False
    for line, cells in rows:
        row = [(kind, cell) for kind, cell in zip(kinds, cells, strict=False) if kind]
        name, place = fields.plain(_cell(row, *columns.NAMES)), Text("roster.line", (line,))
        if not any(cell.strip(" -:") for _, cell in row) or _FOOTER.fullmatch(fields.folded(name)):
            continue
        before = len(roster.creatures)
        if any(cell.strip() for cell in cells[len(header) :]):
            roster.leave_out(name or place, Text("roster.extra_cells", (line,)))
        elif not name and above_was_read and all(kind in ("attack", "damage") for kind, cell in row if cell.strip()):
            roster.take(roster.creatures[-1].name, partial(_with_more_attacks, roster, row))
            continue
        else:
            roster.take(name or place, partial(_creature, roster, row))
        above_was_read = len(roster.creatures) > before
    return roster


def _is_roster(roster: Roster, header: list[str], rows: list[tuple[int, list[str]]]) -> bool:
    """A column called Name is not enough: a list of contacts or of files has one too."""
    told = columns.is_about_creatures(header)
    odd_names = sum(bool(_NOT_A_NAME.search(one.name)) for one in roster.creatures)
    known_columns = len({*map(columns.meaning, header)} - {""})
    if told is False or odd_names > max(len(roster.creatures) / 2, known_columns - 1):
        return False
    described = sum(replace(one, name="") != Creature("") for one in roster.creatures)
    sides = [place for place, cell in enumerate(header) if columns.meaning(cell) == "side"]
    monsters = any(fields.folded(fields.dig(cells, place)) in _MONSTER_WORDS for place in sides for _, cells in rows)
    all_known = all(columns.meaning(cell) for cell in header if cell.strip()) and not sides and not odd_names
    return bool(told or described or monsters or (all_known and len(roster.problems) < max(2, len(rows) / 2)))


def _cell(row: Row, *wanted: str) -> str:
    text = next((cell for one in wanted for kind, cell in row if kind == one and cell.strip()), "").strip()
    return text[1:] if re.match(r"'[=+@\d-]", text) else text  # the mark by which a spreadsheet keeps a cell as text


def _creature(roster: Roster, row: Row) -> Creature:
    cell, optional = partial(_cell, row), roster.optional
    name = fields.name(cell(*columns.NAMES))
    count = optional(fields.count, cell("count"))
    initiative = optional(fields.modifier, cell("bonus", "initiative", "modifier", "dex modifier"))
    if initiative is None:
        initiative = optional(fields.dexterity_modifier, cell("dex score", "dexterity"))
    return Creature(
        name,
        optional(fields.size, cell("size")),
        1 if count is None else count,
        attacks.distinct(_attacks(roster, row)),
        player=_is_player(row),
        hidden=fields.flag(cell("hidden"), "hidden"),  # never guessed: a secret would show
        initiative=initiative,
        steps=optional(fields.number, cell("steps"), "steps", -3, 3) or 0,
        ap=optional(fields.number, cell("ap"), "ap", 1, 999),
        mental=optional(fields.number, cell("mental"), "mental", 0, 999) or None,
        costs=(*_costs(roster, cell("costs"), None), *_costs(roster, cell("mental costs"), "mental"))[
            : attacks.MAX_ATTACKS
        ],
        encounter=fields.plain(cell("encounter"))[: fields.MAX_NAME],
        hp=optional(fields.hit_points, cell("max hp", "hp", "current hp")),
        ac=optional(fields.armour_class, cell("ac")),
        uses=abilities.counted(name, optional(_legendary, cell("legendary")) or 0, _uses(roster, cell("recharge"))),
    )


def _is_player(row: Row) -> bool:
    """A Player column holds a yes or a no, or the name of the person who plays."""
    player, side = (fields.folded(_cell(row, kind)) for kind in ("player", "side"))
    if player and not fields.is_blank(player):
        return player not in fields.NO | _MONSTER_WORDS
    return side in _PLAYER_WORDS | fields.YES if side else bool(_cell(row, "hero name", "hero"))


def _with_more_attacks(roster: Roster, row: Row) -> Creature:
    """A row with nothing but an attack belongs to the creature above it."""
    longer = attacks.distinct([*roster.creatures[-1].attacks, *_attacks(roster, row)])
    return replace(roster.creatures.pop(), attacks=longer)


def _attacks(roster: Roster, row: Row) -> Iterator[Attack]:
    def typed(cell: str, hint: str = "") -> list[Attack]:
        return roster.optional(attacks.from_cell, cell, roster.warn, hint) or []

    names, rolls = ([cell for kind, cell in row if kind == wanted] for wanted in ("attack", "damage"))
    for name, roll in zip_longest(names, rolls, fillvalue=""):
        if fields.is_blank(name) or re.fullmatch(r"[+-]\d+" if not rolls else r"[+-]?\d+", name.strip()):
            yield from typed(roll)  # a bare number there is the bonus to hit, or how many attacks it makes
        elif fields.is_blank(roll):
            yield from typed(name)
        else:
            each_name, each_roll = roster.optional(attacks.split, name) or [""], typed(roll)
            if len(each_name) != len(each_roll):
                each_name = [" ".join(each_name)] * len(each_roll)
            for one, attack in zip(each_name, each_roll, strict=True):
                yield attacks.named(one, attack.damage[0], attack.ranged or attacks.sounds_ranged(one), attack.spell)
    for kind, cell in row:
        if kind in ("actions", "spells", "cantrips"):
            yield from typed(cell, kind.removesuffix("s"))


def _legendary(cell: str) -> int | None:
    if fields.folded(cell) in fields.NO:
        return None
    if not fields.is_blank(cell) and not cell[0].isdigit():  # "yes", or the actions written out
        return abilities.legendary_count([cell])
    return fields.number(cell, "legendary", 0, 9)


def _uses(roster: Roster, cell: str) -> Iterator[Use | None]:
    """`Fire Breath 5-6; Teleport 3/day`."""
    for part in [] if fields.is_blank(cell) else re.split(r"[;,\n]", cell[:500]):
        typed = re.fullmatch(r"(.*?)[ (:]*(?:recharge )?([1-6])(?: ?[-–—] ?6|\+)?\)?", part.strip(), re.IGNORECASE)
        name = re.sub(r"(?<!\() (?=\d+ ?/)", " (", part)
        use = abilities.limited(typed[1], f"recharge {typed[2]}") if typed else abilities.limited(name)
        if use is None and part.strip():
            roster.warn(Text("roster.bad_use", (fields.tidy(part)[:40],)))
        yield use


def _costs(roster: Roster, cell: str, pool: Pool | None) -> Iterator[Cost]:
    for part in [] if fields.is_blank(cell) else roster.optional(attacks.split, cell) or []:
        if cost := roster.optional(_cost, part, pool):
            yield cost


def _cost(part: str, pool: Pool | None) -> Cost:
    label = part.rstrip(")").rstrip(string.digits)
    cost = fields.number(part[len(label) :].rstrip(")"), "cost", 0, 9999)
    if cost is None or not label.strip(attacks.PUNCTUATION):
        raise RosterError("roster.bad_cost", part[:40])
    return Cost(label=fields.name(label.rstrip(attacks.PUNCTUATION)), cost=cost, pool=pool)
