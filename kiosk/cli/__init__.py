"""The `phasetrack` command: picks the subcommand, and turns bad input into one line and exit status 2."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from typing import NoReturn

from calibration.errors import CalibrationError
from hardware.errors import HardwareError
from kiosk.errors import KioskError
from vision.errors import VisionError

COMMANDS = {
    "demo": "try the kiosk on a simulated table",
    "run": "run the kiosk, resuming the open fight",
    "read": "read the dice in photos",
    "teach": "teach the reader this table's dice",
    "calibrate": "align the projector with the camera",
    "roster": "show or import a roster file",
    "replay": "replay a fight file",
    "export": "write out a fight",
    "led": "light one phase on the LED strip",
    "doctor": "check the rig, and say what to fix",
    "service": "start the kiosk at boot, or stop doing so",
    "update": "move the service to this release, and back if it fails",
    "bench": "measure speed on this machine",
}
BAD_INPUT, INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KioskError(f"{message} (see `{self.prog} --help`)")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="phasetrack", description="Reads initiative dice and projects the round's phase track.")
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:  # importing every command would cost each of them a second
            module = import_module(f"kiosk.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(command=module.run)
    args = parser.parse_args(words)
    if args.version:
        print(f"phasetrack {metadata.version('phasetrack')}")
        parser.exit()
    if "command" not in args:
        parser.error("name a command, such as `demo`")
    return args


def _quieten_libraries() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def main(argv: Sequence[str] | None = None) -> int:
    _quieten_libraries()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.command(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # piped into `head`: keep the interpreter's last flush quiet too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (KioskError, VisionError, HardwareError, CalibrationError) as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print("phasetrack:", *problem.splitlines(), file=sys.stderr)
    return BAD_INPUT
