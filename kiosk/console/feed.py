"""Carries the newest state from the kiosk's thread to every viewer, at each viewer's own pace."""

import asyncio
import json
import secrets
from collections import Counter
from contextlib import suppress

from kiosk.console.pairing import Audience
from kiosk.console.state import Moment, gm_state, players_state
from kiosk.model.view import View
from kiosk.session.session import Session


class Feed:
    """`take` runs on the kiosk's thread and only hands over two references. All else runs on the server's."""

    def __init__(self, session: Session, loop: asyncio.AbstractEventLoop) -> None:
        self._session = session
        self._loop = loop
        self.run = secrets.token_hex(4)
        self._changed = asyncio.Event()
        self._texts: dict[tuple[Audience, str], tuple[Moment, bytes]] = {}
        self.viewers: Counter[Audience] = Counter()
        self.take(session.inbox.view)

    def take(self, view: View) -> None:
        store = self._session.store
        self.moment = Moment(view, store.fight, f"{self.run}_{store.stamp}")
        self.wake()

    def wake(self) -> None:
        with suppress(RuntimeError):  # the server has just stopped
            self._loop.call_soon_threadsafe(self._announce)

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def next_change(self) -> asyncio.Event:
        return self._changed

    def json(self, audience: Audience, language: str) -> bytes:
        """Made once for all the viewers of a kind, and never while nobody is looking."""
        moment = self.moment
        made = self._texts.get((audience, language))
        if made is None or made[0] is not moment:
            state = gm_state(moment, language) if audience == "gm" else players_state(moment.view, language)
            made = self._texts[audience, language] = moment, json.dumps(state, separators=(",", ":")).encode()
        return made[1]
