"""The XML of Fight Club 5e and Game Master 5e: compendiums, campaigns and characters."""

from collections import Counter
from functools import partial
from xml.etree.ElementTree import Element

from kiosk.rosters import abilities, attacks, fields
from kiosk.rosters.creature import MAX_CREATURES, Creature, Roster, RosterError, add_up
from kiosk.rosters.source import Source
from kiosk.rules.commands import Attack
from kiosk.text import Text

_ROOTS = {"compendium", "campaign", "characters", "data", "monsters", "monster", "pc", "npc"}
_CREATURES = {"monster", "npc", "pc", "character"}
_STATS = {"size", "dex", "abilities", "hp", "hpmax", "action"}
_RECHARGES = {"short": "recharges after", "long": "recharges after"} | {
    f"d{on}": f"recharge {on}" for on in range(1, 7)
}


def read(source: Source) -> Roster | None:
    root = source.xml
    if root is None or root.tag not in _ROOTS:
        return None
    if sum(element.tag in _CREATURES for element in root.iter()) > MAX_CREATURES:
        raise RosterError("roster.too_many", MAX_CREATURES)
    roster = Roster("fight_club")
    _walk(root, "", roster)
    if not roster.creatures and not roster.problems:
        if root.tag == "compendium":
            raise RosterError("roster.no_monsters")
        return None
    roster.creatures = add_up(roster.creatures)
    if others := Counter(child.tag for child in root if root.tag == "compendium" and child.tag not in _CREATURES):
        roster.remarks.append(Text("roster.xml_skipped", (fields.few([f"{tag} × {n}" for tag, n in others.items()]),)))
    return roster


def _walk(element: Element, encounter: str, roster: Roster) -> None:
    if element.tag in _CREATURES and any(child.tag in _STATS for child in element):
        roster.take(_text(element, "label", "name"), partial(_creature, element, encounter, roster))
    elif element.tag == "combatant" and (base := _text(element, "monster")) and element.find("monster/*") is None:
        roster.take(base, partial(_named, element, base, encounter))
    elif element.tag == "monster" and element.find("name") is not None:
        roster.take(_text(element, "name"), partial(_creature, element, encounter, roster))
    else:
        title = _text(element, "name")[: fields.MAX_NAME] if element.tag == "encounter" else ""
        for child in element:
            _walk(child, title or encounter, roster)


def _text(element: Element, *tags: str) -> str:
    """The text of the first of these tags that has any. A tag may repeat, once for each paragraph."""
    texts = (" ".join("".join(child.itertext()) for child in element.findall(tag)) for tag in tags)
    return next(filter(None, map(fields.tidy, texts)), "")


def _named(combatant: Element, base: str, encounter: str) -> Creature:
    return Creature(fields.name(_text(combatant, "label") or base), encounter=encounter, base=fields.name(base))


def _creature(element: Element, encounter: str, roster: Roster) -> Creature:
    text, optional = partial(_text, element), roster.optional
    name = fields.name(text("label", "name"))
    initiative = optional(fields.modifier, text("init"))
    if initiative is None:
        initiative = optional(fields.dexterity_modifier, text("dex") or fields.dig(text("abilities").split(","), 1))
    legendary = [one for one in element.findall("legendary") if one.get("category") != "lair" and len(one)]
    features = [one for one in element if one.tag in ("trait", "action", "reaction")]
    return Creature(
        name,
        optional(fields.size, text("size", "race/size")),
        attacks=attacks.distinct(filter(None, (optional(_attack, one) for one in element.findall("action")))),
        player=element.tag in ("pc", "character"),
        initiative=initiative,
        encounter=encounter,
        hp=optional(fields.hit_points, text("hpmax", "hp")),
        ac=optional(fields.armour_class, text("ac")),
        uses=abilities.counted(
            name,
            abilities.legendary_count(" ".join(one.itertext()) for one in legendary) if legendary else 0,
            (abilities.limited(_text(one, "name"), _usage(one)) for one in features),
        ),
    )


def _usage(feature: Element) -> str:
    written = fields.folded(_text(feature, "recharge"))
    return _RECHARGES.get(written, written)


def _attack(action: Element) -> Attack | None:
    """The prose says most. Failing that, `<attack>` holds `name|bonus to hit|damage`, with no bonus for a breath."""
    name, prose = _text(action, "name"), _text(action, "text")
    if attack := attacks.from_action(name, prose):
        return attack
    for one in action.findall("attack"):
        label, bonus, roll, *_ = (
            [_text(one, tag) for tag in ("name", "atk", "dmg")] if len(one) else f"{one.text or ''}||".split("|")
        )
        if bonus.strip() and (found := attacks.formula(roll)):
            kind = attacks.spell_kind(prose[:40])
            return attacks.named(name or label, found, attacks.sounds_ranged(f"{name} {prose[:7]}"), kind)
    return None
