"""Action points from the keys: presets, chains, typed costs, wounds and the choice of pool."""

from collections.abc import Callable, Iterator
from functools import partial

from kiosk.model import intents
from kiosk.rules.commands import Act, Cancel, Chain, Change, Command, Cost, Pool
from kiosk.rules.offers import chain_preview, choices
from kiosk.rules.track import Entry
from kiosk.session import advancing
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, TURN
from kiosk.session.steps import Action, AskNumber, AskText, Menu, Step, Submenu, menu, play
from kiosk.text import Text, plain

MAX_CHAIN = 50
_COSTS = range(10_000)


@TURN.offers(2)
def declarations(context: Context, who: Entry) -> Iterator[Action]:
    """What is always there comes first, so that a new preset moves no digit."""
    fight = context.scene.fight
    if not context.scene.traits.declares:
        return
    offered = {
        (choice.key, choice.label if choice.key == "preset" else ""): choice for choice in choices(fight, who.id)
    }

    def option(key: str, label: str = "", acting: bool = True) -> Action:
        choice, name = offered.get((key, label)), plain(label) if key == "preset" else Text(f"action.{key}")
        if choice is None:
            return Action(name, enabled=False)
        note = f"{choice.label} {choice.detail}".strip() if key == "repeat" else choice.detail
        text = Text("pair", (name, note)) if note else name
        return Action(text, partial(_take, context, choice.command), enabled=who.status == "acting" or not acting)

    if who.lair:
        yield from (option("other"), option("pass"))
        return
    yield option("repeat")
    yield Action(Text("menu.chain"), Submenu(partial(_chain, context, who, ())))
    rarer = (option("aim"), option("pass"), option("cancel", acting=False), option("aim_used", acting=False))
    yield Action(Text("menu.other_action"), menu(Text("menu.other_action"), *_typed(context, who), *rarer))
    yield from (option("preset", preset.label) for preset in fight.find(who.id).costs)


def _take(context: Context, command: Command) -> Step:
    return advancing.take_turn(context.scene.fight, (command,), context.chance)


def _ask_cost(then: Callable[[int], Step]) -> AskNumber:
    return AskNumber(Text("ask.cost"), then, values=_COSTS)


def _typed(context: Context, who: Entry) -> Iterator[Action]:
    def act(label: str, pool: Pool | None, cost: int) -> Step:
        return _take(context, Act(id=who.id, label=label, cost=cost, pool=pool))

    def named(pool: Pool | None) -> AskText:
        return AskText(Text("ask.action_name"), lambda label: _ask_cost(partial(act, label, pool)))

    def repeated(cost: int) -> Step:
        return _take(context, Chain(id=who.id, actions=(Cost(cost=cost),), repeat=True))

    acting, mixed = who.status == "acting", context.scene.fight.options.mixed
    yield Action(Text("other-cost"), _ask_cost(partial(act, "", None)), enabled=acting)
    yield Action(Text("menu.named_action"), named(None), enabled=acting)
    yield Action(Text("menu.keep_on"), _ask_cost(repeated))
    yield Action(Text("menu.mental_action"), _ask_cost(partial(act, "", "mental")), enabled=acting and mixed)
    yield Action(Text("menu.named_mental"), named("mental"), enabled=acting and mixed)


def _chain(context: Context, who: Entry, steps: tuple[Cost, ...]) -> Menu:
    """The title lists the chain so far, each action with the tick at which it will land."""
    fight = context.scene.fight

    def longer(step: Cost) -> Menu:
        return _chain(context, who, (*steps, step))

    def declare(key: str, repeat: bool) -> Action:
        chain = Chain(id=who.id, actions=steps, repeat=repeat)
        return Action(Text(key), partial(_take, context, chain), enabled=bool(steps))

    ticks = [landing.tick for landing in chain_preview(fight, who.id, steps)]
    ticks += [""] * (len(steps) - len(ticks))
    links = (
        f"{step.label or step.cost}{f' → {tick}' if tick else ''}" for step, tick in zip(steps, ticks, strict=True)
    )
    room, affordable = len(steps) < MAX_CHAIN, {choice.label for choice in choices(fight, who.id)}
    return menu(
        Text("menu.chain_of", (context.name_of(who), ", ".join(links) or Text("chain.empty"))),
        declare("declare-chain", repeat=False),
        declare("menu.declare_repeating", repeat=True),
        Action(Text("other-cost"), _ask_cost(lambda cost: longer(Cost(cost=cost))), enabled=room),
        *(
            Action(
                Text("pair", (preset.label, preset.cost)),
                Submenu(partial(longer, preset)),
                enabled=room and (preset.label in affordable or not fight.open),
            )
            for preset in fight.find(who.id).costs
        ),
    )


@COMBATANT.offers(5)
def points(context: Context, who: Entry) -> Iterator[Action]:
    """Takes the two digits that knockback has in the other systems."""
    scene = context.scene
    if not scene.traits.base_points:
        return
    now = scene.fight.find(who.id)

    def base(key: str, field: str, lasting: bool) -> Action:
        def changed(value: int) -> Step:
            return play(Change.model_validate({"id": who.id, field: value, "lasting": lasting}))

        return Action(Text(key), AskNumber(Text("pair", (context.name_of(who), Text(key))), changed), keys_only=True)

    mental = who.id in scene.round.edits.mental
    pool = intents.SetPool(who.id, "physical" if mental else "mental")
    may_choose = scene.traits.pools and who.id in scene.dues and now.mental is not None
    under_way = bool(now.plan) or any(action.owner == who.id and not action.landed for action in scene.fight.actions)
    forgotten = (
        Action(
            Text("menu.remove_named", (preset.label or preset.cost,)),
            play(Change(id=who.id, costs=now.costs[:place] + now.costs[place + 1 :])),
        )
        for place, preset in enumerate(now.costs)
    )
    options = (
        base("menu.wounded_points", "ap", lasting=False),
        base("menu.points", "ap", lasting=True),
        base("menu.mental_points", "mental", lasting=True),
        Action(Text("action.cancel"), play(Cancel(id=who.id)), enabled=under_way),
        Action(Text("menu.presets"), menu(Text("menu.presets"), *forgotten), enabled=bool(now.costs)),
    )
    yield Action(Text("menu.mental_round"), pool, mental, enabled=may_choose)
    yield Action(Text("menu.points_menu"), menu(Text("menu.points_menu"), *options), keys_only=True)
