"""What a table's columns mean, from their headers in English or Russian and, where those are unclear, their cells."""

import re
from functools import lru_cache
from statistics import mean

from kiosk.rosters import attacks, fields
from kiosk.text import Text

HEADER_WITHIN, MAX_COLUMNS = 30, 200

_HERO = "party members?|player characters?|pcs?|hero(?:es)?|adventurers?|геро[йи]"
_WHO = (
    "(?:creature|monster|character|char|combatant|npc|foe|mob|participant|fighter)s?|(?:enem|entit|adversar)(?:y|ies)"
    "|существ[оа]|монстры?|персонаж[и]?|противник|враг"
)
_INIT = "(?:init|ini|initiative|инициатив[аыеу]|иниц)"
_DEX = "(?:dex|dexterity|ловкост[ьи]|лов|лвк)"
_MOD = "(?:mod|modifier|bonus|adj|модификатор|мод|бонус(?: к)?)"
_HP = "(?:hp|hit ?points?|health|hits|хиты|хитов|хп|оз|пз|здоровье|очки здоровья)"
_MAX = "(?:max|maximum|total|avg|average|base|starting|макс|максимум)"
_MEANINGS = {
    "name": f"names?|(?:{_WHO}|display|full|token|unit)(?: s)? ?name|name of (?:the )?(?:{_WHO})"
    "|имя(?: (?:персонажа|существа|монстра))?|название(?: (?:существа|монстра))?",
    "hero name": f"(?:{_HERO})(?: s)? ?name|имя героя",
    "creature": _WHO,
    "hero": _HERO,
    "player": "players?(?: s)?(?: ?name)?|played by|is ?(?:player|pc)|игрок|имя игрока",
    "side": "side|type|team|kind|pc npc|сторона|тип",
    "size": f"(?:(?:{_WHO}) )?size(?: category| class)?|размер",
    "count": f"count|number|num|qty|quantity|amount|how many|(?:number |no )?appearing|(?:(?:number|no) )?of (?:{_WHO})"
    "|количество|кол ?во|кол|число",
    "attack": "(?:(?:main|primary|secondary|melee|ranged) )?(?:attack|atk|weapon)s?(?: ?name)?|атак[аи]|оружие",
    "damage": "(?:(?:attack|atk|weapon|melee|ranged) )?(?:damage|dmg)(?: ?(?:dic?e|roll))?|урон|кость урона",
    "actions": "actions?|действия",
    "spells": "spells?(?: attacks?)?|заклинани[ея]",
    "cantrips": "cantrips?|заговоры?",
    "hidden": "(?:is )?hidden|скрыт(?:ый|о|а)?",
    "bonus": f"{_INIT} ?{_MOD}|{_MOD} (?:to )?{_INIT}",
    "rolled": f"{_INIT} (?:roll|rolled|total|result|order|score|count)|(?:rolled|total|current|бросок) {_INIT}"
    "|roll|d roll|бросок",
    "initiative": _INIT,
    "modifier": "mod|modifier|bonus|модификатор|бонус",
    "dex modifier": f"{_DEX} ?{_MOD}|{_MOD} {_DEX}",
    "dex score": f"{_DEX} ?(?:score|value|stat)|значение {_DEX}",
    "dexterity": _DEX,
    "max hp": f"{_MAX} ?{_HP}|{_HP} ?{_MAX}",
    "hp": _HP,
    "current hp": f"(?:current|cur|текущие) ?{_HP}|{_HP} (?:current|left)",
    "ac": "ac|armou?r(?: ?class)?|кд|кб|класс (?:доспеха|брони)",
    "legendary": "(?:is )?legendary(?: actions?)?|легендарные(?: действия)?",
    "recharge": "recharges?|uses|перезарядка",
    "steps": "steps?|шаги?|ступени",
    "ap": "ap|action ?points|од|очки действи[йя]",
    "mental": "mental(?: ?points)?|mp|мод|ментальные(?: очки| од)?",
    "costs": "(?:action )?costs?|стоимость|цены",
    "mental costs": "mental ?costs?|ментальная стоимость|ментальные цены",
    "encounter": "encounter(?: name)?|столкновение|сцена",
}
NAMES = ("name", "hero name", "creature", "hero")
_GIVES_WAY_TO = {
    "initiative": {"bonus", "modifier"},
    "modifier": {"bonus"},
    "hp": {"max hp"},
    "current hp": {"max hp", "hp"},
    "dexterity": {"dex modifier", "dex score"},
}
_OF_CREATURES = {"size", "hp", "max hp", "initiative", "bonus", "dexterity", "ap"}
_OF_A_GAME = {"attack", "bonus", "dexterity", "dex modifier", "dex score"}
_GAME_WORDS = re.compile(
    r"cr|challenge(?: rating)?|race|class|alignment|xp|str|wis|notes?|класс|раса|опасность|заметки"
)
_OTHER_THINGS = re.compile(r"school|casting time|components|rarity|price|weight|e ?mail|phone|школа|цена|вес|телефон")
_ABILITY = re.compile(
    r"str(?:ength)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?|сила?|тел|инт|мдр|хар"
)
_ROLLED_FROM, _ROLLED_BESIDE_DEXTERITY = 8, 5.5
"""A d20 roll averages 10.5 and a modifier about 2, so a column of initiative that averages this much was rolled."""


