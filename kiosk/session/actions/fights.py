"""Starting, pausing and resuming fights, and what concerns a whole fight."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.session import joining
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT
from kiosk.session.open_fight import parse_all
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Menu, Step, Submenu, menu, play
from kiosk.store.party import load_party, party_of, save_party
from kiosk.text import Text, plain


@handles(intents.NewFight)
def start(context: Context, intent: intents.NewFight) -> None:
    first, *rest = parse_all([{**intent.options, "do": "start", "rules": intent.rules}, *intent.commands])
    added = {command.name for command in rest if isinstance(command, rules.Add)}
    party = [member for member in load_party(context.home) if member.name not in added] if intent.party else []
    context.open_fight.start([first, *party, *rest], intent.title)


@handles(intents.ResumeFight)
def resume(context: Context, intent: intents.ResumeFight) -> None:
    context.open_fight.resume(intent.fight)


@handles(intents.SaveParty)
def keep_party(context: Context, intent: intents.SaveParty) -> None:
    fight = context.scene.fight
    chosen = (replace(each, player=each.id in intent.members) for each in fight.combatants)
    save_party(context.home, party_of(fight.updated(chosen)))


@handles(intents.ToggleTrack)
def toggle_track(context: Context, intent: intents.ToggleTrack) -> Step:
    return play(rules.Veil(on=not context.scene.fight.veiled))


@handles(intents.RollForMonsters)
def roll_for_monsters(context: Context, intent: intents.RollForMonsters) -> Step:
    return joining.roll_for_monsters(context.scene.fight, context.situation.marks, context.chance)


@FIGHT.offers(1)
def other_fights(context: Context, _: None) -> Iterator[Action]:
    systems = (Action(Text(f"rules.{name}"), Submenu(partial(_new, context, name, {}))) for name in SYSTEM_OPTIONS)
    yield Action(Text("menu.new"), menu(Text("menu.new"), *systems), keys_only=True)
    yield Action(Text("menu.resume"), Submenu(partial(_paused, context)), keys_only=True)


@FIGHT.offers(3)
def this_fight(context: Context, _: None) -> Iterator[Action]:
    fight, traits, everyone = context.scene.fight, context.scene.traits, context.open_fight.track.entries
    ending = ("menu.drop", rules.Drop()) if traits.costs else ("menu.end", rules.End(override=True))
    yield Action(Text(ending[0]), play(ending[1]), enabled=fight.open)
    lair = play(rules.Add(name="Lair", lair=traits.lair))
    yield Action(Text("menu.lair"), lair, enabled=not any(entry.lair for entry in context.entries))
    # Always enabled, or the menu would give the hidden away.
    yield Action(Text("menu.reveal"), play(*(rules.Change(id=who.id, hidden=False) for who in everyone if who.hidden)))
    yield Action(Text("hide-track"), intents.ToggleTrack(), fight.veiled)
    yield Action(Text("roll-for-monsters"), intents.RollForMonsters(), keys_only=True)
    yield Action(Text("pause"), intents.NewFight(fight.rules, party=False))


def _new(context: Context, name: str, changed: Mapping[str, bool | str]) -> Menu:
    offered = SYSTEM_OPTIONS[name]  # type: ignore[index]
    chosen = {option: changed.get(option, values[0]) for option, values in offered.items()}
    actions = [
        Action(Text("menu.start"), intents.NewFight(name, chosen, party=False)),
        Action(Text("menu.start_party"), intents.NewFight(name, chosen), enabled=bool(load_party(context.home))),
    ]
    for option, values in offered.items():
        value, title = chosen[option], Text(f"option.{option}")
        turned = Submenu(
            partial(_new, context, name, {**chosen, option: values[(values.index(value) + 1) % len(values)]})
        )
        if isinstance(value, bool):
            actions.append(Action(title, turned, value))
        else:
            actions.append(Action(Text("pair", (title, Text(f"option.{value}"))), turned))
    return menu(Text(f"rules.{name}"), *actions)


def _paused(context: Context) -> Menu:
    actions = []
    for saved in context.open_fight.store.fights():
        if not saved.open:
            title = plain(saved.title) if saved.title else Text(f"rules.{saved.rules}")
            actions.append(
                Action(Text("menu.paused", (title, saved.round)), intents.ResumeFight(saved.id), id=str(saved.id))
            )
    return menu(Text("menu.resume"), *actions)
