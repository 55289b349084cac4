"""The YAML inside Markdown notes, loaded within limits."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from kiosk.rosters.creature import RosterError
from kiosk.store.text_files import MAX_DEPTH

MAX_VALUES = 200_000
# Every value loads as text, so a creature named No stays "No", and no tag is ever obeyed.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Blocks only, with no indented code or HTML: Obsidian finds a fence inside either.
_MARKDOWN = MarkdownIt("zero").enable(["fence", "blockquote", "list"]).disable("inline")


class YamlError(RosterError):
    """One block is not valid YAML. Going over a limit is a plain RosterError, which refuses the whole file."""


class Note:
    def __init__(self, text: str) -> None:
        self.text = text
        self._values_left = MAX_VALUES
        self._fences = [token for token in _MARKDOWN.parse(text) if token.type == "fence"]

    def fences(self, *languages: str) -> Iterator[str]:
        """The bodies of fenced blocks, also indented ones and those in a call-out."""
        return (fence.content for fence in self._fences if fence.info.strip().lower() in languages)

    def frontmatter(self) -> str | None:
        parts = split_documents(self.text.lstrip(), limit=2)
        return parts[1] if len(parts) == 3 and not parts[0].strip() else None

    def load(self, block: str) -> Any:
        block = block.replace("\xa0", " ").expandtabs(4)
        try:
            self._measure(block)
            return yaml.load(block, _LOADER)
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "unreadable text"
            raise YamlError("roster.bad_yaml", cause, mark.line + 1 if mark else 1) from error

    def _measure(self, block: str) -> None:
        """Counts values as they would be with every alias written out, before anything is built."""
        anchors: dict[str | None, int] = {}
        opened: list[tuple[str | None, int]] = []
        for event in yaml.parse(block, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, self._values_left))
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, left_before = opened.pop()
                anchors[anchor] = left_before - self._values_left
            self._values_left -= anchors.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
            if len(opened) > MAX_DEPTH:
                raise RosterError("text.too_deep", MAX_DEPTH)
            if self._values_left < 0:
                raise RosterError("roster.much_yaml", MAX_VALUES)


def split_documents(text: str, limit: int = 0) -> list[str]:
    return re.split(r"^---[ \t]*$", text, maxsplit=limit, flags=re.MULTILINE)


def title_of(block: str) -> str | None:
    """The `name:` of a block that may not load."""
    match = re.search(r"^name:(.*)$", block, re.MULTILINE | re.IGNORECASE)
    return match[1] if match else None
