"""A roster file's content, checked against the limits, in the forms that the formats read."""

import re

from kiosk.rosters.creature import MAX_CREATURES, RosterError
from kiosk.rosters.fields import listed
from kiosk.store.text_files import parse_json

_MAX_LETTERS, _MAX_LINES = 2_000_000, 100_000


class Source:
    def __init__(self, text: str) -> None:
        if not text.strip():
            raise RosterError("roster.empty")
        self.json = parse_json(text) if re.match(r'\s*(?:\{|\[\s*(?:[{"\]]|\[\s*[\[{\]]))', text) else None
        self.lines = text if self.json is None else ""
        if max(len(listed(part)) for part in (self.json, *listed(self.json)[:20])) > MAX_CREATURES:
            raise RosterError("roster.too_many", MAX_CREATURES)
        if len(self.lines) > _MAX_LETTERS or self.lines.count("\n") > _MAX_LINES:
            raise RosterError("roster.too_long", _MAX_LINES, _MAX_LETTERS)
