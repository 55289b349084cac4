"""Opening the round, and taking turns."""

from collections.abc import Iterator
from functools import partial

from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.dice import LADDER
from kiosk.rules.offers import choices
from kiosk.rules.track import Entry
from kiosk.session import advancing
from kiosk.session.context import Context
from kiosk.session.keyboard import actor_of
from kiosk.session.menus import COMBATANT, MAIN, TURN
from kiosk.session.open_fight import parse_all
from kiosk.session.registry import handles
from kiosk.session.steps import Action, AskNumber, Play, Step, Submenu, menu
from kiosk.text import Text, plain

_RESTRAINTS: list[rules.Restraint | None] = [None, "d10", "d8", "d6", "d4"]


@handles(Play)
def apply_commands(context: Context, step: Play) -> None:
    context.open_fight.play(step)


@handles(intents.Do)
def do(context: Context, intent: intents.Do) -> Step:
    commands = parse_all([{**line, "override": True} if intent.override else line for line in intent.commands])
    return advancing.take_turn(context.scene.fight, commands) if intent.closes_round else Play(commands)


@handles(intents.Confirm)
def confirm(context: Context, intent: intents.Confirm) -> Step:
    return advancing.confirm(context.situation, context.chance)


@handles(intents.Advance)
def advance(context: Context, intent: intents.Advance) -> Step:
    fight = context.scene.fight
    return advancing.end_turn(fight, intent.id) if fight.open else intents.Confirm()


@MAIN.offers(1)
def acting(context: Context, _: None) -> Iterator[Action]:
    who = actor_of(context.situation, context.selected)
    yield Action(Text("menu.action"), TURN.opener(context, who) if who else None, enabled=who is not None)


@COMBATANT.offers(1)
def own_turn(context: Context, who: Entry) -> Iterator[Action]:
    able = who.readied or who.status == "acting"
    yield Action(Text("menu.action"), TURN.opener(context, who), enabled=able, keys_only=True)


@TURN.offers(1)
def choices_of(context: Context, who: Entry) -> Iterator[Action]:
    return _choices(context, who, False, False, None)


@TURN.offers(2)
def typed_costs(context: Context, who: Entry) -> Iterator[Action]:
    def take(command: rules.Command) -> Step:
        return advancing.take_turn(context.scene.fight, (command,))

    def repeated(cost: int) -> Step:
        return take(rules.Chain(id=who.id, actions=(rules.Cost(cost=cost),), repeat=True))

    if context.scene.traits.costs:
        yield Action(Text("menu.keep_on"), AskNumber(Text("ask.cost"), repeated))
    if context.scene.fight.options.mixed:
        mental = AskNumber(Text("ask.cost"), lambda cost: take(rules.Act(id=who.id, cost=cost, pool="mental")))
        yield Action(Text("menu.mental_action"), mental)


def _choices(context: Context, who: Entry, bonus: bool, object: bool, held: rules.Restraint | None) -> Iterator[Action]:
    def again(bonus: bool, object: bool, held: rules.Restraint | None) -> Submenu:
        return Submenu(lambda: menu(TURN.title(context, who), *_choices(context, who, bonus, object, held)))

    fight, traits = context.scene.fight, context.scene.traits
    if traits.actions:
        yield Action(Text("menu.bonus"), again(not bonus, object, held), on=bonus)
        yield Action(Text("menu.object"), again(bonus, not object, held), on=object)
    offered = choices(fight, who.id, bonus, object, held)
    if traits.restraint and any(choice.key == "attack" for choice in offered):
        title, lower = Text("menu.restrain"), _RESTRAINTS[(_RESTRAINTS.index(held) + 1) % len(_RESTRAINTS)]
        yield Action(
            Text("pair", (title, held)) if held else title, again(bonus, object, lower), None if held else False
        )
    for choice in offered:
        name = plain(choice.label) if choice.label not in ("", *LADDER) else Text(f"action.{choice.key}")
        note = f"{choice.detail} → {choice.die}" if choice.die not in (None, "any") else choice.detail
        taken = partial(advancing.take_turn, fight, (choice.command,))
        yield Action(Text("joined", (name, note.strip())) if note else name, taken)
