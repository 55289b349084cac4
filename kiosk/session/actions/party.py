"""Keeping parties and their heroes. What concerns a hero concerns the party that plays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from kiosk.errors import Refusal
from kiosk.model.intents import Intent, SaveParty
from kiosk.rules.commands import Add, Name
from kiosk.rules.dice import parse_damage
from kiosk.rules.offers import as_hero
from kiosk.rules.state import folded
from kiosk.session.context import Context
from kiosk.session.registry import handles
from kiosk.store.party import Heroes, Parties, Party, change_parties, change_party


@dataclass(frozen=True)
class SaveHero(Intent):
    hero: Add
    was: str | None = None
    """The name of the member that it replaces."""


@dataclass(frozen=True)
class RetireHero(Intent):
    """A retired hero joins no fight, and can be brought back."""

    name: str
    retired: bool = True


@dataclass(frozen=True)
class DeleteHero(Intent):
    """Forgets a retired hero."""

    name: str


@dataclass(frozen=True)
class AddParty(Intent):
    name: Name


@dataclass(frozen=True)
class ChooseParty(Intent):
    name: str


@dataclass(frozen=True)
class RenameParty(Intent):
    name: Name


@dataclass(frozen=True)
class DeleteParty(Intent):
    name: str


@handles(SaveParty)
def save_from_the_fight(context: Context, intent: SaveParty) -> None:
    chosen = (who for who in context.scene.fight.combatants if who.id in intent.members and not who.anonymous)
    heroes = {folded(who.name): as_hero(who) for who in chosen}
    change_party(context.home, lambda saved: ({folded(each.name): each for each in saved} | heroes).values())


@handles(SaveHero)
def save_hero(context: Context, intent: SaveHero) -> None:
    hero = intent.hero
    for attack in hero.attacks:
        for damage in attack.damage:
            parse_damage(damage)

    def saved(party: Party) -> Party:
        _refuse_taken(hero.name, (each.name for each in (*party.members, *party.retired) if each.name != intent.was))
        members = tuple(hero if each.name == intent.was else each for each in party.members)
        return replace(party, members=members if hero in members else (*members, hero))

    _change(context, saved)


@handles(RetireHero)
def retire(context: Context, intent: RetireHero) -> None:
    def moved(party: Party) -> Party:
        hero = tuple(each for each in (*party.members, *party.retired) if each.name == intent.name)
        members, retired = _without(party.members, intent.name), _without(party.retired, intent.name)
        return (
            Party(party.name, members, retired + hero) if intent.retired else Party(party.name, members + hero, retired)
        )

    _change(context, moved)


@handles(DeleteHero)
def delete_hero(context: Context, intent: DeleteHero) -> None:
    _change(context, lambda party: replace(party, retired=_without(party.retired, intent.name)))


@handles(AddParty)
def add_party(context: Context, intent: AddParty) -> None:
    def added(parties: Parties) -> Parties:
        _refuse_taken(intent.name, (each.name for each in parties))
        return (Party(intent.name), *(each for each in parties if each != Party()))

    change_parties(context.home, added)


@handles(ChooseParty)
def choose_party(context: Context, intent: ChooseParty) -> None:
    change_parties(context.home, lambda parties: sorted(parties, key=lambda each: each.name != intent.name))


@handles(RenameParty)
def rename_party(context: Context, intent: RenameParty) -> None:
    def renamed(parties: Parties) -> Parties:
        _refuse_taken(intent.name, (each.name for each in parties[1:]))
        return (replace(parties[0], name=intent.name), *parties[1:])

    change_parties(context.home, renamed)


@handles(DeleteParty)
def delete_party(context: Context, intent: DeleteParty) -> None:
    change_parties(context.home, lambda parties: (each for each in parties if each.name != intent.name))


def _change(context: Context, change: Callable[[Party], Party]) -> None:
    change_parties(context.home, lambda parties: (change(parties[0]), *parties[1:]))


def _without(heroes: Heroes, name: str) -> Heroes:
    return tuple(each for each in heroes if each.name != name)


def _refuse_taken(name: str, others: Iterable[str]) -> None:
    if folded(name) in map(folded, others):
        raise Refusal("refused.name_taken", name)
