"""A zipped folder of notes and other roster files, read as one roster. Nothing is unpacked to the disk."""

import time
import zipfile
import zlib
from collections import Counter
from pathlib import PurePosixPath

from kiosk.errors import KioskError
from kiosk.rosters.creature import MAX_CREATURES, Creature, Roster, RosterError
from kiosk.rosters.formats import read_any
from kiosk.rosters.lookup import same_creature
from kiosk.rosters.source import ZIP, Source
from kiosk.rosters.zip_files import check_unpacked, open_zip
from kiosk.text import Text

MAX_SECONDS = 180
_ENDINGS = {".md", ".markdown", ".txt", ".yaml", ".yml", ".csv", ".tsv", ".json", ".xml", ".xlsx", ".xls", ".ods"}


def read(source: Source, encoding: str | None) -> Roster | None:
    if not source.binary.startswith(ZIP):
        return None
    archive, roster, deadline = open_zip(source.binary), Roster("zip"), time.monotonic() + MAX_SECONDS
    files = [member for member in archive.infolist() if not member.is_dir() and not _is_hidden(member.filename)]
    wanted = [member for member in files if PurePosixPath(member.filename).suffix.lower() in _ENDINGS]
    check_unpacked(wanted)
    with_creatures = 0
    for member in sorted(wanted, key=lambda member: member.filename):
        name = PurePosixPath(member.filename.replace("\\", "/")).name
        try:
            inner = Source(_unpacked(archive, member), name, encoding)
            found = read_any(inner)
        except KioskError as error:
            if error.text.key != "roster.empty":
                roster.leave_out(name, error.text)
            continue
        if found and not (
            found.format == "table" and name.endswith(".md") and not any(map(_has_stats, found.creatures))
        ):
            with_creatures += bool(found.creatures)
            roster.creatures += _without_launchers(found.creatures)
            roster.problems += [Text("roster.problem", (name, one)) for one in (*found.problems, inner.assumed) if one]
        if len(roster.creatures) > MAX_CREATURES:
            raise RosterError("roster.too_many", MAX_CREATURES)
        if time.monotonic() > deadline:
            raise RosterError("roster.slow", MAX_SECONDS)
    if not roster.creatures and not roster.problems:
        raise RosterError("roster.unknown_zip")
    roster.remarks.append(Text("roster.files_read", (with_creatures, len(files) - with_creatures)))
    return roster


def _is_hidden(path: str) -> bool:
    """Obsidian's settings and bin, and what macOS adds."""
    return any(part.startswith((".", "__MACOSX")) and part.strip(".") for part in path.replace("\\", "/").split("/"))


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two methods are read in pieces of a bounded size. The first flag means a password.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RosterError("roster.locked_zip")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise RosterError("roster.bad_zip") from error


def _has_stats(creature: Creature) -> bool:
    """A vault is full of tables that only list names."""
    return bool(creature.size or creature.hp or creature.initiative is not None)


def _without_launchers(creatures: list[Creature]) -> list[Creature]:
    """A bestiary's note often ends in an encounter with its one monster, which would double the roster."""
    members, blocks = Counter(one.encounter for one in creatures), [one for one in creatures if not one.encounter]
    return [
        one
        for one in creatures
        if not (one.encounter and one.count == members[one.encounter] == len(blocks) == 1)
        or not same_creature(one.name, blocks[0].name)
    ]
