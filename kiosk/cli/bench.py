"""`phasetrack bench`: how fast this machine is."""

import argparse
import json
import os
import platform
from collections.abc import Iterator
from importlib import import_module

from kiosk.bench import Figure, peak_memory_mb
from kiosk.errors import KioskError

SUBJECTS = ("reading", "table", "drawing", "maps", "fights", "taps", "console")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"{', '.join(SUBJECTS)} (the default), or soak")
    parser.add_argument("--rounds", type=int, default=1000, help="how long the soak is (default: 1000)")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each figure")


def _measure(subject: str, rounds: int) -> Iterator[Figure]:
    module = import_module(f"kiosk.bench.{subject}")
    yield from module.measure(rounds) if subject == "soak" else module.measure()
    yield Figure("peak memory so far", peak_memory_mb(), "MB")


def _line(figure: Figure) -> str:
    line = f"  {figure.name:<64}{figure.value:9.2f} {figure.unit}"
    if figure.target is None:
        return line
    return f"{line}  ({'within' if figure.value <= figure.target else 'OVER'} {figure.target:g})"


def run(args: argparse.Namespace) -> int:
    for subject in args.subjects:
        if subject not in (*SUBJECTS, "soak"):
            raise KioskError(f"there is no benchmark `{subject}`: choose from {', '.join(SUBJECTS)} and soak")
    if args.rounds < 1:
        raise KioskError("--rounds must be 1 or more")
    if not args.json:
        print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for subject in args.subjects or SUBJECTS:
        if not args.json:
            print(subject)
        for figure in _measure(subject, args.rounds):
            print(json.dumps({"subject": subject, **figure._asdict()}) if args.json else _line(figure), flush=True)
    return 0
