"""A fight's life: starting, naming, pausing, resuming, finishing and deleting it.

Between fights the open fight is a finished one. A pause opens an empty finished fight, which keeps the map up.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.maps import carried_over
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.rules.state import Fight
from kiosk.session import joining
from kiosk.session.actions.encounters import starts
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT
from kiosk.session.open_fight import parse_all
from kiosk.session.registry import handles
from kiosk.session.steps import Action, AskText, Menu, Step, Submenu, menu, play
from kiosk.store.encounters import Encounter
from kiosk.store.fights import Saved, Store
from kiosk.store.party import load_party
from kiosk.text import Text, plain


@dataclass(frozen=True)
class PauseFight(intents.Intent):
    pass


@dataclass(frozen=True)
class FinishFight(intents.Intent):
    pass


@dataclass(frozen=True)
class RenameFight(intents.Intent):
    fight: int
    title: rules.Text


@dataclass(frozen=True)
class DeleteFight(intents.Intent):
    fight: int


@dataclass(frozen=True)
class RestoreFight(intents.Intent):
    fight: int


@handles(intents.NewFight)
def start(context: Context, intent: intents.NewFight) -> None:
    first, *rest = parse_all([{**intent.options, "do": "start", "rules": intent.rules}, *intent.commands])
    if intent.party:
        added = {command.name for command in rest if isinstance(command, rules.Add)}
        heroes = (hero for hero in load_party(context.home) if hero.name not in added)
        rest[:0] = parse_all(joining.new_fight(Encounter(rules=intent.rules), heroes, context.chance).commands)
    context.open_fight.start([first, *carried_over(context.scene.fight.map), *rest], intent.title)


@handles(intents.NextFight)
def next_fight(context: Context, intent: intents.NextFight) -> Step:
    fight, store = context.scene.fight, context.open_fight.store
    paused = [] if fight.round or fight.combatants else [each for each in played(store)[:1] if not each.finished]
    actions = [Action(Text("menu.go_on", (_title(each),)), intents.ResumeFight(each.id)) for each in paused]
    actions += starts(context)
    if load_party(context.home):
        actions.append(Action(Text("menu.start_party"), intents.NewFight(fight.rules, options_of(fight))))
    nameless = intents.NewFight(fight.rules, options_of(fight), party=False)
    return menu(Text("menu.next_fight"), *actions, Action(Text("menu.nameless"), nameless)) if actions else nameless


@handles(intents.ResumeFight)
def resume(context: Context, intent: intents.ResumeFight) -> None:
    context.open_fight.resume(intent.fight)


@handles(PauseFight)
def pause(context: Context, intent: PauseFight) -> None:
    fight = context.scene.fight
    start(context, intents.NewFight(fight.rules, options_of(fight), party=False, commands=({"do": "finish"},)))
    context.panels.calm_since = context.clock()


@handles(FinishFight)
def finish(context: Context, intent: FinishFight) -> Step:
    if context.scene.fight.finished:
        raise Refusal("refused.unavailable")
    context.panels.calm_since = context.clock()
    return play(rules.Finish())


@handles(RenameFight)
def rename(context: Context, intent: RenameFight) -> None:
    context.open_fight.store.rename(intent.fight, intent.title)


@handles(DeleteFight)
def delete(context: Context, intent: DeleteFight) -> None:
    store = context.open_fight.store
    if intent.fight == store.fight_id:
        pause(context, PauseFight())
    store.delete(intent.fight)


@handles(RestoreFight)
def restore(context: Context, intent: RestoreFight) -> None:
    context.open_fight.store.restore(intent.fight)


def played(store: Store, deleted: bool = False) -> list[Saved]:
    """The stored fights that have anything in them: the open one, then the latest first."""
    return [each for each in store.fights(deleted) if each.round or each.names or each.title]


def options_of(fight: Fight) -> dict[str, bool | str]:
    others = dict(fight.options.others)
    return {key: others[key] if key in others else getattr(fight.options, key) for key in SYSTEM_OPTIONS[fight.rules]}


@FIGHT.offers(1)
def other_fights(context: Context, _: None) -> Iterator[Action]:
    def new() -> Menu:
        systems = (Action(Text(f"rules.{name}"), Submenu(partial(_new, context, name, {}))) for name in SYSTEM_OPTIONS)
        prepared, title = starts(context), Text("menu.prepared")
        return menu(Text("menu.new"), *systems, Action(title, menu(title, *prepared), enabled=bool(prepared)))

    def others() -> Menu:
        stored = sorted(played(context.open_fight.store), key=lambda each: each.finished)
        return menu(Text("menu.resume"), *(_resuming(each) for each in stored if not each.open))

    yield Action(Text("menu.new"), Submenu(new), keys_only=True)
    yield Action(Text("menu.resume"), Submenu(others), keys_only=True)


@FIGHT.offers(8)
def life(context: Context, _: None) -> Iterator[Action]:
    store, going = context.open_fight.store, not context.scene.fight.finished

    def deleting(saved: Saved) -> Step:
        context.tell(Text("notice.fight_deleted"))
        return DeleteFight(saved.id)

    def to_delete() -> Menu:
        listed = (Action(_title(each), partial(deleting, each), id=str(each.id)) for each in played(store))
        return menu(Text("menu.delete_fight"), *listed)

    def to_restore() -> Menu:
        listed = (Action(_title(each), RestoreFight(each.id), id=str(each.id)) for each in played(store, deleted=True))
        return menu(Text("menu.restore_fight"), *listed)

    naming = AskText(Text("ask.fight_name"), lambda title: RenameFight(store.fight_id or 0, title))
    yield Action(Text("pause"), PauseFight(), enabled=going, keys_only=True)
    yield Action(Text("finish"), FinishFight(), enabled=going, keys_only=True)
    yield Action(Text("menu.name_fight"), naming, keys_only=True)
    yield Action(Text("menu.delete_fight"), Submenu(to_delete), keys_only=True)
    yield Action(Text("menu.restore_fight"), Submenu(to_restore), keys_only=True)


def _new(context: Context, name: str, changed: Mapping[str, bool | str]) -> Menu:
    offered = SYSTEM_OPTIONS[name]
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


def _resuming(saved: Saved) -> Action:
    return Action(_title(saved), intents.ResumeFight(saved.id), id=str(saved.id))


def _title(saved: Saved) -> Text:
    title = plain(saved.title) if saved.title else Text(f"rules.{saved.rules}")
    return Text("menu.finished", (title,)) if saved.finished else Text("menu.paused", (title, saved.round))
