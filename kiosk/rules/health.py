"""Hit points, and the concentration that damage can break."""

from dataclasses import replace

from kiosk.rules import effects
from kiosk.rules.commands import Change, Heal
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Combatant, Fight

LOWEST_DC = 10
MAX_CHECKS = 10


def bloodied(who: Combatant) -> bool:
    return who.hp is not None and not who.down and 2 * who.hp_lost >= who.hp


def concentrating(fight: Fight) -> set[str]:
    return {each.concentration for each in fight.effects if each.concentration}


def hurt(fight: Fight, who: Combatant, amount: int) -> Fight:
    """Temporary hit points go first. Each blow to one who concentrates calls for a check of its own."""
    absorbed = min(who.hp_temporary, amount)
    lost = who.hp_lost + amount - absorbed
    who = replace(who, hp_lost=min(lost, who.hp or lost), hp_temporary=who.hp_temporary - absorbed)
    if amount and who.id in concentrating(fight):
        who = replace(who, checks=(*who.checks, max(LOWEST_DC, amount // 2))[-MAX_CHECKS:])
    return fight.updated([who])


def healed(fight: Fight, who: Combatant, heal: Heal) -> Fight:
    if heal.temporary:
        return fight.updated([replace(who, hp_temporary=heal.amount and max(who.hp_temporary, heal.amount))])
    lost = max(who.hp_lost - heal.amount, 0)
    return fight.updated([replace(who, hp_lost=lost, down=who.down and not heal.amount)])


def changed(who: Combatant, change: Change) -> Combatant:
    """A new maximum keeps the damage taken. One who gets up at 0 has 1, and one who is given some gets up."""
    hp = who.hp if change.hp is None else change.hp or None
    if hp is None:
        if change.hp_left is not None:
            raise RuleError("no_hp", who)
        return replace(who, hp=None)
    left = hp - who.hp_lost if change.hp_left is None else change.hp_left
    left = min(max(left, int(change.down is False)), hp)
    gets_up = change.down is None and bool(change.hp_left) and who.hp_left == 0
    return replace(who, hp=hp, hp_lost=hp - left, down=who.down and not gets_up)


def checked(fight: Fight, who: Combatant, kept: bool) -> Fight:
    """Answers the oldest of its concentration checks."""
    return fight.updated([replace(who, checks=who.checks[1:])]) if kept else concentration_lost(fight, who)


def concentration_lost(fight: Fight, who: Combatant) -> Fight:
    return effects.ended(fight.updated([replace(who, checks=())]), lambda each: each.concentration == who.id)
