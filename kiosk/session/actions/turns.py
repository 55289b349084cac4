"""Opening the round, and taking turns."""

from collections.abc import Iterator
from functools import partial

from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.dice import LADDER
from kiosk.rules.offers import Choice, choices, correction, restraints, with_awaited_rolls
from kiosk.rules.track import Entry
from kiosk.session import advancing
from kiosk.session.context import Context
from kiosk.session.keyboard import actor_of
from kiosk.session.menus import COMBATANT, MAIN, TURN
from kiosk.session.open_fight import parse_all
from kiosk.session.picking import names_of
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Play, Step, Submenu, menu
from kiosk.text import Text, plain

READY_HINT_S = 20.0


@handles(Play)
def apply_commands(context: Context, step: Play) -> None:
    open_fight, readied = context.open_fight, [who for who in context.entries if who.readied and who.anonymous]
    commands = with_awaited_rolls(open_fight.fight, step.commands)
    open_fight.play(Play(commands, step.marks))
    if any(isinstance(command, rules.Hurt | rules.Spend) for command in commands):
        context.keyboard.shows_reminders = context.from_keys
    seen = [who for who in readied if not who.hidden]
    if seen and context.scene.traits.actions and any(isinstance(command, rules.End) for command in commands):
        # A die with no name leaves the fight with the round, so nothing else would say this.
        context.tell(Text("notice.untriggered", (names_of(context, seen),)), seconds=READY_HINT_S)


@handles(intents.Do)
def do(context: Context, intent: intents.Do) -> Step:
    commands = parse_all([{**line, "override": True} if intent.override else line for line in intent.commands])
    if len(commands) == 1 and isinstance(typed := commands[0], rules.Correct):
        correction(context.scene.fight, typed.id or typed.name or "", typed.value, override=typed.override)
    return advancing.take_turn(context.scene.fight, commands, context.chance) if intent.closes_round else Play(commands)


@handles(intents.Confirm)
def confirm(context: Context, intent: intents.Confirm) -> Step:
    if context.scene.fight.finished:
        return intents.NextFight()
    return advancing.confirm(context.situation, context.chance)


@handles(intents.Advance)
def advance(context: Context, intent: intents.Advance) -> Step:
    fight = context.scene.fight
    return advancing.end_turn(fight, intent.id, context.chance) if fight.open else intents.Confirm()


@MAIN.offers(1)
def acting(context: Context, _: None) -> Iterator[Action]:
    who = actor_of(context.situation, context.selected)
    yield Action(Text("menu.action"), TURN.opener(context, who) if who else None, enabled=who is not None)


@COMBATANT.offers(1)
def own_turn(context: Context, who: Entry) -> Iterator[Action]:
    """A chain may be declared ahead of one's tick."""
    able = who.readied or who.status == "acting" or (context.scene.traits.declares and not who.lair)
    label = Text("trigger" if who.readied else "menu.action")
    yield Action(label, TURN.opener(context, who), enabled=able, keys_only=True)


@TURN.offers(1)
def choices_of(context: Context, who: Entry) -> Iterator[Action]:
    if not context.scene.traits.declares:
        yield from _choices(context, who, False, False, None)


def _choices(context: Context, who: Entry, bonus: bool, object: bool, held: rules.Restraint | None) -> Iterator[Action]:
    def again(bonus: bool, object: bool, held: rules.Restraint | None) -> Submenu:
        return Submenu(lambda: menu(TURN.title(context, who), *_choices(context, who, bonus, object, held)))

    def take(command: rules.Command) -> partial[Play]:
        return partial(advancing.take_turn, fight, (command,), context.chance)

    fight, traits = context.scene.fight, context.scene.traits
    if traits.actions:
        yield Action(Text("menu.bonus"), again(not bonus, object, held), on=bonus)
        yield Action(Text("menu.object"), again(bonus, not object, held), on=object)
    if traits.restraint:
        cycle = (None, *reversed(restraints(fight, who.id)))
        title, lower = Text("menu.restrain"), again(bonus, object, cycle[(cycle.index(held) + 1) % len(cycle)])
        yield Action(Text("pair", (title, held)) if held else title, lower, None if held else False, len(cycle) > 1)
    offered = choices(fight, who.id, bonus, object, held)
    yield from (Action(_label(choice), take(choice.command)) for choice in offered)
    if traits.actions:
        other = offered[-1].command
        dice = (Action(plain(die), take(other.model_copy(update={"die": die}))) for die in LADDER)
        yield Action(Text("menu.pick_die"), menu(Text("pick-die"), *dice))


def _label(choice: Choice) -> Text:
    name = plain(choice.label) if choice.label not in ("", *LADDER) else Text(f"action.{choice.key}")
    note = f"{choice.detail} → {choice.die}" if choice.die not in (None, "any") else choice.detail
    return Text("joined", (name, note.strip())) if note else name
