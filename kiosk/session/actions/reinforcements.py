"""Adding combatants to the open fight."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import get_args

from kiosk.model.intents import Intent
from kiosk.rosters.joining import as_add
from kiosk.rosters.library import Library
from kiosk.rules.commands import Add
from kiosk.rules.dice import Size
from kiosk.rules.state import folded
from kiosk.rules.tracks import in_view
from kiosk.session import joining
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT
from kiosk.session.registry import handles
from kiosk.session.steps import Action, AskNumber, AskText, Menu, Step, Submenu, menu
from kiosk.store.encounters import MAX_COUNT, Arrival, Foes
from kiosk.store.party import load_party
from kiosk.text import Text, plain

_LONGEST_LIST = 16


@dataclass(frozen=True)
class Reinforce(Intent):
    arrival: Arrival


@handles(Reinforce)
def reinforce(context: Context, intent: Reinforce) -> Step:
    return joining.reinforce(context.scene.fight, intent.arrival, context.chance)


@FIGHT.offers(8.1)
def newcomers(context: Context, _: None) -> Iterator[Action]:
    going = not context.scene.fight.finished
    yield Action(Text("reinforce"), Submenu(partial(_sources, context)), enabled=going, keys_only=True)


def _sources(context: Context) -> Menu:
    fight, library = in_view(context.scene.fight), Library(context.home)
    here = {each.name for each in fight.combatants}
    same, absent = joining.kinds_in(fight), [hero for hero in load_party(context.home) if hero.name not in here]

    def roster(title: str) -> Menu:
        return _creatures(plain(title), [as_add(each) for each in library.load(title)])

    return menu(
        Text("reinforce"),
        Action(Text("somebody-else"), AskText(Text("ask.name"), _sizes)),
        Action(Text("more-of"), _creatures(Text("more-of"), same), enabled=bool(same)),
        Action(Text("party"), _creatures(Text("party"), absent), enabled=bool(absent)),
        *(Action(plain(title), Submenu(partial(roster, title))) for title in library.titles()),
    )


def _sizes(name: str) -> Menu:
    return menu(
        Text("size"), *(Action(Text(f"size.{size}"), _how_many(Add(name=name, size=size))) for size in get_args(Size))
    )


def _creatures(title: Text, creatures: Sequence[Add]) -> Menu:
    """A bestiary is listed by first letter."""

    def listed(some: Sequence[Add]) -> Menu:
        return menu(title, *(Action(plain(each.name), _how_many(each)) for each in some))

    if len(creatures) <= _LONGEST_LIST:
        return listed(creatures)
    letters = groupby(sorted(creatures, key=lambda each: folded(each.name)), lambda each: each.name[0].upper())
    return menu(title, *(Action(plain(letter), Submenu(partial(listed, list(some)))) for letter, some in letters))


def _how_many(creature: Add) -> Step:
    def joining(count: int) -> Step:
        return Reinforce(Arrival(foes=(Foes(creature=creature, count=count),)))

    return (
        joining(1) if creature.player else AskNumber(Text("ask.how_many"), joining, 1, values=range(1, MAX_COUNT + 1))
    )
