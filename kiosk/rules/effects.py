"""Effects: how long they last, and when they end."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import filterfalse

from kiosk.rules.errors import RuleError
from kiosk.rules.state import ActiveEffect, Fight, folded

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


def started(fight: Fight, effect: ActiveEffect) -> Fight:
    """The same label on the same owner starts afresh."""
    others = _without(fight.effects, effect)
    if len(others) >= MAX_EFFECTS:
        raise RuleError("many_effects", limit=MAX_EFFECTS)
    return replace(fight, effects=(*others, effect), lapsed=_without(fight.lapsed, effect))


def dispelled(fight: Fight, owner: str | None, label: str) -> Fight:
    others = _without(fight.effects, ActiveEffect(label, owner))
    if len(others) == len(fight.effects):
        raise RuleError("no_effect", label=label)
    return replace(fight, effects=others)


def _without(effects: tuple[ActiveEffect, ...], one: ActiveEffect) -> tuple[ActiveEffect, ...]:
    return tuple(each for each in effects if each.owner != one.owner or folded(each.label) != folded(one.label))


def ended(fight: Fight, ends: Callable[[ActiveEffect], bool]) -> Fight:
    """Ends these for good, the lapsed ones included."""
    effects = tuple(each for each in fight.effects if not ends(each))
    return replace(fight, effects=effects, lapsed=tuple(each for each in fight.lapsed if not ends(each)))


def turns_started(fight: Fight, ids: Collection[str]) -> Fight:
    """What waited for these turns lapses. What had lapsed for a turn that is no longer up returns."""

    def lapses(effect: ActiveEffect) -> bool:
        return effect.until in ids and effect.armed and effect.edge == "start"

    every = (*fight.effects, *fight.lapsed)
    return replace(fight, effects=tuple(filterfalse(lapses, every)), lapsed=tuple(filter(lapses, every)))


def turns_taken(fight: Fight, ids: Collection[str]) -> Fight:
    if not any(each.until in ids for each in (*fight.effects, *fight.lapsed)):
        return fight
    fight = ended(fight, lambda each: each.until in ids and each.armed)
    effects = (replace(each, armed=True) if each.until in ids else each for each in fight.effects)
    return replace(fight, effects=tuple(effects))


def turns_lost(fight: Fight, ids: Collection[str]) -> Fight:
    """What waited for those turns now ends with the round."""
    every = (*fight.effects, *(each for each in fight.lapsed if each.until in ids))
    effects = (replace(each, until=None, rounds=1) if each.until in ids else each for each in every)
    return replace(fight, effects=tuple(effects), lapsed=tuple(each for each in fight.lapsed if each.until not in ids))


def with_steps(fight: Fight) -> Fight:
    """Brings each combatant's `effect_steps` up to date."""
    steps: Counter[str | None] = Counter()
    for effect in fight.effects:
        if effect.steps:
            steps[effect.owner] += effect.steps
    stale = (each for each in fight.combatants if each.effect_steps != steps.get(each.id, 0))
    return fight.updated(replace(each, effect_steps=steps[each.id]) for each in stale)


def ticked(fight: Fight, rounds: int = 1) -> Fight:
    left = (each for each in fight.effects if each.rounds is None or each.rounds > rounds)
    effects = (each if each.rounds is None else replace(each, rounds=each.rounds - rounds) for each in left)
    return replace(fight, effects=tuple(effects))
