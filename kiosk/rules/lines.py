"""Commands and states as the JSON of a fight file."""

from difflib import get_close_matches
from typing import Any, cast, get_args

from pydantic import BaseModel, ValidationError

from kiosk.errors import KioskError
from kiosk.rules.commands import Command, Line, Redo, Start, Undo
from kiosk.rules.sharing import due_dice
from kiosk.rules.state import Fight, Tick
from kiosk.rules.systems import SYSTEMS, system_of
from kiosk.rules.systems.barrel import landings

_MODELS: dict[str, type[BaseModel]] = {model.model_fields["do"].default: model for model in get_args(Line)}
_KEYWORDS = frozenset(("do", "rules", "clock", "size", "pool", "action", "restrain", "die", "edge"))


def parse_line(data: object) -> Line:
    """Keys and keywords read in any letter case, and a null is a key left out."""
    if not isinstance(data, dict):
        raise KioskError('a command is a JSON object, such as {"do": "begin"}')
    fields = _tidied(data)
    name = fields.get("do")
    if not isinstance(name, str):
        raise KioskError("the command has no `do`")
    if name not in _MODELS:
        raise KioskError(f"there is no command {name[:40]!r}{_suggestion(name, list(_MODELS))}")
    if name == "start":
        _check_options(fields)
    try:
        return cast(Line, _MODELS[name].model_validate(fields))
    except ValidationError as error:
        raise KioskError(f"`{name}` {_cause(error, _MODELS[name])}") from error


def _check_options(fields: dict[str, Any]) -> None:
    known = [*Start.model_fields, *(option for system in SYSTEMS.values() for option in system.OPTIONS)]
    for key in fields:
        if key not in known:
            raise KioskError(f"`start` has no key {key[:60]!r}{_suggestion(key, known)}")
    if isinstance(rules := fields.get("rules"), str) and rules not in SYSTEMS:
        raise KioskError(f"`start` has {repr(rules)[:40]} for `rules`: it should be one of {', '.join(SYSTEMS)}")


def parse_command(data: object) -> Command:
    line = parse_line(data)
    if isinstance(line, Undo | Redo):
        raise KioskError(f"`{line.do}` cannot be part of a step")
    return line


def to_json(command: Line) -> dict[str, Any]:
    return {"do": command.do, **command.model_dump(mode="json", exclude_defaults=True)}


def _tidied(data: dict[Any, Any]) -> dict[str, Any]:
    fields = {}
    for written, value in data.items():
        key = str(written).strip().lower()
        if key in fields:
            raise KioskError(f"the key {key[:40]!r} is there twice")
        if key in _KEYWORDS and isinstance(value, str):
            value = value.strip().lower()
            value = value.replace("к", "d") if key in ("restrain", "die") else value
        if value is not None:
            fields[key] = value
    return fields


def _cause(error: ValidationError, model: type[BaseModel]) -> str:
    problems = error.errors(include_url=False)
    problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
    key = ".".join(map(str, problem["loc"]))[:60]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        return f"has no key {key!r}{_suggestion(key, list(model.model_fields))}"
    if problem["type"] == "missing":
        return f"needs `{key}`"
    if not key:
        return message
    return f"has {repr(problem['input'])[:40]} for `{key}`: {message[0].lower()}{message[1:]}"


def _suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word[:40], known, n=1)
    return f" (did you mean `{close[0]}`?)" if close else ""


def state_json(fight: Fight) -> dict[str, Any]:
    """The state that `replay --json` prints."""
    system = system_of(fight)
    dice = due_dice(fight)
    effects: dict[str | None, dict[str, int | None]] = {}
    for effect in fight.effects:
        effects.setdefault(effect.owner, {})[effect.label] = effect.rounds
    now = system.last_tick if fight.open and fight.now is None else fight.now
    return {
        "round": fight.round,
        "now": None if now is None else _number(now),
        "active": [each.name for each in system.active(fight)],
        "landed": [[_number(tick), action.name, action.label] for tick, action in landings(fight)],
        "combatants": {
            each.name: {
                "counter": each.counter,
                "die": dice[each.id],
                "recovering": system.recovering(fight, each),
                "delayed": each.turn.delayed,
                "effects": effects.get(each.id, {}),
            }
            for each in fight.combatants
        },
    }


def _number(tick: Tick) -> int | float:
    return int(tick) if tick.denominator == 1 else float(tick)
