"""How much the console takes from its clients."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

MAX_COMMAND_BYTES = 64 * 1024
MAX_STREAMS = {"gm": 16, "players": 32}
"""Counted apart, so that the players can never crowd out the GM."""
STALL_SECONDS = 10.0
REQUESTS_A_SECOND, BURST = 30.0, 300.0
_MAX_CLIENTS = 1024


class RateLimit:
    """A token bucket for each client."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def allows(self, client: Hashable) -> bool:
        now = self._clock()
        tokens, then = self._buckets.pop(client, (BURST, now))
        tokens = min(BURST, tokens + (now - then) * REQUESTS_A_SECOND)
        self._buckets[client] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > _MAX_CLIENTS:
            self._buckets.popitem(last=False)
        return tokens >= 1
