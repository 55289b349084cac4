"""`apply`: one command, one new fight."""

from dataclasses import replace
from typing import Any

from kiosk.rules import commands as do
from kiosk.rules import effects, members
from kiosk.rules.commands import Command
from kiosk.rules.errors import RuleError
from kiosk.rules.state import Combatant, Fight, Options, Running
from kiosk.rules.systems import SYSTEMS, System, system_of


def apply(fight: Fight | None, command: Command) -> Fight:
    """Raises RuleError for a command that breaks the rules."""
    if fight is None:
        if not isinstance(command, do.Start):
            raise RuleError("not_started")
        return _started(command)
    system = system_of(fight)
    fight = system.settle(_carried_out(system, fight, command))
    if any(effect.until for effect in fight.effects):
        fight = effects.turns_started(fight, {each.id for each in system.active(fight)})
    return fight


def subject(fight: Fight, command: do.Targeted | do.Effect | do.Dispel) -> Combatant | None:
    """The combatant that a command points at."""
    if command.id is None:
        return None if command.name is None else fight.named(command.name)
    if (who := fight.get(command.id)) is None:
        raise RuleError("unknown", name=command.name or command.id)
    return who


def _started(start: do.Start) -> Fight:
    offered = SYSTEMS[start.rules].OPTIONS
    options: dict[str, Any] = {name: values[0] for name, values in offered.items()}
    for name, value in start.model_dump(exclude={"do", "rules", "override"}, exclude_none=True).items():
        if name in offered:
            options[name] = value
        elif value != getattr(Options(), name):
            raise RuleError("foreign_option", rules=start.rules, option=name)
    return Fight(start.rules, Options(**options))


def _carried_out(system: System, fight: Fight, command: Command) -> Fight:
    match command:
        case do.Start():
            raise RuleError("started")
        case do.Add() | do.Counter():
            return _joined(system, fight, command)
        case do.Begin():
            return system.begin(fight, command.override)
        case do.End():
            fight = system.end(fight, command.override)
            return fight if system.keeps_anonymous else members.without_anonymous(fight)
        case do.Drop():
            return system.drop(fight)
        case do.Order():
            return members.ordered(fight, command)
        case do.Veil():
            return replace(fight, veiled=command.on)
        case do.Effect():
            return effects.started(fight, _running(system, fight, command))
        case do.Dispel():
            owner = subject(fight, command)
            return effects.dispelled(fight, owner.id if owner else None, command.label)
    who = subject(fight, command)
    assert who is not None
    match command:
        case do.Roll():
            return system.roll(fight, who, command)
        case do.Correct():
            return system.correct(fight, who, command)
        case do.Change():
            return members.changed(fight, who, command)
        case do.Remove():
            return members.removed(fight, {who.id})
    return system.play(fight, who, command)


def _joined(system: System, fight: Fight, command: do.Add | do.Counter) -> Fight:
    who = members.newcomer(fight, command)
    fight = system.join(replace(fight, combatants=(*fight.combatants, who)), who)
    if isinstance(command, do.Add):
        return fight
    if command.override:  # a die that was missed at "counters out"
        return system.missed(fight, fight.combatants[-1], command.value)
    return system.roll(fight, fight.combatants[-1], do.Roll(id=who.id, value=command.value))


def _running(system: System, fight: Fight, command: do.Effect) -> Running:
    owner = subject(fight, command)
    rounds = None if command.duration is None else effects.rounds_of(command.duration, system.rounds_a_minute)
    effect = Running(command.label, owner.id if owner else None, rounds)
    if command.until is None:
        return effect
    awaited = fight.find(command.until)
    return replace(effect, until=awaited.id, edge=command.edge, armed=awaited not in system.active(fight))
