"""Completes the creatures that a file only names, from the same file or from rosters imported earlier."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from kiosk.rosters import fields, markup
from kiosk.rosters.creature import Creature, Roster
from kiosk.text import Text

_MAX_ANCESTORS = 8
_CODE = r"(?=\S*(?:[A-Z]\S*[A-Z]|\d))[^\s()\[\]]+"
_BOOK = r"(?i:[^()\[\]]*\b(?:legacy|homebrew|manual|guide|bestiary|book|tome|codex|core|rules|srd|volo)\b[^()\[\]]*)"
_SOURCE = re.compile(rf" ?[(\[](?:{_CODE}|{_BOOK})[)\]]$| [-–—] [A-Z]\w*[A-Z]\w*$")
"""A book's code or title after a name, such as (MM), (ToB1-2023), [2024] or (Monster Manual)."""


def complete(roster: Roster, known: Callable[[], Iterable[Creature]]) -> None:
    described = list(roster.creatures)  # as the file gave them
    own, library = cache(lambda: _index(described)), cache(lambda: _index(known()))

    def find(base: str, seen: list[Creature]) -> Creature | None:
        names = [name for name in (markup.link_target(base), fields.plain(base)) if name]
        keys = [*map(_key, names), *(_key(_SOURCE.sub("", name)) for name in names)]
        found = (index().get(key) for index in (own, library) for key in keys)
        return next((one for one in found if one and not any(one is other for other in seen)), None)

    for place, creature in enumerate(roster.creatures):
        seen = [creature]
        while creature.base and len(seen) <= _MAX_ANCESTORS and (parent := find(creature.base, seen)):
            seen.append(parent)
            creature = _inherited(creature, parent)
        if creature.base and not creature.size and not creature.player:
            roster.report(creature.name, Text("roster.not_found", (fields.plain(creature.base),)))
        roster.creatures[place] = replace(creature, base="")


def same_creature(one: str, other: str) -> bool:
    return _key(_SOURCE.sub("", one)) == _key(_SOURCE.sub("", other))


def _key(name: str) -> str:
    return " ".join(re.sub(r"[-_,]", " ", fields.folded(name)).replace("’", "'").split())


def _index(creatures: Iterable[Creature]) -> dict[str, Creature]:
    """A whole name wins over one with its source taken off, and a later creature over an earlier."""
    described = [
        one
        for one in creatures
        if one.size
        or one.attacks
        or (_key(fields.plain(one.base)) != _key(one.name) and (one.base or one.hp or one.initiative is not None))
    ]
    return {_key(_SOURCE.sub("", one.name)): one for one in described} | {_key(one.name): one for one in described}


def _inherited(creature: Creature, parent: Creature) -> Creature:
    return replace(
        creature,
        size=creature.size or parent.size,
        attacks=creature.attacks or parent.attacks,
        initiative=parent.initiative if creature.initiative is None else creature.initiative,
        hp=creature.hp or parent.hp,
        ac=creature.ac or parent.ac,
        uses=creature.uses or parent.uses,
        base=parent.base,
    )
