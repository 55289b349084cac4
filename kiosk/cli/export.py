"""`phasetrack export`: writes out a stored fight. It works while the kiosk runs."""

import argparse
import sys
from datetime import datetime
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.store.exports import LANGUAGES, csv_log, fight_file, readable_log
from kiosk.store.fights import Saved, Store
from kiosk.store.files import write_atomically
from kiosk.store.home import data_home

_FORMAT_OF_SUFFIX = {".txt": "log", ".log": "log", ".md": "log", ".csv": "csv"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="where to write (default: standard output)")
    parser.add_argument("--fight", type=int, metavar="N", help="which fight (default: the open one, or the latest)")
    parser.add_argument("--list", action="store_true", help="list the stored fights and their numbers")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="of the log")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    formats = parser.add_mutually_exclusive_group()
    for flag, name, what in (
        ("--json", "fight", "the fight file (the default)"),
        ("--log", "log", "a readable log (the default for .txt, .log and .md)"),
        ("--csv", "csv", "the log for a spreadsheet (the default for .csv)"),
    ):
        formats.add_argument(flag, dest="format", action="store_const", const=name, help=f"write {what}")


def run(args: argparse.Namespace) -> int:
    if args.list and (args.format or args.file):
        raise KioskError("--list takes no file and no format")
    with Store(data_home(), read_only=True) as store:
        fights = store.fights()
        if not fights:
            raise KioskError(f"no fight is stored in {data_home()}: `phasetrack run` starts one")
        if args.list:
            print(*map(_listed, fights), sep="\n")
            return 0
        journal = store.journal(fight_id=fights[0].id if args.fight is None else args.fight)
    match args.format or _FORMAT_OF_SUFFIX.get(args.file.suffix.lower() if args.file else ""):
        case "log":
            text = readable_log(journal, args.language)
        case "csv":
            text = csv_log(journal, args.language)
        case _:
            text = fight_file(journal)
    if args.file is None or str(args.file) == "-":
        sys.stdout.write(text)
    elif args.file.exists() and not args.file.is_file():
        raise KioskError(f"{args.file} is not an ordinary file: name one, or leave it out for standard output")
    elif args.file.exists() and not args.force:
        raise KioskError(f"{args.file} exists: name another file, or add --force")
    else:
        write_atomically(args.file, text.encode())
    return 0


def _listed(fight: Saved) -> str:
    when = f"{datetime.fromtimestamp(fight.updated):%Y-%m-%d %H:%M}"
    about = fight.title or ", ".join(fight.names)
    status = "open" if fight.open else "paused"
    return f"{fight.id:>3}  {when}  {status:<6}  {fight.rules}, round {fight.round}  {about}".rstrip()
