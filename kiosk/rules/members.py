"""Who is in the fight: joining, changing, reordering and leaving. None of it touches anybody's turn."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count

from kiosk.rules import effects
from kiosk.rules.commands import Add, Attack, Change, Counter, Order
from kiosk.rules.dice import parse_damage
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Combatant, Fight

MAX_COMBATANTS = 1000
_COPIED = ("size", "steps", "ap", "mental", "group", "hidden", "surprised", "attacks", "costs")


def newcomer(fight: Fight, command: Add | Counter) -> Combatant:
    if len(fight.combatants) >= MAX_COMBATANTS:
        raise RuleError("crowd", limit=MAX_COMBATANTS)
    names = {each.name for each in fight.combatants}
    if isinstance(command, Counter):
        name = next(name for number in count(1) if (name := f"#{number}") not in names)
        return Combatant(_free_id(fight, command.id, name), name, anonymous=True, label=command.label, ap=command.ap)
    if command.name in names:
        raise RuleError("taken", name=command.name)
    _check_attacks(command.attacks)
    fields = {key: getattr(command, key) for key in (*_COPIED, "initiative", "lair", "player")}
    who = Combatant(_free_id(fight, command.id, command.name), command.name, **fields)
    return _linked(fight, who, command.rider)


def _free_id(fight: Fight, wanted: str | None, name: str) -> str:
    """Made from the name: a serial number would show the players where a hidden monster was added."""
    used = {each.id for each in fight.combatants}
    if wanted in used:
        raise RuleError("taken", name=wanted)
    used |= {action.owner for action in fight.actions}
    digests = (hashlib.blake2s(f"{name}/{attempt}".encode(), digest_size=4).hexdigest() for attempt in count())
    return wanted or next(digest for digest in digests if digest not in used)


def _check_attacks(attacks: Iterable[Attack]) -> None:
    for attack in attacks:
        for damage in attack.damage:
            parse_damage(damage)


def _linked(fight: Fight, who: Combatant, rider_name: str | None) -> Combatant:
    """A lair action shares with nobody, and a mount has no mount of its own."""
    if who.lair is not None:
        who = replace(who, group="")
    if rider_name is None:
        return who
    if not rider_name:
        return replace(who, rider=None)
    rider = fight.find(rider_name)
    rides = any(each.rider == who.id for each in fight.combatants)
    if rides or rider.id == who.id or rider.rider is not None or rider.lair is not None or who.lair is not None:
        raise RuleError("bad_mount", name=who.name)
    return replace(who, rider=rider.id)


def changed(fight: Fight, who: Combatant, change: Change) -> Fight:
    _check_attacks(change.attacks or ())
    fields = {key: value for key in (*_COPIED, "down") if (value := getattr(change, key)) is not None}
    after = _linked(fight, replace(who, **fields), change.rider)
    if change.rename is not None:
        if any(each.name == change.rename and each.id != who.id for each in fight.combatants):
            raise RuleError("taken", name=change.rename)
        after = replace(after, name=change.rename, anonymous=False, label="")
    actions = (
        replace(each, name=after.name, hidden=after.hidden) if each.owner == who.id else each for each in fight.actions
    )
    return replace(fight.updated([after]), actions=tuple(actions))


def ordered(fight: Fight, order: Order) -> Fight:
    listed = {who.id: who for who in map(fight.find, order.names)}
    queue = iter(listed.values())
    return replace(fight, combatants=tuple(next(queue) if each.id in listed else each for each in fight.combatants))


def removed(fight: Fight, ids: Collection[str]) -> Fight:
    """Their effects and their actions under way go with them. What has landed stays."""
    stay = (replace(each, rider=None) if each.rider in ids else each for each in fight.combatants if each.id not in ids)
    fight = replace(
        fight,
        combatants=tuple(stay),
        effects=tuple(each for each in fight.effects if each.owner not in ids),
        actions=tuple(each for each in fight.actions if each.landed or each.owner not in ids),
    )
    return effects.turns_lost(fight, ids)


def without_anonymous(fight: Fight) -> Fight:
    """Their effects go on counting down, on nobody in particular."""
    gone = {each.id: each for each in fight.combatants if each.anonymous}
    kept = (
        replace(each, owner=None) if each.owner in gone and not gone[each.owner].hidden else each
        for each in fight.effects
    )
    return removed(replace(fight, effects=tuple(kept)), gone) if gone else fight
