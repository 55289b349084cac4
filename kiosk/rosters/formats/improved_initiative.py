"""Improved Initiative: stat blocks, saved encounters and whole backups."""

from functools import partial
from typing import Any

from kiosk.rosters import attacks, fields
from kiosk.rosters.creature import Creature, Roster, add_up
from kiosk.rosters.fields import dig, listed
from kiosk.rosters.source import Source
from kiosk.store.text_files import TextError, parse_json

_SECTIONS = {"Creatures", "PersistentCharacters", "PlayerCharacters", "SavedEncounters", "AutoSavedEncounters"}


def read(source: Source) -> Roster | None:
    roster = Roster()
    entries = _entries(source.json, roster)
    if not any(dig(entry, key) is not None for entry in entries for key in ("Abilities", "StatBlock", "Combatants")):
        return None
    fights: list[list[object]] = []
    for entry in entries:
        combatants = dig(entry, "Combatants")
        if combatants is None:
            roster.take(dig(entry, "Name"), partial(_creature, entry, ""))
        elif (ids := [dig(one, "Id") for one in listed(combatants)]) not in fights or dig(entry, "Name"):
            fights.append(ids)
            title = fields.tidy(dig(entry, "Name"))[: fields.MAX_NAME] or "Autosaved"
            for combatant in listed(combatants):
                roster.take(dig(combatant, "StatBlock", "Name"), partial(_creature, combatant, title))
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


def _creature(entry: object, encounter: str) -> Creature:
    block = dig(entry, "StatBlock") or entry
    dexterity = fields.dexterity_modifier(dig(block, "Abilities", "Dex"))
    return Creature(
        fields.name(dig(entry, "Alias") or dig(block, "Name")),
        fields.size_in(dig(block, "Type")),
        attacks=attacks.from_prose(dig(block, "Actions"), "Content"),
        player=bool(dig(block, "Player")),
        hidden=fields.flag(dig(entry, "Hidden"), "hidden"),
        initiative=(dexterity or 0) + (fields.modifier(dig(block, "InitiativeModifier")) or 0),
        encounter=encounter,
    )
