"""Numbers monsters of one kind so that a hidden one leaves no gap: of four goblins, the hidden one is the fourth.

Only `alias` changes. A combatant keeps the `name` that commands know it by.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count, islice

from kiosk.rules.errors import RuleError
from kiosk.rules.state import Combatant, Fight

_NUMBERED = re.compile(r"(.+ |#)([1-9][0-9]{0,3})")
_GROUP = re.compile(r"(.+) \(([1-9][0-9]{0,3})\)")


def free_names(taken: Collection[str], name: str, how_many: int) -> list[str]:
    """The first of its kind keeps its bare name. Others get the lowest numbers that are free."""
    stem = f"{name[:110]} "
    numbers = {number for other, number in map(_split, taken) if other == stem}
    if how_many == 1 and name not in taken and not numbers:
        return [name]
    return list(islice((f"{stem}{n}" for n in count(1) if n not in numbers), how_many))


def after_joining(fight: Fight, who: Combatant, shown_as: str | None = None) -> Fight:
    """A newcomer in view takes the number that it would have had without the hidden, from one of them if need be."""
    if shown_as is not None:
        return _shown_as(fight, who, shown_as)
    stem, number = _split(who.name)
    kind = _kind(fight, stem, who)
    if not any(each.hidden or each.alias for each in kind):
        return fight
    holders = {_split(_name(each))[1]: each for each in kind}
    clashes = any(_name(each) == who.name for each in kind)
    last = next(n for n in count(1) if n not in holders)
    if who.hidden:
        return _renamed(fight, {who.id: f"{stem}{last}"}) if clashes else fight
    if not clashes and not any((each.hidden or each.alias) and _split(each.name)[1] < number for each in kind):
        return fight
    shown = {_split(_name(each))[1] for each in kind if not each.hidden}
    first = next(n for n in count(1) if n not in shown)
    holder = holders.get(first)
    if holder is None:
        return _renamed(fight, {who.id: f"{stem}{first}"})
    return _renamed(fight, {who.id: _name(holder), holder.id: f"{stem}{last}"})


def _shown_as(fight: Fight, who: Combatant, name: str) -> Fight:
    others = [each for each in fight.combatants if each.id != who.id]
    holder = next((each for each in others if _name(each) == name), None)
    if holder is None:
        return _renamed(fight, {who.id: name})
    if not holder.hidden:
        raise RuleError("taken", holder)
    (spare,) = free_names([_name(each) for each in others], _split(name)[0].strip(), 1)
    return _renamed(fight, {who.id: name, holder.id: spare})


def renumbers(fight: Fight, names: Iterable[str], hidden: bool) -> bool:
    """Whether `after_joining` might change anything for newcomers with these names."""
    stems = {_split(name)[0] for name in names}
    unusual = (each for each in fight.combatants if each.alias or (each.hidden and not hidden))
    return any(_split(each.name)[0] in stems for each in unusual)


def after_hiding(fight: Fight, who: Combatant) -> Fight:
    """Those after it move up by one, and it takes the last of their numbers."""
    stem, number = _split(_name(who))
    kind = _kind(fight, stem, who)
    shown = {each.id: _split(_name(each))[1] for each in kind if not each.hidden}
    later = {id: n for id, n in shown.items() if n > number}
    names = {id: _name(who) if n - 1 == number else f"{stem}{n - 1}" for id, n in later.items()}
    if later:
        names[who.id] = f"{stem}{max(later.values())}"
    if len(shown) == 1 and stem != "#" and not any(_name(each) == stem.strip() for each in kind):
        ((id, n),) = shown.items()
        if n - (id in later) == 1:  # a lone "Goblin 1" would tell of a second
            names[id] = stem.strip()
    taken = {_name(each) for each in kind if each.id not in names}
    free = (name for n in count(1) if (name := f"{stem}{n}") not in taken and name not in names.values())
    wanted = set(names.values())
    return _renamed(fight, names | {each.id: next(free) for each in kind if each.hidden and _name(each) in wanted})


def after_revealing(fight: Fight, who: Combatant) -> Fight:
    """It changes numbers with the first of its kind that is still hidden, if that one's is lower."""
    stem, number = _split(_name(who))
    lower = (each for each in _kind(fight, stem, who) if each.hidden and _split(_name(each))[1] < number)
    first = min(lower, key=lambda each: _split(_name(each))[1], default=None)
    return _renamed(fight, {who.id: _name(first), first.id: _name(who)}) if first else fight


def groups_in_view(combatants: Iterable[Combatant]) -> dict[str, str]:
    """New names for the groups whose number counts a hidden group: "Goblin (2)" becomes "Goblin"."""
    groups: dict[str, bool] = {}
    for each in combatants:
        if each.group:
            groups[each.group] = groups.get(each.group, True) and each.hidden
    numbers = {name: (m[1], int(m[2])) if (m := _GROUP.fullmatch(name)) else (name, 1) for name in groups}
    hidden = [numbers[name] for name, unseen in groups.items() if unseen]
    names = {}
    for name, (stem, number) in numbers.items():
        if not groups[name] and (skipped := sum(other == stem and n < number for other, n in hidden)):
            names[name] = stem if number - skipped == 1 else f"{stem} ({number - skipped})"
    return names


def _name(who: Combatant) -> str:
    return who.alias or who.name


def _split(name: str) -> tuple[str, int]:
    """A bare "Goblin" is the first of its kind, since the next to join is "Goblin 2"."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else (f"{name} ", 1)


def _kind(fight: Fight, stem: str, but: Combatant) -> list[Combatant]:
    start = stem.strip()
    alike = (each for each in fight.combatants if each.name.startswith(start) and each.id != but.id)
    return [each for each in alike if _split(_name(each))[0] == stem]


def _renamed(fight: Fight, names: dict[str, str]) -> Fight:
    renamed = (each for each in fight.combatants if each.id in names)
    return fight.updated(replace(each, alias="" if names[each.id] == each.name else names[each.id]) for each in renamed)
