"""Putting a map up and taking it down, and its scale."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from kiosk.errors import Refusal
from kiosk.maps import ruler, scale
from kiosk.maps.library import Entry
from kiosk.model.intents import Intent, Key
from kiosk.model.maps import Asking
from kiosk.rules import map_commands as do
from kiosk.rules.errors import RuleError
from kiosk.rules.fog import MOST_SQUARES
from kiosk.rules.maps import MapState
from kiosk.session.context import Context
from kiosk.session.menus import TABLE
from kiosk.session.registry import handles, plain_menu
from kiosk.session.steps import Action, AskNumber, Menu, Step, Submenu, menu, play
from kiosk.text import Text, plain

MAP = plain_menu("map")


@dataclass(frozen=True)
class PutUpMap(Intent):
    title: str
    covered: bool = False


@dataclass(frozen=True)
class SetMapWidth(Intent):
    squares: float


@dataclass(frozen=True)
class AskFor(Intent):
    """Asks the keys and the phone for a number. With None, stops asking."""

    what: Asking | None


@dataclass(frozen=True)
class MeasureLine(Intent):
    millimetres: float


def state_of(context: Context) -> MapState:
    return context.shown_map.filled(context.open_fight.fight.map)


def entry_of(context: Context) -> Entry:
    state = state_of(context)
    if entry := context.shown_map.entry(state):
        return entry
    raise Refusal("map.unknown", state.map) if state.map else RuleError("no_map")


@handles(PutUpMap)
def put_up(context: Context, intent: PutUpMap) -> Step:
    context.shown_map.look_again()
    return play(context.shown_map.library.find(intent.title).command(intent.covered))


@handles(SetMapWidth)
def set_width(context: Context, intent: SetMapWidth) -> Step:
    """Fog would no longer lie on what it hid, so a map that has any is covered whole."""
    entry, state = entry_of(context), state_of(context)
    wanted = scale.of_width(intent.squares, entry.scale.squares, "gm")
    if wanted is None:
        raise Refusal("map.squares", MOST_SQUARES)
    same = state.squares is not None and abs(state.squares[0] - intent.squares) < 0.01
    entry = context.shown_map.library.rescale(entry, replace(wanted, offset=state.offset) if same else wanted)
    context.shown_map.look_again()
    context.keyboard.open(None)
    if same:
        return play()
    return play(entry.command(covered=bool(state.fog)), do.PlaceMap(turn=state.turn), do.ShowGrid(on=state.grid))


@handles(AskFor)
def ask_for(context: Context, intent: AskFor) -> Step | None:
    if intent.what is None:
        context.keyboard.open(None)
        return None
    if intent.what == "ruler":
        ask = AskNumber(Text("map.ask.ruler"), MeasureLine, values=range(ruler.SHORTEST_MM, ruler.LONGEST_MM + 1))
    else:
        entry_of(context)
        ask = AskNumber(Text("map.ask.width"), SetMapWidth, values=range(1, MOST_SQUARES + 1))
    context.shown_map.asked = (ask, intent.what)
    return ask


@handles(MeasureLine)
def measure(context: Context, intent: MeasureLine) -> None:
    if not ruler.SHORTEST_MM <= intent.millimetres <= ruler.LONGEST_MM:
        raise Refusal("map.ruler_range", ruler.SHORTEST_MM, ruler.LONGEST_MM)
    context.shown_map.measure(intent.millimetres)
    context.keyboard.open(None)


def questions(context: Context) -> tuple[Menu, ...]:
    """What is still needed to make a square one inch."""
    shown = context.shown_map
    state, table = state_of(context), shown.tabletop
    if table is None or state == MapState() or context.keyboard.asking:
        return ()
    entry = shown.entry(state)
    if not table.true_to_scale and "ruler" not in shown.put_off:
        return (_question("ruler", "ruler"),)
    if entry and entry.scale.source == "guess" and entry.id not in shown.put_off:
        return (_question("width", entry.id),)
    return ()


def _question(what: Asking, about: str) -> Menu:
    later = Action(Text("map.later"), PutOff(about))
    return Menu(f"map-{what}", Text(f"map.need.{what}"), (Action(Text(f"map.give.{what}"), AskFor(what)), later))


@dataclass(frozen=True)
class PutOff(Key):
    about: str


@handles(PutOff)
def put_off(context: Context, intent: PutOff) -> None:
    context.shown_map.put_off.add(intent.about)


@TABLE.offers(6.5)
def map_menu(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.map"), MAP.opener(context, None), keys_only=True)


@MAP.offers(5)
def choosing(context: Context, _: None) -> Iterator[Action]:
    is_up, screen = bool(state_of(context).map), context.shown_map.screen
    yield Action(Text("map.library"), Submenu(partial(_library, context)))
    yield Action(Text("map.take_down"), play(do.RemoveMap()), enabled=is_up)
    yield Action(Text("map.give.width"), AskFor("width"), enabled=is_up)
    yield Action(Text("map.give.ruler"), AskFor("ruler"), enabled=bool(screen and screen.needs_ruler))


def _library(context: Context) -> Menu:
    def ways(title: str) -> Menu:
        covered = Action(Text("map.show_covered"), PutUpMap(title, covered=True))
        return menu(plain(title), covered, Action(Text("map.show"), PutUpMap(title)))

    entries = context.shown_map.library.entries()
    actions = (Action(plain(each.title), ways(each.title)) for each in entries)
    return menu(Text("map.library" if entries else "map.library_empty"), *actions)
