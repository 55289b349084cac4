"""Builds the track: the GM's, or the players', which is drawn from a fight that never had the hidden in it."""

from dataclasses import replace

from kiosk.rules.sharing import due_die, shared_counters
from kiosk.rules.state import Combatant, Fight, Running, tick_text
from kiosk.rules.systems import System, system_of
from kiosk.rules.track import EffectShown, Entry, Stage, Status, Track


def track(fight: Fight, gm: bool) -> Track:
    system = system_of(fight)
    if not gm:
        fight = _visible(system, fight)
    stage: Stage = "rolling" if not fight.open else "playing" if system.waiting(fight) else "over"
    names = {each.id: shown_name(each) for each in fight.combatants}
    effects: dict[str | None, list[EffectShown]] = {}
    for effect in fight.effects:
        effects.setdefault(effect.owner, []).append(_effect(effect, names))
    entries = _entries(system, fight, effects)
    plain = Track(
        fight.rules,
        fight.round,
        stage,
        "phase",
        entries,
        now=tick_text(fight.now)
        if fight.now is not None and any(entry.status == "acting" for entry in entries)
        else "",
        effects=tuple(effects.get(None, ())),
        progress=float(stage == "over"),
        veiled=fight.veiled,
    )
    drawn = system.draw(fight, plain, gm)
    return _veiled(drawn) if fight.veiled and not gm else drawn


def shown_name(who: Combatant) -> str:
    return who.label or who.name


def _effect(effect: Running, names: dict[str, str]) -> EffectShown:
    until = names.get(effect.until or "")
    return EffectShown(effect.label, effect.rounds, until, ending=effect.rounds == 1 or until is not None)


def _entries(system: System, fight: Fight, effects: dict[str | None, list[EffectShown]]) -> tuple[Entry, ...]:
    statuses: dict[str, Status] = dict.fromkeys((each.id for each in system.upcoming(fight)), "next")
    statuses |= dict.fromkeys((each.id for each in system.active(fight)), "acting")
    entries = {}
    for members in shared_counters(fight):
        die = due_die(members)
        for who in members:
            took_part = fight.open and (who.turn.place is not None or who.turn.delayed)
            entries[who.id] = Entry(
                who.id,
                shown_name(who),
                statuses.get(who.id) or ("waiting" if who.turn.waiting else "done" if took_part else "out"),
                who.counter,
                die=None if who.anonymous and die == "any" else die,
                rolled=who.aside,
                shares=members[0].id,
                group=who.group,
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
            )
    return tuple(entries[each.id] for each in sorted(fight.combatants, key=lambda each: each.lair is not None))


def _visible(system: System, fight: Fight) -> Fight:
    hidden = {each.id for each in fight.combatants if each.hidden}
    if not hidden and not any(action.hidden for action in fight.actions):
        return fight
    shown = []
    numbered = 0
    for each in fight.combatants:
        if not each.hidden:
            numbered += each.anonymous
            name = f"#{numbered}" if each.anonymous else each.name  # no gap in the numbers
            shown.append(replace(each, name=name, rider=None if each.rider in hidden else each.rider))
    names = {each.id: each.name for each in shown}
    return system.as_players_know_it(
        replace(
            fight,
            combatants=tuple(shown),
            effects=tuple(each for each in fight.effects if each.owner not in hidden),
            actions=tuple(replace(a, name=names.get(a.owner, a.name)) for a in fight.actions if not a.hidden),
        )
    )


def _veiled(track: Track) -> Track:
    """The players still see whose turn it is and what to roll, and hear the rest when the round is over."""
    entries = (
        replace(entry, counter=None, status="waiting" if entry.status in ("next", "done") else entry.status)
        for entry in track.entries
    )
    return replace(
        track,
        entries=tuple(entries),
        slots=(),
        barrel=None,
        summary=() if track.stage == "playing" else track.summary,
        lights=tuple("bright" if light == "bright" else "dark" for light in track.lights),
    )
