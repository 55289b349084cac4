"""Applies the commands of one gesture, in time that grows no faster than the fight.

`apply` reads the whole fight, so a command for each of 300 combatants would read it 300 times. Where a run of like
commands cannot affect one another or the clock, each is carried out on a fight cut down to those whom it concerns.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kiosk.rules import members, numbering
from kiosk.rules.commands import Act, Add, Command, Counter, Heal, Hurt, Pass, Roll
from kiosk.rules.engine import apply, as_one_step, carried_out
from kiosk.rules.sharing import shared_counters
from kiosk.rules.state import Fight
from kiosk.rules.systems import system_of

Applied = tuple[Command, Fight | None, Fight]
_SHORTEST_RUN = 4


def applied(fight: Fight | None, commands: Iterable[Command]) -> Iterator[Applied]:
    """Each command, with enough of the fight before and after it to log it. The last `after` is the whole fight."""
    start = fight
    for _, alike in groupby(commands, lambda command: (command.do, isinstance(command, Add) and command.hidden)):
        run = list(alike)
        if fight is not None and len(run) >= _SHORTEST_RUN and (concerned := _concerned(fight, run)):
            fight = yield from _in_parts(fight, run[:-1], concerned)
            run = run[-1:]  # the last goes through `apply`, which moves the clock on
        for command in run:
            before, fight = fight, as_one_step(start, apply(fight, command))
            yield command, before, fight


def apply_all(fight: Fight, commands: Iterable[Command]) -> Fight:
    for _, _, after in applied(fight, commands):
        fight = after
    return fight


def _in_parts(fight: Fight, run: Sequence[Command], concerned: Sequence[list[str]]) -> Generator[Applied, None, Fight]:
    system = system_of(fight)
    everybody = {each.id: each for each in fight.combatants}
    names = members.counter_names(fight)
    for command, ids in zip(run, concerned, strict=False):
        part = replace(fight, combatants=tuple(everybody[id] for id in ids))
        fight = carried_out(system, part, command)
        if isinstance(command, Counter):  # alone in its part, it took the first name
            fight = fight.updated([replace(fight.combatants[0], name=next(names))])
        everybody.update((each.id, each) for each in fight.combatants)
        # The log names a group's next die when the last of it has acted, which a part cannot know.
        yield command, part, part if isinstance(command, Act) and part.combatants[0].group else fight
    return replace(fight, combatants=tuple(everybody.values()))


def _concerned(fight: Fight, run: Sequence[Command]) -> list[list[str]] | None:
    """The ids that each command concerns, or None if they must be applied to the whole fight."""
    if adds := [command for command in run if isinstance(command, Add)]:
        return [[]] * len(adds) if _join_apart(fight, adds) else None
    if counters := [command for command in run if isinstance(command, Counter)]:
        return [[]] * len(counters) if _counters_apart(fight, counters) else None
    ids = [command.id or "" for command in run if isinstance(command, Roll | Hurt | Heal | Act | Pass)]
    if len(set(ids) & {each.id for each in fight.combatants}) < len(run):
        return None
    if isinstance(run[0], Hurt | Heal):
        return [[id] for id in ids]
    if isinstance(run[0], Roll):
        shared = [[each.id for each in sharing] for sharing in shared_counters(fight)]
        counter_of = {id: counter for counter in shared for id in counter}
        return None if fight.open else [counter_of[id] for id in ids]
    if not _turns_apart(fight, run, set(ids)):
        return None
    mounts: dict[str | None, list[str]] = {}
    for each in fight.combatants:
        mounts.setdefault(each.rider, []).append(each.id)
    return [[id, *mounts.get(id, ())] for id in ids]


def _turns_apart(fight: Fight, run: Sequence[Command], ids: set[str]) -> bool:
    """Plain turns of those who are all acting now, none of which ends an effect that another's die depends on."""
    system = system_of(fight)
    acting = {each.id for each in system.active(fight) if each.rider is None}
    plain = all(command.model_fields_set == {"id"} for command in run)
    return plain and system.has_rounds and ids <= acting and not any(e.steps and e.until for e in fight.effects)


def _counters_apart(fight: Fight, counters: Sequence[Counter]) -> bool:
    """Dice with no names and new ids, between rounds."""
    ids = {counter.id for counter in counters if counter.id} - {each.id for each in fight.combatants}
    room = members.MAX_COMBATANTS - len(fight.combatants)
    return not fight.open and len(counters) == len(ids) <= room and not numbering.renumbers(fight, ["#1"], False)


def _join_apart(fight: Fight, adds: Sequence[Add]) -> bool:
    """New names, ids and groups that link to nobody, and that no hidden monster will renumber."""
    names = {add.name for add in adds}
    ids = {members.id_from_name(name) for name in names}
    groups = {add.group for add in adds if add.group}
    return (
        len(adds) == len(ids) <= members.MAX_COMBATANTS - len(fight.combatants)
        and not any(add.id or add.shown_as or add.rider or add.lair is not None for add in adds)
        and not any(each.name in names or each.id in ids or each.group in groups for each in fight.combatants)
        and not any(action.owner in ids for action in fight.actions)
        and not numbering.renumbers(fight, names, adds[0].hidden)
    )
