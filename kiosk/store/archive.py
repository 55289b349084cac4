"""The backup file: a ZIP of the user's data, with a list of what it holds."""

import hashlib
import io
import json
import re
import shutil
import time
import zlib
from contextlib import suppress
from os import utime
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, FiniteFloat, ValidationError

from kiosk.errors import Refusal
from kiosk.store.database import FILE_NAME as FIGHTS
from kiosk.store.stored_data import check_data, copy_fights, data_files, is_data
from kiosk.store.versioned import DamagedFile, NewerFile

VERSION = 1
MANIFEST = "phasetrack-backup.json"
MEGABYTE = 1024 * 1024
MAX_BYTES = 4096 * MEGABYTE
"""Both of the file, and of what it holds."""
MAX_FILES = 20_000
MAX_DEPTH = 6
SPARE_BYTES = 50 * MEGABYTE
"""Left free on the disk, for the fight."""
_MAX_LIST_BYTES = 16 * MEGABYTE
_TEXT = (".json", ".toml", ".sqlite")
_BROKEN = (BadZipFile, EOFError, KeyError, ValueError, RuntimeError, OverflowError, zlib.error)


class _File(BaseModel):
    sha256: str
    modified: FiniteFloat
    """Rosters and maps are listed by it."""


class _Manifest(BaseModel):
    files: dict[str, _File]


class _BoundedReader(io.FileIO):
    """`ZipFile` loads its whole directory in one read, however many millions of names that holds."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > _MAX_LIST_BYTES:
            raise Refusal("backup.many_files", MAX_FILES)
        return super().read(size)


def files_to_pack(home: Path) -> dict[str, Path]:
    """By their names in the archive. Refuses a backup that could not be made, or could not be restored."""
    files = {path.relative_to(home).as_posix(): path for path in data_files(home)}
    size = sum(path.stat().st_size for path in files.values())
    _check_size(len(files), size)
    require_room(home, size + (files[FIGHTS].stat().st_size if FIGHTS in files else 0))
    return {name: path for name, path in files.items() if _is_plain(name)}


def write_archive(home: Path, target: Path) -> None:
    """Works beside a running kiosk. The folder of `target` is used for scratch."""
    files = files_to_pack(home)
    if FIGHTS in files:
        copy_fights(files[FIGHTS], copy := target.with_name(FIGHTS))
        files[FIGHTS] = copy
    listed = {}
    with ZipFile(target, "w") as archive:
        for name, path in files.items():
            with suppress(FileNotFoundError), path.open("rb") as source:  # the GM may delete one meanwhile
                entry = ZipInfo.from_file(path, name, strict_timestamps=False)
                entry.compress_type = ZIP_DEFLATED if path.suffix in _TEXT else ZIP_STORED
                modified = path.stat().st_mtime
                with archive.open(entry, "w") as packed:
                    listed[name] = {"sha256": _copy(source, packed), "modified": modified}
        archive.writestr(MANIFEST, json.dumps({"version": VERSION, "files": listed}, indent=1), ZIP_DEFLATED)


def unpack_archive(source: Path, folder: Path) -> None:
    """Fills a new folder with the data, or refuses. Only the files on the archive's own list are taken."""
    folder.mkdir()
    try:
        with _BoundedReader(source) as file, _opened(file) as archive:
            inside, manifest = _manifest(archive)
            entries = {name: archive.getinfo(inside + name) for name in manifest.files}
            _check_size(len(entries), size := sum(entry.file_size for entry in entries.values()))
            require_room(folder, size)
            for name, entry in entries.items():
                _unpack(archive, entry, folder / _checked(name), manifest.files[name])
        check_data(folder)
    except NewerFile as error:
        raise Refusal("backup.newer") from error
    except (*_BROKEN, DamagedFile, FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        raise Refusal("backup.damaged") from error


def require_room(folder: Path, size: int) -> None:
    if (lacking := size + SPARE_BYTES - shutil.disk_usage(folder).free) > 0:
        raise Refusal("backup.no_room", 1 + lacking // MEGABYTE)


def too_large() -> Refusal:
    return Refusal("backup.too_large", MAX_BYTES // MEGABYTE)


def _check_size(count: int, size: int) -> None:
    if count > MAX_FILES:
        raise Refusal("backup.many_files", MAX_FILES)
    if size > MAX_BYTES:
        raise too_large()


def _opened(file: _BoundedReader) -> ZipFile:
    is_zip = file.read(2) == b"PK"
    try:
        return ZipFile(file)
    except (BadZipFile, OSError):
        raise Refusal("backup.damaged" if is_zip else "backup.not_one") from None


def _manifest(archive: ZipFile) -> tuple[str, _Manifest]:
    """Also gives the folder that it is in: Safari unpacks a download, and packing it again adds one."""
    found = sorted((name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST), key=len)
    if not found:
        raise Refusal("backup.not_one")
    with _member(archive, archive.getinfo(found[0])) as file:
        stored = json.loads(file.read(_MAX_LIST_BYTES))
    try:
        if stored["version"] > VERSION:
            raise Refusal("backup.newer")
        return found[0].removesuffix(MANIFEST), _Manifest.model_validate(stored)
    except (TypeError, ValidationError) as error:
        raise Refusal("backup.damaged") from error


def _member(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0:
        raise Refusal("backup.damaged")  # the other methods unpack a whole block at once, however large
    return archive.open(entry)


def _is_plain(name: str) -> bool:
    """Whether the name stays inside the data folder on every system. The kiosk writes no other."""
    parts = name.split("/")
    odd = re.search(r"[\\:\0-\x1f\ud800-\udfff]", name) or {"", ".", ".."} & set(parts)
    return not odd and len(parts) <= MAX_DEPTH and all(len(part.encode()) < 256 for part in parts)


def _checked(name: str) -> str:
    if not (_is_plain(name) and is_data(PurePosixPath(name))):
        raise Refusal("backup.foreign_file", ascii(name[:60]))
    return name


def _unpack(archive: ZipFile, entry: ZipInfo, path: Path, listed: _File) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _member(archive, entry) as packed, path.open("xb") as file:
        if _copy(packed, file) != listed.sha256:
            raise Refusal("backup.damaged")
    modified = min(max(0.0, listed.modified), time.time())
    utime(path, (modified, modified))


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    """Gives the SHA-256 of what it copied."""
    digest = hashlib.sha256()
    while block := source.read(MEGABYTE):
        digest.update(block)
        target.write(block)
    return digest.hexdigest()
