"""TOML as people type it: loosely spelt keys, bare values and curly quotes."""

import re
import tomllib
from typing import Any

from kiosk.errors import Refusal

_ASSIGNMENT = re.compile(r"(\s*[\w.-]+(?: \w+)*)\s*[=:]\s*(.*)")
_QUOTED = re.compile(r"""["'“”„«‘’](.*?)["'“”»‘’]\s*[;,]?\s*([#;].*)?""")
_BARE = re.compile(r"(.*?)[;,]?(\s+[#;].*)?")


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def as_toml(text: str) -> str:
    """Mends, line for line, what people type: a title, `;` comments, and values bare or in curly quotes."""
    if _is_toml(text):
        return text
    lines, begun = [], False
    for line in text.replace("\xa0", " ").split("\n"):
        assignment = _ASSIGNMENT.fullmatch(line.rstrip())
        if not begun and assignment and "=" not in line and plain_key(assignment[1]) != "version":
            assignment = None  # a title such as "Settings: club table"
        begun = begun or assignment is not None or line.lstrip().startswith("[")
        if _is_toml(line):
            lines.append(line)
        elif assignment:
            lines.append(f'"{assignment[1].strip()}" = {_as_toml_value(assignment[2])}')
        elif not begun or line.lstrip().startswith((";", "//", "```")):
            lines.append(f"# {line}")
        else:
            lines.append(line)
    if not begun:
        raise Refusal("settings.no_lines")
    return "\n".join(lines)


def _as_toml_value(typed: str) -> str:
    match = _QUOTED.fullmatch(typed) or _BARE.fullmatch(typed)
    if match is None or match[1].startswith(('"', "'", "[", "{")):
        return typed
    escaped = match[1].replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"' + (f"  # {match[2].strip('#; ')}" if match[2] else "")


def parse_toml(text: str) -> dict[str, Any]:
    """With every key as `plain_key` spells it."""
    try:
        return _plain_keys(tomllib.loads(text))
    except RecursionError as error:
        raise Refusal("settings.nested") from error
    except ValueError as error:
        lines = text.rstrip().split("\n")
        place = re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        key = lines[number - 1].partition("=")[0].strip(' "')[:60]
        twice = str(error).startswith("Cannot overwrite")
        raise Refusal("settings.line_twice" if twice else "settings.line", number, key) from error


def plain_key(key: str) -> str:
    return re.sub(r"[ -]", "_", key.strip().lower()).replace("color", "colour")


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if plain_key(key) in plain:
            raise Refusal("settings.twice", plain_key(key))
        plain[plain_key(key)] = _plain_keys(value) if isinstance(value, dict) else value
    return plain
