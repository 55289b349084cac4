"""Effects: how long they last, and when they end."""

import re
from collections.abc import Collection
from dataclasses import replace

from kiosk.rules.errors import RuleError
from kiosk.rules.state import Fight, Running

MAX_EFFECTS = 1000
_DURATION = re.compile(r"([0-9]{1,6})? ?([^\W\d]*)\.?")
_ROUNDS = r"|r|rds?|rounds?|р|раунд(а|ов)?"
_SECONDS = {
    r"s|secs?|seconds?|с|сек|секунд[аыу]?": 1,
    r"m|mins?|minutes?|м|мин|минут[аыу]?": 60,
    r"h|hrs?|hours?|ч|час(а|ов)?": 3600,
    r"days?|день|дня|дней": 86400,
}


def rounds_of(duration: str, rounds_a_minute: int) -> int:
    """Reads `2 rounds`, `1 minute`, `8 часов` and a bare count of rounds. Part of a round counts as one."""
    found = _DURATION.fullmatch(" ".join(duration.lower().split()))
    if found and (found[1] or found[2]) and (count := int(found[1] or 1)):
        if re.fullmatch(_ROUNDS, found[2]):
            return count
        for unit, seconds in _SECONDS.items():
            if re.fullmatch(unit, found[2]):
                return -(-count * seconds * rounds_a_minute // 60)
    raise RuleError("bad_duration", text=repr(duration))


def started(fight: Fight, effect: Running) -> Fight:
    """The same label on the same owner starts afresh."""
    others = _without(fight, effect.owner, effect.label)
    if len(others) >= MAX_EFFECTS:
        raise RuleError("many_effects", limit=MAX_EFFECTS)
    return replace(fight, effects=(*others, effect))


def dispelled(fight: Fight, owner: str | None, label: str) -> Fight:
    others = _without(fight, owner, label)
    if len(others) == len(fight.effects):
        raise RuleError("no_effect", label=label)
    return replace(fight, effects=others)


def _without(fight: Fight, owner: str | None, label: str) -> tuple[Running, ...]:
    return tuple(each for each in fight.effects if (each.owner, each.label.casefold()) != (owner, label.casefold()))


def turns_started(fight: Fight, ids: Collection[str]) -> Fight:
    left = tuple(each for each in fight.effects if not (each.until in ids and each.armed and each.edge == "start"))
    return fight if len(left) == len(fight.effects) else replace(fight, effects=left)


def turns_taken(fight: Fight, ids: Collection[str]) -> Fight:
    left = (each for each in fight.effects if not (each.until in ids and each.armed))
    return replace(fight, effects=tuple(replace(each, armed=True) if each.until in ids else each for each in left))


def turns_lost(fight: Fight, ids: Collection[str]) -> Fight:
    """What waited for those turns now ends with the round."""
    effects = (replace(each, until=None, rounds=1) if each.until in ids else each for each in fight.effects)
    return replace(fight, effects=tuple(effects))


def ticked(fight: Fight, rounds: int = 1) -> Fight:
    left = (each for each in fight.effects if each.rounds is None or each.rounds > rounds)
    effects = (each if each.rounds is None else replace(each, rounds=each.rounds - rounds) for each in left)
    return replace(fight, effects=tuple(effects))
