"""Single values as people and bestiaries spell them, in English and Russian."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from kiosk.rosters import markup
from kiosk.rosters.creature import RosterError
from kiosk.rules.dice import Size
from kiosk.text import Text

MAX_NAME = 80
MAX_COUNT = 100
MAX_LINK = 500

_SIZES: dict[Size, str] = {
    "tiny": r"tiny|t|fine|diminutive|крошечн\w*|крох\w*",
    "small": r"small|sm|s|маленьк\w*|мал|мал[ыао][йяе]|небольш\w*",
    "medium": r"medium|med|m|средн\w*|сред|ср",
    "large": r"large|lg|l|больш\w*|крупн\w*",
    "huge": r"huge|h|огромн\w*",
    "gargantuan": r"gargantuan|colossal|grg|garg|g|громадн\w*|исполинск\w*|гигантск\w*|колоссальн\w*",
}
_BLANKS = {"", "-", "--", "n/a", "#n/a", "na", "null", "none", "nan", "?", "н/д"}
YES = {"yes", "y", "true", "1", "x", "х", "+", "✓", "✔", "✅", "☑", "да", "д", "истина"}
NO = {"no", "n", "false", "0", "нет", "н", "ложь", "✗", "❌", "☐"}
DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200e\u200f\u2060\ufeff\xad"))


def tidy(value: object) -> str:
    """Text with ordinary spaces and one spelling for each accented letter. Anything but text or a number is blank."""
    text = str(value) if isinstance(value, str | int | float) else ""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def folded(value: object) -> str:
    """The form in which words are compared."""
    return unicodedata.normalize("NFKC", tidy(value)).translate(DASHES).casefold().replace("ё", "е")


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


def plain(value: object) -> str:
    """As `tidy`, without links, emphasis or control characters."""
    text = tidy(markup.plain_name(tidy(value)[:MAX_LINK]))
    return text if text.isprintable() else "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cs"))


def few(names: Sequence[str]) -> str:
    """A list short enough to show."""
    return ", ".join(name[:40] for name in names[:15]) + (", …" if len(names) > 15 else "")


def name(value: object) -> str:
    text = plain(value)
    if not text:
        raise RosterError("roster.no_name")
    if len(text) > MAX_NAME:
        raise RosterError("roster.long_name", MAX_NAME)
    return text


def size_in(value: object) -> Size | None:
    """The size with which a text starts, as in "Medium swarm of Tiny beasts"."""
    text = folded(plain(value))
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
    text = folded(plain(value)).replace(" ", "")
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


def is_flag(value: object) -> bool:
    return folded(value) in YES | NO | _BLANKS


def flag(value: object, what: str) -> bool:
    if not is_flag(value):
        raise RosterError("roster.bad_flag", Text(f"roster.field.{what}"), tidy(value)[:30])
    return folded(value) in YES


def modifier(value: object) -> int | None:
    """`+2`, `d20+2`, or a stat block's `+2 (12)`."""
    text = re.sub(r"^1?[dк]20 ?(?=[+-])", "", folded(plain(value)).partition("(")[0])
    return number(text or value, "initiative", -99, 99)


def dexterity_modifier(value: object) -> int | None:
    """From a score such as `14` or `14 (+2)`. A number with a sign is the modifier itself."""
    text = folded(plain(value)).partition("(")[0]
    found = number(text, "dexterity", -10, 99)
    return found if found is None or text[0] in "+-" else (found - 10) // 2


def hit_points(value: object) -> int | None:
    """`22`, `22 (5d8)`, the greater of `9/22`, or the average of `5d8`."""
    text = re.sub(r"(?<=\d)[, .](?=\d{3}\b)", "", folded(plain(value)))
    if dice := re.fullmatch(r"(\d{1,3}) ?[dкд](\d{1,3})(?: ?([+-]) ?(\d{1,4}))?", text):
        return max(1, int(dice[1]) * (int(dice[2]) + 1) // 2 + int(f"{dice[3] or ''}{dice[4] or 0}"))
    return number(_leading(re.sub(r"^\d+ ?/ ?(?=\d+$)", "", text)) or value, "hp", 0, 99_999) or None


def armour_class(value: object) -> int | None:
    """`15`, or `15 (leather armor, shield)`."""
    return number(_leading(folded(plain(value))) or value, "ac", 0, 99) or None


def _leading(text: str) -> str:
    found = re.match(r"\d+(?=$| ?[(;]|, | [^\W\d]{2})", text)
    return found[0] if found else ""
