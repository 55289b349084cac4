"""Action points as a track: a stave for each combatant, and a bar for each action."""

from dataclasses import replace

from kiosk.rules.state import Combatant, Declared, Fight, Tick, tick_text
from kiosk.rules.systems.base import progress_lights
from kiosk.rules.systems.clocks import CLOCKS
from kiosk.rules.track import Bar, Barrel, Landing, Stave, Track


def landings(fight: Fight) -> list[tuple[Tick, Declared]]:
    """This round's landed actions with their ticks, in landing order."""
    clock = CLOCKS[fight.options.clock]
    landed = [(clock.tick(action.end, action.total), action) for action in fight.actions if action.landed]
    return sorted(landed, key=lambda landing: clock.rank(landing[0]))


def is_secret(fight: Fight, action: Declared) -> bool:
    """The clock leaves a tick only when all on it have declared."""
    return not action.carried and CLOCKS[fight.options.clock].tick(action.start, action.total) == fight.now


def draw_barrel(fight: Fight, track: Track, gm: bool) -> Track:
    clock = CLOCKS[fight.options.clock]
    if not gm:
        fight, track = _without_secrets(fight, track)
    actions: dict[str, list[Declared]] = {}
    for action in fight.actions:
        actions.setdefault(action.owner, []).append(action)
    staves = tuple(_stave(fight, each, actions.get(each.id, []), gm) for each in fight.combatants if each.turn.total)
    landed = landings(fight)
    summary = tuple(Landing(tick_text(tick), action.name, action.label) for tick, action in landed)
    now = fight.now if track.now else None
    barrel = Barrel(staves, clock.marks(fight) if staves else (), None if now is None else _along(fight, now))
    track = replace(track, unit="tick", barrel=barrel, summary=summary)
    if track.stage != "playing":
        return track
    latest = now if now is not None else landed[-1][0] if landed else None
    if latest is None:
        progress = 0.0
    else:
        progress = _along(fight, latest) if clock.has_rounds else float(latest % fight.span / fight.span)
    return replace(track, progress=progress, lights=progress_lights(progress, now is not None))


def _without_secrets(fight: Fight, track: Track) -> tuple[Fight, Track]:
    """A counter would give the cost away, so it too stays as it was."""
    secrets = [action for action in fight.actions if is_secret(fight, action)]
    before = {action.owner: action.start for action in reversed(secrets)}
    if not before:
        return fight, track
    fight = fight.updated(replace(each, counter=before[each.id]) for each in fight.combatants if each.id in before)
    entries = (
        replace(
            entry,
            counter=before.get(entry.id, entry.counter),
            aiming=entry.aiming and entry.id not in before,
            status="waiting"
            if entry.status == "next" or (entry.id in before and entry.status == "done")
            else entry.status,
        )
        for entry in track.entries
    )
    public = tuple(action for action in fight.actions if not is_secret(fight, action))
    return replace(fight, actions=public), replace(track, entries=tuple(entries))


def _stave(fight: Fight, who: Combatant, actions: list[Declared], gm: bool) -> Stave:
    clock = CLOCKS[fight.options.clock]
    total = who.turn.total
    planned: list[str] = []
    if gm and who.plan:
        planned = [step.label or str(step.cost) for step in who.plan.actions]
        if again := who.plan.repeating:
            planned = [*(planned or [again.label or str(again.cost)]), "..."]
    bars = (_bar(fight, action) for action in actions)
    return Stave(
        who.id,
        total if who.lair is None else who.lair,
        left=_along(fight, clock.tick(who.turn.place or 0, total)),
        paid=1.0 if who.counter is None else _along(fight, clock.tick(who.counter, total)),
        bars=tuple(bar for bar in bars if bar.right > 0 or bar.cost == 0 or clock.has_rounds),
        pool=who.turn.pool,
        planned=tuple(planned),
    )


def _bar(fight: Fight, action: Declared) -> Bar:
    clock = CLOCKS[fight.options.clock]
    lands = clock.tick(action.end, action.total)
    return Bar(
        action.label,
        action.cost,
        left=_along(fight, clock.tick(action.start, action.total)),
        right=_along(fight, lands),
        lands=tick_text(lands) if action.end >= 0 else "",
        landed=action.landed,
        pool=action.pool,
        carried=action.carried,
        shortfall=max(-action.end, 0),
        aimed=action.aimed,
        secret=is_secret(fight, action),
    )


def _along(fight: Fight, tick: Tick) -> float:
    return min(max(CLOCKS[fight.options.clock].position(fight, tick), 0.0), 1.0)
