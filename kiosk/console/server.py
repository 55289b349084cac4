"""Runs the web server on a thread of its own, so that no client can hold up the display."""

import asyncio
import errno
import logging
import os
import pkgutil
import threading
from collections.abc import Callable, Coroutine
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from kiosk.console import network, routes
from kiosk.console.context import CONTEXT, Context
from kiosk.console.feed import Feed
from kiosk.console.guard import add_headers, guard
from kiosk.console.pairing import Pairing
from kiosk.errors import KioskError
from kiosk.session.session import Session

DEFAULT_PORT = 8740


class _NoRequestText(logging.Filter):
    """aiohttp quotes a malformed request in its log, and the request may hold the secret."""

    def filter(self, record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


def build_app(context: Context) -> web.Application:
    app = web.Application(middlewares=[guard()])
    app[CONTEXT] = context
    app.on_response_prepare.append(add_headers)
    for module in pkgutil.iter_modules(routes.__path__):
        app.add_routes(import_module(f"{routes.__name__}.{module.name}").routes)
    return app


class Console:
    """With no `host` it listens on loopback, or everywhere while phone access is on, and on any port that is free."""

    def __init__(
        self,
        session: Session,
        home: Path,
        host: str | None = None,
        port: int = DEFAULT_PORT,
        phone_access: bool = False,
    ) -> None:
        pairing = Pairing(home)
        self._chosen_host = host
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="console", daemon=True)
        self._context = Context(session, home, pairing, Feed(session, self._loop), port=port)
        self._context.host = host or self._host_for(phone_access)
        log = logging.getLogger(__name__)
        log.filters = [_NoRequestText()]
        self._runner = web.AppRunner(
            build_app(self._context), access_log=None, logger=log, shutdown_timeout=0.1, handler_cancellation=True
        )
        self._unsubscribe: Callable[[], None] = lambda: None

    @property
    def pairing_url(self) -> str:
        return self._context.link("gm")

    @property
    def players_url(self) -> str:
        return self._context.link("players")

    @property
    def phone_access(self) -> bool:
        return not network.is_loopback(self._context.host)

    def start(self) -> None:
        self._thread.start()
        try:
            self._wait_for(self._runner.setup())
            self._wait_for(self._listen(self._context.host, any_port=self._chosen_host is None))
        except KioskError:
            self.stop()
            raise
        inbox = self._context.session.inbox
        self._unsubscribe = inbox.subscribe(self._context.feed.take)
        inbox.call(lambda: self._context.feed.take(inbox.view))

    def stop(self) -> None:
        self._unsubscribe()
        if self._thread.is_alive():
            self._wait_for(self._runner.cleanup())
            self._wait_for(self._loop.shutdown_default_executor())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
        self._loop.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def set_phone_access(self, on: bool) -> None:
        if on == self.phone_access:
            return
        before = self._context.host
        try:
            self._wait_for(self._listen(self._host_for(on), any_port=True))
        except KioskError:
            self._wait_for(self._listen(before, any_port=True))
            raise

    def revoke(self) -> None:
        """Unpairs every phone and ends the players' link."""
        self._context.pairing.revoke()
        self._context.feed.wake()

    def _host_for(self, phone_access: bool) -> str:
        if self._chosen_host and network.is_loopback(self._chosen_host) != phone_access:
            return self._chosen_host
        return network.EVERYWHERE if phone_access else network.LOOPBACK

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self, host: str, any_port: bool) -> None:
        context = self._context
        for site in self._runner.sites:
            await site.stop()
        try:
            await web.TCPSite(self._runner, host, context.port).start()
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None) or 0
            if not (any_port and code == errno.EADDRINUSE and context.port):
                cause = os.strerror(code).lower() if code > 0 else "no such host"
                raise KioskError(f"cannot serve the GM's page on {host}:{context.port}: {cause}") from error
            context.port = 0
            await self._listen(host, any_port=False)
        context.host, context.port = host, self._runner.addresses[0][1]
        context.feed.wake()
