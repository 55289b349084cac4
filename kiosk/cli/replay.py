"""`phasetrack replay`: plays a fight file through the rules."""

import argparse
import json
import sys
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.rules.lines import state_json
from kiosk.store.exports import LANGUAGES, log_line
from kiosk.store.fight_file import MAX_BYTES, replay
from kiosk.store.journal import logged
from kiosk.store.text_files import read_file
from kiosk.text import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a fight file: JSON Lines, one command a line")
    parser.add_argument("--json", action="store_true", help="print the state after each command instead of a log")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="of the log")


def run(args: argparse.Namespace) -> int:
    text, assumed = read_file(args.file, MAX_BYTES)
    try:
        for command, before, after in replay(text):
            if args.json:
                print(json.dumps(state_json(after), ensure_ascii=False))
            else:
                print(log_line(logged(command, before, after), args.language))
    except KioskError as error:
        raise KioskError(f"{args.file}: {error}") from error
    if assumed:  # after the replay, so that a refusal stays the only line on stderr
        print(say(assumed, args.language), file=sys.stderr)
    return 0
