"""The `add` commands for several of one creature, for a lair, and for a hero's next fight."""

import itertools

from kiosk.rules.commands import Add
from kiosk.rules.errors import RuleError
from kiosk.rules.members import MAX_COMBATANTS, own_points
from kiosk.rules.state import Combatant, Fight
from kiosk.rules.systems import system_of


def numbered(fight: Fight | None, add: Add, count: int = 1, grouped: bool = False) -> tuple[Add, ...]:
    """That many of one creature, under names that are free. Grouped, they get a counter of their own to share."""
    present = fight.combatants if fight else ()
    if len(present) + count > MAX_COMBATANTS:
        raise RuleError("crowd", limit=MAX_COMBATANTS)
    names, groups = {each.name for each in present}, {each.group for each in present}
    if count == 1 and add.name not in names:
        return (add,)
    stem = add.name[:110]
    seen = any(each.name == add.name and (count == 1 or not each.hidden) for each in present)
    free = (name for n in itertools.count(1 + seen) if (name := f"{stem} {n}") not in names)
    group = add.group
    if grouped and count > 1:
        group = next(name for n in itertools.count(1) if (name := stem if n == 1 else f"{stem} ({n})") not in groups)
    return tuple(
        add.model_copy(update={"name": name, "id": None, "group": group}) for name in itertools.islice(free, count)
    )


def lair(fight: Fight, name: str) -> Add:
    """A lair action at its usual place in these rules."""
    return numbered(fight, Add(name=name, lair=system_of(fight).traits.lair))[0]


def as_hero(who: Combatant) -> Add:
    """What the party keeps of a combatant: its own numbers and presets, with no wound, damage or effect."""
    ap, mental = own_points(who)
    kept = {key: getattr(who, key) for key in ("name", "steps", "initiative", "player", "attacks", "costs", "hp", "ac")}
    return Add(size=who.size or "medium", ap=ap, mental=mental, uses=tuple(each.use for each in who.uses), **kept)
