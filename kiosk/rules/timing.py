"""What the start and end of a turn or a round set off, in every rule system."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kiosk.rules import effects, uses
from kiosk.rules.state import Combatant, Fight


def turns_up(fight: Fight, active: Sequence[Combatant]) -> Fight:
    """Follows every command. A turn that has come up can still be put off, by knockback, until it is taken."""
    if fight.effects or fight.lapsed:
        fight = effects.turns_started(fight, {each.id for each in active})
    return uses.turn_up(fight, active)


def turns_taken(fight: Fight, ids: Collection[str]) -> Fight:
    """Concentration checks that were never answered are dropped."""
    owing = (each for each in fight.combatants if (each.uses or each.checks) and each.id in ids)
    fight = fight.updated(replace(uses.turn_taken(each), checks=()) for each in owing)
    return effects.turns_taken(fight, ids)


def holds_round_open(fight: Fight) -> bool:
    """With nobody left to act: whether there is a summary to read, a Ready to trigger, or a latecomer to roll."""
    seen = (each for each in fight.combatants if not each.hidden)
    return any(action.landed and not action.hidden for action in fight.actions) or any(
        each.turn.readied is not None or (awaited(fight, each) and each.due and each.rider is None) for each in seen
    )


def awaited(fight: Fight, who: Combatant) -> bool:
    """It has joined in the open round, and has no place in it yet."""
    return who.late and who.joined_in == fight.round


def rounds_ended(fight: Fight, rounds: int = 1) -> Fight:
    return uses.round_ended(effects.ticked(fight, rounds)) if rounds else fight
