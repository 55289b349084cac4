"""What a fight keeps of its projected map, and how the map's commands change that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kiosk.rules import fog
from kiosk.rules import map_commands as do
from kiosk.rules.errors import RuleError
from kiosk.rules.fog import Bands
from kiosk.rules.map_commands import MOST_TEMPLATES, Degrees, MapCommand, Shape


@dataclass(frozen=True, slots=True)
class Template:
    number: int
    shape: Shape
    feet: int
    x: float
    y: float
    angle: float = 0
    width: int = 5


@dataclass(frozen=True, slots=True)
class MapState:
    """The fields mean what they do in the commands. With no map, places count from the play area's middle."""

    map: str = ""
    squares: tuple[float, float] | None = None
    offset: tuple[float, float] = (0, 0)
    x: int = 0
    y: int = 0
    turn: Degrees = 0
    grid: bool = False
    fog: Bands = ()
    templates: tuple[Template, ...] = ()


def changed(state: MapState, command: MapCommand) -> MapState:
    match command:
        case do.ShowMap():
            return MapState(command.map, command.squares, command.offset, fog=command.fog)
        case do.RemoveMap():
            return MapState()
        case do.ShowGrid():
            return replace(state, grid=command.on)
        case do.PlaceTemplate():
            return _with_template(state, command)
        case do.RemoveTemplate():
            kept = (each for each in state.templates if command.number not in (None, each.number))
            return replace(state, templates=tuple(kept))
    if not state.map:
        raise RuleError("no_map")
    if isinstance(command, do.PlaceMap):
        return replace(state, **command.model_dump(include={"x", "y", "turn"}, exclude_none=True))
    return replace(state, fog=_fog_after(state.fog, command))


def carried_over(state: MapState) -> Iterator[MapCommand]:
    """The commands that put the same map up in the next fight. Templates end with their fight."""
    if state.map:
        yield do.ShowMap(map=state.map, squares=state.squares, offset=state.offset, fog=state.fog)
    if state.x or state.y or state.turn:
        yield do.PlaceMap(x=state.x, y=state.y, turn=state.turn)
    if state.grid:
        yield do.ShowGrid()


def _with_template(state: MapState, command: do.PlaceTemplate) -> MapState:
    taken = {each.number: each for each in state.templates}
    number = command.number or next((each for each in range(1, MOST_TEMPLATES + 1) if each not in taken), None)
    if number is None:
        raise RuleError("many_templates", most=MOST_TEMPLATES)
    taken[number] = Template(number, command.shape, command.feet, command.x, command.y, command.angle, command.width)
    return replace(state, templates=tuple(taken.values()))


def _fog_after(before: Bands, command: do.Cover | do.Uncover) -> fog.Bands:
    cover = isinstance(command, do.Cover)
    if command.rectangle:
        spans = fog.rectangle(*command.rectangle)
    elif command.path:
        spans = fog.stroke(command.path, command.radius)
    elif command.outlines:
        spans = fog.polygons(command.outlines)
    else:
        return fog.EVERYTHING if cover else ()
    after = fog.painted(before, spans, cover)
    if sum(map(len, after)) > fog.MOST_NUMBERS:
        raise RuleError("intricate_fog")
    return after
