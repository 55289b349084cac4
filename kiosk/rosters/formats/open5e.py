"""Open5e (versions 1 and 2) and the 5e-bits database, which differ only in a few keys."""

from functools import partial

from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import Creature, Roster
from kiosk.rosters.fields import dig
from kiosk.rosters.source import Source


def read(source: Source) -> Roster | None:
    entries = dig(source.json, "results") or dig(source.json, "creatures") or source.json
    entries = entries if isinstance(entries, list) else [entries]
    if not any(dig(entry, "name") and dig(entry, "size") for entry in entries):
        return None
    roster = Roster()
    for entry in entries:
        roster.take(dig(entry, "name"), partial(_creature, entry))
    return roster


def _creature(entry: object) -> Creature:
    actions = [
        action for action in fields.listed(dig(entry, "actions")) if dig(action, "action_type") in (None, "ACTION")
    ]
    initiative = fields.modifier(dig(entry, "initiative_bonus"))
    dexterity = dig(entry, "dexterity") or dig(entry, "ability_scores", "dexterity")
    return Creature(
        fields.name(dig(entry, "name")),
        fields.size(dig(entry, "size", "key") or dig(entry, "size")),
        attacks=attacks.from_prose(actions),
        initiative=fields.dexterity_modifier(dexterity) if initiative is None else initiative,
    )
