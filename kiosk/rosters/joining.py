"""How a roster's creatures join a fight or the party."""

import random
from collections.abc import Iterable
from pathlib import Path

from kiosk.rosters.creature import Creature
from kiosk.rules.commands import Add
from kiosk.rules.dice import parse_damage
from kiosk.store.party import Party, change_party


def as_add(creature: Creature) -> Add:
    """One of this creature. With no size it is Medium."""
    return Add(
        name=creature.name,
        size=creature.size or "medium",
        steps=creature.steps,
        initiative=creature.initiative or 0,
        ap=creature.ap,
        mental=creature.mental,
        hidden=creature.hidden,
        player=creature.player,
        attacks=creature.attacks,
        costs=creature.costs,
    )


def head_count(creature: Creature, dice: random.Random) -> int:
    if isinstance(creature.count, int):
        return creature.count
    roll = parse_damage(creature.count)
    return max(0, sum(dice.randint(1, roll.sides) for _ in range(roll.count)) + int(roll.rest or 0))


def join_party(home: Path, creatures: Iterable[Creature]) -> list[str]:
    """Saves the players among them, and gives their names. A bare name never replaces a member already saved."""
    players = [creature for creature in creatures if creature.player]
    joining: dict[str, Add] = {}

    def joined(party: Party) -> Iterable[Add]:
        saved = {member.name.casefold(): member for member in party}
        for player in players:
            if player.name.casefold() not in saved or player.size or player.attacks or player.ap:
                joining[player.name.casefold()] = as_add(player)
        return (saved | joining).values()

    if players:
        change_party(home, joined)
    return [member.name for member in joining.values()]
