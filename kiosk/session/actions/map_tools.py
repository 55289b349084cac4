"""Moving the map, its fog and its templates. The keys' menus are laid out for a numpad: 2, 4, 6 and 8 are arrows."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import cast, get_args

from kiosk.errors import Refusal
from kiosk.maps import placement
from kiosk.maps.outlines import room_outlines
from kiosk.model.intents import Intent, Key
from kiosk.rules import map_commands as do
from kiosk.rules.fog import MOST_SQUARES, Point
from kiosk.rules.maps import Template
from kiosk.session.actions.maps import MAP, entry_of, state_of
from kiosk.session.context import Context
from kiosk.session.registry import handles
from kiosk.session.steps import Action, AskNumber, Menu, Play, Step, Submenu, menu, play
from kiosk.text import Text

_ARROWS = {"down": (0, 1), "left": (-1, 0), "right": (1, 0), "up": (0, -1)}
_USUAL_FEET = {"circle": 20, "cone": 15, "line": 30, "square": 15}
_LONG_STEP, _TURN_DEGREES = 5, 15


@dataclass(frozen=True)
class FogRoom(Intent):
    """Reveals or covers the room at a place, in the map's squares."""

    x: float
    y: float
    cover: bool = False


@dataclass(frozen=True)
class _Repeat(Key):
    """Changes the map, and keeps a menu open for the next change."""

    change: Play
    then: Submenu


@dataclass(frozen=True)
class _Cursor:
    at: Point
    """The top left corner of a square of the picture."""
    anchor: Point | None = None

    @property
    def rectangle(self) -> tuple[float, float, float, float]:
        (x, y), (other_x, other_y) = self.at, self.anchor or self.at
        return min(x, other_x), min(y, other_y), abs(x - other_x) + 1, abs(y - other_y) + 1


@handles(FogRoom)
def fog_room(context: Context, intent: FogRoom) -> Step:
    return _room_change(context, intent)


def _room_change(context: Context, intent: FogRoom) -> Play:
    entry = entry_of(context)
    if not entry.has_walls:
        raise Refusal("map.no_walls")
    squares = state_of(context).squares or entry.scale.squares
    outlines = room_outlines(context.shown_map.library.walls(entry), squares, (intent.x, intent.y))
    if not outlines:
        raise Refusal("map.no_room")
    try:
        kind = do.Cover if intent.cover else do.Uncover
        return play(kind(outlines=tuple(each.tolist() for each in outlines)))
    except ValueError as error:
        raise Refusal("map.intricate_room") from error


@handles(_Repeat)
def repeat(context: Context, step: _Repeat) -> Step:
    context.open_fight.play(step.change)
    return step.then


@MAP.offers(1)
def tools(context: Context, _: None) -> Iterator[Action]:
    state = state_of(context)
    yield Action(Text("map.move"), Submenu(partial(_moving, context, 1)), enabled=bool(state.map))
    yield Action(Text("map.fog"), Submenu(partial(_fog, context)), enabled=bool(state.map))
    yield Action(Text("map.spells"), Submenu(partial(_spells, context)))
    yield Action(Text("map.grid"), play(do.ShowGrid(on=not state.grid)), state.grid)


def _numpad(title: Text, step: Callable[[int, int], Step], *others: Action) -> Menu:
    """The others take 1, 3, 5 and 7."""
    arrows = (Action(Text(f"map.{name}"), step(*by)) for name, by in _ARROWS.items())
    return menu(title, *(action for pair in zip(others, arrows, strict=True) for action in pair))


def _moving(context: Context, stride: int) -> Menu:
    state, again = state_of(context), Submenu(partial(_moving, context, stride))

    def pan(right: int, down: int) -> Step:
        x, y = placement.panned(state, right * stride, down * stride)
        return _Repeat(play(do.PlaceMap(x=x, y=y)), again) if (x, y) != (state.x, state.y) else again

    def turn(by: int) -> Step:
        return _Repeat(play(do.PlaceMap(turn=cast(do.Degrees, (state.turn + by) % 360))), again)

    other_stride = Submenu(partial(_moving, context, _LONG_STEP if stride == 1 else 1))
    return _numpad(
        Text("map.moving"),
        pan,
        Action(Text("map.turn_left"), turn(-90)),
        Action(Text("map.turn_right"), turn(90)),
        Action(Text("map.centre"), _Repeat(play(do.PlaceMap(x=0, y=0)), again)),
        Action(Text("map.stride", (_LONG_STEP,)), other_stride, stride > 1),
    )


