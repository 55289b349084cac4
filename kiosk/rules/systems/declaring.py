"""Spending action points: declaring, passing, chains and cancelling."""

import re
from dataclasses import replace

from kiosk.rules import timing
from kiosk.rules.commands import Act, Chain, Cost, Pool
from kiosk.rules.errors import RuleError, insist
from kiosk.rules.state import Combatant, Declared, Fight, Plan, folded
from kiosk.rules.systems.clocks import CLOCKS

MAX_ACTIONS = 10_000
MAX_PRESETS = 50
MAX_PREVIEWED = 10
_AIM = ("aim", "прицел", "прицеливание")
_SHOT = re.compile(
    r"shot|shoot|fire|burst|volley|snipe|attack|throw|bow\b|gun|rifle|pistol|revolver|"
    r"стрел|очеред|залп|огонь|атак|брос|метн|\bлук|арбалет|винтов|пистолет|револьвер|ружь"
)
_RELOAD = re.compile(r"load|draw|заряд|заряж|доста")


def acted(fight: Fight, who: Combatant, act: Act) -> Fight:
    """Without a cost, the action is a lair's, an Aim, or one of the combatant's presets."""
    label = act.label or act.action or ""
    if who.lair is not None:
        return passed(*_declared(fight, who, Cost(label=label, cost=0), 0))
    preset = _preset(who, label)
    if act.action == "aim" or (act.cost is None and preset is None and label.casefold() in _AIM):
        left = (who.counter or 0) if CLOCKS[fight.options.clock].has_rounds else who.turn.total
        cost = left if act.cost is None else act.cost
        fight, aiming = _declared(fight, who, Cost(label=label, cost=cost, pool=who.turn.pool, shot=False), cost)
        fight = replace(fight, actions=(*fight.actions[:-1], replace(fight.actions[-1], aim=not who.aiming)))
        return fight.updated([replace(aiming, aiming=True, last=who.last)])
    if act.cost is not None:
        step = Cost(label=label, cost=act.cost, pool=act.pool, shot=act.shot)
    elif preset is not None:
        step = Cost(label=label, cost=preset.cost, pool=act.pool or preset.pool, shot=act.shot)
    else:
        raise RuleError("no_cost")
    step = with_own_pool(who, step)
    _check_pool(fight, who, step, act.override)
    return _declared(fight, _remembering(who, step), step, price(fight, who, step))[0]


def _preset(who: Combatant, label: str) -> Cost | None:
    return next((each for each in who.costs if label and folded(each.label) == folded(label)), None)


def with_own_pool(who: Combatant, step: Cost) -> Cost:
    """A preset that names no pool is physical, unless its owner has only mental points."""
    preset = _preset(who, step.label)
    if step.pool or preset is None or preset.pool or preset.cost != step.cost or who.turn.pool == "physical":
        return step
    return step if who.ap is None else step.model_copy(update={"pool": "physical"})


def _is_shot(who: Combatant, step: Cost) -> bool:
    """Whether it uses up an Aim: as it or its preset says, or else if it is named like a shot or one of its attacks."""
    preset, label = _preset(who, step.label), folded(step.label)
    for said in (step.shot, preset.shot if preset else None):
        if said is not None:
            return said
    if any(folded(attack.label) == label for attack in who.attacks):
        return True
    return bool(_SHOT.search(label)) and not _RELOAD.search(label)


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
    insist(affordable(fight, who, step), override, reason, who, pool=who.turn.pool)


def _remembering(who: Combatant, step: Cost) -> Combatant:
    """A named action becomes a preset, so that its cost is typed once."""
    if _preset(who, step.label) or not step.label or len(who.costs) >= MAX_PRESETS:
        return who
    return replace(who, costs=(*who.costs, step.model_copy(update={"pool": pool_of(who, step)})))


def _declared(fight: Fight, who: Combatant, step: Cost, cost: int) -> tuple[Fight, Combatant]:
    if len(fight.actions) >= MAX_ACTIONS:
        raise RuleError("many_actions", limit=MAX_ACTIONS)
    clock = CLOCKS[fight.options.clock]
    owed = [action.end for action in fight.actions if action.owner == who.id and clock.shortfall(action)]
    start = min([who.counter or 0, *owed])  # only an override declares behind a shortfall
    end = clock.after(start, cost)
    aimed = who.aiming and _is_shot(who, step)
    action = Declared(
        who.id, who.name, step.label, cost, start, end, who.turn.total, pool_of(who, step),
        aimed=aimed, hidden=who.hidden, alias=who.alias,
    )  # fmt: skip
    who = replace(at_counter(fight, who, end), last=step, aiming=who.aiming and not aimed, surprised=False)
    fight = replace(fight.updated([who]), actions=(*fight.actions, action))
    return timing.turns_taken(fight, {who.id}), who


