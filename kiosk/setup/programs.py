"""Runs the system's programs for the kiosk. No shell is involved, so every argument stays data."""

import os
import subprocess
from collections.abc import Callable, Sequence

from kiosk.errors import KioskError

TIMEOUT_S = 120

Run = Callable[[Sequence[str]], str]


class ProgramError(KioskError):
    """Holds the program's own complaint, and never its arguments, which may include a password."""


def run(command: Sequence[str]) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=TIMEOUT_S,
            check=False,
        )
    except OSError as error:
        raise ProgramError(f"{command[0]}: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise ProgramError(f"{command[0]} did not answer") from None
    if done.returncode:
        lines = done.stderr.strip().split("\n")  # nmcli may put a warning before its error
        complaint = next((line for line in lines if line.startswith("Error: ")), lines[0]).removeprefix("Error: ")
        raise ProgramError(complaint or f"{command[0]} failed")
    return done.stdout
