"""Finds attacks and their damage in stat-block prose and in typed cells."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

from kiosk.rosters import fields, markup
from kiosk.rosters.creature import Roster, RosterError
from kiosk.rules.commands import Attack
from kiosk.rules.dice import parse_damage
from kiosk.text import Text

MAX_ATTACKS = 40
PUNCTUATION = " :=(–—-"
"""What people put between a name and its number."""
_MAX_PROSE, _MAX_CELL = 4000, 500
Spell = Literal["cantrip", "spell"] | None

_DIE = r"(?:(?<!\d)\d+ ?[dкд]|(?<!\w)[dкд]) ?\d[\do]*(?!\w)"  # bestiaries hold typos such as "1 d6" and "3d1O"
_ROLL = re.compile(rf"{_DIE}(?: ?[+-] ?(?:{_DIE}|\d+))*")
_FLAT = re.compile(r"(?<!\d)(\d+) (?:\(\d+\) )?(?:\w+ )?(?:damage|урон)")
_HIT = re.compile(r"(?:hit|попадание) ?:")
_IS_ATTACK = re.compile(r"attack(?: roll)? ?:|to hit|атака[\w ]{0,20}:|к попаданию")
_RANGED = re.compile(r"^\W*(?:ranged|дальнобойн)")
_SPELL_ATTACK = re.compile(r"spell attack|атака заклинанием")
_TYPED_AS_RANGED = re.compile(r"\b(?:ranged|\w*bow|sling|дальн\w*|лук|арбалет|праща)\b")
_RECHARGE = re.compile(r"\s*\((?:recharge|costs|\d+/day|перезарядка)[^)]*\)", re.IGNORECASE)
_CANTRIP = re.compile(
    r"\b(?:cantrip|fire ?bolt|eldritch blast|ray of frost|chill touch|shocking grasp|produce flame|thorn whip"
    r"|sacred flame|toll the dead|vicious mockery|acid splash|poison spray|starry wisp|sorcerous burst"
    r"|заговор|огненный снаряд|мистический заряд|луч холода|леденящее прикосновение|электрошок|священное пламя)\b"
)
_SPELL = re.compile(
    r"\b(?:spell|guiding bolt|scorching ray|inflict wounds|chromatic orb|witch bolt|acid arrow|ray of sickness"
    r"|magic missile|fireball|burning hands|заклин\w*|направленный снаряд|палящий луч|волшебная стрела|огненный шар)\b"
)
_NAMED_PROSE = re.compile(
    r"([^.:;\n]{1,80})[.:] *(?=(?:melee|ranged)[a-z ]{0,20} attack(?: roll)?:"
    r"|(?:рукопашная|дальнобойная)[\w ]{0,20} атака)",
    re.IGNORECASE,
)
_DETAILS = re.compile(
    r"[+-]\d+ (?:to hit|к попаданию)|\b(?:reach|range) \d+(?:/\d+)?(?: ?(?:ft|feet)\b\.?)?"
    r"|\bone (?:target|creature)\.?|\bhit:",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"[+-]\d+|(?:(?:piercing|slashing|bludgeoning|damage|melee|ranged|spell|cantrip|[xх×]\d) ?)+"
)


def has_dice(text: str) -> bool:
    return bool(_ROLL.search(fields.folded(text[:_MAX_PROSE])))


def formula(value: object) -> str | None:
    """The dice or the flat number in another tool's damage formula."""
    text = fields.tidy(value)[:200]
    flat = re.match(r"\d+", text)
    return damage(text) or (checked(flat[0]) if flat else None)


def damage(text: str) -> str | None:
    """The first roll in a text, in its plain spelling: `1к8 + 3` gives `1d8+3`."""
    match = _ROLL.search(fields.folded(text))
    if match is None:
        return None
    return checked(match[0].replace("o", "0"))


def checked(roll: str) -> str:
    return str(parse_damage(roll))


def from_prose(actions: object, roster: Roster, text_key: str = "desc") -> tuple[Attack, ...]:
    """The attack rolls among a stat block's actions. Saving throws and attacks with no damage are left out."""
    pairs = ((fields.dig(action, "name"), fields.dig(action, text_key)) for action in fields.listed(actions))
    return distinct(filter(None, (roster.optional(from_action, *pair) for pair in pairs)))


