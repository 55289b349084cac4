"""Pairs things off at the least total cost."""

import lap

from vision.reading import Array


def cheapest_assignment(costs: Array) -> list[int]:
    """A column for each row, of at least as many columns."""
    return [int(column) for column in lap.lapjv(costs, extend_cost=True)[1]] if len(costs) else []
