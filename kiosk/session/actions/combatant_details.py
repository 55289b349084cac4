"""Editing a combatant in the open fight: its name, size, features, numbers, attacks, group and mount."""

from collections.abc import Iterator
from functools import partial

from kiosk.rules.commands import Attack, Change, Correct
from kiosk.rules.dice import SIZE_DIE, parse_damage
from kiosk.rules.offers import grouped_with
from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, about_combatant
from kiosk.session.picking import pick_one
from kiosk.session.steps import Action, AskNumber, AskText, Menu, Play, Step, Submenu, menu, play
from kiosk.session.typed_rolls import checked_roll
from kiosk.text import Text

MAX_ATTACKS = 50
_FEATURES = {-2: "much_faster", -1: "faster", 0: "none", 1: "slower", 2: "much_slower"}
EDIT = about_combatant("edit", "menu.edit_of")


@COMBATANT.offers(11)
def edit_menu(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("edit"), EDIT.opener(context, who), keys_only=True)


def _change(who: Entry, field: str, value: object) -> Play:
    return play(Change.model_validate({"id": who.id, field: value}))


@EDIT.offers(1)
def own_numbers(context: Context, who: Entry) -> Iterator[Action]:
    now, ladder = context.scene.fight.find(who.id), context.scene.traits.actions

    def picker(field: str, title: Text, labels: dict[object, Text]) -> Action:
        options = (Action(label, _change(who, field, value)) for value, label in labels.items())
        current = labels.get(getattr(now, field))
        return Action(Text("pair", (title, current)) if current else title, menu(title, *options), enabled=ladder)

    def number(field: str, key: str, most: int) -> Action:
        title = Text("pair", (context.name_of(who), Text(key)))
        return Action(Text(key), AskNumber(title, partial(_change, who, field), values=range(most + 1)))

    yield Action(Text("rename"), AskText(Text("ask.new_name"), partial(_change, who, "rename")))
    yield picker("size", Text("size"), {size: Text(f"size.{size}") for size in SIZE_DIE})
    yield picker("steps", Text("menu.features"), {steps: Text(f"features.{word}") for steps, word in _FEATURES.items()})
    yield number("hp", "menu.hp_maximum", 9999)
    yield number("ac", "menu.armour_class", 99)


@EDIT.offers(2)
def counter(context: Context, who: Entry) -> Iterator[Action]:
    """A lair action's place, or a roll that was misread."""
    traits = context.scene.traits

    def corrected(value: int) -> Step:
        return play(Correct(id=who.id, value=value))

    def checked(value: int) -> Step:
        return checked_roll(context.situation, corrected(value), who.id, value)

    values = range(1, 100) if who.lair and traits.barrel else traits.values
    ask = AskNumber(Text("ask.place" if who.lair else "ask.value"), corrected if who.lair else checked, values=values)
    has_one = who.lair or who.counter is not None or who.rolled is not None
    yield Action(Text("menu.place" if who.lair else "correct-counter"), ask, enabled=has_one)


@EDIT.offers(3)
def attacks(context: Context, who: Entry) -> Iterator[Action]:
    own = context.scene.fight.find(who.id).attacks

    def added(ranged: bool, label: str, damage: str) -> Play:
        parse_damage(damage)
        return _change(who, "attacks", (*own, Attack(label=label, damage=(damage,), ranged=ranged)))

    def adding(key: str, ranged: bool) -> Action:
        ask = AskText(Text("ask.new_name"), lambda label: AskText(Text("ask.dice"), partial(added, ranged, label)))
        return Action(Text(key), ask, enabled=len(own) < MAX_ATTACKS, keys_only=True)

    removals = (
        Action(Text("menu.remove_named", (attack.label,)), _change(who, "attacks", own[:place] + own[place + 1 :]))
        for place, attack in enumerate(own)
    )
    listed = menu(Text("menu.attacks"), adding("menu.add_melee", False), adding("menu.add_ranged", True), *removals)
    yield Action(Text("menu.attacks"), listed, enabled=context.scene.traits.actions and not who.lair)


@EDIT.offers(4)
def sharing(context: Context, who: Entry) -> Iterator[Action]:
    def groups() -> Menu:
        alone = Action(Text("split"), _change(who, "group", ""), enabled=bool(who.group))
        fight = context.scene.fight
        return pick_one(context, Text("menu.group"), lambda other: Play(grouped_with(fight, who.id, other.id)), alone)

    def riders() -> Menu:
        nobody = Action(Text("pick.nobody"), _change(who, "rider", ""), enabled=who.mount)
        return pick_one(context, Text("menu.rider"), lambda rider: _change(who, "rider", rider.id), nobody)

    yield Action(Text("menu.group"), Submenu(groups), enabled=not who.lair, keys_only=True)
    yield Action(Text("menu.rider"), Submenu(riders), enabled=not who.lair, keys_only=True)
