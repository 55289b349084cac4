"""How a roster's creatures join a fight or the party."""

from collections.abc import Iterable
from pathlib import Path

from kiosk.rosters.creature import Creature
from kiosk.rosters.fields import folded
from kiosk.rules.commands import Add
from kiosk.store.party import Heroes, change_party, load_party

_HERO_FIELDS = ("size", "steps", "ap", "mental", "attacks", "costs", "hp", "ac", "uses")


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
        hp=creature.hp,
        ac=creature.ac,
        uses=creature.uses,
    )


def heroes_replaced(home: Path, creatures: Iterable[Creature]) -> list[str]:
    """The saved heroes that `join_party` would change."""
    players = [creature for creature in creatures if creature.player]
    saved = {folded(member.name): member for member in (load_party(home) if players else ())}
    return [saved[key].name for key, hero in _joining(saved, players).items() if saved.get(key, hero) != hero]


def join_party(home: Path, creatures: Iterable[Creature], replacing: bool = True) -> list[str]:
    """Saves the players among them, and gives their names."""
    players = [creature for creature in creatures if creature.player]
    joining: dict[str, Add] = {}

    def joined(party: Heroes) -> Iterable[Add]:
        saved = {folded(member.name): member for member in party}
        joining.update({key: hero for key, hero in _joining(saved, players).items() if replacing or key not in saved})
        kept = [joining.get(folded(member.name), member) for member in party]
        return kept + [hero for key, hero in joining.items() if key not in saved]

    if players:
        change_party(home, joined)
    return [member.name for member in joining.values()]


def _joining(saved: dict[str, Add], players: list[Creature]) -> dict[str, Add]:
    """A saved hero keeps whatever the file does not give, so a bare name changes nothing."""
    joining = {}
    for player in players:
        key, hero = folded(player.name), as_add(player).model_copy(update={"hidden": False})
        given = {field: getattr(hero, field) for field in _HERO_FIELDS if getattr(player, field) not in (None, (), 0)}
        given |= {} if player.initiative is None else {"initiative": player.initiative}
        if key not in saved or given:
            joining[key] = saved[key].model_copy(update=given) if key in saved else hero
    return joining
