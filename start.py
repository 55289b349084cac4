#!/usr/bin/env python3
"""Sets phasetrack up in ./.venv, then runs it.

python3 start.py             the demo
python3 start.py test        the tests; further words go to pytest
python3 start.py WORDS...    phasetrack WORDS...
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _must(what: str, *command: object) -> None:
    if subprocess.call([str(word) for word in command], stdout=sys.stderr):
        sys.exit(f"start.py: could not {what}")


def set_up(testing: bool) -> None:
    """Does nothing when the same dependencies are already there, so later starts need no network."""
    stamp = ENVIRONMENT / ("installed-for-tests" if testing else "installed")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}; this takes a minute or two, once.", file=sys.stderr)
    _must("make an environment (on Debian: sudo apt install python3-venv)", sys.executable, "-m", "venv", ENVIRONMENT)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _must("install the dependencies", *pip, "--editable", f"{ROOT}[test]" if testing else ROOT)
    if testing:  # only its signatures are wanted, and its own dependencies need a Pi
        _must("install picamera2", *pip, "--no-deps", "picamera2")
        (ENVIRONMENT / "installed").write_text(wanted)
    stamp.write_text(wanted)


def main(words: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python meets first)
        sys.exit("start.py: phasetrack needs Python 3.11 or later")
    testing = words[:1] == ["test"]
    set_up(testing)
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", "-n", "2", *words[1:]] if testing else ["kiosk", *(words or ["demo"])])]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
