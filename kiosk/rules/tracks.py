"""Builds the track: the GM's, or the players', which is drawn from a fight that never had the hidden in it."""

from dataclasses import replace
from typing import Any

from kiosk.rules import health, numbering
from kiosk.rules.members import own_points, with_names_on_actions
from kiosk.rules.sharing import due_die, shared_counters
from kiosk.rules.state import ActiveEffect, Combatant, Fight, tick_text
from kiosk.rules.systems import System, system_of
from kiosk.rules.track import EffectShown, Entry, Health, Result, Stage, Status, Track, UseShown


def track(fight: Fight, gm: bool) -> Track:
    system = system_of(fight)
    if not gm:
        fight = in_view(fight)
    stage: Stage = "rolling" if not fight.open else "playing" if system.waiting(fight) else "over"
    names = {each.id: each.shown_name for each in fight.combatants}
    effects: dict[str | None, list[EffectShown]] = {}
    for effect in fight.effects:
        effects.setdefault(effect.owner, []).append(_effect(effect, names))
    plain = Track(
        fight.rules,
        fight.round,
        stage,
        "phase",
        _entries(system, fight, effects, gm),
        now="" if fight.now is None else tick_text(fight.now),
        effects=tuple(effects.get(None, ())),
        progress=float(stage == "over"),
        veiled=fight.veiled,
        crib=system.CRIB,
        finished=fight.finished,
        result=result(fight, gm) if fight.finished else None,
        held=gm and fight.held is not None,
    )
    drawn = system.draw(fight, plain, gm)
    return _veiled(drawn) if fight.veiled and not gm else drawn


def result(fight: Fight, gm: bool) -> Result:
    """The summary of a fight so far."""
    listed = [each for each in fight.combatants if (gm or not each.hidden) and each.lair is None and not each.anonymous]
    return Result(
        fight.round,
        standing=tuple(each.shown_name for each in listed if not each.down),
        down=tuple(each.shown_name for each in listed if each.down),
        dead=tuple(each.name for each in fight.dead if gm or not each.hidden),
        damage=tuple((each.shown_name, each.hp_lost) for each in listed if gm and each.hp_lost),
    )


def in_view(fight: Fight) -> Fight:
    """The fight as players know it: without the hidden, and as it was before them while only they act."""
    if fight.held is not None:
        fight = _held(fight.held, fight)
    hidden = {each.id for each in fight.combatants if each.hidden}
    if not hidden and not any(action.hidden for action in fight.actions):
        return fight
    groups = numbering.groups_in_view(fight.combatants)
    shown = (
        replace(each, rider=None if each.rider in hidden else each.rider, group=groups.get(each.group, each.group))
        if each.rider in hidden or each.group in groups
        else each
        for each in fight.combatants
        if not each.hidden
    )
    visible = replace(
        fight,
        combatants=tuple(shown),
        effects=tuple(each for each in fight.effects if each.owner not in hidden),
        actions=tuple(each for each in fight.actions if not each.hidden),
    )
    return system_of(fight).settle(visible)  # hiding the one who acts must not leave an empty turn


def _held(before: Fight, now: Fight) -> Fight:
    """Hiding a combatant or the track takes effect at once, even in a picture that otherwise stays as it was."""
    present = {each.id: each for each in now.combatants}
    hidden = {each.id for each in before.combatants if not each.hidden and present.get(each.id, each).hidden}
    if hidden:
        kept = (each for each in before.combatants if each.id in present)
        before = before.updated(
            replace(each, hidden=each.hidden or each.id in hidden, alias=present[each.id].alias) for each in kept
        )
        before = with_names_on_actions(before)
    return replace(before, veiled=now.veiled)


def _effect(effect: ActiveEffect, names: dict[str, str]) -> EffectShown:
    until = names.get(effect.until or "")
    return EffectShown(effect.label, effect.rounds, until, effect.rounds == 1 or until is not None, effect.steps)


def _entries(system: System, fight: Fight, effects: dict[str | None, list[EffectShown]], gm: bool) -> tuple[Entry, ...]:
    statuses: dict[str, Status] = dict.fromkeys((each.id for each in system.upcoming(fight)), "next")
    statuses |= dict.fromkeys((each.id for each in system.active(fight)), "acting")
    concentrating = health.concentrating(fight)
    entries = {}
    for members in shared_counters(fight):
        die = due_die(members)
        for who in members:
            took_part = fight.open and (who.turn.place is not None or who.turn.delayed)
            entries[who.id] = Entry(
                who.id,
                who.shown_name,
                statuses.get(who.id) or ("waiting" if who.turn.waiting else "done" if took_part else "out"),
                who.counter,
                die=None if who.anonymous and die == "any" else die,
                rolled=who.aside,
                shares=members[0].id,
                group="" if who.apart else who.group,
                anonymous=who.anonymous,
                player=who.player,
                mount=who.rider is not None,
                lair=who.lair is not None,
                hidden=who.hidden,
                down=who.down,
                surprised=who.surprised,
                recovering=system.recovering(fight, who),
                knocked=who.turn.knocked,
                delayed=who.turn.delayed,
                readied=who.turn.readied is not None,
                aiming=who.aiming,
                effects=tuple(effects.get(who.id, ())),
                bloodied=health.bloodied(who),
                **(_for_the_gm(who, who.id in concentrating) if gm else {}),
            )
    return tuple(entries[each.id] for each in sorted(fight.combatants, key=lambda each: each.lair is not None))


def _for_the_gm(who: Combatant, concentrating: bool) -> dict[str, Any]:
    counted = who.hp is not None or who.hp_lost or who.hp_temporary
    uses = ((count.use, count.use.most - count.spent) for count in who.uses)
    return {
        "given_name": who.label or who.name,
        "health": Health(who.hp_left, who.hp, who.hp_lost, who.hp_temporary) if counted else None,
        "ac": who.ac,
        "uses": tuple(UseShown(use.label, left, use.most, use.refill, use.on) for use, left in uses),
        "wounds": max((own_points(who)[0] or 0) - (who.ap or 0), 0),
        "concentrating": concentrating,
    }


def _veiled(track: Track) -> Track:
    """The players still see whose turn it is and what to roll, and hear the rest when the round is over."""
    entries = (
        replace(each, counter=None, rolled=None, status="waiting" if each.status in ("next", "done") else each.status)
        for each in track.entries
    )
    return replace(
        track,
        entries=tuple(entries),
        slots=(),
        barrel=None,
        summary=() if track.stage == "playing" else track.summary,
        lights=tuple("bright" if light == "bright" else "dark" for light in track.lights),
    )
