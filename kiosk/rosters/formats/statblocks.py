"""Obsidian's Fantasy Statblocks: `statblock` fences, frontmatter, or bare YAML."""

import re
from functools import partial

from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig
from kiosk.rosters.notes import Note, YamlError, split_documents, title_of

_FLAGS = re.MULTILINE | re.IGNORECASE


def read(note: Note, roster: Roster) -> None:
    for block in _blocks(note):
        try:
            loaded = note.load(block)
        except YamlError as error:
            roster.leave_out(title_of(block), error.text)
            continue
        for entry in loaded if isinstance(loaded, list) else [loaded]:
            roster.take(dig(entry, "name"), partial(_creature, entry))


def _blocks(note: Note) -> list[str]:
    blocks = list(note.fences("statblock"))
    front = note.frontmatter()
    if front and re.search(r"^statblock: *[\"']?true", front, _FLAGS):
        return [front, *blocks]
    if blocks or not re.search(r"^[- ]{0,4}(?:size|stats|monster|extends) ?:", note.text, _FLAGS):
        return blocks
    bare = [part for part in split_documents(note.text) if re.search(r"^[- ]{0,4}name ?:", part, _FLAGS)]
    return [] if "```" in note.text else bare


def _creature(entry: object) -> Creature:
    parent = dig(entry, "monster") or dig(entry, "creature") or dig(entry, "extends")
    base = fields.tidy(parent[0] if isinstance(parent, list) and parent else parent)
    initiative = fields.modifier(dig(entry, "modifier"))
    return Creature(
        fields.name(dig(entry, "name") or base),
        fields.size(dig(entry, "size")),
        attacks=attacks.from_prose(dig(entry, "actions")),
        initiative=fields.dexterity_modifier(dig(entry, "stats", 1)) if initiative is None else initiative,
        base=base[: fields.MAX_NAME],
    )
