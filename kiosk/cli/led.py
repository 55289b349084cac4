"""`phasetrack led`: lights one phase, to try the strip and its settings."""

import argparse
import signal
import time

from hardware.strip import PHASES, Lights
from hardware.strips.adalight import AdalightStrip
from kiosk.errors import KioskError
from kiosk.runtime.devices import wiring_for
from kiosk.store.settings import load_settings

MOST_SECONDS = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", metavar="P", help="the board's serial port (default: strip.port in the settings)")
    parser.add_argument("--count", metavar="N", type=int, help="how many LEDs (default: strip.count)")
    parser.add_argument("--phase", metavar="K", type=int, default=1, help="1 to 10 (default: 1)")
    parser.add_argument("--seconds", metavar="S", type=float, default=5, help="from the first frame (default: 5)")


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    port = args.port or settings.strip.port
    if not port:
        raise KioskError("name the board's port with --port; `phasetrack doctor` lists the ports")
    if not 1 <= args.phase <= PHASES:
        raise KioskError(f"--phase is 1 to {PHASES}, not {args.phase}")
    if not 0 <= args.seconds <= MOST_SECONDS:
        raise KioskError(f"--seconds is 0 to {MOST_SECONDS}, not {args.seconds:g}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the strip goes dark then too
    with AdalightStrip(port, wiring_for(settings, args.count)) as strip:
        strip.show(Lights(active=args.phase))
        strip.wait_for_first_frame()
        time.sleep(args.seconds)
        if (health := strip.health()).failing:
            raise KioskError(f"strip {health.name}: {health.problem}")
    return 0
