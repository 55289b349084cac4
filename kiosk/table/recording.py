"""Keeps the last minutes of what the watcher saw, what was projected, and what the GM did.

A recording is a folder of numbered parts. Each part has its pictures and a log, with one JSON object a line, and can
be played without the parts before it.
"""

import json
import logging
import queue
import shutil
import threading
from pathlib import Path
from typing import Any, Self

import cv2
from pydantic import TypeAdapter

from calibration.model import Calibration
from hardware.camera import Frame
from kiosk.errors import Refusal
from kiosk.store.versioned import Json, VersionedFile
from kiosk.table.projection import Projection
from vision.reading import Array

MOST_BYTES = 500_000_000
PARTS = 10
"""The oldest part is deleted when the newest would not fit."""
MOST_WAITING_BYTES = 80_000_000
"""Of pictures not yet written. Past it they are left out, so that a slow card never holds the game up."""
LOG = "log.jsonl"
_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_log = logging.getLogger(__name__)
Entry = tuple[Json, Array | None]


def label_file(folder: Path) -> VersionedFile[Json]:
    """Marks a folder as a recording, and says which version of the format it has."""
    return VersionedFile(folder / "recording.json", dict, dict, keeps_previous=False)


def parts_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("part-" + "[0-9]" * 6) if path.is_dir())


class Recorder:
    """Any thread may call it. It writes on a thread of its own."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if label_file(folder).read() is None and any(folder.iterdir()):
                raise Refusal("record.not_empty", str(folder))
            label_file(folder).save({})
        except OSError as error:
            raise Refusal("record.unwritable", str(folder), error.strerror or "") from error
        self._folder, self._part_bytes = (
            folder,
            most_bytes // (PARTS + 2),
        )  # a part ends a picture or two past its share
        self._entries: queue.SimpleQueue[Entry | None] = queue.SimpleQueue()
        self._given = self._written = 0
        self._writer = threading.Thread(target=self._keep_writing, name="recorder", daemon=True)
        self._writer.start()

    def preview(self, frame: Frame) -> None:
        self._add({"kind": "preview", "at": frame.taken_at, "size": frame.full_size}, frame.image)

    def full(self, frame: Frame) -> None:
        self._add({"kind": "full", "at": frame.taken_at}, frame.image)

    def projection(self, projection: Projection) -> None:
        calibration = TypeAdapter(Calibration).dump_python(projection.calibration, mode="json")
        line = {"kind": "projection", "at": projection.shown_at, "lanes": projection.lanes, "calibration": calibration}
        self._add(line, projection.picture)

    def note(self, kind: str, at: float, **fields: Any) -> None:
        """Each part begins with the latest note of the kind `state`."""
        self._add({"kind": kind, "at": at, **fields}, None)

    def close(self) -> None:
        self._entries.put(None)
        self._writer.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, line: Json, picture: Array | None) -> None:
        size = 0 if picture is None else picture.nbytes
        if self._writer.is_alive() and (not size or self._given - self._written < MOST_WAITING_BYTES):
            self._given += size
            self._entries.put((line, picture))

    def _keep_writing(self) -> None:
        standing: dict[str, Entry] = {}
        part, pictures, used = self._folder, 0, self._part_bytes
        try:
            while entry := self._entries.get():
                line, picture = entry
                entries = [entry]
                if used >= self._part_bytes:
                    entries = [*standing.values(), entry]
                    part, used = self._new_part(), 0
                if line["kind"] in ("state", "projection", "full"):
                    standing[line["kind"]] = entry
                self._written += 0 if picture is None else picture.nbytes
                for line, picture in entries:
                    if picture is not None:
                        pictures += 1
                        line = line | {"file": f"{pictures}.jpg"}
                        used += (part / line["file"]).write_bytes(cv2.imencode(".jpg", picture, _QUALITY)[1].tobytes())
                    with (part / LOG).open("a", encoding="utf-8") as log:
                        used += log.write(json.dumps(line) + "\n")
        except OSError as error:
            _log.warning("the recording has stopped: %s", error)

    def _new_part(self) -> Path:
        parts = parts_of(self._folder)
        for old in parts[: 1 - PARTS]:
            shutil.rmtree(old)
        part = self._folder / f"part-{int(parts[-1].name[5:]) + 1 if parts else 1:06}"
        part.mkdir()
        return part
