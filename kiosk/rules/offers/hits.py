"""Hits: whom an attack can knock back, and damage or healing for one target or several."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from kiosk.rules.commands import Command, Heal, Hit, Hurt, Knock, Restraint
from kiosk.rules.dice import LADDER, parse_damage, sides
from kiosk.rules.state import Combatant, Fight
from kiosk.rules.systems import system_of

BARE_DICE = ("d6", "d8", "d10", "d12")
"""Offered for whatever an attacker's own list lacks. A d4 knocks nobody back."""


@dataclass(frozen=True, slots=True)
class HitOffer:
    """One of the attacker's `own` attacks, or a bare die, with the ids of those whom it would knock back.

    `attacker` is empty for a bare die that could be anybody's. `hit` has no target yet: `on` gives it one.
    """

    attacker: str
    label: str
    own: bool
    hit: Hit
    targets: tuple[str, ...]

    def on(self, target: str) -> Hit:
        return self.hit.model_copy(update={"id": target})


def knockable(fight: Fight, damage: str, restrain: Restraint | None = None) -> tuple[str, ...]:
    return tuple(each.id for each in system_of(fight).knockable(fight.combatants, damage, restrain))


def restraints(fight: Fight, id: str) -> tuple[Restraint, ...]:
    """The dice to which at least one of its attacks can be lowered."""
    if not system_of(fight).traits.restraint:
        return ()
    attacks = fight.find(id).attacks
    melee = (damage for attack in attacks if not (attack.ranged or attack.spell) for damage in attack.damage)
    highest = max((parse_damage(damage).base for damage in melee), default=0) if attacks else sides(LADDER[-1])
    return tuple(die for die in LADDER if sides(die) < highest)


def hits(fight: Fight, attacker: str, restrain: Restraint | None = None) -> tuple[HitOffer, ...]:
    """Its own attacks, the heaviest first, and then the bare dice. Empty where there is no knockback."""
    who = fight.find(attacker)
    own = [
        hit
        for attack in who.attacks
        for hit in _own(attack.label, attack.damage, None if attack.ranged or attack.spell else restrain)
    ]
    own.sort(key=lambda hit: -parse_damage(hit[1]).base)
    return _offers(fight, who.id, own, [(die, f"1{die}", restrain) for die in BARE_DICE])


def last_hits(fight: Fight) -> tuple[HitOffer, ...]:
    """For the attack that ended the last turn, as it was restrained: it is named before its dice are rolled."""
    attack = fight.last_attack
    if attack is None or fight.get(attack.attacker) is None:
        return ()
    bare = [] if attack.damage else [(die, f"1{die}", attack.restrain) for die in BARE_DICE]
    offers = _offers(fight, attack.attacker, _own(attack.label, attack.damage, attack.restrain), bare)
    return tuple(offer for offer in offers if offer.targets)


def likely_hits(fight: Fight) -> tuple[HitOffer, ...]:
    """What a hit may have been made with: the attack just named, then those of whoever acts, then the bare dice."""
    named, acting = fight.last_attack, system_of(fight).active(fight)
    offers: list[HitOffer] = []
    if named and fight.get(named.attacker):
        offers += _offers(fight, named.attacker, _own(named.label, named.damage, named.restrain), [])
    if acting:
        offers += (offer for offer in hits(fight, acting[0].id) if offer.own)
    return (*offers, *_offers(fight, "", [], [(die, f"1{die}", None) for die in BARE_DICE]))


def movable(fight: Fight, ids: Collection[str], damage: int = 0) -> tuple[str, ...]:
    """Those of them who can be knocked back at all. A monster that this damage would fell is left out."""
    if not system_of(fight).traits.knockback:
        return ()

    def falls(who: Combatant) -> bool:
        return bool(damage) and not who.player and who.hp_left is not None and damage >= who.hp_left + who.hp_temporary

    waiting = (each for each in fight.combatants if each.id in ids and each.turn.waiting and each.lair is None)
    return tuple(each.id for each in waiting if not falls(each))


def knockback(fight: Fight, ids: Iterable[str], hit: HitOffer | None = None) -> tuple[Command, ...]:
    """Knocks back those of them whom `hit` moves, or else all of them by hand."""
    moved = set(ids) if hit is None else set(hit.targets).intersection(ids)
    # A rider and its mount move together, so one blow to both moves them once.
    pushed = (each.id for each in fight.combatants if each.id in moved and each.rider not in moved)
    return tuple(Knock(id=id) if hit is None else hit.on(id) for id in pushed)


def damage(
    fight: Fight, ids: Iterable[str], amount: int, halved: Collection[str] = (), hit: HitOffer | None = None
) -> tuple[Command, ...]:
    """Damage for each, and knockback for those whom `hit` moves. The `halved` made their save, and stay put."""
    targets = dict.fromkeys(ids)
    hurt = (Hurt(id=id, amount=amount // 2 if id in halved else amount) for id in targets)
    return (*hurt, *(knockback(fight, set(targets).difference(halved), hit) if hit else ()))


def healing(ids: Iterable[str], amount: int, temporary: bool = False) -> tuple[Command, ...]:
    return tuple(Heal(id=id, amount=amount, temporary=temporary) for id in dict.fromkeys(ids))


_Source = tuple[str, str, Restraint | None]
"""A label, one damage expression, and its restraint."""


def _own(label: str, damages: Iterable[str], restrain: Restraint | None) -> list[_Source]:
    """A multiattack hits with each of its different dice."""
    by_die: dict[int, str] = {}
    for each in damages:
        by_die.setdefault(parse_damage(each).base, each)
    plain = bool(label) and len(by_die) == 1
    return [(label if plain else f"{label} {each}".strip(), each, restrain) for each in by_die.values()]


def _offers(fight: Fight, attacker: str, own: list[_Source], bare: list[_Source]) -> tuple[HitOffer, ...]:
    if not system_of(fight).traits.knockback:
        return ()
    offers, unsized = [], any(each.size is None for each in fight.combatants)
    for place, (label, dice, restrain) in enumerate([*own, *bare]):
        held = restrain if restrain and sides(restrain) < parse_damage(dice).base else None
        targets = tuple(id for id in knockable(fight, dice, held) if id != attacker)
        hit = Hit(id=attacker or "?", damage=dice, restrain=held, as_medium=unsized)
        offers.append(HitOffer(attacker, label, place < len(own), hit, targets))
    return tuple(offers)
