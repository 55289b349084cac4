"""Obsidian's Fantasy Statblocks: `statblock` fences, frontmatter, or bare YAML. Pathfinder's layouts are read too."""

import re
from collections.abc import Iterator
from functools import partial

from kiosk.rosters import abilities, attacks, fields, markup
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.notes import Note, YamlError, split_documents, title_of
from kiosk.rules.commands import Attack

_FLAGS = re.MULTILINE | re.IGNORECASE
_FEATURES = ("actions", "bonus_actions", "reactions", "traits")
_STATS = ("stats", "monster", "hp", "ac", "actions", "modifier")


def read(note: Note, title: str, roster: Roster) -> None:
    """A block with no name takes the note's `title`."""
    front, blocks = note.frontmatter() or "", list(note.fences("statblock"))
    if re.search(r"^[\"']?statblock[\"']?: *[\"']?true", front, _FLAGS):
        blocks.insert(0, front)
    for block in blocks or _bare_blocks(note):
        try:
            loaded = note.load(block)
        except YamlError as error:
            roster.leave_out(title_of(block), error.text)
            continue
        for entry in loaded if isinstance(loaded, list) else [loaded]:
            if (blocks or _is_creature(entry)) and not _only_shows_again(entry, roster):
                name = dig(entry, "name") or _base(entry) or (isinstance(entry, dict) and (title_of(front) or title))
                roster.take(name or None, partial(_creature, entry, name or None, roster))


def _bare_blocks(note: Note) -> list[str]:
    if "```" in note.text or not re.search(
        r"^[- ]{0,4}[\"']?(?:size|stats|monster|extends)[\"']? ?:", note.text, _FLAGS
    ):
        return []
    return [part for part in split_documents(note.text) if re.search(r"^[- ]{0,4}[\"']?name[\"']? ?:", part, _FLAGS)]


def _is_creature(entry: object) -> bool:
    """Any YAML file may have a name and a size."""
    few_keys = len(listed(entry)) == 2 and (fields.size_in(dig(entry, "size")) or dig(entry, "extends"))
    return bool(
        few_keys or any(dig(entry, key) for key in _STATS) or (fields.size_in(dig(entry, "size")) and dig(entry, "cr"))
    )


def _only_shows_again(entry: object, roster: Roster) -> bool:
    """`monster: Ogre` under the frontmatter that defines the ogre."""
    base = fields.folded(fields.plain(_base(entry)))
    return len(listed(entry)) == 1 and any(base == fields.folded(one.name) for one in roster.creatures[:1])


def _base(entry: object) -> str:
    parent = dig(entry, "monster") or dig(entry, "creature") or dig(entry, "extends")
    return fields.tidy(dig(parent, 0) or parent)[: fields.MAX_LINK]


def _creature(entry: object, name: object, roster: Roster) -> Creature:
    optional = roster.optional
    initiative = optional(fields.modifier, dig(entry, "modifier") or dig(entry, "initiative") or dig(entry, "ini"))
    if initiative is None:
        dexterity = dig(entry, "stats", 1) or dig(entry, "stats", "dex") or dig(entry, "dexterity") or dig(entry, "dex")
        initiative = optional(fields.dexterity_modifier, dexterity)
    legendary = [text for one in _features(entry, "legendary_actions") for text in listed(one) if text]
    about = [dig(entry, "legendary_description"), *legendary]
    return Creature(
        fields.name(name),
        optional(fields.size, dig(entry, "size", 0) or dig(entry, "size")),
        attacks=attacks.distinct([*attacks.from_prose(_features(entry, "actions"), roster), *_strikes(entry, roster)]),
        initiative=initiative,
        base=_base(entry),
        hp=optional(fields.hit_points, dig(entry, "hp") or dig(entry, "hit_dice")),
        ac=optional(fields.armour_class, dig(entry, "ac")),
        uses=abilities.counted(
            name,
            abilities.legendary_count(about) if legendary else 0,
            (abilities.limited(dig(one, "name")) for key in _FEATURES for one in _features(entry, key)),
        ),
    )


def _features(entry: object, key: str) -> list[object]:
    """Older notes give each as a pair of name and text."""
    found = [*listed(dig(entry, key)), *listed(dig(entry, f"{key}+"))]
    return [{"name": dig(one, 0), "desc": dig(one, 1)} if isinstance(one, list) else one for one in found]


def _strikes(entry: object, roster: Roster) -> Iterator[Attack]:
    """Pathfinder's `Melee glaive +12 (deadly d8), Damage 1d8+7`, and its first edition's `2 claws +5 (1d4+2)`."""
    for strike in _features(entry, "attacks"):
        text = f"{fields.tidy(dig(strike, 'name'))} {fields.tidy(dig(strike, 'desc'))}"[:1000]
        text = markup.plain_prose(re.sub(r"\(?`pf2:\w+`\)?", "", text))
        parts = re.match(r"\W*(melee|ranged)(?: strike)?\W*(.*?)[+-]\d+.*?damage(.*)", text, re.IGNORECASE)
        if parts and (roll := roster.optional(attacks.damage, parts[3])):
            yield attacks.named(parts[2], roll, parts[1].lower() == "ranged")
        elif attack := roster.optional(attacks.from_action, dig(strike, "name"), dig(strike, "desc")):
            yield attack
    for key in ("melee", "ranged"):
        text = markup.plain_prose(fields.tidy(dig(entry, key))[:500])
        for label, inside in re.findall(r"([^\W\d][^(),]*?)(?: [+-]\d[\d+/-]*)?(?: touch)? \(([^()]*)\)", text):
            if roll := roster.optional(attacks.damage, inside):
                yield attacks.named(re.sub(r"^(?:or|and) (?:\d+ )?", "", label), roll, key == "ranged")
