"""The maps that the GM has given the kiosk, a folder each."""

import hashlib
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePath
from typing import Literal

import cv2
from pydantic import TypeAdapter

from calibration.spaces import Array
from kiosk.errors import KioskError, Refusal
from kiosk.maps.images import shrunk
from kiosk.maps.reading import ReadMap, Walls, check_size, read_map
from kiosk.maps.scale import Scale
from kiosk.rules import fog
from kiosk.rules.map_commands import ShowMap, title_of
from kiosk.rules.state import folded
from kiosk.store.files import write_atomically
from kiosk.store.versioned import VersionedFile

MOST_MAPS = 200
Copy = Literal["picture", "preview", "thumbnail"]
"""For the projector, for the phone, and for the list."""
_PREVIEW_SIDE, _THUMBNAIL_SIDE, _LONGEST_TITLE = 2048, 320, 80
_DRAFTS_KEPT_S = 24 * 3600
_adding = threading.Lock()
"""One picture is decoded at a time, which bounds the memory."""


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    """Unique in the library. A fight knows its map by this."""
    scale: Scale
    has_walls: bool = False

    def command(self, covered: bool = False) -> ShowMap:
        covering = fog.EVERYTHING if covered else ()
        return ShowMap(map=self.title, squares=self.scale.squares, offset=self.scale.offset, fog=covering)


_ENTRY, _WALLS = TypeAdapter(Entry), TypeAdapter(Walls)


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "maps"

    def entries(self) -> list[Entry]:
        """By title. A damaged one is set aside and reported."""
        found = []
        for folder in self._folder.glob("[0-9a-f]*/"):
            with suppress(KioskError):  # it is from a later release
                if entry := _entry_file(folder).load():
                    found.append(replace(entry, id=folder.name))
        return sorted(found, key=lambda entry: entry.title.casefold())

    def find(self, title: str) -> Entry:
        entry = next((each for each in self.entries() if folded(each.title) == folded(title_of(title))), None)
        if entry is None:
            raise Refusal("map.unknown", title)
        return entry

    def add(self, path: Path, name: str | None = None) -> Entry:
        """The same file again gives the same entry. Another with the same name gets a number."""
        check_size(path.stat().st_size)
        title = _title_for(name or path.name)
        with path.open("rb") as file:
            id = hashlib.file_digest(file, lambda: hashlib.sha256(title.encode())).hexdigest()[:16]
        with _adding:
            entries = self.entries()
            known = next((each for each in entries if each.id == id), None)
            if known and self._is_whole(known):
                return known
            if len(entries) >= MOST_MAPS and not known:
                raise Refusal("map.many", MOST_MAPS)
            read = read_map(path, title)
            taken = {folded(each.title) for each in entries}
            titles = (f"{title} ({number})" if number > 1 else title for number in count(1))
            free = next(each for each in titles if folded(each) not in taken)
            return self._keep(known or Entry(id, free, read.scale, bool(read.walls)), read)

    def _is_whole(self, entry: Entry) -> bool:
        with suppress(OSError):
            return self.path(entry.id, "picture").read_bytes().endswith(b"\xff\xd9")  # a JPEG's last mark
        return False

    def _keep(self, entry: Entry, read: ReadMap) -> Entry:
        preview = shrunk(read.image, _PREVIEW_SIDE)
        thumbnail = shrunk(preview, _THUMBNAIL_SIDE)
        copies: dict[Copy, bytes] = {"picture": read.jpeg, "preview": _small(preview), "thumbnail": _small(thumbnail)}
        folder = self._folder / entry.id
        try:
            for copy, jpeg in copies.items():
                write_atomically(self.path(entry.id, copy), jpeg)
            _walls_file(folder).save(read.walls)
            _entry_file(folder).save(entry)  # last, since it is what lists the map
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return entry

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A file for an upload. It is on the disk, since the system's folder for such files may be in memory."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for left in self._folder.glob(".upload-*"):  # by a power cut
            if time.time() - left.stat().st_mtime > _DRAFTS_KEPT_S:
                left.unlink()
        handle, name = tempfile.mkstemp(prefix=".upload-", dir=self._folder)
        os.close(handle)
        try:
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)

    def rescale(self, entry: Entry, scale: Scale) -> Entry:
        entry = replace(entry, scale=scale)
        _entry_file(self._folder / entry.id).save(entry)
        return entry

    def delete(self, entry: Entry) -> None:
        shutil.rmtree(self._folder / entry.id)

    def path(self, id: str, copy: Copy) -> Path:
        return self._folder / id / f"{copy}.jpg"

    def walls(self, entry: Entry) -> Walls:
        return _walls_file(self._folder / entry.id).load() or []


def _small(image: Array) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()


def _entry_file(folder: Path) -> VersionedFile[Entry]:
    def parse(stored: object) -> Entry:
        entry = _ENTRY.validate_python(stored)
        entry.command()  # it checks the title and the scale
        return entry

    return VersionedFile(folder / "map.json", parse, _ENTRY.dump_python, max_bytes=4000)


def _walls_file(folder: Path) -> VersionedFile[Walls]:
    return VersionedFile(
        folder / "walls.json",
        lambda stored: _WALLS.validate_python(stored["walls"]),
        lambda walls: {"walls": [[(round(x, 5), round(y, 5)) for x, y in line] for line in walls]},
        keeps_previous=False,
    )


def _title_for(name: str) -> str:
    path = PurePath(name)
    stem = path.stem if path.suffix[1:2].isalpha() else path.name  # `crypt 22x30.5` has no ending
    return title_of(stem)[:_LONGEST_TITLE].strip() or "map"
