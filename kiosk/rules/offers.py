"""What the GM can do now, asked in the same words of every system."""

import itertools
from dataclasses import dataclass

from kiosk.rules.commands import Add, Begin, Command, End, Restraint
from kiosk.rules.dice import Due
from kiosk.rules.errors import RuleError
from kiosk.rules.members import MAX_COMBATANTS
from kiosk.rules.sharing import due_die, on_same_counter, shared_counters
from kiosk.rules.showing import shown_name
from kiosk.rules.state import Fight
from kiosk.rules.systems import SYSTEMS, system_of
from kiosk.rules.systems.base import Choice as Choice
from kiosk.rules.systems.base import Toggles
from kiosk.rules.systems.base import Traits as Traits

SYSTEM_OPTIONS = {rules: dict(system.OPTIONS) for rules, system in SYSTEMS.items()}


@dataclass(frozen=True, slots=True)
class RollDue:
    """One die to be rolled. `id` is that of the first of its `members`."""

    id: str
    name: str
    die: Due
    values: range
    members: tuple[str, ...]
    hidden: bool
    player: bool
    anonymous: bool


def traits(fight: Fight) -> Traits:
    return system_of(fight).traits


def rolls_due(fight: Fight) -> tuple[RollDue, ...]:
    system = system_of(fight)
    rolls = []
    for members in shared_counters(fight):
        first, die = members[0], due_die(members)
        if die is not None and (system.keeps_anonymous or not all(each.anonymous for each in members)):
            name = first.group or shown_name(first)
            ids = tuple(each.id for each in members)
            hidden = all(each.hidden for each in members)
            rolls.append(RollDue(first.id, name, die, system.rollable(die), ids, hidden, first.player, first.anonymous))
    return tuple(rolls)


def next_commands(fight: Fight, whole_slot: bool = False) -> tuple[Command, ...]:
    """What one key does: opens the round, ends the first acting counter's turn (or all of theirs), or closes it."""
    if not fight.open:
        return (Begin(),)
    system = system_of(fight)
    active = system.active(fight)
    if not active:
        return (End(),)
    return system.plain_turns(active) if whole_slot else finish_turn(fight, active[0].id)


def finish_turn(fight: Fight, id: str) -> tuple[Command, ...]:
    """Ends the turn of all who are on this combatant's counter."""
    system = system_of(fight)
    who = fight.find(id)
    acting = {each.id for each in system.active(fight)}
    together = [
        each for each in on_same_counter(fight, who) if not each.surprised and (each.id in acting) == (who.id in acting)
    ]
    return system.plain_turns(together or [who])


def choices(
    fight: Fight, id: str, bonus: bool = False, object: bool = False, restrain: Restraint | None = None
) -> tuple[Choice, ...]:
    """Restraint applies only to the attacks that allow it."""
    return tuple(system_of(fight).choices(fight, fight.find(id), Toggles(bonus, object, restrain)))


def knockable(fight: Fight, damage: str, restrain: Restraint | None = None) -> tuple[str, ...]:
    system = system_of(fight)
    return tuple(each.id for each in fight.combatants if system.knocks(each, damage, restrain))


def numbered(fight: Fight | None, add: Add, count: int = 1, grouped: bool = False) -> tuple[Add, ...]:
    """That many of one creature, under names that are free. Grouped, they get a counter of their own to share."""
    if count > MAX_COMBATANTS:
        raise RuleError("crowd", limit=MAX_COMBATANTS)
    present = fight.combatants if fight else ()
    names, groups = {each.name for each in present}, {each.group for each in present}
    if count == 1 and add.name not in names:
        return (add,)
    stem = add.name[:110]
    free = (name for n in itertools.count(1 + (add.name in names)) if (name := f"{stem} {n}") not in names)
    group = add.group
    if grouped and count > 1:
        group = next(name for n in itertools.count(1) if (name := stem if n == 1 else f"{stem} ({n})") not in groups)
    return tuple(
        add.model_copy(update={"name": name, "id": None, "group": group}) for name in itertools.islice(free, count)
    )
