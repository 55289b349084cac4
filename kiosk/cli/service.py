"""`phasetrack service`: starts the kiosk at boot, or stops doing so."""

import argparse
from pathlib import Path

from kiosk.setup.service import System
from kiosk.store.settings import load_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "remove"))
    parser.add_argument("--user", metavar="NAME", help="whom the kiosk runs as (default: you)")
    parser.add_argument("--root", metavar="DIR", type=Path, help="only write the unit's files, under this folder")


def run(args: argparse.Namespace) -> int:
    system = System(args.root)
    if args.action == "remove":
        removed = system.remove()
        print("Removed. Fights, settings and calibration are kept." if removed else "The service is not installed.")
        return 0
    load_settings()  # a mistake is easier to read here than on the projector
    user = system.install(args.user)
    print(f"Installed {system.unit_path}. The kiosk starts at every boot, as {user}.")
    return 0
