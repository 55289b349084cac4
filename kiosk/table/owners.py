"""Works out whose counter a die is: from the mini beside it, its colour, and where the last one lay."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from kiosk.table.appearance import Colour, colour_gap
from kiosk.table.assignment import cheapest_assignment
from kiosk.table.dice import SAME_COLOUR, Die, gap
from kiosk.table.minis import Mini
from vision.reading import Box

COLOURS_KEPT = 6
NOBODY = 6.5
"""The cost of leaving a die without an owner. Costs are roughly negative log likelihoods."""
GOOD_FIT, POOR_FIT = 4.0, 5.5
CLEAR_MARGIN, SOME_MARGIN = 2.5, 0.5
"""How much worse the next best reading of the table must be for a guess to be sure, and for it to be likely."""
CLOSE = 2.5
"""In die widths."""
BESIDE = 0.2
"""Above this, `beside` means that the die may have been put out for that mini."""
KNOWN_MINI = 0.85
"""The chance from which a mini alone may vouch for a die that lies far from its owner's last one."""
MOST_TRUST = 0.9
"""In a mini, which may have been mistaken for another."""


@dataclass(frozen=True, eq=False)
class Habit:
    """What is known of one combatant's counters."""

    place: Box
    colours: tuple[Colour, ...] = ()
    minis: Mapping[int, float] = field(default_factory=dict)
    """The chance that each mini is this combatant's. What is left is the chance that it has not been found."""

    def mini(self, minis: Sequence[Mini]) -> Mini | None:
        return next((mini for mini in minis if self.minis.get(mini.id, 0) > 0.5), None)

    def has_colour_of(self, die: Die) -> bool:
        return any(colour_gap(colour, die.reading.colour) < SAME_COLOUR for colour in self.colours)

    def may_have_kept(self, die: Die, reach: float) -> bool:
        """Whether the die has this combatant's colour, and lies within so many widths of the last counter."""
        return self.has_colour_of(die) and gap(self.place, die.reading.box) < reach


class Guess(NamedTuple):
    owner: str
    rivals: tuple[str, ...]
    """Others whose it could be."""
    certainty: Literal["sure", "likely", "open"]


def beside(box: Box, mini: Mini, die_px: float | None) -> float:
    """1 for a die in the square next to the mini, and less the further it lies."""
    beyond = max(0.0, (math.dist(box.centre, mini.at) - mini.radius) / (die_px or box.size) - 0.95)
    return 0.8 * math.exp(-((beyond / 0.35) ** 2)) + 0.2 * math.exp(-((beyond / 1.2) ** 2))


def learn(
    owner: str, habits: Mapping[str, Habit], die: Die, minis: Sequence[Mini], die_px: float | None, turn_began: float
) -> Habit:
    """From where the owner's counter lies, and from which minis have moved since the owner's turn began."""
    habit = habits.get(owner, Habit(die.reading.box))
    colours = habit.colours
    if not die.tinted and all(colour_gap(colour, die.reading.colour) > 6 for colour in colours):
        colours = (die.reading.colour, *colours)[:COLOURS_KEPT]
    chances = {}
    for mini in minis:
        claimed = max((other.minis.get(mini.id, 0) for id, other in habits.items() if id != owner), default=0)
        prior = habit.minis.get(mini.id, 0) + (1.03 - claimed) * (0.6 if mini.placed_at > turn_began else 0.05)
        left_behind = 0.3 if mini.placed_at > die.placed_at else 0.01
        chances[mini.id] = prior * max(beside(die.reading.box, mini, die_px), left_behind)
    unfound = 0.02 * (1.3 - sum(habit.minis.get(mini.id, 0) for mini in minis))
    total = unfound + sum(chances.values())
    return Habit(die.reading.box, colours, {id: each / total for id, each in chances.items() if each > 0.02 * total})


