"""The two secrets: the GM's, and the one in the players' link."""

import json
import logging
import re
import secrets
from pathlib import Path
from typing import Literal

from kiosk.errors import KioskError
from kiosk.store.files import write_atomically
from kiosk.store.text import TextError, parse_json, read_text

Audience = Literal["gm", "players"]
AUDIENCES: tuple[Audience, ...] = ("gm", "players")
VERSION = 1

_log = logging.getLogger(__name__)


class Pairing:
    """Made on first use, and kept in the data folder so that a phone stays paired."""

    def __init__(self, home: Path) -> None:
        self._path = home / "pairing.json"
        self.keys = self._stored()
        if not self.keys:
            self.revoke()

    def audience(self, key: str) -> Audience | None:
        offered = key.encode(errors="replace")
        return next((who for who, real in self.keys.items() if secrets.compare_digest(offered, real.encode())), None)

    def revoke(self) -> None:
        self.keys = {audience: secrets.token_urlsafe(16) for audience in AUDIENCES}
        try:
            self._path.unlink(missing_ok=True)  # even on a full disk, the old secrets must not come back
            write_atomically(self._path, json.dumps({"version": VERSION, **self.keys}).encode(), mode=0o600)
        except OSError as error:
            _log.warning("%s: %s; phones stay paired only until the kiosk stops", self._path, error.strerror)

    def _stored(self) -> dict[Audience, str]:
        try:
            stored = parse_json(read_text(self._path, 4096))
        except TextError:
            return {}
        if not isinstance(stored, dict):
            return {}
        if isinstance(version := stored.get("version"), int) and version > VERSION:
            raise KioskError(f"{self._path} is from a newer phasetrack (format {version}): update this one")
        keys = {audience: str(stored.get(audience)) for audience in AUDIENCES}
        return keys if all(re.fullmatch(r"[\w-]{22,}", key, re.ASCII) for key in keys.values()) else {}
