"""The two secrets: the GM's, and the one in the players' link."""

import logging
import re
import secrets
from pathlib import Path
from typing import Literal

from kiosk.store.versioned import Json, VersionedFile

Audience = Literal["gm", "players"]
AUDIENCES: tuple[Audience, ...] = ("gm", "players")

_log = logging.getLogger(__name__)


class Pairing:
    """Made on first use, and kept in the data folder so that a phone stays paired."""

    def __init__(self, home: Path) -> None:
        self._file = VersionedFile(home / "pairing.json", _parse, _dump, keeps_previous=False, mode=0o600)
        self.keys = self._file.load() or {}
        if not self.keys:
            self.revoke()

    def audience(self, key: str) -> Audience | None:
        offered = key.encode(errors="replace")
        return next((who for who, real in self.keys.items() if secrets.compare_digest(offered, real.encode())), None)

    def revoke(self) -> None:
        self.keys = {audience: secrets.token_urlsafe(16) for audience in AUDIENCES}
        try:
            self._file.path.unlink(missing_ok=True)  # even on a full disk, the old secrets must not come back
            self._file.save(self.keys)
        except OSError as error:
            _log.warning("%s: %s; phones stay paired only until the kiosk stops", self._file.path, error.strerror)


def _parse(stored: Json) -> dict[Audience, str]:
    if not all(re.fullmatch(r"[\w-]{22,}", stored[audience], re.ASCII) for audience in AUDIENCES):
        raise ValueError("a secret is too short")
    return {audience: stored[audience] for audience in AUDIENCES}


def _dump(keys: dict[Audience, str]) -> Json:
    return {str(audience): key for audience, key in keys.items()}
