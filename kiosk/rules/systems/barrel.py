"""Action points as a track: a stave for each combatant, and a bar for each action."""

from dataclasses import replace

from kiosk.rules.state import Combatant, Declared, Fight, Plan, Tick, tick_text
from kiosk.rules.systems import declaring
from kiosk.rules.systems.base import progress_lights
from kiosk.rules.systems.clocks import CLOCKS
from kiosk.rules.track import Bar, Barrel, Entry, Landing, Stave, Track


def landings(fight: Fight) -> list[tuple[Tick, Declared]]:
    """This round's landed actions with their ticks, in landing order."""
    clock = CLOCKS[fight.options.clock]
    landed = [(clock.tick(action.end, action.total), action) for action in fight.actions if action.landed]
    return sorted(landed, key=lambda landing: clock.rank(landing[0]))


def landing_tick(fight: Fight, action: Declared) -> str:
    """Empty if it runs on into the next round."""
    clock = CLOCKS[fight.options.clock]
    return "" if clock.shortfall(action) else tick_text(clock.tick(action.end, action.total))


def is_secret(fight: Fight, action: Declared) -> bool:
    """The clock leaves a tick only when all on it have declared."""
    return not action.carried and CLOCKS[fight.options.clock].tick(action.start, action.total) == fight.now


def draw_barrel(fight: Fight, track: Track, gm: bool) -> Track:
    clock = CLOCKS[fight.options.clock]
    if not gm:
        fight, track = _without_secrets(fight, track)
    if clock.has_rounds:  # `span` leaves out those who were hidden when the round began
        fight = replace(fight, span=max([fight.span, *(each.turn.total for each in fight.combatants)]))
    actions: dict[str, list[Declared]] = {}
    for action in fight.actions:
        actions.setdefault(action.owner, []).append(action)
    staves = tuple(_stave(fight, each, actions.get(each.id, []), gm) for each in fight.combatants if each.turn.total)
    landed = landings(fight)
    summary = tuple(Landing(tick_text(tick), action.alias or action.name, action.label) for tick, action in landed)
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
    """One who has declared or passed on the present tick looks as it did before: its counter would give it away."""
    clock = CLOCKS[fight.options.clock]
    secrets = [action for action in fight.actions if is_secret(fight, action)]
    before = {
        each.id: each.turn.passed_at
        for each in fight.combatants
        if each.turn.passed_at is not None and clock.tick(each.turn.passed_at, each.turn.total) == fight.now
    }
    before |= {action.owner: action.start for action in reversed(secrets)}
    if not before:
        return fight, track
    aimed = {action.owner for action in secrets if action.aimed}
    took_aim = {action.owner for action in secrets if action.aim}

    def as_before(entry: Entry) -> Entry:
        if entry.id not in before:
            return replace(entry, status="waiting") if entry.status == "next" else entry
        aiming = entry.id in aimed or (entry.aiming and entry.id not in took_aim)
        status = entry.status if entry.status == "acting" else "waiting"
        return replace(entry, counter=before[entry.id], aiming=aiming, status=status)

    fight = fight.updated(replace(each, counter=before[each.id]) for each in fight.combatants if each.id in before)
    public = tuple(action for action in fight.actions if not is_secret(fight, action))
    return replace(fight, actions=public), replace(track, entries=tuple(map(as_before, track.entries)))


def planned_landings(fight: Fight, who: Combatant, plan: Plan) -> tuple[Landing, ...]:
    clock = CLOCKS[fight.options.clock]
    return tuple(
        Landing(
            "" if end < 0 and clock.has_rounds else tick_text(clock.tick(end, who.turn.total)),
            who.shown_name,
            step.label or str(step.cost),
        )
        for step, end in declaring.planned(fight, who, plan)
    )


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
        planned_landings=planned_landings(fight, who, who.plan) if gm and who.plan else (),
    )


def _bar(fight: Fight, action: Declared) -> Bar:
    clock = CLOCKS[fight.options.clock]
    lands = clock.tick(action.end, action.total)
    return Bar(
        action.label,
        action.cost,
        left=_along(fight, clock.tick(action.start, action.total)),
        right=_along(fight, lands),
        lands=landing_tick(fight, action),
        landed=action.landed,
        pool=action.pool,
        carried=action.carried,
        shortfall=clock.shortfall(action),
        aimed=action.aimed,
        secret=is_secret(fight, action),
    )


def _along(fight: Fight, tick: Tick) -> float:
    return min(max(CLOCKS[fight.options.clock].position(fight, tick), 0.0), 1.0)
