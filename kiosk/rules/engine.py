"""`apply`: one command, one new fight."""

from dataclasses import fields, replace
from typing import Any

from kiosk.rules import commands as do
from kiosk.rules import effects, health, maps, members, numbering, timing, uses
from kiosk.rules.commands import Command
from kiosk.rules.errors import RuleError
from kiosk.rules.map_commands import MapCommand
from kiosk.rules.state import NO_MAP, ActiveEffect, Combatant, Fight, Options
from kiosk.rules.systems import SYSTEMS, System, system_of


def apply(fight: Fight | None, command: Command) -> Fight:
    """Raises RuleError for a command that breaks the rules."""
    if fight is None:
        if not isinstance(command, do.Start):
            raise RuleError("not_started")
        return _started(command)
    if isinstance(command, MapCommand):
        return replace(fight, map=maps.changed(fight.map, command))
    system = system_of(fight)
    after = system.settle(carried_out(system, fight, command))
    active = system.active(after)
    after = timing.turns_up(after, active)
    if after.effects != fight.effects:
        after = effects.with_steps(after)
    return _holding(fight, after, active, command)


def as_one_step(before: Fight | None, after: Fight) -> Fight:
    """Call this after the commands of one gesture, so that players are never shown a state from the middle of it."""
    return after if before is None or after.held is None else replace(after, held=_last_seen(before))


def _last_seen(fight: Fight) -> Fight:
    """The map is never held, so the copy does without it."""
    return fight.held or replace(fight, map=NO_MAP)


def _holding(before: Fight, after: Fight, active: list[Combatant], command: Command) -> Fight:
    """Removing the last of the hidden leaves open a round that, without them, would have closed unseen."""
    if active or not (before.held and after.open) or isinstance(command, do.Act | do.Pass):
        unseen = bool(active) and all(each.hidden for each in active)
    else:
        unseen = not timing.holds_round_open(after)
    held = _last_seen(before) if unseen else None
    return after if held is after.held else replace(after, held=held)


def _concerns_the_hidden(fight: Fight, command: Command) -> bool:
    if isinstance(command, do.Add):
        return command.hidden
    try:
        who = subject(fight, command) if isinstance(command, do.Targeted | do.Effect | do.Dispel) else None
    except RuleError:
        return False
    return who is not None and who.hidden


def subject(fight: Fight, command: do.Targeted | do.Effect | do.Dispel) -> Combatant | None:
    """The combatant that a command points at."""
    if command.id is None:
        return None if command.name is None else fight.named(command.name)
    if (who := fight.get(command.id)) is None:
        raise RuleError("unknown", name=command.name or command.id)
    return who


def _started(start: do.Start) -> Fight:
    if start.rules not in SYSTEMS:
        raise RuleError("no_system", rules=start.rules, known=", ".join(SYSTEMS))
    offered = SYSTEMS[start.rules].OPTIONS
    usual = {field.name: field.default for field in fields(Options)}
    options: dict[str, Any] = {name: values[0] for name, values in offered.items()}
    for name, value in start.model_dump(exclude={"do", "rules", "override"}, exclude_none=True).items():
        if value in offered.get(name, ()):
            options[name] = value
        elif value != usual.get(name):
            raise RuleError("foreign_option", rules=start.rules, option=name)
    others = tuple((name, options.pop(name)) for name in offered if name not in usual)
    return Fight(start.rules, Options(**options, others=others))


def carried_out(system: System, fight: Fight, command: Command) -> Fight:
    """The command's own work, before the clock moves on."""
    try:
        return _dispatched(system, fight, command)
    except RuleError as error:
        error.secret = error.secret or _concerns_the_hidden(fight, command)
        raise


def _dispatched(system: System, fight: Fight, command: Command) -> Fight:
    match command:
        case do.Start():
            raise RuleError("started")
        case do.Add() | do.Counter():
            return _joined(system, fight, command)
        case do.Begin():
            return system.begin(replace(fight, finished=False), command.override)
        case do.Finish():
            return replace(system.stop(fight) if fight.open else fight, finished=True)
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
            return effects.started(fight, _effect(system, fight, command))
        case do.Dispel():
            owner = subject(fight, command)
            return effects.dispelled(fight, owner.id if owner else None, command.label)
    assert isinstance(command, do.Targeted)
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
            return members.killed(fight, who) if command.dead else members.removed(fight, {who.id})
        case do.Hurt():
            return health.hurt(fight, who, command.amount)
        case do.Heal():
            return health.healed(fight, who, command)
        case do.Concentrate():
            return health.checked(fight, who, command.kept)
        case do.Spend():
            return uses.spent(fight, who, command)
    return system.play(fight, who, command)


def _joined(system: System, fight: Fight, command: do.Add | do.Counter) -> Fight:
    who = members.newcomer(fight, command)
    who = replace(who, joined_in=fight.round) if fight.open else who
    fight = system.join(replace(fight, combatants=(*fight.combatants, who)), who)
    if isinstance(command, do.Add):
        return members.with_names_on_actions(numbering.after_joining(fight, who, command.shown_as))
    fight = numbering.after_joining(fight, who)
    if command.override:  # a die that was missed at "counters out"
        return system.missed(fight, fight.combatants[-1], command.value)
    return system.roll(fight, fight.combatants[-1], do.Roll(id=who.id, value=command.value))


def _effect(system: System, fight: Fight, command: do.Effect) -> ActiveEffect:
    owner = subject(fight, command)
    rounds = None if command.duration is None else effects.rounds_of(command.duration, system.rounds_a_minute)
    caster = None if command.concentration is None else fight.find(command.concentration).id
    effect = ActiveEffect(command.label, owner.id if owner else None, rounds, steps=command.steps, concentration=caster)
    if command.until is None:
        return effect
    awaited = fight.find(command.until)
    return replace(effect, until=awaited.id, edge=command.edge, armed=awaited not in system.active(fight))
