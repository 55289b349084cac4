"""The zones in which dice are ignored, kept between evenings."""

import json
import logging
from pathlib import Path

from pydantic import BaseModel, Field, FiniteFloat

from kiosk.errors import KioskError
from kiosk.store.files import unused_name, write_atomically
from kiosk.store.text import parse_json, read_text
from vision.reading import Box

VERSION = 1
FILE_NAME = "zones.json"
MAX_ZONES = 32
_log = logging.getLogger(__name__)


class _Stored(BaseModel):
    zones: list[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]] = Field(max_length=MAX_ZONES)


class Zones:
    """Held as shares of the camera's picture, so that they outlast a change of its resolution."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder and folder / FILE_NAME
        self._shares: list[tuple[float, float, float, float]] = []
        self._newer = self._damaged = False
        if self._path and self._path.exists():
            self._load(self._path)

    def boxes(self, size: tuple[int, int] | None) -> tuple[Box, ...]:
        if size is None:
            return ()
        return tuple(Box(x * size[0], y * size[1], w * size[0], h * size[1]) for x, y, w, h in self._shares)

    def replace(self, boxes: tuple[Box, ...], size: tuple[int, int]) -> None:
        """They hold for this evening even if they cannot be saved."""
        if len(boxes) > MAX_ZONES:
            raise KioskError(f"at most {MAX_ZONES} zones can be ignored")
        self._shares = [(x / size[0], y / size[1], w / size[0], h / size[1]) for x, y, w, h in boxes]
        if self._path is None:
            return
        if self._newer:
            raise KioskError(f"{self._path} comes from a newer phasetrack, so these zones are not saved")
        if self._damaged and self._path.exists():
            self._path.replace(unused_name(self._path, "damaged"))
        self._damaged = False
        write_atomically(self._path, json.dumps({"version": VERSION, "zones": self._shares}).encode() + b"\n")

    def _load(self, path: Path) -> None:
        try:
            stored = parse_json(read_text(path, 64_000))
            self._newer = stored["version"] > VERSION
            if self._newer:
                _log.warning("%s comes from a newer phasetrack: no zones are ignored", path)
            else:
                self._shares = _Stored.model_validate(stored).zones
        except (KioskError, OSError, ValueError, KeyError, TypeError):
            self._damaged = True
            _log.warning("%s is damaged: mark the zones to ignore again", path)
