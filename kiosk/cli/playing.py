"""What `run` and `demo` share: their flags, the phone's server, and stopping cleanly."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kiosk.model.intents import LIFTS
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.runtime.kiosk import Kiosk
from kiosk.store.settings import Settings


def add_play_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", type=str.lower, choices=list(SYSTEM_OPTIONS), help="the rule system")
    parser.add_argument("--lift", type=str.lower, choices=LIFTS, help="what lifting a counter off the map does")
    parser.add_argument("--map", type=Path, metavar="FILE", help="project this JPEG, PNG, WebP or Universal VTT map")
    parser.add_argument("--led", metavar="PORT", help="the LED strip's serial port")
    parser.add_argument("--console", metavar="HOST:PORT", help="serve the GM's page here, and print its pairing URL")
    parser.add_argument("--json", action="store_true", help="keep stdout for JSON Lines")


def with_flags(settings: Settings, args: argparse.Namespace) -> Settings:
    """A flag stands in for a setting until the kiosk stops."""
    flags = {("play", "lift"): args.lift, ("strip", "port"): args.led, ("camera", "source"): vars(args).get("camera")}
    for (section, key), value in flags.items():
        settings = settings.changed(section, key, value) if value else settings
    return settings


def serve_console(stack: ExitStack, kiosk: Kiosk, args: argparse.Namespace) -> None:
    from kiosk.console.network import parse_address  # the web server is slow to import, and autoplay has no use for it
    from kiosk.console.server import Console

    context = kiosk.session.context
    phone = context.settings.current.phone
    host, port = parse_address(args.console) if args.console else (None, phone.port)
    kiosk.console = stack.enter_context(Console(kiosk.session, context.home, host, port, phone.access))
    if args.console:
        print(kiosk.console.pairing_url, file=sys.stderr if args.json else sys.stdout, flush=True)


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
