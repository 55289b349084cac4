"""The zones in which dice are ignored, kept between evenings."""

from pathlib import Path

from pydantic import BaseModel, Field, FiniteFloat

from kiosk.errors import Refusal
from kiosk.store.versioned import NewerFile, VersionedFile, report
from vision.reading import Box

MAX_ZONES = 32


class _Stored(BaseModel):
    zones: list[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]] = Field(max_length=MAX_ZONES)


class Zones:
    """Held as shares of the camera's picture, so that they outlast a change of its resolution."""

    def __init__(self, folder: Path) -> None:
        self._file = VersionedFile(folder / "zones.json", _Stored.model_validate, _Stored.model_dump, max_bytes=64_000)
        self._stored = _Stored(zones=[])
        try:
            self._stored = self._file.load() or self._stored
        except NewerFile as error:
            report(error.text)

    def boxes(self, size: tuple[int, int] | None) -> tuple[Box, ...]:
        if size is None:
            return ()
        return tuple(Box(x * size[0], y * size[1], w * size[0], h * size[1]) for x, y, w, h in self._stored.zones)

    def replace(self, boxes: tuple[Box, ...], size: tuple[int, int]) -> None:
        """They hold for this evening even if they cannot be saved."""
        if len(boxes) > MAX_ZONES:
            raise Refusal("refused.many_zones", MAX_ZONES)
        self._stored = _Stored(zones=[(x / size[0], y / size[1], w / size[0], h / size[1]) for x, y, w, h in boxes])
        self._file.save(self._stored)
