"""Single values as people and bestiaries spell them, in English and Russian."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from kiosk.rosters.creature import RosterError
from kiosk.rules.dice import Size
from kiosk.text import Text

MAX_NAME = 80
MAX_COUNT = 100

_SIZES: dict[Size, str] = {
    "tiny": r"tiny|t|крошечн\w*|крох\w*",
    "small": r"small|sm|s|маленьк\w*|мал|мал[ыао][йяе]|небольш\w*",
    "medium": r"medium|med|m|средн\w*|сред|ср",
    "large": r"large|lg|l|больш\w*|крупн\w*",
    "huge": r"huge|h|огромн\w*",
    "gargantuan": r"gargantuan|grg|garg|g|громадн\w*|исполинск\w*|гигантск\w*|колоссальн\w*",
}
_BLANKS = {"", "-", "--", "n/a", "#n/a", "na", "null", "none", "nan", "н/д"}
YES = {"yes", "y", "true", "1", "x", "х", "+", "✓", "да", "д", "истина"}
_NO = {"no", "n", "false", "0", "нет", "н", "ложь"}
DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u2060\ufeff\xad"))


def tidy(value: object) -> str:
    """Text with ordinary spaces and one spelling for each accented letter. Anything but text or a number is blank."""
    text = str(value) if isinstance(value, str | int | float) else ""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def folded(value: object) -> str:
    """The form in which words are compared."""
    return tidy(value).translate(DASHES).casefold().replace("ё", "е")


def is_blank(value: object) -> bool:
    return not isinstance(value, dict | list) and folded(value) in _BLANKS


def dig(value: object, *keys: str | int) -> Any:
    """The value at a path of keys and indexes, or None where the path ends early. Keys match in any letter case."""
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        elif not isinstance(value, Mapping):
            return None
        elif key in value:
            value = value[key]
        else:
            value = next((item for other, item in value.items() if str(other).strip().lower() == key.lower()), None)
    return value


def listed(value: object) -> list[Any]:
    """The items of a list or the values of a mapping; nothing for anything else."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def name(value: object) -> str:
    text = "".join(letter for letter in tidy(value)[: 2 * MAX_NAME] if unicodedata.category(letter) not in ("Cc", "Cs"))
    if not text:
        raise RosterError("roster.no_name")
    if len(text) > MAX_NAME:
        raise RosterError("roster.long_name", MAX_NAME)
    return text


def size_in(value: object) -> Size | None:
    """The size with which a text starts, as in "Medium swarm of Tiny beasts"."""
    text = folded(value)
    return next((size for size, spelt in _SIZES.items() if re.match(rf"(?:{spelt})(?![\w'’-])", text)), None)


def size(value: object) -> Size | None:
    found = size_in(value)
    if found is None and not is_blank(value):
        raise RosterError("roster.bad_size", tidy(value)[:30])
    return found


def number(value: object, what: str, low: int, high: int) -> int | None:
    """A whole number, or None for a blank. Spreadsheets write 3 as `3.0`, `3,00` or `3E+00`."""
    if is_blank(value):
        return None
    text = folded(value).replace(" ", "")
    spelt = re.fullmatch(r"[+-]?\d{1,9}(?:[.,]0{1,2}|(?:[.,]\d{1,15})?e\+?\d{1,2})?", text)
    found = float(text.replace(",", ".")) if spelt else None
    if found is None or not found.is_integer() or not low <= found <= high:
        raise RosterError("roster.bad_number", Text(f"roster.field.{what}"), low, high, tidy(value)[:30])
    return int(found)


def count(value: object) -> int | str:
    """How many: a number, or dice such as `1d4+1`."""
    text = re.sub(r"^[xх×]|(?:[xх×]|шт\.?)$", "", folded(value).replace(" ", ""))
    if dice := re.fullmatch(r"([1-9]\d{0,8})?[dкд]([1-9]\d{0,8})([+-]\d{1,9})?", text):
        if int(dice[1] or 1) * int(dice[2]) + max(0, int(dice[3] or 0)) > MAX_COUNT:
            raise RosterError("roster.big_count", text, MAX_COUNT)
        return f"{dice[1] or 1}d{dice[2]}{dice[3] or ''}"
    found = number(text if text else value, "count", 0, MAX_COUNT)
    return 1 if found is None else found


def flag(value: object, what: str) -> bool:
    text = folded(value)
    if text not in YES | _NO | _BLANKS:
        raise RosterError("roster.bad_flag", Text(f"roster.field.{what}"), tidy(value)[:30])
    return text in YES


def modifier(value: object) -> int | None:
    return number(value, "initiative", -99, 99)


def dexterity_modifier(score: object) -> int | None:
    found = number(tidy(score).partition("(")[0], "dexterity", 0, 99)
    return None if found is None else (found - 10) // 2
