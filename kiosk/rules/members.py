"""Who is in the fight: joining, changing, reordering and leaving. None of it touches anybody's turn."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count

from kiosk.rules import effects, health, numbering, uses
from kiosk.rules.commands import Add, Attack, Change, Counter, Order
from kiosk.rules.dice import parse_damage
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Combatant, Dead, Declared, Fight

MAX_COMBATANTS = 1000
_COPIED = ("size", "steps", "ap", "mental", "group", "hidden", "surprised", "attacks", "costs", "ac")


def newcomer(fight: Fight, command: Add | Counter) -> Combatant:
    if len(fight.combatants) >= MAX_COMBATANTS:
        raise RuleError("crowd", limit=MAX_COMBATANTS)
    if isinstance(command, Counter):
        name = next(counter_names(fight))
        return Combatant(_free_id(fight, command.id, name), name, anonymous=True, label=command.label, ap=command.ap)
    _check_name(fight, command.name)
    _check_attacks(command.attacks)
    fields = {key: getattr(command, key) for key in (*_COPIED, "initiative", "lair", "player", "hp")}
    who = Combatant(_free_id(fight, command.id, command.name), command.name, uses=uses.counted(command.uses), **fields)
    return _linked(fight, who, command.rider)


def counter_names(fight: Fight) -> Iterator[str]:
    """The free names for dice that are nobody's, in order."""
    names = {each.name for each in fight.combatants}
    return (name for number in count(1) if (name := f"#{number}") not in names)


def _check_name(fight: Fight, name: str, but: str | None = None) -> None:
    for each in fight.combatants:
        if each.name == name and each.id != but:
            raise RuleError("taken", each, name=name)


def _free_id(fight: Fight, wanted: str | None, name: str) -> str:
    used = {each.id for each in fight.combatants}
    if wanted in used:
        raise RuleError("taken", name=wanted)
    used |= {action.owner for action in fight.actions}
    return wanted or next(id for attempt in count() if (id := id_from_name(name, attempt)) not in used)


def id_from_name(name: str, attempt: int = 0) -> str:
    """A serial number would show the players where a hidden monster was added."""
    return hashlib.blake2s(f"{name}/{attempt}".encode(), digest_size=4).hexdigest()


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
        raise RuleError("bad_mount", who)
    return replace(who, rider=rider.id)


def changed(fight: Fight, who: Combatant, change: Change) -> Fight:
    _check_attacks(change.attacks or ())
    fields = {key: value for key in (*_COPIED, "down", "aiming") if (value := getattr(change, key)) is not None}
    if change.uses is not None:
        fields["uses"] = uses.counted(change.uses, who.uses)
    if change.ap is not None:
        fields["base_ap"] = None if change.lasting else own_points(who)[0]
    if change.mental is not None:
        fields["base_mental"] = None if change.lasting else own_points(who)[1]
    after = health.changed(_linked(fight, replace(who, **fields), change.rider), change)
    if change.rename not in (None, who.alias):
        assert change.rename is not None
        _check_name(fight, change.rename, but=who.id)
        if any(each.alias == change.rename for each in fight.combatants):
            raise RuleError("taken", *(each for each in fight.combatants if each.alias == change.rename))
        after = replace(after, name=change.rename, anonymous=False, label="", alias="")
    fight = fight.updated([after])
    if change.down:
        fight = health.concentration_lost(fight, after)
    if after.hidden and not who.hidden:
        fight = numbering.after_hiding(fight, after)
    elif who.hidden and not after.hidden:
        fight = numbering.after_revealing(fight, after)
    return with_names_on_actions(fight)


def own_points(who: Combatant) -> tuple[int | None, int | None]:
    """Its action points and mental points without its wounds."""
    return who.ap if who.base_ap is None else who.base_ap, who.mental if who.base_mental is None else who.base_mental


def with_names_on_actions(fight: Fight) -> Fight:
    """An action carries its owner's name and secrecy, since it stays on show after the owner has gone."""
    owners = {each.id: each for each in fight.combatants} if fight.actions else {}

    def renamed(action: Declared) -> Declared:
        who = owners.get(action.owner)
        if who is None or (action.name, action.alias, action.hidden) == (who.name, who.alias, who.hidden):
            return action
        return replace(action, name=who.name, alias=who.alias, hidden=who.hidden)

    return replace(fight, actions=tuple(map(renamed, fight.actions)))


def ordered(fight: Fight, order: Order) -> Fight:
    listed = {who.id: who for who in map(fight.find, order.names)}
    queue = iter(listed.values())
    return replace(fight, combatants=tuple(next(queue) if each.id in listed else each for each in fight.combatants))


def removed(fight: Fight, ids: Collection[str]) -> Fight:
    """Their effects, those that they concentrate on, and their actions under way go with them."""
    stay = (replace(each, rider=None) if each.rider in ids else each for each in fight.combatants if each.id not in ids)
    fight = replace(
        fight,
        combatants=tuple(stay),
        lapsed=tuple(each for each in fight.lapsed if each.until not in ids),
        actions=tuple(each for each in fight.actions if each.landed or each.owner not in ids),
    )
    return effects.turns_lost(effects.ended(fight, lambda each: each.owner in ids or each.concentration in ids), ids)


def killed(fight: Fight, who: Combatant) -> Fight:
    dead = (*fight.dead, Dead(who.shown_name, who.hidden))[-MAX_COMBATANTS:]
    return replace(removed(fight, {who.id}), dead=dead)


def without_anonymous(fight: Fight) -> Fight:
    """Their effects go on counting down, on nobody in particular."""
    gone = {each.id: each for each in fight.combatants if each.anonymous}
    kept = (
        replace(each, owner=None, concentration=None if each.concentration in gone else each.concentration)
        if each.owner in gone and not gone[each.owner].hidden
        else each
        for each in fight.effects
    )
    return removed(replace(fight, effects=tuple(kept)), gone) if gone else fight
