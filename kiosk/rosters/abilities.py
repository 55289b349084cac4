"""Finds the abilities that are counted: legendary actions, recharges and uses a day."""

import re
from collections.abc import Iterable

from kiosk.rosters import fields
from kiosk.rules.commands import Use
from kiosk.text import word

MAX_USES = 20
USUAL_LEGENDARY = 3
_RECHARGE = re.compile(r"(?:recharge|перезарядка):? ?([1-6])\b")
_DAILY = re.compile(r"\b([1-9]\d?) ?/ ?(?:day|long rest|short rest|rest|день)|recharges? after|перезаряжается после")
_LEGENDARY = re.compile(r"\b([1-9]) (?:legendary action|легендарных действ)|legendary actions?(?: uses:| \() ?([1-9])")


def limited(name: object, usage: str = "") -> Use | None:
    """`Fire Breath (Recharge 5-6)` or `Enslave (3/Day)`. Some formats give the part in brackets apart, as `usage`."""
    text = fields.plain(name)
    words, label = fields.folded(f"{text} {usage[:80]}"), text.partition("(")[0].strip(" .:")[: fields.MAX_NAME]
    if label and (recharge := _RECHARGE.search(words)):
        return Use(label=label, refill="roll", on=int(recharge[1]))
    if label and (daily := _DAILY.search(words)):
        return Use(label=label, most=min(int(daily[1] or 1), MAX_USES), refill="never")
    return None


def legendary_count(texts: Iterable[object]) -> int:
    """How many legendary actions these texts grant, or else the usual number."""
    stated = next(filter(None, (_LEGENDARY.search(fields.folded(text)[:400]) for text in texts)), None)
    return int(stated[1] or stated[2]) if stated else USUAL_LEGENDARY


def counted(name: object, legendary: int, uses: Iterable[Use | None]) -> tuple[Use, ...]:
    """A creature's counters, with its legendary actions first and labelled in the language of its name."""
    language = "ru" if re.search("[а-я]", fields.folded(name)) else "en"
    first = [Use(label=word("roster.legendary", language), most=legendary)] if legendary else []
    return tuple({use.label: use for use in (*first, *uses) if use}.values())[:MAX_USES]