def cost(habit: Habit, die: Die, minis: Sequence[Mini], die_px: float | None) -> float:
    box = die.reading.box
    trusted = [(MOST_TRUST * habit.minis[mini.id], mini) for mini in minis if mini.id in habit.minis]
    by_mini = sum(chance * beside(box, mini, die_px) for chance, mini in trusted)
    by_place = (1 - sum(chance for chance, _ in trusted)) * 0.5 * math.exp(-((gap(habit.place, box) / 3.6) ** 2))
    gaps = [colour_gap(colour, die.reading.colour) for colour in habit.colours]
    colour = min(1.5 if die.tinted else 3.5, (min(gaps, default=15) / 16) ** 2)
    return colour - math.log(by_mini + by_place + 0.03)


def _are_easily_swapped(one: Die, other: Die) -> bool:
    """Two dice of one set that lie close together are told apart only by a few millimetres."""
    first, second = one.reading, other.reading
    return gap(first.box, second.box) < CLOSE and colour_gap(first.colour, second.colour) < SAME_COLOUR


def _rests_on_colour(die: Die, dice: Sequence[Die], minis: Mapping[int, Mini], die_px: float | None) -> bool:
    """Whether by the minis alone another die could as well be the owner's. Players lend dice, so colour may lie.

    `minis` has the owner's mini for each die, where that is known.
    """

    def is_beside(one: Die, owners_of: Die) -> bool:
        return owners_of.id in minis and beside(one.reading.box, minis[owners_of.id], die_px) > BESIDE

    others = (each for each in dice if each is not die and is_beside(each, die))
    return any(not is_beside(die, die) or is_beside(die, other) for other in others)


def _rests_on_a_doubtful_mini(die: Die, habit: Habit, others: Sequence[Habit]) -> bool:
    """Whether the die has a colour that others use too, and only a mini that may be another's says whose it is."""
    shared = any(other.has_colour_of(die) for other in others)
    far = gap(habit.place, die.reading.box) > CLOSE
    return shared and far and max(habit.minis.values(), default=0) < KNOWN_MINI


def guess_owners(
    dice: Sequence[Die],
    habits: Mapping[str, Habit],
    due: Mapping[str, str | None],
    minis: Sequence[Mini] = (),
    die_px: float | None = None,
) -> dict[int, Guess]:
    """`due` gives the kind of die that each combatant should have rolled. A die that fits nobody is left out."""
    owners = [owner for owner in due if owner in habits]
    if not (dice and owners):
        return {}
    costs = np.full((len(dice), len(owners) + len(dice)), NOBODY)
    for row, die in enumerate(dice):
        for column, owner in enumerate(owners):
            other_kind = due[owner] not in (None, "any", die.reading.kind) and die.reading.kind != "d10"
            costs[row, column] = (
                cost(habits[owner], die, minis, die_px) + 0.7 * other_kind + 0.3 * (not die.reading.sure)
            )
    chosen = cheapest_assignment(costs)
    least = costs[range(len(dice)), chosen].sum()
    given = ((die, habits[owners[column]]) for die, column in zip(dice, chosen, strict=True) if column < len(owners))
    known_minis = {die.id: mini for die, habit in given if (mini := habit.mini(minis))}
    guesses = {}
    for row, column in enumerate(chosen):
        if column >= len(owners):
            continue
        without = costs.copy()
        without[row, column] = 1e3
        next_best = cheapest_assignment(without)
        margin, fit = without[range(len(dice)), next_best].sum() - least, costs[row, column]
        others = (next_best[row], *np.argsort(costs[row, : len(owners)]).tolist())
        near = (c for c in others if c < len(owners) and c != column and costs[row, c] < fit + CLEAR_MARGIN)
        sure, likely = margin >= CLEAR_MARGIN and fit < GOOD_FIT, margin >= SOME_MARGIN and fit < POOR_FIT
        sure &= not any(_are_easily_swapped(dice[row], other) for other in dice if other is not dice[row])
        sure &= not _rests_on_colour(dice[row], dice, known_minis, die_px)
        rest = [habits[owner] for owner in owners if owner != owners[column]]
        sure &= not _rests_on_a_doubtful_mini(dice[row], habits[owners[column]], rest)
        rivals = tuple(dict.fromkeys(owners[c] for c in near))
        guesses[dice[row].id] = Guess(owners[column], rivals, "sure" if sure else "likely" if likely else "open")
    return guesses
