"""A command as the log keeps it: with the names and results of its day, so that no rule is run to read it."""

from dataclasses import dataclass
from typing import Any

from kiosk.rules import commands as do
from kiosk.rules.engine import subject
from kiosk.rules.lines import to_json
from kiosk.rules.offers import chain_preview
from kiosk.rules.sharing import due_die, sharers
from kiosk.rules.state import Combatant, Fight, tick_text
from kiosk.rules.systems import system_of
from kiosk.rules.systems.barrel import landing_tick, landings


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
    """Tick, name and label of all that landed in the round that it closed, in landing order."""
    ended: tuple[str, ...] = ()
    """The effects that ran out."""
    step: int = 0
    at: float = 0.0
    """Seconds since 1970."""
    lands: tuple[str, ...] = ()
    """Where the actions that it declared will land: a tick, or nothing for one that runs on."""
    hp: tuple[int, int] | None = None
    """The hit points that it left, and their maximum."""
    known_as: str = ""
    """The new number under which it is shown, after hiding or revealing."""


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
    rolls = later is not None and (delayed or isinstance(command, do.TurnAction))
    return Logged(
        line,
        after.round,
        _tick(after if isinstance(command, do.Begin) else before),
        who.shown_name if who else "",
        tuple(before.find(name).shown_name for name in _others(command)),
        (due_die(sharers(after, later)) or "") if rolls and later else "",
        later.counter if struck and who and later and later.counter != who.counter else None,
        delayed,
        _summary(after) if before.open and not after.open else (),
        () if isinstance(command, do.Dispel | do.Remove | do.Effect) else _ended(before, after),
        step,
        at,
        _lands(command, before, who) if who else (),
        (later.hp - later.hp_lost, later.hp) if who and later and later.hp and later.hp_lost != who.hp_lost else None,
        later.alias or later.name if who and later and later.name == who.name and later.alias != who.alias else "",
    )


def _lands(command: do.Line, before: Fight, who: Combatant) -> tuple[str, ...]:
    if not system_of(before).traits.declares:
        return ()
    if isinstance(command, do.Chain):
        return tuple(each.tick for each in chain_preview(before, who.id, command.actions, command.repeat))
    if not isinstance(command, do.Act):
        return ()
    # The fight after it will not do: chains may have declared more since, and old landings may have gone.
    declared = system_of(before).play(before, who, command)
    return (landing_tick(declared, declared.actions[-1]),)


def _tick(fight: Fight) -> str:
    return "" if fight.now is None else tick_text(fight.now)


def _others(command: do.Line) -> tuple[str, ...]:
    match command:
        case do.Order():
            return command.names
        case do.Effect(until=str(name)) | do.Add(rider=str(name)) | do.Change(rider=str(name)) if name:
            return (name,)
    return ()


def _summary(fight: Fight) -> tuple[tuple[str, str, str], ...]:
    return tuple((tick_text(tick), each.alias or each.name, each.label) for tick, each in landings(fight))


def _ended(before: Fight, after: Fight) -> tuple[str, ...]:
    """A lapsed effect may yet return, so it is logged when its turn is taken."""
    earlier, later = (*before.effects, *before.lapsed), (*after.effects, *after.lapsed)
    if len(earlier) == len(later):
        return ()
    running = {(each.owner, each.label) for each in later}
    gone = (each for each in earlier if running.isdisjoint({(each.owner, each.label), (None, each.label)}))
    return tuple(f"{each.label} ({who.shown_name})" if (who := before.get(each.owner)) else each.label for each in gone)
