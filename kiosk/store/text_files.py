"""Reads text files as people really save them: any usual encoding and line ending, within stated limits."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from charset_normalizer import from_bytes

from kiosk.errors import Refusal
from kiosk.text import Text

MEGABYTE = 1024 * 1024
MAX_BYTES = 16 * MEGABYTE
MAX_DEPTH = 64
CODE_PAGES = {"cp1252": "Windows-1252", "cp1251": "Windows-1251"}
_ENCODINGS = ["utf_8", *CODE_PAGES, "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class TextError(Refusal):
    """The file is too big, is not text, or is not the JSON that it should be."""


class Decoded(NamedTuple):
    text: str
    """With `\\n` line endings and no byte-order mark."""
    assumed: Text | None
    """Tells the user which encoding was assumed, if the file is not Unicode."""


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """At most one byte over the limit, which is enough to refuse the file."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise TextError("text.in_file", str(path), error.strerror or str(error)) from error


def read_file(path: Path, max_bytes: int = MAX_BYTES) -> Decoded:
    """As `to_text`, with errors that name the file."""
    data = read_bytes(path, max_bytes)
    try:
        return to_text(data, max_bytes)
    except TextError as error:
        raise TextError("text.in_file", str(path), error.text) from error


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return read_file(path, max_bytes).text


def decode(data: bytes, max_bytes: int = MAX_BYTES) -> str:
    return to_text(data, max_bytes).text


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        key, unit = ("text.over_mb", MEGABYTE) if max_bytes >= MEGABYTE else ("text.over_kb", 1024)
        raise TextError(key, f"{max_bytes / unit:g}")


def to_text(data: bytes, max_bytes: int = MAX_BYTES, encoding: str | None = None) -> Decoded:
    """`encoding` is one of `CODE_PAGES`, for when the user knows better."""
    check_size(len(data), max_bytes)
    allowed = [encoding] if encoding else _ENCODINGS
    matches = from_bytes(data, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    # The library ranks by how much like prose a reading is, so it can put a code page above valid UTF-8.
    in_order = sorted(matches, key=lambda one: allowed.index(one.encoding))
    utf8 = [one for one in in_order if one.encoding == "utf_8" and not _CONTROL.search(str(one))]
    match = min(utf8 or in_order, default=None)
    if match is None or _CONTROL.search(str(match)) or data.startswith(b"PK\x03\x04"):
        raise TextError("text.not_text")
    text = str(match).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    page = None if encoding else CODE_PAGES.get(match.encoding)
    return Decoded(text, Text("text.assumed", (page,)) if page else None)


def parse_json(text: str, max_depth: int = MAX_DEPTH) -> Any:
    """One JSON value, nested at most `max_depth` deep. NaN and Infinity are refused."""
    try:
        value = json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").lower()
        if "\n" in text.strip():
            raise TextError("text.json_line", cause, error.lineno, error.colno) from error
        raise TextError("text.json_column", cause, error.colno) from error
    except RecursionError as error:
        raise TextError("text.too_deep", max_depth) from error
    except ValueError as error:
        raise TextError("text.json_digits") from error
    if text.count("[") + text.count("{") > max_depth:
        _check_depth(value, max_depth)
    return value


def _check_depth(value: Any, max_depth: int) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(max_depth):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise TextError("text.too_deep", max_depth)


def _refuse_constant(name: str) -> NoReturn:
    raise TextError("text.json_constant", name)
