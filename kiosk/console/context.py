"""What every route can reach."""

from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from kiosk.console import network
from kiosk.console.feed import Feed
from kiosk.console.once import Once
from kiosk.console.pairing import Audience, Pairing
from kiosk.session.session import Session
from kiosk.text import LANGUAGES


@dataclass
class Context:
    session: Session
    home: Path
    pairing: Pairing
    feed: Feed
    host: str = network.LOOPBACK
    port: int = 0
    once: Once = field(default_factory=Once)

    def link(self, audience: Audience) -> str:
        path = "" if audience == "gm" else "players"
        return f"{network.origin(self.host, self.port)}/{path}?key={self.pairing.keys[audience]}"

    def admits(self, request: web.Request) -> bool:
        """Turning phone access off also shuts out the connections that are open already."""
        return not network.is_loopback(self.host) or network.is_loopback(request.remote or "")


CONTEXT = web.AppKey("context", Context)


def language_of(request: web.Request) -> str:
    chosen = request.query.get("lang")
    return chosen if chosen in LANGUAGES else request.app[CONTEXT].session.inbox.view.language
