"""Opening, answering and closing menus, questions and panels, and the keys that mean different things in each."""

from collections.abc import Iterator

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT, MAIN, TABLE
from kiosk.session.registry import MENUS, follow_path, handles
from kiosk.session.steps import Action, Ask, AskNumber, AskText, Menu, Step, Submenu
from kiosk.text import Text


@handles(Menu, AskNumber, AskText)
def show(context: Context, step: Menu | Ask) -> None:
    context.keyboard.open(step)


@handles(Submenu)
def build(context: Context, submenu: Submenu) -> Step:
    return submenu.build()


@handles(intents.OpenMenu)
def open_menu(context: Context, intent: intents.OpenMenu) -> Step | None:
    if context.panels.blackout:
        return intents.ToggleBlackout()
    context.panels.sign = context.panels.after_sign = None
    opened = context.keyboard.opened
    if isinstance(opened, AskNumber) and intent.page == "main":  # a clicker counts in tens with its menu key
        return intents.Move(10)
    context.keyboard.open(None)
    if isinstance(opened, Menu) and intent.page == "main":
        return None
    if intent.page not in MENUS:
        raise Refusal("refused.not_here")
    named, seen = MENUS[intent.page], context.on_map
    return named.build(seen, named.find(seen, ""))


@handles(intents.Choose)
def choose(context: Context, intent: intents.Choose) -> Step | None:
    action = follow_path(context, intent.menu, intent.subject, intent.path)
    if isinstance(action.then, AskNumber) and isinstance(intent.value, int):
        return action.then.answer(intent.value)
    if isinstance(action.then, AskText) and intent.value is not None:
        return action.then.answer(str(intent.value))
    if isinstance(action.then, Ask | Menu | Submenu):  # the phone's menus never open on the map
        raise Refusal("refused.unavailable")
    return action.take()


@handles(intents.Answer)
def answer(context: Context, intent: intents.Answer) -> Step | None:
    asked = next((each for each in context.questions if each.id == intent.question), None)
    if asked is None or not 0 <= intent.option < len(asked.options):
        raise Refusal("refused.answered")
    if asked is context.keyboard.opened:
        context.keyboard.open(None)
    return asked.options[intent.option].take()


@handles(intents.Next, intents.Cancel)
def close_panel_or_press(context: Context, key: intents.Intent) -> Step | None:
    panels = context.panels
    if panels.blackout:
        return intents.ToggleBlackout()
    if not (panels.qr or panels.help or panels.sign):
        panels.crib = panels.crib and (key == intents.Next() or context.keyboard.opened is not None)
        return press(context, key)
    then, panels.after_sign, panels.sign = panels.after_sign, None, None
    panels.qr = panels.help = False
    return then if key == intents.Next() else None


@handles(intents.Character)
def type_or_press(context: Context, key: intents.Character) -> Step | None:
    meant = context.keyboard.meaning(key)
    return press(context, key) if meant is key else meant


@handles(intents.Digit, intents.Move, intents.Minus, intents.Plus)
def press(context: Context, key: intents.Intent) -> Step | None:
    """Nothing is typed in the dark, where it could not be seen."""
    return None if context.panels.blackout else context.keyboard.press(key, context.on_map.situation)


@handles(intents.ToggleBlackout)
def toggle_blackout(context: Context, intent: intents.ToggleBlackout) -> None:
    context.panels.blackout = not context.panels.blackout


@handles(intents.ToggleCrib)
def toggle_crib(context: Context, intent: intents.ToggleCrib) -> None:
    context.panels.crib = not context.panels.crib


@handles(intents.ToggleHelp)
def toggle_help(context: Context, intent: intents.ToggleHelp) -> None:
    context.panels.help, context.panels.qr = not context.panels.help, False


@MAIN.offers(7)
def submenus(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.fight"), FIGHT.opener(context, None))
    yield Action(Text("menu.table"), TABLE.opener(context, None))


@TABLE.offers(6)
def keys(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.help"), intents.ToggleHelp(), keys_only=True)
