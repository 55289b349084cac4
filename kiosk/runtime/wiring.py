"""Puts a kiosk together from its parts, for `run`, `demo` and the tests."""

import argparse
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from kiosk.model.intents import LIFTS, Intent
from kiosk.rules.lines import parse_command
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.runtime.kiosk import TICK_S, Kiosk
from kiosk.runtime.watchdog import Watchdog
from kiosk.store.fights import Store
from kiosk.store.settings import Settings
from vision.lessons import Lessons
from vision.reader import Reader
from vision.reading import Array, Box, Reading, Viewpoint


class LazyReader:
    """Loads the networks at the first picture, on the watcher's thread, and never without a camera."""

    def __init__(self, lessons: Lessons) -> None:
        self._lessons = lessons

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._lessons)

    def read(
        self, image: Array, die_px: float | None = None, viewpoint: Viewpoint | None = None, region: Box | None = None
    ) -> list[Reading]:
        return self._reader.read(image, die_px, viewpoint, region)


def add_play_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", type=str.lower, choices=list(SYSTEM_OPTIONS), help="the rule system")
    parser.add_argument("--lift", type=str.lower, choices=LIFTS, help="what lifting a counter off the map does")
    parser.add_argument("--led", metavar="PORT", help="the LED strip's serial port")
    parser.add_argument("--console", metavar="HOST:PORT", help="serve the GM's page here, and print its pairing URL")
    parser.add_argument("--json", action="store_true", help="keep stdout for JSON Lines")


def open_fight(store: Store, rules: str | None, usual: str = "recovery") -> None:
    """Leaves the open fight open, unless there is none or other rules are asked for. Then it is paused."""
    if store.fight is None or rules not in (None, store.fight.rules):
        store.start([parse_command({"do": "start", "rules": rules or usual})])


def serve_console(stack: ExitStack, kiosk: Kiosk, home: Path, settings: Settings, args: argparse.Namespace) -> None:
    from kiosk.console.network import parse_address  # the web server is slow to import, and autoplay has no use for it
    from kiosk.console.server import Console

    host, port = parse_address(args.console) if args.console else (None, settings.phone.port)
    console = stack.enter_context(Console(kiosk.session, home, host, port, settings.phone.access))
    kiosk.rig.phone = console
    if args.console:
        print(console.pairing_url, file=sys.stderr if args.json else sys.stdout, flush=True)


class _Stopped(BaseException):
    """Not an Exception, so that nothing on its way out takes it for a failure to get over."""


@contextmanager
def quitting_on_sigterm() -> Iterator[None]:
    """A stopped service closes its devices on the way out, so that the strip goes dark."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Stopped

    before = signal.signal(signal.SIGTERM, stop)
    try:
        with suppress(_Stopped):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


def main_loop(kiosk: Kiosk, watchdog: Watchdog, keys: Callable[[], list[Intent]]) -> None:
    kiosk.start_watching()
    while kiosk.running:
        kiosk.tick(keys(), wait=TICK_S)
        watchdog.beat()
