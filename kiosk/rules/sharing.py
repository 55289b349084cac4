"""Who shares a counter: the members of a group, and a mount with its rider."""

from collections.abc import Sequence

from kiosk.rules.dice import Due, sides
from kiosk.rules.state import Combatant, Fight


def shared_counters(fight: Fight) -> list[list[Combatant]]:
    """Everybody, in one list for each counter that is rolled. Mounts come last in theirs."""
    counters: dict[tuple[str, str], list[Combatant]] = {}
    of_rider: dict[str, list[Combatant]] = {}
    for each in fight.combatants:
        if each.rider is None:
            grouped = each.group and not each.apart
            members = counters.setdefault(("group", each.group) if grouped else ("id", each.id), [])
            members.append(each)
            of_rider[each.id] = members
    for each in fight.combatants:
        if each.rider is not None:
            of_rider[each.rider].append(each)
    return list(counters.values())


def sharers(fight: Fight, who: Combatant) -> list[Combatant]:
    return next(members for members in shared_counters(fight) if any(each.id == who.id for each in members))


def on_same_counter(fight: Fight, who: Combatant) -> list[Combatant]:
    """Leaves out those who have acted, or were knocked onto a counter of their own."""
    return [each for each in sharers(fight, who) if each.turn.waiting and each.counter == who.counter]


def due_die(members: Sequence[Combatant]) -> Due | None:
    """The largest of the members' dice, once the last of them has acted."""
    dice: list[Due] = []
    for each in members:
        if each.rider is None:
            if each.turn.waiting or (each.turn.readied is not None and each.due is None):
                return None
            if each.due is not None:
                dice.append(each.due)
    return "any" if "any" in dice else max(dice, key=sides, default=None)


def due_dice(fight: Fight) -> dict[str, Due | None]:
    dice: dict[str, Due | None] = {}
    for members in shared_counters(fight):
        dice |= dict.fromkeys((each.id for each in members), due_die(members))
    return dice