def at_counter(fight: Fight, who: Combatant, counter: int) -> Combatant:
    if not CLOCKS[fight.options.clock].has_rounds:
        return replace(who, counter=counter, turn=replace(who.turn, waiting=True, passed_at=None))
    return replace(who, counter=max(counter, 0), turn=replace(who.turn, waiting=counter > 0, passed_at=None))


def passed(fight: Fight, who: Combatant) -> Fight:
    """The continuous clock has nothing to give up, so there it waits for the next other's tick."""
    counter = 0
    if not CLOCKS[fight.options.clock].has_rounds:
        own = who.counter or 0
        later = (each.counter for each in _known_to(fight, who) if each.counter is not None and each.counter > own)
        counter = min(later, default=own + 1) if who.lair is None else own + fight.span
    done = at_counter(fight, who, counter)
    done = replace(done, plan=None, turn=replace(done.turn, passed_at=who.counter))
    return timing.turns_taken(fight.updated([done]), {who.id})


def _known_to(fight: Fight, who: Combatant) -> list[Combatant]:
    """Those by whom it times itself. The hidden must not change when somebody in view acts."""
    return [each for each in fight.combatants if who.hidden or not each.hidden]


def chained(fight: Fight, who: Combatant, chain: Chain) -> Fight:
    """With no actions, `repeat` goes on with the last one declared, and its absence clears the chain."""
    actions = tuple(with_own_pool(who, step) for step in chain.actions)
    repeating = (actions[-1] if actions else who.last) if chain.repeat else None
    if chain.repeat and repeating is None:
        raise RuleError("nothing_to_repeat", who)
    if who.lair is not None or (repeating is not None and repeating.cost == 0):
        raise RuleError("no_cost")
    if who.turn.waiting:
        for step in actions:
            _check_pool(fight, who, step, override=chain.override)
    plan = Plan(actions, repeating) if actions or repeating else None
    return fight.updated([replace(who, plan=plan)])


def followed(fight: Fight, who: Combatant, plan: Plan) -> Fight:
    """Declares the chain's next action. A chain that cannot go on is dropped, which asks the GM."""
    step = plan.actions[0] if plan.actions else plan.repeating
    step = step and with_own_pool(who, step)
    if step is None or not affordable(fight, who, step) or not (plan.actions or _repeats(fight, who, step)):
        return fight.updated([replace(who, plan=None)])
    rest = Plan(plan.actions[1:], plan.repeating) if plan.actions[1:] or plan.repeating else None
    return _declared(fight, replace(_remembering(who, step), plan=rest), step, price(fight, who, step))[0]


def _repeats(fight: Fight, who: Combatant, step: Cost) -> bool:
    if CLOCKS[fight.options.clock].has_rounds:
        return price(fight, who, step) <= (who.counter or 0)
    # With nobody left to ask, the timeline would run for ever.
    return any(each.turn.waiting and not (each.plan and each.plan.repeating) for each in _known_to(fight, who))


def planned(fight: Fight, who: Combatant, plan: Plan) -> list[tuple[Cost, int]]:
    """A chain's actions in this round, each with its owner's counter once it is paid for. Below 0, it runs on."""
    clock = CLOCKS[fight.options.clock]
    counter, steps = who.counter or 0, []
    for number, step in enumerate([*plan.actions, *([plan.repeating] * MAX_PREVIEWED if plan.repeating else [])]):
        after = clock.after(counter, price(fight, who, step))
        if clock.has_rounds and (counter <= 0 or (after < 0 and number >= len(plan.actions))):
            break
        steps.append((step, counter := after))
    return steps if who.turn.waiting else []


def under_way(fight: Fight, who: Combatant) -> list[Declared]:
    return [action for action in fight.actions if action.owner == who.id and not action.landed]


def cancelled(fight: Fight, who: Combatant) -> Fight:
    """Nothing is refunded. On the continuous clock the ticks still to come are the shortfall, and are cleared."""
    called_off = under_way(fight, who)
    if not called_off and who.plan is None:
        raise RuleError("nothing_under_way", who)
    if called_off and fight.now is not None and not CLOCKS[fight.options.clock].has_rounds:
        who = at_counter(fight, who, int(fight.now))
    aim_lost = any(action.aim for action in called_off)
    fight = fight.updated([replace(who, plan=None, aiming=who.aiming and not aim_lost)])
    return replace(fight, actions=tuple(each for each in fight.actions if each.landed or each.owner != who.id))
