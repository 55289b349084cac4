"""Writes files so that a power cut leaves the old one or the new one, never half of either."""

import os
import secrets
from itertools import count
from pathlib import Path


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        put_in_place(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    flush(draft)
    draft.replace(path)
    flush(path.parent)  # the rename itself lives in the folder


def flush(path: Path) -> None:
    """Returns once a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir() and os.name != "posix":
        return
    handle = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def unused_name(path: Path, tag: str) -> Path:
    """Where to set a file aside: `party.damaged-1.json`, or the first such name that is free."""
    names = (path.with_name(f"{path.stem}.{tag}-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())
