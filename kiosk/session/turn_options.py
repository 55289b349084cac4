"""What one combatant can do with one tap: the rules work it all out, and the page only shows it."""

from typing import Any

from kiosk.rules.commands import Hit, Restraint
from kiosk.rules.dice import LADDER, parse_damage, sides
from kiosk.rules.lines import to_json
from kiosk.rules.offers import choices, knockable, traits
from kiosk.rules.state import Fight

_SPELL_DICE = ("d6", "d8", "d10", "d12")


def turn_options(
    fight: Fight, id: str, bonus: bool = False, object: bool = False, restrain: Restraint | None = None
) -> dict[str, Any]:
    offered = [
        {"key": one.key, "label": one.label, "die": one.die, "detail": one.detail, "command": to_json(one.command)}
        for one in choices(fight, id, bonus=bonus, object=object, restrain=restrain)
    ]
    system = traits(fight)
    return {
        "choices": offered,
        "restraints": _restraints(fight, id) if system.restraint else [],
        "hits": _hits(fight, id, restrain) if system.knockback else [],
    }


def _restraints(fight: Fight, id: str) -> list[str]:
    """The dice to which at least one of its attacks can be lowered."""
    attacks = fight.find(id).attacks
    bases = [parse_damage(damage).base for attack in attacks if not attack.ranged for damage in attack.damage]
    highest = max(bases, default=0) if attacks else sides(LADDER[-1])
    return [die for die in LADDER if sides(die) < highest]


def _hits(fight: Fight, id: str, restrain: Restraint | None) -> list[dict[str, Any]]:
    """The attacker's own attacks, the heaviest first, then a bare die for whatever its roster entry lacks."""
    own = [
        (attack.label, damage, None if attack.ranged else restrain)
        for attack in fight.find(id).attacks
        for damage in attack.damage[:1]
    ]
    own.sort(key=lambda attack: -parse_damage(attack[1]).base)
    return [
        {
            "label": label,
            "own": place < len(own),
            "targets": [target for target in knockable(fight, damage, held) if target != id],
            "command": to_json(Hit(id=id, damage=damage, restrain=held)),
        }
        for place, (label, damage, held) in enumerate([*own, *((die, f"1{die}", None) for die in _SPELL_DICE)])
    ]
