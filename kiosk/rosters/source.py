"""A roster file's content, checked against the limits, in the forms that the formats read."""

import io
import re
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from kiosk.rosters.creature import MAX_CREATURES, RosterError
from kiosk.rosters.fields import listed
from kiosk.rosters.notes import Note
from kiosk.store.text_files import MAX_BYTES as MAX_TEXT_BYTES
from kiosk.store.text_files import MAX_DEPTH, MEGABYTE, check_size, parse_json, to_text
from kiosk.text import Text

MAX_BYTES = 50 * MEGABYTE
"""For XML, workbooks and zip files. Other text has the lower limit of any text file."""
MAX_LETTERS, MAX_LINES, MAX_TAGS = 2_000_000, 100_000, 2_000_000
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(?://.*\s+[\[{]|\{|\[\s*(?:[{"\]]|\[\s*[\[{\]]))')
_FENCED = re.compile(r"```(?:json|ya?ml|xml)?\n([^`]*)```")
"""A whole file, copied from a chat or a web page with its fence."""


class Source:
    """One of `binary`, `json`, `xml` and `note` holds the content, and the others are empty."""

    def __init__(self, content: bytes | str, name: str = "", encoding: str | None = None) -> None:
        self.title = PurePosixPath(name).stem
        self.binary = b""
        self.json: Any = None
        self.xml: Element | None = None
        self.note = Note("")
        self.assumed: Text | None = None
        check_size(len(content), MAX_BYTES)
        if isinstance(content, str):
            self._take(content, content)
        elif content.startswith((ZIP, OLD_OFFICE)):
            self.binary = content
        else:
            text, self.assumed = to_text(content, MAX_BYTES if b"<" in content[:64] else MAX_TEXT_BYTES, encoding)
            if self.assumed and re.match(r"<\?xml[^>]*encoding=.(?!utf)", text, re.IGNORECASE):
                self.xml, self.assumed = _parse_xml(content), None  # the parser obeys the declared encoding
            else:
                self._take(text, content)

    def _take(self, text: str, content: bytes | str) -> None:
        if fenced := _FENCED.fullmatch(text.strip()):
            text = fenced[1]
        bare = text.strip()
        if not bare:
            raise RosterError("roster.empty")
        if bare.startswith("<?xml") or (bare[0] + bare[-1] == "<>" and "```" not in bare):
            self.xml = _parse_xml(bare)
        elif _JSON.match(text):
            check_size(len(content), MAX_TEXT_BYTES)
            self.json = parse_json(text)
            if max(len(listed(part)) for part in (self.json, *listed(self.json)[:20])) > MAX_CREATURES:
                raise RosterError("roster.too_many", MAX_CREATURES)
        elif len(text) > MAX_LETTERS or text.count("\n") > MAX_LINES:
            raise RosterError("roster.too_long", MAX_LINES, MAX_LETTERS)
        else:
            self.note = Note(text)


def _parse_xml(content: bytes | str) -> Element:
    """Entities are refused, so nothing expands and nothing outside the file is read."""
    if (content.count(b"<") if isinstance(content, bytes) else content.count("<")) > MAX_TAGS:
        raise RosterError("roster.many_tags", MAX_TAGS)
    depth, element = 0, Element("")
    try:
        file = io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content)
        for event, element in iterparse(file, ("start", "end")):
            element.tag = element.tag.rpartition("}")[2].lower()
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise RosterError("text.too_deep", MAX_DEPTH)
    except DefusedXmlException as error:
        raise RosterError("roster.xml_entities") from error
    except (ParseError, LookupError, ValueError) as error:
        raise RosterError("roster.bad_xml", str(error)) from error
    return element
