"""Actors of Foundry VTT's dnd5e system, in the damage layouts of its versions 3 to 5."""

import re
from functools import partial

from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.source import Source
from kiosk.rules.commands import Attack
from kiosk.text import Text


def read(source: Source) -> Roster | None:
    actors = source.json if isinstance(source.json, list) else [source.json]
    if not any(dig(actor, "system", "abilities") for actor in actors):
        return None
    roster = Roster()
    for actor in actors:
        roster.take(dig(actor, "name"), partial(_creature, actor, roster))
    return roster


def _creature(actor: object, roster: Roster) -> Creature:
    system = dig(actor, "system")
    bonus = _initiative_bonus(actor)
    if bonus is None:
        roster.report(dig(actor, "name"), Text("roster.initiative_formula"))
    return Creature(
        fields.name(dig(actor, "name")),
        fields.size(dig(system, "traits", "size")),
        attacks=attacks.distinct(filter(None, map(_attack, listed(dig(actor, "items"))))),
        player=fields.folded(dig(actor, "type")) == "character",
        initiative=(fields.dexterity_modifier(dig(system, "abilities", "dex", "value")) or 0) + (bonus or 0),
    )


def _initiative_bonus(actor: object) -> int | None:
    """Sums of products, such as `@prof * 2 + 1`."""
    formula = fields.folded(dig(actor, "system", "attributes", "init", "bonus")).replace(" ", "") or "0"
    formula = re.sub(r"@(?:attributes\.)?prof", str(_proficiency(actor)), formula)
    if not re.fullmatch(r"[+-]?\d{1,2}(?:\*\d)?(?:[+-]\d{1,2}(?:\*\d)?){0,4}", formula):
        return None
    return sum(int(term) * int(times or 1) for term, times in re.findall(r"([+-]?\d+)(?:\*(\d))?", formula))


def _proficiency(actor: object) -> int:
    ranks = [dig(actor, "system", "details", "cr"), *(dig(i, "system", "levels") for i in listed(dig(actor, "items")))]
    level = sum(rank for rank in ranks if isinstance(rank, int | float) and 0 < rank <= 30)
    return 2 + (max(1, int(level)) - 1) // 4


def _attack(item: object) -> Attack | None:
    system = dig(item, "system")
    activity = next((one for one in listed(dig(system, "activities")) if dig(one, "type") == "attack"), None)
    if activity is not None:
        base = None if dig(activity, "damage", "includeBase") is False else _part(dig(system, "damage", "base"))
        roll = base or _part(dig(activity, "damage", "parts", 0))
        kinds = (dig(activity, "attack", "type", "value"), dig(item, "type"))
        ranged = "ranged" in kinds or "spell" in kinds or fields.tidy(dig(system, "type", "value")).endswith("R")
    elif dig(system, "actionType") in ("mwak", "rwak", "msak", "rsak"):
        roll = _formula(dig(system, "damage", "parts", 0, 0))
        ranged = dig(system, "actionType") != "mwak"
    else:
        return None
    return attacks.named(dig(item, "name"), roll, ranged) if roll else None


def _part(part: object) -> str | None:
    if dig(part, "custom", "enabled"):
        return _formula(dig(part, "custom", "formula"))
    if faces := dig(part, "denomination"):
        return _formula(f"{fields.tidy(dig(part, 'number')) or 1}d{fields.tidy(faces)}")
    return _formula(dig(part, "bonus"))


def _formula(formula: object) -> str | None:
    text = fields.tidy(formula)[:200]
    flat = re.match(r"\d+", text)
    return attacks.damage(text) or (attacks.checked(flat[0]) if flat else None)
