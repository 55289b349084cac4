"""Works out whose counter a die is, from where and beside what that combatant's counters have lain before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kiosk.table.dice import Die, gap
from kiosk.table.looks import Colour, Spot, colour_gap
from vision.reading import Array, Box

REMEMBERED = 3
NOBODY = 3.5
"""The cost of leaving a die without an owner. Costs are roughly negative log likelihoods."""
GOOD_FIT = 2.6
"""From this cost up the kiosk asks, even if nobody else could own the die."""
CLEAR_MARGIN = 1.5
"""How much worse the next best reading of the table must be for the kiosk not to ask."""
NEIGHBOURS = 2.5
"""Dice fewer widths apart than this see each other's minis, so the margin must be twice as wide."""


@dataclass(frozen=True, eq=False)
class Habit:
    """What is known of one combatant's counters."""

    place: Box
    colours: tuple[Colour, ...]
    minis: tuple[Spot, ...]


class Guess(NamedTuple):
    owner: str
    rivals: tuple[str, ...]
    """Others whose it could as well be."""
    sure: bool


def learn(habit: Habit | None, die: Die) -> Habit:
    colours, minis = (habit.colours, habit.minis) if habit else ((), ())
    if not die.tinted and all(colour_gap(colour, die.reading.colour) > 8 for colour in colours):
        colours = (die.reading.colour, *colours)
    minis = (die.beside.mini, *minis) if die.beside.mini and all(die.beside.mini is not m for m in minis) else minis
    return Habit(die.reading.box, colours[: 2 * REMEMBERED], minis[:REMEMBERED])


def cost(habit: Habit, die: Die) -> float:
    distance = min(2.2, (gap(habit.place, die.reading.box) / 3.0) ** 2)
    gaps = [] if die.tinted else [colour_gap(colour, die.reading.colour) for colour in habit.colours]
    colour = min(2.2, (min(gaps, default=18) / 20) ** 2)
    if not (habit.minis and die.beside.spots):
        return distance + colour + 1.0
    likeness = max(die.beside.likeness(mini) for mini in habit.minis)
    return distance + colour + 2.5 * float(np.clip((0.9 - likeness) / 0.3, 0, 1))


def guess_owners(dice: Sequence[Die], habits: Mapping[str, Habit], due: Mapping[str, str | None]) -> dict[int, Guess]:
    """`due` gives the kind of die that each combatant should have rolled. A die that fits nobody is left out."""
    owners = [owner for owner in due if owner in habits]
    if not (dice and owners):
        return {}
    costs = np.full((len(dice), len(owners) + len(dice)), NOBODY + 1.0)
    for row, die in enumerate(dice):
        for column, owner in enumerate(owners):
            other_kind = due[owner] not in (None, "any", die.reading.kind) and die.reading.kind != "d10"
            costs[row, column] = cost(habits[owner], die) + 0.7 * other_kind + 0.5 * (not die.reading.sure)
    chosen = cheapest_assignment(costs)
    holder = {column: row for row, column in enumerate(chosen)}
    guesses = {}
    for row, column in enumerate(chosen):
        if column >= len(owners):
            continue
        # What it would cost to give this die another column, whose holder would take this one in exchange.
        extra = costs[row] - costs[row, column]
        for other_column, other_row in holder.items():
            extra[other_column] += costs[other_row, column] - costs[other_row, other_column]
            if gap(dice[row].reading.box, dice[other_row].reading.box) < NEIGHBOURS:
                extra[other_column] /= 2
        extra[column] = np.inf
        rivals = tuple(owners[c] for c in np.argsort(extra[: len(owners)]) if extra[c] < CLEAR_MARGIN)
        contested = any(extra[c] < CLEAR_MARGIN for c in holder if c >= len(owners))
        sure = not rivals and not contested and costs[row, column] < GOOD_FIT
        guesses[dice[row].id] = Guess(owners[column], rivals, bool(sure))
    return guesses


def cheapest_assignment(costs: Array) -> list[int]:
    """The Hungarian method: a column for each row, of at least as many columns. SciPy would add 100 MB for this."""
    rows, columns = costs.shape
    row_price, column_price = np.zeros(rows), np.zeros(columns + 1)
    holder = np.full(columns + 1, -1)
    for row in range(rows):
        holder[columns], column = row, columns
        slack, came_from, visited = np.full(columns, np.inf), np.zeros(columns, int), np.zeros(columns + 1, bool)
        while holder[column] >= 0:
            visited[column] = True
            reduced = costs[holder[column]] - row_price[holder[column]] - column_price[:columns]
            better = ~visited[:columns] & (reduced < slack)
            slack[better], came_from[better] = reduced[better], column
            column = int(np.where(visited[:columns], np.inf, slack).argmin())
            step = slack[column]
            row_price[holder[visited]] += step
            column_price[visited] -= step
            slack[~visited[:columns]] -= step
        while column != columns:
            holder[column], column = holder[came_from[column]], int(came_from[column])
    return [int(np.flatnonzero(holder[:columns] == row)[0]) for row in range(rows)]
