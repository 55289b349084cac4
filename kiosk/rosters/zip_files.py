"""Opens a zip file within limits. Workbooks are zip files too."""

import io
import zipfile
from collections.abc import Iterable

from kiosk.rosters.creature import RosterError
from kiosk.store.text_files import MEGABYTE

MAX_FILES = 30_000
MAX_UNPACKED = 100 * MEGABYTE


def open_zip(data: bytes) -> zipfile.ZipFile:
    if data.count(b"PK\x01\x02") > MAX_FILES:  # counted before the directory is built
        raise RosterError("roster.many_files", MAX_FILES)
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise RosterError("roster.bad_zip") from error


def check_unpacked(members: Iterable[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > MAX_UNPACKED:
        raise RosterError("roster.big_unpacked", MAX_UNPACKED // MEGABYTE)
