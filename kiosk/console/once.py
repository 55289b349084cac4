"""Makes a repeated request harmless: it gets the first one's outcome."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from kiosk.session.inbox import Outcome

REMEMBERED = 1000


class Once:
    def __init__(self) -> None:
        self._outcomes: OrderedDict[str, asyncio.Future[Outcome]] = OrderedDict()

    async def run(self, name: str | None, work: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """The work goes on even if its client has gone, so that a retry finds it done."""
        outcome = self._outcomes.get(name) if name else None
        if outcome is None:
            outcome = asyncio.ensure_future(work())
            outcome.add_done_callback(lambda done: done.cancelled() or done.exception())  # or asyncio logs it
        if name:
            self._outcomes[name] = outcome
            if len(self._outcomes) > REMEMBERED:
                self._outcomes.popitem(last=False)
        return await asyncio.shield(outcome)
