"""The `add` commands for several of one creature, for a lair, and for a hero's next fight."""

import itertools
from collections.abc import Iterable

from kiosk.rules.commands import Add, Change
from kiosk.rules.errors import RuleError
from kiosk.rules.members import MAX_COMBATANTS, own_points
from kiosk.rules.numbering import free_names, renumbers
from kiosk.rules.state import Combatant, Fight
from kiosk.rules.systems import system_of


def numbered(fight: Fight | None, add: Add, count: int = 1, grouped: bool = False) -> tuple[Add, ...]:
    """That many of one creature, under names that are free. Grouped, they get a counter of their own to share."""
    present = fight.combatants if fight else ()
    if len(present) + count > MAX_COMBATANTS:
        raise RuleError("crowd", limit=MAX_COMBATANTS)
    names = free_names({name for each in present for name in (each.name, each.alias)}, add.name, count)
    group = _free_group(present, add.name[:110]) if grouped and count > 1 else add.group
    adds = [
        add if name == add.name else add.model_copy(update={"name": name, "id": None, "group": group}) for name in names
    ]
    if add.hidden or not (fight and renumbers(fight, names, hidden=False)):
        return tuple(adds)
    shown = free_names({each.alias or each.name for each in present if not each.hidden}, add.name, count)
    return tuple(each.model_copy(update={"shown_as": name}) for each, name in zip(adds, shown, strict=True))


def lair(fight: Fight, name: str) -> Add:
    """A lair action at its usual place in these rules."""
    return numbered(fight, Add(name=name, lair=system_of(fight).traits.lair))[0]


def grouped_with(fight: Fight, id: str, other_id: str) -> tuple[Change, ...]:
    """Puts one into the other's group, which is named after the other if it has none yet."""
    other = fight.find(other_id)
    group = other.group or _free_group(fight.combatants, other.shown_name[:110])
    return tuple(Change(id=each, group=group) for each in dict.fromkeys((other.id, id)))


def _free_group(present: Iterable[Combatant], stem: str) -> str:
    groups = {each.group for each in present}
    return next(name for n in itertools.count(1) if (name := stem if n == 1 else f"{stem} ({n})") not in groups)


def as_hero(who: Combatant) -> Add:
    """What the party keeps of a combatant: its own numbers and presets, with no wound, damage or effect."""
    ap, mental = own_points(who)
    kept = {key: getattr(who, key) for key in ("name", "steps", "initiative", "player", "attacks", "costs", "hp", "ac")}
    return Add(size=who.size or "medium", ap=ap, mental=mental, uses=tuple(each.use for each in who.uses), **kept)
