"""Taking turns: what one key does, the actions on offer, and the order of a tie."""

from collections.abc import Container, Iterable, Mapping, Sequence

from kiosk.rules.commands import Act, Begin, Chain, Command, Cost, End, Order, Pass, Restraint
from kiosk.rules.engine import apply
from kiosk.rules.gestures import apply_all
from kiosk.rules.offers.rolls import Roller, hidden_rolls, rolls_due
from kiosk.rules.sharing import on_same_counter, shared_counters
from kiosk.rules.state import Combatant, Fight, Tick
from kiosk.rules.systems import declaring, system_of
from kiosk.rules.systems.barrel import planned_landings
from kiosk.rules.systems.base import Choice, Toggles, Traits
from kiosk.rules.timing import holds_round_open
from kiosk.rules.track import Landing


def traits(fight: Fight) -> Traits:
    return system_of(fight).traits


def next_commands(fight: Fight, whole_slot: bool = False) -> tuple[Command, ...]:
    """What one key does: opens the round, ends the first acting counter's turn (or all of theirs), or closes it."""
    if not fight.open:
        return (Begin(),)
    system = system_of(fight)
    active = system.active(fight)
    if not active:
        return (End(),)
    return system.plain_turns(active) if whole_slot else finish_turn(fight, active[0].id)


def finish_turn(fight: Fight, id: str) -> tuple[Command, ...]:
    """Ends the turn of all who are on this combatant's counter."""
    system = system_of(fight)
    who = fight.find(id)
    acting = {each.id for each in system.active(fight)}
    together = [
        each for each in on_same_counter(fight, who) if not each.surprised and (each.id in acting) == (who.id in acting)
    ]
    return system.plain_turns(together or [who])


def with_closing(fight: Fight, commands: Iterable[Command], roll: Roller | None = None) -> tuple[Command, ...]:
    """Adds the steps between rounds that leave nothing to look at or decide.

    The hidden never hold a round open, since the pause would give them away. Without `roll`, their rolls are awaited.
    """
    steps = list(commands)
    if _somebody_is_left(fight, steps):
        return tuple(steps)
    fight = apply_all(fight, steps)
    system = system_of(fight)
    if fight.open and not system.waiting(fight):
        if holds_round_open(fight):
            return tuple(steps)
        steps.append(End())
        fight = apply(fight, steps[-1])
    if fight.open or fight.finished or not (fight.combatants and system.traits.counters_stand):
        return tuple(steps)
    if all(due.hidden and roll for due in rolls_due(fight)):
        steps += (*(hidden_rolls(fight, roll) if roll else ()), Begin())
    return tuple(steps)


def _somebody_is_left(fight: Fight, commands: Sequence[Command]) -> bool:
    """Whether these turns plainly leave the round open, which saves trying them out."""
    turns = [command.id for command in commands if isinstance(command, Act | Pass) and command.id]
    ids = set(turns)
    left = (each for each in system_of(fight).waiting(fight) if not (each.id in ids or each.rider or each.plan))
    mounts = any(each.rider and each.id in ids for each in fight.combatants)  # a mount spends its rider's points
    return len(turns) == len(commands) and not mounts and any(left)


def end_early(fight: Fight) -> Choice:
    """Closes the round, or drops the clock, whoever is left. Its key is a phrase of the catalogues."""
    return system_of(fight).early_end


def choices(
    fight: Fight, id: str, bonus: bool = False, object: bool = False, restrain: Restraint | None = None
) -> tuple[Choice, ...]:
    """Restraint applies only to the attacks that allow it."""
    return tuple(system_of(fight).choices(fight, fight.find(id), Toggles(bonus, object, restrain)))


def chain_preview(fight: Fight, id: str, actions: Iterable[Cost], repeat: bool = False) -> tuple[Landing, ...]:
    """Where each action of this chain would land in this round, in landing order."""
    chain = Chain(id=id, actions=tuple(actions), repeat=repeat, override=True)
    who = declaring.chained(fight, fight.find(id), chain).find(id)
    return planned_landings(fight, who, who.plan) if who.plan else ()


def reordered(
    fight: Fight, id: str, by: int, values: Mapping[str, int] | None = None, among: Container[str] | None = None
) -> Order | None:
    """Moves a counter, with all who share it, `by` places within its tie, for good. None if it cannot move.

    `values` gives the rolls that are on the table but not yet accepted, by the id of their counter's first member.
    With `among`, the others in the tie are passed over.
    """
    system, who = system_of(fight), fight.find(id)

    def place(each: Combatant, first: Combatant) -> Tick | None:
        if fight.open:
            return system.tick_of(each) if each.turn.waiting else None
        rolled = (values or {}).get(first.id, first.aside)
        return first.counter if rolled is None else system.place_of_roll(each, rolled)

    counters = [[(each, place(each, members[0])) for each in members] for members in shared_counters(fight)]
    counters = [[pair for pair in members if among is None or pair[0].id in among] for members in counters]
    wanted = next(at for members in counters for each, at in members if each.id == who.id)
    tied = [ids for members in counters if (ids := [each.id for each, at in members if at == wanted])]
    position = next(n for n, ids in enumerate(tied) if who.id in ids)
    if wanted is None or not by or position + by not in range(len(tied)):
        return None
    tied.insert(position + by, tied.pop(position))
    return Order(names=tuple(id for ids in tied for id in ids))
