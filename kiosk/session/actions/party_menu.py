"""The party from the keys. The phone has a screen of its own for it."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from kiosk.model.intents import SaveParty
from kiosk.rules.commands import Add, Attack, Cost
from kiosk.rules.dice import Size
from kiosk.session.actions.party import AddParty, ChooseParty, RetireHero, SaveHero
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT
from kiosk.session.steps import Action, AskNumber, AskText, Menu, Step, Submenu, menu
from kiosk.store.party import Party, load_parties
from kiosk.text import Text, plain

_NUMBERS = {"ap": "ap", "mental": "mental-points", "hp": "max-hp", "ac": "armour-class"}
_MOST_PRESETS = 50


@FIGHT.offers(11)
def party(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("party"), Submenu(partial(_party, context)), keys_only=True)


def _party(context: Context) -> Menu:
    playing, *others = load_parties(context.home)
    players = tuple(who.id for who in context.entries if who.player)

    def save() -> Step:
        context.tell(Text("party-saved"))
        return SaveParty(players)

    def sizes(name: str) -> Menu:
        return _sizes(Add(name=name), None)

    choices = [Action(_name(each), ChooseParty(each.name)) for each in others]
    choices.append(Action(Text("new-party"), AskText(Text("ask.name"), AddParty)))
    retired = [Action(plain(hero.name), RetireHero(hero.name, False)) for hero in playing.retired]
    return menu(
        _name(playing),
        Action(Text("add-hero"), AskText(Text("ask.name"), sizes)),
        Action(Text("save-party"), save, enabled=bool(players)),
        Action(Text("menu.other_party"), menu(Text("menu.other_party"), *choices)),
        Action(Text("retired"), menu(Text("bring-back"), *retired), enabled=bool(retired)),
        *(Action(plain(hero.name), Submenu(partial(_hero, hero))) for hero in playing.members),
    )


def _name(party: Party) -> Text:
    return plain(party.name) if party.name else Text("first-party")


def _changed(hero: Add, **fields: object) -> Step:
    return SaveHero(hero.model_copy(update=fields), hero.name)


def _sizes(hero: Add, was: str | None) -> Menu:
    saves = ((size, SaveHero(hero.model_copy(update={"size": size}), was)) for size in get_args(Size))
    return menu(Text("size"), *(Action(Text(f"size.{size}"), save) for size, save in saves))


def _hero(hero: Add) -> Menu:
    def number(field: str, key: str) -> Action:
        value: int | None = getattr(hero, field)
        ask = AskNumber(Text(key), lambda new: _changed(hero, **{field: new or None}), value, values=range(1000))
        return Action(Text("pair", (Text(key), value or "–")), ask)

    steps = AskNumber(Text("steps"), lambda new: _changed(hero, steps=new), hero.steps, values=range(-3, 4))
    return menu(
        plain(hero.name),
        Action(Text("rename"), AskText(Text("ask.name"), lambda name: _changed(hero, name=name))),
        Action(Text("pair", (Text("size"), Text(f"size.{hero.size}"))), _sizes(hero, hero.name)),
        Action(Text("pair", (Text("steps"), hero.steps)), steps),
        Action(Text("attacks"), _attacks(hero)),
        Action(Text("costs"), _costs(hero)),
        *(number(field, key) for field, key in _NUMBERS.items()),
        Action(Text("retire"), RetireHero(hero.name)),
    )


def _attacks(hero: Add) -> Menu:
    def named(label: str) -> Step:
        def given(damage: str) -> Step:
            return _changed(hero, attacks=(*hero.attacks, Attack(label=label, damage=(damage,))))

        return AskText(Text("ask.attack_damage"), given)

    return _presets(hero, "attacks", AskText(Text("ask.name"), named))


def _costs(hero: Add) -> Menu:
    def named(label: str) -> Step:
        def given(cost: int) -> Step:
            return _changed(hero, costs=(*hero.costs, Cost(label=label, cost=cost)))

        return AskNumber(Text("ask.cost"), given, values=range(1000))

    return _presets(hero, "costs", AskText(Text("ask.name"), named))


def _presets(hero: Add, field: str, adding: AskText) -> Menu:
    kept: tuple[Attack | Cost, ...] = getattr(hero, field)
    removals = (
        Action(Text("remove-one", (one.label,)), _changed(hero, **{field: kept[:place] + kept[place + 1 :]}))
        for place, one in enumerate(kept)
    )
    return menu(Text(field), Action(Text("add"), adding, enabled=len(kept) < _MOST_PRESETS), *removals)
