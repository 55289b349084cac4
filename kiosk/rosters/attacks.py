"""Finds attacks and their damage in stat-block prose and in typed cells."""

import re
from collections.abc import Iterable

from kiosk.rosters import fields
from kiosk.rosters.creature import RosterError
from kiosk.rules.commands import Attack
from kiosk.rules.dice import parse_damage

MAX_ATTACKS = 40
PUNCTUATION = " :=(–—-"
"""What people put between a name and its number."""
_MAX_PROSE, _MAX_CELL = 2000, 500

_DIE = r"(?:(?<!\d)\d+ ?[dкд]|(?<!\w)[dкд]) ?\d[\do]*(?!\w)"  # bestiaries hold typos such as "1 d6" and "3d1O"
_ROLL = re.compile(rf"{_DIE}(?: ?[+-] ?(?:{_DIE}|\d+))*")
_FLAT = re.compile(r"(?<!\d)(\d+) (?:\(\d+\) )?(?:\w+ )?(?:damage|урон)")
_HIT = re.compile(r"(?:hit|попадание) ?:")
_IS_ATTACK = re.compile(r"attack(?: roll)? ?:|to hit|атака[\w ]{0,20}:|к попаданию")
_NOT_MELEE_WEAPON = re.compile(r"^\W*(?:ranged|дальнобойн)|spell attack|атака заклинанием")
_TYPED_AS_RANGED = re.compile(r"\b(?:ranged|spell|\w*bow|sling|дальн\w*|заклин\w*|лук|арбалет|праща)\b")
_RECHARGE = re.compile(r"\s*\((?:recharge|costs|\d+/day|перезарядка)[^)]*\)", re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]{0,80}>|[*_]")


def damage(text: str) -> str | None:
    """The first roll in a text, in its plain spelling: `1к8 + 3` gives `1d8+3`."""
    match = _ROLL.search(fields.folded(text))
    if match is None:
        return None
    return checked(match[0].replace("o", "0"))


def checked(roll: str) -> str:
    return str(parse_damage(roll))


def from_prose(actions: object, text_key: str = "desc") -> tuple[Attack, ...]:
    """The attack rolls among a stat block's actions. Saving throws and attacks with no damage are left out."""
    found = []
    for action in fields.listed(actions):
        text = fields.folded(_MARKUP.sub("", fields.tidy(fields.dig(action, text_key))[:_MAX_PROSE]))
        hit = _HIT.search(text)
        if _IS_ATTACK.search(text) and (roll := _damage_on_hit(text[hit.end() :] if hit else text)):
            found.append(named(fields.dig(action, "name"), roll, ranged=bool(_NOT_MELEE_WEAPON.search(text))))
    return distinct(found)


def _damage_on_hit(text: str) -> str | None:
    sentence = re.split(r"\. (?=\D)", text)[0]
    flat, dice = _FLAT.search(sentence), _ROLL.search(sentence)
    if flat and (dice is None or flat.start() < dice.start()):
        return checked(flat[1])
    return damage(sentence)


def named(name: object, roll: str, ranged: bool) -> Attack:
    """`ranged` is for spells too: neither can be restrained."""
    label = _RECHARGE.sub("", fields.tidy(name)[:200]).strip(" .*_") or roll
    return Attack(label=fields.name(label), damage=(roll,), ranged=ranged)


def sounds_ranged(text: str) -> bool:
    return bool(_TYPED_AS_RANGED.search(fields.folded(text)))


def split(cell: str) -> list[str]:
    """The items of a typed list, whichever mark parts them outside brackets."""
    if len(cell) > _MAX_CELL:
        raise RosterError("roster.long_cell", _MAX_CELL)
    return [item for part in re.split(r"[;,|/\n](?![^()]{0,80}\))", cell) if (item := fields.tidy(part))]


def from_cell(cell: str) -> list[Attack]:
    """Typed attacks, such as `Greatclub 2d8+4; Javelin: 2d6`. Damage alone is an attack named after it."""
    if fields.is_blank(cell):
        return []
    found, unfinished = [], ""
    for part in split(cell):
        text = fields.tidy(f"{unfinished} {part}")
        spelt = (
            text.replace("İ", "I").lower().translate(fields.DASHES)
        )  # İ would lower to two letters, and shift the rest
        match = _ROLL.search(spelt) or re.search(r"(?<![\w+.-])\d+(?=(?: [^\W\d]+){0,2} ?\)?$)", spelt)
        unfinished = "" if match else text
        if match:
            roll = damage(match[0]) or checked(match[0])
            label = re.sub(r"\b\d+ ?\($", "", text[: match.start()]).rstrip(PUNCTUATION)
            found.append(named(label or text[match.end() :].strip(" ()"), roll, sounds_ranged(text)))
    if unfinished:
        raise RosterError("roster.no_damage", unfinished[:40])
    return found


def distinct(attacks: Iterable[Attack]) -> tuple[Attack, ...]:
    """Drops repeats, and numbers different attacks that share a name."""
    kept: dict[str, Attack] = {}
    for attack in dict.fromkeys(attacks):
        if len(kept) == MAX_ATTACKS:
            raise RosterError("roster.many_attacks", MAX_ATTACKS)
        names = (attack.label, *(f"{attack.label} {place}" for place in range(2, len(kept) + 2)))
        free = next(name for name in names if name not in kept)
        kept[free] = attack.model_copy(update={"label": free})
    return tuple(kept.values())
