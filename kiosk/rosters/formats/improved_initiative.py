"""Improved Initiative: stat blocks, saved encounters and whole backups."""

from functools import partial
from typing import Any

from kiosk.rosters import abilities, attacks, fields
from kiosk.rosters.creature import Creature, Roster, add_up
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.source import Source
from kiosk.store.text_files import TextError, parse_json

_SECTIONS = {"Creatures", "PersistentCharacters", "PlayerCharacters", "SavedEncounters", "AutoSavedEncounters"}


def read(source: Source) -> Roster | None:
    roster = Roster("improved_initiative")
    entries = _entries(source.json, roster)
    marks = (("Abilities", "Dex"), ("StatBlock", "Name"), ("Combatants", 0, "StatBlock"))
    if not any(dig(entry, *mark) is not None for entry in entries for mark in marks):
        return None
    fights: list[list[object]] = []
    for entry in entries:
        combatants = dig(entry, "Combatants")
        if combatants is None:
            roster.take(dig(entry, "Name"), partial(_creature, entry, "", roster))
        elif (ids := [dig(one, "Id") for one in listed(combatants)]) not in fights or dig(entry, "Name"):
            fights.append(ids)
            title = fields.tidy(dig(entry, "Name"))[: fields.MAX_NAME] or "Autosaved"
            for combatant in listed(combatants):
                roster.take(dig(combatant, "StatBlock", "Name"), partial(_creature, combatant, title, roster))
    roster.creatures = add_up(roster.creatures)
    return roster


def _entries(document: object, roster: Roster) -> list[Any]:
    """A backup's keys are `Section.id`, and some of its values are JSON inside strings."""
    if not isinstance(document, dict):
        return listed(document)
    saved = []
    for key in sorted(document, key=lambda key: "AutoSaved" in str(key)):  # last: it often repeats a saved fight
        section, _, item = str(key).removeprefix("ImprovedInitiative.").partition(".")
        if section in _SECTIONS and item:
            try:
                saved.append(parse_json(document[key]) if isinstance(document[key], str) else document[key])
            except TextError as error:
                roster.leave_out(item, error.text)
    return saved or [document]


def _creature(entry: object, encounter: str, roster: Roster) -> Creature:
    block, optional = dig(entry, "StatBlock") or entry, roster.optional
    name = fields.name(dig(entry, "Alias") or dig(block, "Name"))
    dexterity = optional(fields.dexterity_modifier, dig(block, "Abilities", "Dex"))
    legendary = [text for one in listed(dig(block, "LegendaryActions")) for text in listed(one)]
    features = [one for key in ("Actions", "BonusActions", "Reactions", "Traits") for one in listed(dig(block, key))]
    return Creature(
        name,
        fields.size_in(dig(block, "Type")),
        attacks=attacks.from_prose(dig(block, "Actions"), roster, "Content"),
        player=bool(dig(block, "Player")),
        hidden=fields.flag(dig(entry, "Hidden"), "hidden"),
        initiative=(dexterity or 0) + (optional(fields.modifier, dig(block, "InitiativeModifier")) or 0),
        encounter=encounter,
        hp=optional(fields.hit_points, dig(block, "HP", "Value")),
        ac=optional(fields.armour_class, dig(block, "AC", "Value")),
        uses=abilities.counted(
            name,
            abilities.legendary_count(legendary) if legendary else 0,
            (abilities.limited(dig(one, "Name"), fields.tidy(dig(one, "Usage"))) for one in features),
        ),
    )
