"""Moves the service from the release that it runs to this one, and back again if this one does not stay up."""

import getpass
import os
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kiosk.errors import KioskError, text_of
from kiosk.setup.service import UNIT, System
from kiosk.store import stored_data
from kiosk.store.home import data_home
from kiosk.store.settings import load_settings

TRIAL_SECONDS = 40
"""Longer than the watchdog waits, so that a kiosk which hangs at once fails too."""


class Installed(NamedTuple):
    user: str
    python: Path
    home: str | None
    """Its `PHASETRACK_HOME`."""

    @classmethod
    def from_unit(cls, text: str) -> "Installed":
        lines = (line.replace("%%", "%").partition("=") for line in text.splitlines())
        try:
            words = {key: shlex.split(value) for key, _, value in lines if key in ("User", "ExecStart", "Environment")}
            environment = dict(pair.split("=", 1) for pair in words.get("Environment", ()))
            return cls(words["User"][0], Path(words["ExecStart"][0]), environment.get("PHASETRACK_HOME"))
        except (LookupError, ValueError):
            raise KioskError(f"{UNIT} is not as phasetrack wrote it: use `phasetrack service install`") from None


def update(system: System, tell: Callable[[str], None], sleep: Callable[[float], None] = time.sleep) -> None:
    """The old release's folder is never touched, and it keeps running until all that can be checked has been."""
    old = _installed(system)
    os.environ.pop("PHASETRACK_HOME", None)
    os.environ.update({"PHASETRACK_HOME": old.home} if old.home else {})
    home, files = data_home(), system.saved_files()
    stored_data.check_data(home)
    load_settings()
    system.install_packages()
    with _surviving_a_lost_terminal():
        tell("Stopping the kiosk, and copying its data.")
        copy = None
        try:
            system.systemctl("stop", UNIT)
            copy = _copy_of(home)
            system.write_files(old.user)
            tell(f"Starting this release, and watching it for {TRIAL_SECONDS} seconds.")
            _start_on_trial(system, sleep)
        except BaseException as error:
            cause = KioskError(text_of(error)) if isinstance(error, Exception) else "it was interrupted"
            _go_back(system, files, home, copy)
            raise KioskError(f"the update failed: {cause}. The old release runs again, with its data") from error


def _installed(system: System) -> Installed:
    if not system.unit_path.exists():
        raise KioskError("no service is installed, so there is nothing to move: just run this release")
    old = Installed.from_unit(system.unit_path.read_text(encoding="utf-8"))
    if old.user != getpass.getuser():
        raise KioskError(f"run this as {old.user}, whose kiosk it is, and without sudo")
    if old.python.parent.resolve() == Path(sys.executable).parent.resolve():
        raise KioskError("the service already runs from this folder: run this in the new release's own folder")
    return old


def _copy_of(home: Path) -> Path:
    stored_data.finish_replacement(home)
    draft, copy = home / stored_data.WORK_FOLDER / "copy", home / stored_data.BEFORE_UPDATE
    shutil.rmtree(copy, ignore_errors=True)
    try:
        stored_data.copy_data(home, draft)
        return draft.rename(copy)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def _start_on_trial(system: System, sleep: Callable[[float], None]) -> None:
    failed = KioskError("this release did not stay up (`journalctl -u phasetrack` says why)")
    system.systemctl("daemon-reload")
    try:
        system.systemctl("start", UNIT)  # returns once the kiosk has said that it is ready
    except KioskError:
        raise failed from None
    started = system.running_process()
    for _ in range(TRIAL_SECONDS // 2):
        sleep(2)
        if started is None or system.running_process() != started:
            raise failed


def _go_back(system: System, files: dict[Path, str | None], home: Path, copy: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    system.systemctl("stop", UNIT)
    system.put_back(files)
    system.systemctl("daemon-reload")
    if copy:  # the new release may have migrated something that the old one cannot read
        stored_data.finish_replacement(home)
        stored_data.replace_at_next_start(home, copy)
        stored_data.finish_replacement(home)
    system.systemctl("start", UNIT)


@contextmanager
def _surviving_a_lost_terminal() -> Iterator[None]:
    """An SSH link that drops must not leave the kiosk stopped."""
    before = {each: signal.getsignal(each) for each in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT)}
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        for each, handler in before.items():
            with suppress(TypeError):  # one that Python did not set
                signal.signal(each, handler)
