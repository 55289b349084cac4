"""`phasetrack update`: moves the service to the release that this command belongs to."""

import argparse
from contextlib import suppress

from kiosk.setup.service import System
from kiosk.setup.update import update


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it in the new release's folder. The data is kept, and if it fails the old release runs on."


def run(args: argparse.Namespace) -> int:
    update(System(), _tell)
    _tell("Updated. The kiosk now runs from this folder, so leave it where it is.")
    return 0


def _tell(line: str) -> None:
    with suppress(OSError):  # the terminal may have gone
        print(line, flush=True)
