"""Open5e (versions 1 and 2) and the 5e-bits database, which differ only in a few keys."""

from functools import partial

from kiosk.rosters import abilities, attacks, fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.source import Source

_STATS = ("dexterity", "ability_scores", "actions", "hit_points", "armor_class", "initiative_bonus")
_FEATURES = ("actions", "bonus_actions", "reactions", "special_abilities", "traits")


def read(source: Source) -> Roster | None:
    entries = dig(source.json, "results") or dig(source.json, "creatures") or source.json
    entries = entries if isinstance(entries, list) else [entries]
    if not any(map(_is_creature, entries)):
        return None
    roster = Roster("open5e")
    for entry in entries:
        roster.take(dig(entry, "name"), partial(_creature, entry, roster))
    return roster


def _is_creature(entry: object) -> bool:
    """Files and shirts have a name and a size too."""
    size = fields.size_in(dig(entry, "size", "key") or dig(entry, "size"))
    return bool(dig(entry, "name") and size) and (len(listed(entry)) == 2 or any(dig(entry, key) for key in _STATS))


def _creature(entry: object, roster: Roster) -> Creature:
    name, optional = fields.name(dig(entry, "name")), roster.optional
    actions = listed(dig(entry, "actions"))
    initiative = optional(fields.modifier, dig(entry, "initiative_bonus"))
    dexterity = dig(entry, "dexterity") or dig(entry, "ability_scores", "dexterity")
    is_legendary = dig(entry, "legendary_actions") or any(
        dig(one, "action_type") == "LEGENDARY_ACTION" for one in actions
    )
    return Creature(
        name,
        optional(fields.size, dig(entry, "size", "key") or dig(entry, "size")),
        attacks=attacks.from_prose([one for one in actions if dig(one, "action_type") in (None, "ACTION")], roster),
        initiative=optional(fields.dexterity_modifier, dexterity) if initiative is None else initiative,
        hp=optional(fields.hit_points, dig(entry, "hit_points")),
        ac=optional(fields.armour_class, dig(entry, "armor_class", 0, "value") or dig(entry, "armor_class")),
        uses=abilities.counted(
            name,
            abilities.legendary_count([dig(entry, "legendary_desc")]) if is_legendary else 0,
            (abilities.limited(dig(one, "name"), _usage(one)) for key in _FEATURES for one in listed(dig(entry, key))),
        ),
    )


def _usage(feature: object) -> str:
    usage = dig(feature, "usage") or dig(feature, "usage_limits")
    kind = fields.folded(dig(usage, "type"))
    number = fields.tidy(dig(usage, "min_value") or dig(usage, "times") or dig(usage, "param"))
    return "recharges after" if "rest" in kind else f"recharge {number}" if "recharge" in kind else f"{number}/day"
