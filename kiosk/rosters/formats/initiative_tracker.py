"""Obsidian's Initiative Tracker: `encounter` fences and the inline form. They only name their creatures."""

import re
from functools import partial

from kiosk.rosters import fields
from kiosk.rosters.creature import Creature, Roster, RosterError, add_up
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.notes import Note, YamlError, split_documents, title_of

_COUNTED = re.compile(r"(\d*[dк]\d+(?: ?[+-] ?\d+)?|\d+)(?: ?: ?| )(.+)", re.IGNORECASE)
_PARTS = re.compile(r"(?:\[\[[^\[\]]{0,300}\]\]|[^,])+")
"""What commas part, outside links."""
_FLAGS = {"hidden", "ally", "friendly"}


def read(note: Note, roster: Roster) -> None:
    first = len(roster.creatures)
    for fence in note.fences("encounter", "encounter-table"):
        for block in split_documents(fence):
            try:
                _encounter(note.load(block, lists_of_names=True), roster)
            except YamlError as error:
                roster.leave_out(title_of(block), error.text)
    for inline in re.findall(r"`encounter:([^`\n]+)`", note.text):
        for line in _PARTS.findall(inline):
            roster.take(line, partial(_creature, line, "", roster))
    roster.creatures[first:] = add_up(roster.creatures[first:])


def _encounter(block: object, roster: Roster) -> None:
    title = fields.plain(dig(block, "name"))[: fields.MAX_NAME]
    for player in listed(dig(block, "players")):
        roster.take(player, partial(_player, player, title))
    lines = dig(block, "creatures")
    if isinstance(lines, dict):
        lines = [{count: line} for count, line in lines.items()]
    for line in lines if isinstance(lines, list) else filter(None, [lines]):
        roster.take(_first_text(line), partial(_creature, line, title, roster))


def _first_text(line: object) -> object:
    while items := listed(line):
        line = items[0]
    return line


def _player(name: object, encounter: str) -> Creature:
    return Creature(fields.name(name), player=True, encounter=encounter, base=fields.name(name))


def _creature(line: object, encounter: str, roster: Roster) -> Creature:
    count: object = 1
    if isinstance(line, dict) and len(line) == 1 and not (dig(line, "creature") or dig(line, "name")):
        ((count, line),) = line.items()
    elif counted := _COUNTED.fullmatch(fields.tidy(line)[:400]):
        count, line = counted.groups()
    if isinstance(line, dict):
        base, alias = dig(line, "creature") or dig(line, "name"), dig(line, "name")
        numbers = [dig(line, "hp"), dig(line, "ac"), dig(line, "mod") or dig(line, "modifier")]
        hidden = fields.flag(dig(line, "hidden"), "hidden")
    else:
        parts = line if isinstance(line, list) else _PARTS.findall(fields.tidy(line)[:1000])
        if not parts:
            raise RosterError("roster.no_name")
        base, alias = (dig(parts[0], 0), dig(parts[0], 1)) if isinstance(parts[0], list) else (parts[0], None)
        numbers = [part for part in parts[1:] if fields.folded(part) not in _FLAGS]  # hit points, armour, modifier, XP
        if not isinstance(line, list) and numbers and re.match(r"\s*[^\W\d]{2}", numbers[0]):
            base = f"{base},{numbers.pop(0)}"  # a name with a comma in it
        hidden = "hidden" in map(fields.folded, parts[1:])
    return Creature(
        fields.name(alias or base),
        count=fields.count(count),
        hidden=hidden,
        initiative=roster.optional(fields.modifier, dig(numbers, 2)),
        encounter=encounter,
        base=fields.tidy(base)[: fields.MAX_LINK],
        hp=roster.optional(fields.hit_points, dig(numbers, 0)),
        ac=roster.optional(fields.armour_class, dig(numbers, 1)),
    )
