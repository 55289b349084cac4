"""Undo, redo, and going back a turn."""

from collections.abc import Iterator

from kiosk.model import intents
from kiosk.session.context import Context
from kiosk.session.menus import MAIN
from kiosk.session.registry import handles
from kiosk.session.steps import Action
from kiosk.text import Text


@handles(intents.Undo, intents.Back)
def take_back(context: Context, intent: intents.Intent) -> None:
    """What is typed goes first, and then the open menus, one by one."""
    keyboard = context.keyboard
    if keyboard.typed and intent == intents.Undo():
        keyboard.typed = keyboard.typed[:-1]
    elif keyboard.opened:
        keyboard.go_up()
    elif intent == intents.Undo():
        context.open_fight.undo()
    elif keyboard.typed:
        keyboard.typed = ""
    else:
        context.open_fight.back()


@handles(intents.Redo)
def redo(context: Context, intent: intents.Redo) -> None:
    context.open_fight.redo()


@MAIN.offers(5)
def history(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.undo"), intents.Undo())
    yield Action(Text("menu.redo"), intents.Redo())
