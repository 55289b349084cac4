"""Actors of Foundry VTT's dnd5e system, in the damage layouts of its versions 3 to 5."""

from functools import partial

from kiosk.rosters import abilities, attacks, fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.formats.foundry_stats import Stats, system_of
from kiosk.rosters.source import Source
from kiosk.rules.commands import Attack, Use
from kiosk.text import Text


def read(source: Source) -> Roster | None:
    actors = source.json if isinstance(source.json, list) else [source.json]
    if all(dig(system_of(actor), "abilities", "dex", "value") is None for actor in actors):
        return None
    roster = Roster("foundry")
    for actor in actors:
        roster.take(dig(actor, "name"), partial(_creature, actor, roster))
    return roster


def _creature(actor: object, roster: Roster) -> Creature:
    system, items, optional = system_of(actor), listed(dig(actor, "items")), roster.optional
    name = fields.name(dig(actor, "name"))
    stats = Stats(actor, lambda formula: roster.warn(Text("roster.bad_formula", (formula,))))
    health = dig(system, "attributes", "hp")
    if not dig(health, "max") and dig(health, "value"):
        roster.warn(Text("roster.current_hp"))
    legendary = optional(fields.number, dig(system, "resources", "legact", "max"), "legendary", 0, 9)
    return Creature(
        name,
        optional(fields.size, dig(system, "traits", "size")),
        attacks=attacks.distinct(filter(None, (optional(_attack, item) for item in items))),
        player=fields.folded(dig(actor, "type")).startswith("character"),
        initiative=stats.initiative(),
        hp=optional(fields.hit_points, dig(health, "max") or dig(health, "value")),
        ac=optional(fields.armour_class, stats.armour_class()),
        uses=abilities.counted(name, legendary or 0, [*map(_use, items), _resistance(system)]),
    )


def _use(item: object) -> Use | None:
    system = system_of(item)
    for uses in (dig(system, "uses"), *(dig(activity, "uses") for activity in listed(dig(system, "activities")))):
        recovery = dig(uses, "recovery", 0)
        period = dig(recovery, "period") or dig(uses, "per")
        if on := dig(recovery, "formula") if period == "recharge" else dig(system, "recharge", "value"):
            return abilities.limited(dig(item, "name"), f"recharge {fields.tidy(on)}")
        if period in ("day", "lr", "sr") and dig(item, "type") in ("feat", "weapon"):
            return abilities.limited(dig(item, "name"), f"{fields.tidy(dig(uses, 'max'))}/day")
    return None


def _resistance(system: object) -> Use | None:
    return abilities.limited("Legendary Resistance", f"{fields.tidy(dig(system, 'resources', 'legres', 'max'))}/day")


def _attack(item: object) -> Attack | None:
    system = system_of(item)
    activity = next((one for one in listed(dig(system, "activities")) if dig(one, "type") == "attack"), None)
    if activity is not None:
        base = None if dig(activity, "damage", "includeBase") is False else _part(dig(system, "damage", "base"))
        roll = base or _part(dig(activity, "damage", "parts", 0))
        kind = dig(activity, "attack", "type")
        ranged = dig(kind, "value") == "ranged" or fields.tidy(dig(system, "type", "value")).endswith("R")
        magical = dig(kind, "classification") == "spell"
    elif dig(system, "actionType") in ("mwak", "rwak", "msak", "rsak"):
        roll = attacks.formula(dig(system, "damage", "parts", 0, 0))
        ranged, magical = dig(system, "actionType") == "rwak", dig(system, "actionType") in ("msak", "rsak")
    else:
        return None
    spell: attacks.Spell = "spell" if magical else None
    if dig(item, "type") == "spell":
        spell = "cantrip" if fields.tidy(dig(system, "level")) == "0" else "spell"
    return attacks.named(dig(item, "name"), roll, ranged, spell) if roll else None


def _part(part: object) -> str | None:
    if dig(part, "custom", "enabled"):
        return attacks.formula(dig(part, "custom", "formula"))
    if faces := dig(part, "denomination"):
        return attacks.formula(f"{fields.tidy(dig(part, 'number')) or 1}d{fields.tidy(faces)}")
    return attacks.formula(dig(part, "bonus"))
