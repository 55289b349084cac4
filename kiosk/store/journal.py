"""A command as the log keeps it: with the names and results of its day, so that no rule is run to read it."""

from dataclasses import dataclass, replace
from typing import Any

from kiosk.rules import commands as do
from kiosk.rules.engine import subject
from kiosk.rules.lines import to_json
from kiosk.rules.sharing import due_die, sharers
from kiosk.rules.showing import shown_name
from kiosk.rules.state import Fight, tick_text
from kiosk.rules.systems.barrel import landings


@dataclass(frozen=True, slots=True)
class Logged:
    command: dict[str, Any]
    """The fight file's line."""
    round: int
    now: str = ""
    who: str = ""
    others: tuple[str, ...] = ()
    """Whom else the command names."""
    die: str = ""
    """The roll that it made due."""
    moved_to: int | None = None
    delayed: bool = False
    landed: tuple[tuple[str, str, str], ...] = ()
    """Tick, name and label of what landed."""
    ended: tuple[str, ...] = ()
    """The effects that ran out."""
    step: int = 0
    at: float = 0.0
    """Seconds since 1970."""


def logged(command: do.Line, before: Fight | None, after: Fight, step: int = 0, at: float = 0.0) -> Logged:
    line = to_json(command)
    if before is None or isinstance(command, do.Undo | do.Redo):
        return Logged(line, after.round, step=step, at=at)
    who = subject(before, command) if isinstance(command, do.Targeted | do.Effect | do.Dispel) else None
    if who is not None and "id" in line:  # the file names people; ids are only how the kiosk points at them
        line = {"do": command.do, "name": who.name} | {k: v for k, v in line.items() if k not in ("id", "name")}
    if isinstance(command, do.Add | do.Counter):
        who = after.combatants[-1]
    later = after.get(who.id) if who else None
    struck = isinstance(command, do.Hit | do.Knock) and who is not None and later is not None and who.turn.waiting
    delayed = struck and later is not None and later.turn.delayed
    rolls = later is not None and (delayed or isinstance(command, do.Deed))
    return Logged(
        line,
        after.round,
        _tick(after if isinstance(command, do.Begin) else before),
        shown_name(who) if who else "",
        tuple(shown_name(before.find(name)) for name in _others(command)),
        (due_die(sharers(after, later)) or "") if rolls and later else "",
        later.counter if struck and who and later and later.counter != who.counter else None,
        delayed,
        _newly_landed(before, after),
        () if isinstance(command, do.Dispel | do.Remove | do.Effect) else _ended(before, after),
        step,
        at,
    )


def _tick(fight: Fight) -> str:
    return "" if fight.now is None else tick_text(fight.now)


def _others(command: do.Line) -> tuple[str, ...]:
    match command:
        case do.Order():
            return command.names
        case do.Effect(until=str(name)) | do.Add(rider=str(name)) | do.Change(rider=str(name)) if name:
            return (name,)
    return ()


def _newly_landed(before: Fight, after: Fight) -> tuple[tuple[str, str, str], ...]:
    same_round = before.round == after.round
    known = {(each.owner, each.start, each.end, each.label) for each in before.actions if each.landed and same_round}
    fresh = tuple(each for each in after.actions if (each.owner, each.start, each.end, each.label) not in known)
    return tuple((tick_text(tick), each.name, each.label) for tick, each in landings(replace(after, actions=fresh)))


def _ended(before: Fight, after: Fight) -> tuple[str, ...]:
    if len(after.effects) == len(before.effects):
        return ()
    running = {(each.owner, each.label) for each in after.effects}
    gone = (each for each in before.effects if running.isdisjoint({(each.owner, each.label), (None, each.label)}))
    return tuple(
        f"{each.label} ({shown_name(who)})" if (who := before.get(each.owner)) else each.label for each in gone
    )
