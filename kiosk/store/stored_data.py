"""The user's data as a whole: which files it is, whether this release can open them, and replacing them all at once."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from fnmatch import fnmatch
from pathlib import Path, PurePath

from filelock import FileLock, Timeout

from kiosk.errors import KioskError, Refusal
from kiosk.store import database
from kiosk.store.calibration import calibration_file
from kiosk.store.encounters import encounters_file
from kiosk.store.fights import Store
from kiosk.store.files import flush
from kiosk.store.party import parties_file
from kiosk.store.settings import load_settings, save_setting, settings_path
from kiosk.store.versioned import DamagedFile, NewerFile

HOTSPOT_FILE = "hotspot.json"
WORK_FOLDER, BEFORE_RESTORE, BEFORE_UPDATE = "restoring", "before-restore", "before-update"
_OF_THIS_MACHINE = ("pairing*.json", "hotspot*.json", "logs", "kiosk.lock", WORK_FOLDER, BEFORE_RESTORE, BEFORE_UPDATE)
"""These are neither copied nor replaced. All else in the data folder is, so a new kind of file needs no word here."""
_REBUILT = ("backups", "fights.count", f"{database.FILE_NAME}-*")
_LEFTOVERS = (".*", "*.draft", "*.lock", "*.damaged-*")


def is_data(name: PurePath) -> bool:
    """Whether a copy of the data holds the file of that name, which is relative to the data folder."""
    leftover = any(_matches(part, _LEFTOVERS) for part in name.parts)
    return not leftover and not _matches(name.parts[0], _OF_THIS_MACHINE + _REBUILT)


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name.lower(), pattern) for pattern in patterns)


def data_files(home: Path) -> Iterator[Path]:
    """Links are left out: what they point at is not the kiosk's."""
    for folder, inner, names in os.walk(home):
        inner[:] = sorted(name for name in inner if is_data(Path(folder, name).relative_to(home)))
        for path in (Path(folder, name) for name in sorted(names)):
            if is_data(path.relative_to(home)) and path.is_file() and not path.is_symlink():
                yield path


def copy_fights(source: Path, target: Path) -> None:
    """One whole file, even while a kiosk is writing."""
    try:
        with closing(database.Database.reading(source)) as fights:
            fights.connection.execute("VACUUM INTO ?", (str(target),))
    except sqlite3.Error as error:
        raise Refusal("backup.fights_not_copied", str(error)) from error


def copy_data(home: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for path in data_files(home):
        (copy := target / path.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
        (copy_fights if path == home / database.FILE_NAME else shutil.copy2)(path, copy)
    flush_data(target)


def check_data(folder: Path) -> None:
    """Refuses damaged fights and newer formats, and changes nothing. Other damage is dealt with when it is met."""
    try:
        if database.holds_fights(folder / database.FILE_NAME):
            Store(folder, read_only=True).close()
    except NewerFile:
        raise
    except (KioskError, TypeError) as error:
        raise DamagedFile("file.damaged", database.FILE_NAME) from error
    files = (parties_file(folder), encounters_file(folder), calibration_file(folder))
    for read in (lambda: load_settings(folder), *(file.read for file in files)):
        try:
            read()
        except NewerFile:
            raise
        except KioskError:
            continue


def flush_data(data: Path) -> None:
    for path in (*data.rglob("*"), data):
        flush(path)


def replace_at_next_start(home: Path, data: Path) -> None:
    """`data` is flushed already, and on the data folder's disk. Once it has been moved, the replacement will happen."""
    (work := home / WORK_FOLDER).mkdir(exist_ok=True)
    data.rename(work / "ready")
    flush(work)


def keep_phone_settings(home: Path, data: Path) -> None:
    """Other data must not shut out the phone that sent it."""
    with suppress(KioskError):
        now, then = load_settings(home).phone, load_settings(data).phone
        kept = {"access": now.access, "port": now.port, "hotspot": now.hotspot or then.hotspot}
        for key, value in kept.items():
            if value != getattr(then, key):
                save_setting("phone", key, value, data)
    with suppress(FileNotFoundError):
        settings_path(data).chmod(0o600)


def replacement_is_waiting(home: Path) -> bool:
    return any((home / WORK_FOLDER / stage).is_dir() for stage in ("ready", "moving-out", "moving-in"))


def finish_replacement(home: Path) -> bool:
    """Says whether there was one. Each stage is named on the disk, so after a power cut it goes on where it was."""
    work, before, waiting = home / WORK_FOLDER, home / BEFORE_RESTORE, replacement_is_waiting(home)
    if not work.exists():
        return False
    with suppress(Timeout), FileLock(home / "kiosk.lock", timeout=0):  # opening the store will tell of the other kiosk
        if (work / "ready").is_dir():
            shutil.rmtree(before, ignore_errors=True)
            (work / "ready").rename(work / "moving-out")
        if (work / "moving-out").is_dir():
            before.mkdir(exist_ok=True)
            for old in [each for each in home.iterdir() if not _matches(each.name, _OF_THIS_MACHINE)]:
                old.rename(before / old.name)
            flush(home)
            (work / "moving-out").rename(work / "moving-in")
        if (work / "moving-in").is_dir():
            for new in list((work / "moving-in").iterdir()):
                new.rename(home / new.name)
            flush(home)
        shutil.rmtree(work, ignore_errors=True)
    return waiting
