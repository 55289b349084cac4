"""Replays a fight file: JSON Lines, one command a line."""

from collections import deque
from collections.abc import Iterator

from kiosk.errors import KioskError
from kiosk.rules.commands import Line, Redo, Undo
from kiosk.rules.engine import apply
from kiosk.rules.errors import RuleError
from kiosk.rules.lines import parse_line
from kiosk.rules.state import Fight
from kiosk.store.text_files import MEGABYTE, parse_json

MAX_BYTES = 16 * MEGABYTE
MAX_LINES = 250_000
MAX_LINE_LENGTH = 100_000
_MAX_DEPTH = 8
_MAX_TITLE_LINES = 5


def replay(text: str) -> Iterator[tuple[Line, Fight | None, Fight]]:
    """Each command, with the fight before and after it. An error names the line."""
    lines = text.split("\n")
    if len(lines) > MAX_LINES:
        raise KioskError(f"too many lines: the limit is {MAX_LINES}")
    most_undos = text.lower().count("undo") + text.count("\\u")  # the word may be spelled in escapes
    past: deque[Fight] = deque(maxlen=most_undos + 1)
    undone: list[Fight] = []
    for number, line in _command_lines(lines):
        before = past[-1] if past else None
        try:
            if len(line) > MAX_LINE_LENGTH:
                raise KioskError(f"too long: the limit is {MAX_LINE_LENGTH} characters")
            if before is None and line.startswith("["):
                raise KioskError("this is a JSON list: a fight file has one command a line, with no brackets around")
            command = parse_line(parse_json(line, _MAX_DEPTH))
            _step(past, undone, command)
        except KioskError as error:
            raise KioskError(f"line {number}: {error}") from error
        yield command, before, past[-1]
    if not past:
        raise KioskError('no commands: a fight file opens with a line such as {"do": "start", "rules": "recovery"}')


def _command_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Skips empty lines, comments, and a title above the first command."""
    titles = _MAX_TITLE_LINES
    for number, written in enumerate(lines, 1):
        line = written.strip().lstrip("\ufeff")
        if not line.strip(",;\t ") or line.startswith(("#", "//", "```")):
            continue
        if titles and not any(mark in line for mark in "{}["):
            titles -= 1
            continue
        titles = 0
        yield number, line.removesuffix(",")


def _step(past: deque[Fight], undone: list[Fight], command: Line) -> None:
    if isinstance(command, Undo):
        if len(past) < 2:
            raise RuleError("no_undo")
        undone.append(past.pop())
    elif isinstance(command, Redo):
        if not undone:
            raise RuleError("no_redo")
        past.append(undone.pop())
    else:
        past.append(apply(past[-1] if past else None, command))
        undone.clear()
