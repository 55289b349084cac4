"""Spending action points: declaring, passing, chains and cancelling."""

from dataclasses import replace

from kiosk.rules import effects
from kiosk.rules.commands import Act, Chain, Cost, Pool
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.state import Combatant, Declared, Fight, Plan
from kiosk.rules.systems.clocks import CLOCKS

MAX_ACTIONS = 10_000
MAX_PRESETS = 50
_AIM = ("aim", "прицел", "прицеливание")


def acted(fight: Fight, who: Combatant, act: Act) -> Fight:
    """Without a cost, the action is a lair's, an Aim, or one of the combatant's presets."""
    label = act.label or act.action or ""
    if who.lair is not None:
        return passed(*_declared(fight, who, Cost(label=label, cost=0), 0))
    preset = next((each for each in who.costs if label and each.label.casefold() == label.casefold()), None)
    if act.action == "aim" or (act.cost is None and preset is None and label.casefold() in _AIM):
        left = (who.counter or 0) if CLOCKS[fight.options.clock].has_rounds else who.turn.total
        cost = left if act.cost is None else act.cost
        fight, aiming = _declared(fight, who, Cost(label=label, cost=cost, pool=who.turn.pool), cost)
        return fight.updated([replace(aiming, aiming=True, last=who.last)])
    if act.cost is not None:
        step = Cost(label=label, cost=act.cost, pool=act.pool)
    elif preset is not None:
        step = Cost(label=label, cost=preset.cost, pool=act.pool or preset.pool)
    else:
        raise RuleError("no_cost")
    _check_pool(fight, who, step, act.override)
    return _declared(fight, _remembering(who, step), step, price(fight, who, step))[0]


def pool_of(who: Combatant, step: Cost) -> Pool:
    return step.pool or who.turn.pool


def affordable(fight: Fight, who: Combatant, step: Cost) -> bool:
    """Whether this round's points are of a kind that can pay for it."""
    if pool_of(who, step) == who.turn.pool:
        return True
    return fight.options.mixed and who.turn.mental_total > 0


def price(fight: Fight, who: Combatant, step: Cost) -> int:
    if fight.options.mixed and pool_of(who, step) == "mental" and who.turn.mental_total:
        return -(-step.cost * who.turn.total // who.turn.mental_total)
    return step.cost


def _check_pool(fight: Fight, who: Combatant, step: Cost, override: bool) -> None:
    reason = "no_mental" if fight.options.mixed else "mixing"
    insist(affordable(fight, who, step), override, reason, name=who.name, pool=who.turn.pool)


def _remembering(who: Combatant, step: Cost) -> Combatant:
    """A named action becomes a preset, so that its cost is typed once."""
    known = any(each.label.casefold() == step.label.casefold() for each in who.costs)
    if known or not step.label or len(who.costs) >= MAX_PRESETS:
        return who
    return replace(who, costs=(*who.costs, step.model_copy(update={"pool": pool_of(who, step)})))


def _declared(fight: Fight, who: Combatant, step: Cost, cost: int) -> tuple[Fight, Combatant]:
    if len(fight.actions) >= MAX_ACTIONS:
        raise RuleError("many_actions", limit=MAX_ACTIONS)
    clock = CLOCKS[fight.options.clock]
    owed = [action.end for action in fight.actions if action.owner == who.id and action.end < 0]
    start = min([who.counter or 0, *owed])  # only an override declares behind a shortfall
    end = clock.after(start, cost)
    action = Declared(
        who.id, who.name, step.label, cost, start, end, who.turn.total, pool_of(who, step),
        aimed=who.aiming, hidden=who.hidden,
    )  # fmt: skip
    who = replace(at_counter(fight, who, end), last=step, aiming=False, surprised=False)
    fight = replace(fight.updated([who]), actions=(*fight.actions, action))
    return effects.turns_taken(fight, {who.id}), who


def at_counter(fight: Fight, who: Combatant, counter: int) -> Combatant:
    waiting = counter > 0 or not CLOCKS[fight.options.clock].has_rounds
    return replace(who, counter=max(counter, 0), turn=replace(who.turn, waiting=waiting))


def passed(fight: Fight, who: Combatant) -> Fight:
    """The continuous clock has nothing to give up, so there it waits for the next other's tick."""
    counter = 0
    if not CLOCKS[fight.options.clock].has_rounds:
        own = who.counter or 0
        later = (each.counter for each in fight.combatants if each.counter is not None and each.counter > own)
        counter = min(later, default=own + 1) if who.lair is None else own + fight.span
    return effects.turns_taken(fight.updated([replace(at_counter(fight, who, counter), plan=None)]), {who.id})


def chained(fight: Fight, who: Combatant, chain: Chain) -> Fight:
    """With no actions, `repeat` goes on with the last one declared, and its absence clears the chain."""
    repeating = (chain.actions[-1] if chain.actions else who.last) if chain.repeat else None
    if chain.repeat and repeating is None:
        raise RuleError("nothing_to_repeat", name=who.name)
    if who.lair is not None or (repeating is not None and repeating.cost == 0):
        raise RuleError("no_cost")
    if who.turn.waiting:
        for step in chain.actions:
            _check_pool(fight, who, step, override=chain.override)
    plan = Plan(chain.actions, repeating) if chain.actions or repeating else None
    return fight.updated([replace(who, plan=plan)])


def followed(fight: Fight, who: Combatant, plan: Plan) -> Fight:
    """Declares the chain's next action. A chain that cannot go on is dropped, which asks the GM."""
    step = plan.actions[0] if plan.actions else plan.repeating
    if step is None or not affordable(fight, who, step) or not (plan.actions or _repeats(fight, who, step)):
        return fight.updated([replace(who, plan=None)])
    rest = Plan(plan.actions[1:], plan.repeating) if plan.actions[1:] or plan.repeating else None
    return _declared(fight, replace(_remembering(who, step), plan=rest), step, price(fight, who, step))[0]


def _repeats(fight: Fight, who: Combatant, step: Cost) -> bool:
    if CLOCKS[fight.options.clock].has_rounds:
        return price(fight, who, step) <= (who.counter or 0)
    # With nobody left to ask, the timeline would run for ever.
    return any(each.turn.waiting and not (each.plan and each.plan.repeating) for each in fight.combatants)


def under_way(fight: Fight, who: Combatant) -> list[Declared]:
    return [action for action in fight.actions if action.owner == who.id and not action.landed]


def cancelled(fight: Fight, who: Combatant) -> Fight:
    """Nothing is refunded. On the continuous clock the ticks still to come are the shortfall, and are cleared."""
    called_off = under_way(fight, who)
    if not called_off and who.plan is None:
        raise RuleError("nothing_under_way", name=who.name)
    if called_off and fight.now is not None and not CLOCKS[fight.options.clock].has_rounds:
        who = at_counter(fight, who, int(fight.now))
    fight = fight.updated([replace(who, plan=None, aiming=who.aiming and not called_off)])
    return replace(fight, actions=tuple(each for each in fight.actions if each.landed or each.owner != who.id))
