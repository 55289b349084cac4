"""Which turn a lifted counter ends, and when that was a mistake."""

import math
from dataclasses import dataclass

from kiosk.model.intents import Lift
from kiosk.session.dice.scene import BESIDE, Scene
from kiosk.session.dice.turns import die_of, holders, status
from kiosk.table.dice import Die, gap

EARLY_LIFT_S = 4.0
"""A quick player may lift a counter this long before the kiosk has caught up with the turn."""
SOON_S = 4.0
"""A die that is back this soon was never out of play, wherever it lies."""


@dataclass(frozen=True)
class Lifted:
    combatant: str
    """Whose turn it ends."""
    die: Die
    round: int
    turn_began: float
    may_be_rolled: bool
    """Its player now rolls it for damage, so that it says nothing by turning up elsewhere."""


def ended_by_lifting(scene: Scene, lift: Lift) -> Lifted | None:
    """The turn that is over, going by the counters that have been lifted. Each lift is used once."""
    if lift == "off" or not scene.traits.lifts:
        return None
    notes = scene.round
    lifted = []
    for holder in holders(scene):
        die = die_of(scene, holder)
        if die and die.presence == "lifted" and (role := status(scene, holder)) in ("acting", "next"):
            since = notes.acting_since.get(holder.id, scene.now) - EARLY_LIFT_S
            if _key(die) not in notes.spent and die.lifted_at >= since:
                lifted.append((die, holder.id, role))
    lifted.sort(key=lambda each: each[0].left_at)
    die, combatant = next(((die, id) for die, id, role in lifted if role == "acting"), (None, ""))
    starts = lift == "starts-turn"
    if die is None or (starts and lifted[-1][0] is die):
        return None
    notes.spent.add(_key(die))
    began = notes.acting_since.get(combatant, scene.now)
    return Lifted(combatant, lifted[-1][0] if starts else die, scene.number, began, starts)


def has_turned_up(scene: Scene, lift: Lifted) -> bool:
    """Whether the die lies where it did, or with a mini that moved in that turn, and shows the same face.

    Anywhere else it may well be next round's roll. Once the round is over, so may any die that is not back at once, on
    the very spot, and before any other counter is out.
    """
    die = scene.table.die(lift.die.id)
    if die is None or die.presence != "seen" or die.face != lift.die.face:
        return False
    box, soon = die.reading.box, die.placed_at - lift.die.lifted_at < SOON_S
    apart = gap(box, lift.die.reading.box)
    if scene.number != lift.round:
        others = (each for each in scene.dice if each.id != die.id and each.reading.kind in scene.traits.counter_kinds)
        return soon and apart < 0.3 and all(each.placed_at <= lift.die.lifted_at for each in others)
    moved = (mini for mini in scene.table.minis if lift.turn_began < mini.placed_at < lift.die.lifted_at + SOON_S)
    carried = soon or any(math.dist(mini.at, box.centre) < 0.7 * BESIDE * box.size for mini in moved)
    return apart < 0.5 or (carried and not lift.may_be_rolled and not scene.in_zone(die))


def _key(die: Die) -> str:
    return f"lifted:{die.id}:{die.left_at}"