@lru_cache(maxsize=4096)
def meaning(header: str) -> str:
    """Blank for a column that is not understood."""
    if len(header) > 80 or re.search(r"[=<>{};|]|: *\S", fields.plain(header)):  # a line of some other kind of file
        return ""
    spellings = (_words(header), _words(header.partition("(")[0]))
    return next((key for words in spellings for key, spelt in _MEANINGS.items() if re.fullmatch(spelt, words)), "")


def _words(header: str) -> str:
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", fields.plain(header))
    return " ".join(re.findall(r"[^\W\d_]+", fields.folded(parted)))


def header_score(cells: list[str]) -> int:
    """How many kinds of column a row names, if it could be a header."""
    found = {meaning(cell) for cell in cells[:MAX_COLUMNS]} - {""}
    return len(found) if found & {*NAMES} or ("player" in found and len(found) > 1) else 0


def is_about_creatures(header: list[str]) -> bool | None:
    """Whether the header alone shows a list of creatures, or of something else. None if it does not tell."""
    found, words = {meaning(cell) for cell in header}, [_words(cell) for cell in header]
    if any(map(_OTHER_THINGS.fullmatch, words)) and not found & _OF_CREATURES:
        return False
    if found & _OF_A_GAME or any(
        _GAME_WORDS.fullmatch(one) or re.match(rf"(?:{_WHO}|{_HERO})\b", one) for one in words
    ):
        return True
    return None


def settle(header: list[str], rows: list[list[str]]) -> tuple[list[str], list[Text]]:
    """The meaning of each column, and remarks on what was read, skipped and assumed."""
    found, remarks = [meaning(cell) for cell in header], []
    if not {*found} & {*NAMES}:
        found[found.index("player")] = "hero"
    if not {*found} & {"initiative", "rolled"}:  # a plain Bonus could be to anything
        found = ["" if _words(title) in ("bonus", "бонус") else kind for title, kind in zip(header, found, strict=True)]
    for place, kind in enumerate(found):
        cells = _cells(rows, place) if kind else []
        if kind == "rolled" or _GIVES_WAY_TO.get(kind, set()) & {*found}:
            found[place] = ""
        elif kind == "initiative" and _looks_rolled(cells, bool({*found} & {"dexterity", "dex modifier", "dex score"})):
            found[place] = ""
            remarks.append(Text("roster.looks_rolled", (fields.plain(header[place]),)))
        elif kind == "dexterity" and _looks_like_modifiers(cells, header, rows):
            found[place] = "dex modifier"
            remarks.append(Text("roster.looks_modifier", (fields.plain(header[place]),)))
        elif kind in ("actions", "spells", "cantrips") and not any(map(attacks.has_dice, cells)):
            found[place] = ""
        elif kind in ("creature", "hero") and cells and all(map(fields.is_flag, cells)):
            found[place] = "player" if kind == "hero" else ""
    titles = [(fields.plain(cell), kind) for cell, kind in zip(header, found, strict=True) if cell.strip()]
    lists = [Text("roster.columns_read", (fields.few([title for title, kind in titles if kind]),))]
    if skipped := [title for title, kind in titles if not kind]:
        lists.append(Text("roster.columns_skipped", (fields.few(skipped),)))
    return found, lists + remarks


def _cells(rows: list[list[str]], place: int) -> list[str]:
    return [row[place].strip() for row in rows if place < len(row) and not fields.is_blank(row[place])]


def _numbers(cells: list[str]) -> tuple[list[int], bool]:
    """Those with no sign, and whether any has one."""
    numbers = [fields.folded(cell).partition("(")[0].strip() for cell in cells]
    unsigned = [int(whole[1]) for cell in numbers if (whole := re.fullmatch(r"(\d{1,3})(?:[.,]\d+)?", cell))]
    return unsigned, any(cell[:1] in ("+", "-") for cell in numbers)


def _looks_rolled(cells: list[str], beside_dexterity: bool) -> bool:
    """A sheet that gives Dexterity has less need of a bonus, so lower numbers are enough there."""
    unsigned, signed = _numbers(cells)
    least = _ROLLED_BESIDE_DEXTERITY if beside_dexterity and len(unsigned) > 1 else _ROLLED_FROM
    return bool(unsigned) and not signed and mean(unsigned) >= least


def _looks_like_modifiers(cells: list[str], header: list[str], rows: list[list[str]]) -> bool:
    """The other abilities' columns are written in the same way, so they count too."""
    others = [place for place, title in enumerate(header) if _ABILITY.fullmatch(_words(title))]
    unsigned, signed = _numbers(cells + [cell for place in others for cell in _cells(rows, place)])
    return bool(_numbers(cells)[0]) and max(unsigned) <= (9 if signed or 0 in unsigned else 5)
