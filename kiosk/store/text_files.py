"""Reads text files as people really save them: any usual encoding and line ending, within stated limits."""

import codecs
import json
import re
from pathlib import Path
from typing import Any, NoReturn

from kiosk.errors import KioskError

MEGABYTE = 1024 * 1024
MAX_BYTES = 16 * MEGABYTE
MAX_DEPTH = 64

# UTF-32 goes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_HIGH_LETTERS = re.compile(rb"[\xc0-\xff]{2}")
_ACCENT_IN_WORD = re.compile(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]")


class TextError(KioskError):
    """The file is too big, is not text, or is not the JSON that it should be."""


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with `\\n` line endings and no byte-order mark. Errors name the file."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        return decode(data, max_bytes)
    except OSError as error:
        raise TextError(f"{path}: {error.strerror or error}") from error
    except TextError as error:
        raise TextError(f"{path}: {error}") from error


def decode(data: bytes, max_bytes: int = MAX_BYTES) -> str:
    """As `read_text`, for bytes already in hand."""
    if len(data) > max_bytes:
        limit = f"{max_bytes / MEGABYTE:g} MB" if max_bytes >= MEGABYTE else f"{max_bytes / 1024:g} kB"
        raise TextError(f"the file is too large: the limit is {limit}")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TextError("this is a workbook, document or archive, not text: save it as CSV or plain text")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise TextError(f"not text, or cut short: byte {error.start} is not valid {encoding}") from error
    if _CONTROL.search(text):
        raise TextError("not a text file")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if head.count(0) > len(head) / 50:  # UTF-16 with no mark: spaces, digits and Latin letters have a zero byte
        return "utf-16-le" if head[1::2].count(0) >= head[0::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Russian words are runs of high bytes; a Western accent stands alone among Latin letters.
        western = len(_ACCENT_IN_WORD.findall(data)) > len(_HIGH_LETTERS.findall(data))
        return "windows-1252" if western else "windows-1251"
    return "utf-8"


def parse_json(text: str, max_depth: int = MAX_DEPTH) -> Any:
    """One JSON value, nested at most `max_depth` deep. NaN and Infinity are refused."""
    try:
        value = json.loads(text, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.colno}"
        raise TextError(f"not valid JSON: {error.msg.removesuffix(' at').lower()} at {place}") from error
    except RecursionError as error:
        raise _too_deep(max_depth) from error
    except ValueError as error:
        raise TextError("not valid JSON: a number has thousands of digits") from error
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
        raise _too_deep(max_depth)


def _too_deep(max_depth: int) -> TextError:
    return TextError(f"nested too deeply: the limit is {max_depth} levels")


def _refuse_constant(name: str) -> NoReturn:
    raise TextError(f"not valid JSON: {name} is not a number")
