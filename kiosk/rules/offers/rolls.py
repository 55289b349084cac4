"""The rolls that are due, and those that the kiosk makes for somebody."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kiosk.rules.commands import Command, Correct, Pool, Roll
from kiosk.rules.dice import Due, sides
from kiosk.rules.errors import insist
from kiosk.rules.sharing import due_die, shared_counters
from kiosk.rules.state import Fight
from kiosk.rules.systems import system_of
from kiosk.rules.timing import awaited

Roller = Callable[[int], int]
"""Rolls a die with that many sides. The rules have no random numbers of their own."""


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
    late: bool = False
    """It may still earn a place in the open round, so its roll is wanted now."""
    stand_in: Due = "d10"
    """The die that the kiosk rolls for it: `die`, or the size die after an action that was not named."""
    modifier: int = 0
    awaited: bool = False
    """It has joined in this round, which does not close by itself without its roll."""


def rolls_due(fight: Fight) -> tuple[RollDue, ...]:
    system = system_of(fight)
    rolls = []
    for members in shared_counters(fight):
        die = due_die(members)
        if die is None or (not system.keeps_anonymous and all(each.anonymous for each in members)):
            continue
        first = members[0]
        rollers = (each for each in members if each.rider is None)
        dice = (system.stand_in_die(each) if each.due == "any" else each.due for each in rollers)
        rolls.append(
            RollDue(
                first.id,
                first.group if first.group and not first.apart else first.shown_name,
                die,
                system.rollable(die),
                tuple(each.id for each in members),
                hidden=all(each.hidden for each in members),
                player=first.player,
                anonymous=first.anonymous,
                late=any(each.late for each in members),
                stand_in=max((each for each in dice if each), key=sides),
                modifier=system.roll_modifier(first),
                awaited=any(awaited(fight, each) for each in members),
            )
        )
    return tuple(rolls)


def kiosk_roll(fight: Fight, due: RollDue, roll: Roller) -> Roll:
    """The roll that is due: that die, with that modifier."""
    values = system_of(fight).traits.values
    return Roll(id=due.id, value=min(max(roll(sides(due.stand_in)) + due.modifier, values[0]), values[-1]))


def hidden_rolls(fight: Fight, roll: Roller) -> tuple[Roll, ...]:
    """Rolls for the hidden, since asking for their dice would give them away. In mid-round, only for latecomers."""
    wanted = (due for due in rolls_due(fight) if due.hidden and (due.late or not fight.open))
    return tuple(kiosk_roll(fight, due, roll) for due in wanted)


def with_awaited_rolls(fight: Fight, commands: Iterable[Command]) -> tuple[Command, ...]:
    """Marks the rolls for which a round with nobody left has been held open."""
    held = fight.open and fight.now is None

    def waited_for(roll: Roll) -> bool:
        who = fight.get(roll.id) or next((each for each in fight.combatants if each.name == roll.name), None)
        return who is not None and awaited(fight, who)

    return tuple(
        each.model_copy(update={"awaited": True}) if held and isinstance(each, Roll) and waited_for(each) else each
        for each in commands
    )


def correction(fight: Fight, id: str, value: int, pool: Pool | None = None, override: bool = False) -> Correct:
    """Refuses, with an override, what the die that was rolled cannot show. A bare `correct` takes the GM's word."""
    system, who = system_of(fight), fight.find(id)
    die = who.rolled_die if who.lair is None else None
    if die is not None:
        shown = system.checked_value(who, value)
        possible = any(shown - knocked in system.rollable(die) for knocked in range(who.turn.knocked + 1))
        insist(possible, override, "cannot_show", who, die=die, value=value)
    return Correct(id=who.id, value=value, pool=pool, override=override)