def _fog(context: Context) -> Menu:
    """Revealing everything comes last, so that a slip of the finger does not."""
    cursor = _Cursor(placement.middle_of(state_of(context)))
    return menu(
        Text("map.fog"),
        Action(Text("map.choose_area"), Submenu(partial(_choosing, context, cursor))),
        Action(Text("map.cover_all"), play(do.Cover())),
        Action(Text("map.reveal_all"), play(do.Uncover())),
    )


def _choosing(context: Context, cursor: _Cursor) -> Menu:
    state, entry = state_of(context), context.shown_map.entry(state_of(context))
    (x, y), (across, down) = cursor.at, state.squares or (0, 0)

    def at(moved: _Cursor) -> Submenu:
        return Submenu(partial(_choosing, context, moved))

    def move(right: int, lower: int) -> Step:
        by_x, by_y = placement.on_map(state, right, lower)
        on_map = -1 < x + by_x < across and -1 < y + by_y < down
        return at(replace(cursor, at=(x + by_x, y + by_y)) if on_map else cursor)

    def reveal_room() -> Step:
        return _Repeat(_room_change(context, FogRoom(x + 0.5, y + 0.5)), done)

    done, anchored = at(_Cursor(cursor.at)), cursor.anchor is not None
    page = _numpad(
        Text("map.choosing"),
        move,
        Action(Text("map.reveal"), _Repeat(play(do.Uncover(rectangle=cursor.rectangle)), done)),
        Action(Text("map.cover"), _Repeat(play(do.Cover(rectangle=cursor.rectangle)), done)),
        Action(Text("map.stretch"), done if anchored else at(_Cursor(cursor.at, cursor.at)), anchored),
        Action(Text("map.reveal_room"), reveal_room, enabled=bool(entry and entry.has_walls)),
    )
    left, top, width, height = cursor.rectangle
    context.shown_map.cursor = (
        page,
        ((left, top), (left + width, top), (left + width, top + height), (left, top + height)),
    )
    return page


def _spells(context: Context) -> Menu:
    state = state_of(context)

    def place(shape: do.Shape, feet: int) -> Step:
        x, y = placement.middle_of(state)
        command = do.PlaceTemplate(shape=shape, feet=feet, x=x, y=y, angle=-state.turn)
        return _Repeat(play(command), Submenu(lambda: _adjusting(context, state_of(context).templates[-1].number)))

    def new(shape: do.Shape) -> Action:
        ask = AskNumber(Text(f"map.feet.{shape}"), partial(place, shape), _USUAL_FEET[shape], values=range(1, 1001))
        return Action(Text(f"map.shape.{shape}"), ask)

    clear = Action(Text("map.clear_spells"), play(do.RemoveTemplate()), enabled=bool(state.templates))
    placed = (
        Action(_name(each), Submenu(partial(_adjusting, context, each.number)), id=str(each.number))
        for each in state.templates
    )
    return menu(Text("map.spells"), *map(new, get_args(do.Shape)), clear, *placed)


def _name(template: Template) -> Text:
    return Text("pair", (Text(f"map.shape.{template.shape}"), Text("map.feet", (template.feet,))))


def _adjusting(context: Context, number: int) -> Menu:
    state = state_of(context)
    template = next((each for each in state.templates if each.number == number), None)
    if template is None:
        return _spells(context)

    def moved(right: float = 0, down: float = 0, degrees: float = 0) -> Step:
        x, y = (min(max(each, -MOST_SQUARES), 2 * MOST_SQUARES) for each in (template.x + right, template.y + down))
        angle = (template.angle + degrees) % 360
        command = do.PlaceTemplate(**asdict(replace(template, x=x, y=y, angle=angle)))
        return _Repeat(play(command), Submenu(partial(_adjusting, context, number)))

    turns = template.shape != "circle"
    return _numpad(
        _name(template),
        lambda right, down: moved(*placement.on_map(state, right, down)),
        Action(Text("map.turn_left"), moved(degrees=-_TURN_DEGREES), enabled=turns),
        Action(Text("map.turn_right"), moved(degrees=_TURN_DEGREES), enabled=turns),
        Action(Text("map.turn_round"), moved(degrees=90), enabled=turns),
        Action(Text("map.remove_spell"), play(do.RemoveTemplate(number=number))),
    )