def from_action(name: object, prose: object) -> Attack | None:
    text = fields.folded(markup.plain_prose(fields.tidy(prose)[:_MAX_PROSE]))
    hit = _HIT.search(text)
    opening, outcome = (text[: hit.end()], text[hit.end() :]) if hit else (text, text)
    if not hit:
        outcome = re.sub(r"\b1?d20(?: ?[+-] ?\d+)?", "", outcome)  # the roll to hit
    if not _IS_ATTACK.search(text) or not (roll := _damage_on_hit(outcome)):
        return None
    spell = spell_kind(opening[:120] if "cantrip" in opening[:120] else "") or (
        "spell" if _SPELL_ATTACK.search(opening) else None
    )
    if not hit and spell and re.search(r"spell attacks", text):  # a list of spells, with its bonus to hit
        return None
    return named(name, roll, bool(_RANGED.search(text)), spell, is_weapon="weapon attack" in opening)


def _damage_on_hit(text: str) -> str | None:
    sentence = re.split(r"\. (?=\D)", text)[0]
    flat, dice = _FLAT.search(sentence), _ROLL.search(sentence)
    if flat and (dice is None or flat.start() < dice.start()):
        return checked(flat[1])
    return damage(sentence)


def named(name: object, roll: str, ranged: bool, spell: Spell = None, is_weapon: bool = False) -> Attack:
    """A name can show that it is a cantrip or a spell, unless the file says that it is a weapon."""
    label = _RECHARGE.sub("", fields.plain(name)).strip(" .*_")[: fields.MAX_NAME].strip() or roll
    by_name = None if is_weapon else spell_kind(label)
    spell = "cantrip" if "cantrip" in (spell, by_name) else spell or by_name
    return Attack(label=label, damage=(roll,), ranged=ranged or bool(spell), spell=spell)


def spell_kind(text: str) -> Spell:
    words = fields.folded(text)
    return "cantrip" if _CANTRIP.search(words) else "spell" if _SPELL.search(words) else None


def sounds_ranged(text: str) -> bool:
    return bool(_TYPED_AS_RANGED.search(fields.folded(text)))


def split(cell: str) -> list[str]:
    """The items of a typed list, whichever mark parts them outside brackets."""
    cell = markup.without_links(cell[:_MAX_PROSE])
    if len(cell) > _MAX_CELL:
        raise RosterError("roster.long_cell", _MAX_CELL)
    return [item for part in re.split(r"[;,|/\n](?![^()]{0,80}\))", cell) if (item := fields.tidy(part))]


def from_cell(cell: str, warn: Callable[[Text], None], hint: str = "") -> list[Attack]:
    """Typed attacks, such as `Greatclub 2d8+4; Javelin: 2d6`, or a stat block's actions pasted whole.

    Damage alone is an attack named after it. `hint` may say that they are spells or cantrips.
    """
    if fields.is_blank(cell):
        return []
    cell = markup.without_links(cell[:_MAX_PROSE])
    if pasted := _NAMED_PROSE.split(markup.plain_prose(cell))[1:]:
        return [attack for pair in zip(pasted[::2], pasted[1::2], strict=True) if (attack := from_action(*pair))]
    found, without_dice = [], []
    for text in map(fields.plain, split(_DETAILS.sub("", cell))):
        spelt = text.replace("İ", "I").lower().translate(fields.DASHES)  # İ would lower to two letters
        match = _ROLL.search(spelt) or re.search(r"(?<![\w+.-])\d+(?=(?: [^\W\d]+){0,2} ?\)?$)", spelt)
        if match is None or (match[0].isdigit() and re.fullmatch(r"\d \w+s", spelt)):
            if text.strip(PUNCTUATION + ".)") and not _AFTERTHOUGHT.fullmatch(spelt):
                without_dice.append(text)
            continue
        label = re.sub(r"\b\d+ ?\($", "", text[: match.start()]).rstrip(PUNCTUATION + ",")
        if not label and without_dice:  # `Bite, 1d6`
            label = without_dice.pop().rstrip(PUNCTUATION)
        roll, words = damage(match[0]) or checked(match[0]), f"{hint} {label} {text}"
        found.append(named(label or text[match.end() :].strip(" ()"), roll, sounds_ranged(words), spell_kind(words)))
    for text in without_dice:
        warn(Text("roster.no_damage", (text[:40],)))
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
