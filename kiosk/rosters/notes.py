"""A Markdown note: its fences, tables and frontmatter, and the YAML in them, loaded within limits."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from kiosk.rosters import markup
from kiosk.rosters.creature import RosterError
from kiosk.store.text_files import MAX_DEPTH

MAX_VALUES = 200_000
# Every value loads as text, so a creature named No stays "No", and no tag is ever obeyed.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Blocks only, with no indented code or HTML: Obsidian finds a fence inside either.
_MARKDOWN = MarkdownIt("zero").enable(["fence", "blockquote", "list", "table"]).disable("inline")
_HELD_LINK = re.compile("\ue000([0-9]{1,6})\ue001")
_UNQUOTED = re.compile(r"^([ -]{0,40}[^\W\d][\w+-]{0,40}: +)([*`@%].*|[^\s\"'\[{|>&!#].*:(?: .*)?)$", re.MULTILINE)
"""A value that people type without the quotation marks that YAML needs, as in `desc: Melee Attack: +4 to hit`."""


class YamlError(RosterError):
    """One block is not valid YAML. Going over a limit is a plain RosterError, which refuses the whole file."""


class Note:
    def __init__(self, text: str) -> None:
        self.text = text
        self._values_left = MAX_VALUES

    @cached_property
    def _tokens(self) -> list[Token]:
        if not re.search(r"```|~~~|-:? *\||\| *:?-", self.text):
            return []
        # In a table, the bar of `[[note|alias]]` does not end the cell.
        text = markup.WIKILINK.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), self.text)
        tokens = _MARKDOWN.parse(text)
        call_outs = [one.content for one in tokens if one.type == "fence" and one.info.strip().startswith("ad-")]
        return tokens + [inner for content in call_outs for inner in _MARKDOWN.parse(content)]

    def fences(self, *languages: str) -> Iterator[str]:
        """The bodies of fenced blocks, also indented ones and those in a call-out."""
        fences = (one for one in self._tokens if one.type == "fence" and one.info.strip().lower() in languages)
        return (fence.content.replace("\\|", "|") for fence in fences)

    def tables(self) -> Iterator[list[tuple[int, list[str]]]]:
        """The rows of each table, with their lines."""
        rows: list[tuple[int, list[str]]] = []
        for token in self._tokens:
            if token.type == "tr_open":
                rows.append(((token.map or [0])[0] + 1, []))
            elif token.type == "inline" and rows:
                rows[-1][1].append(token.content)
            elif token.type == "table_close":
                yield rows
                rows = []

    def frontmatter(self) -> str | None:
        parts = split_documents(self.text.lstrip(), limit=2)
        return parts[1] if len(parts) == 3 and not parts[0].strip() else None

    def load(self, block: str, lists_of_names: bool = False) -> Any:
        """Links load as text, though YAML would take their brackets for lists.

        With `lists_of_names`, `[[Ogre, Doorstop]]` stays a list.
        """
        links: dict[str, str] = {}

        def hold(link: re.Match[str]) -> str:
            if lists_of_names and re.match(r"\[\[(?: *[\"']|[^|/#]*,[^|]*$)", link[0]):
                return link[0]
            mark = f"\ue000{len(links)}\ue001"
            links[mark] = link[0].replace("''", "'")
            return mark

        class Loader(_LOADER):  # type: ignore[misc, valid-type]
            def construct_scalar(self, node: yaml.ScalarNode) -> str:
                return _HELD_LINK.sub(lambda held: links.get(held[0], ""), node.value)

        block = block.replace("\xa0", " ").expandtabs(4)
        block = markup.WIKILINK.sub(hold, markup.LINK.sub(hold, block))
        try:
            with suppress(yaml.YAMLError):
                return self._load(block, Loader)
            return self._load(_UNQUOTED.sub(lambda line: line[1] + _quoted(line[2]), block), Loader)
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "unreadable text"
            raise YamlError("roster.bad_yaml", cause, mark.line + 1 if mark else 1) from error

    def _load(self, block: str, loader: type[Any]) -> Any:
        self._measure(block)
        return yaml.load(block, loader)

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


def _quoted(text: str) -> str:
    return "'" + text.strip().replace("'", "''") + "'"


def split_documents(text: str, limit: int = 0) -> list[str]:
    return re.split(r"^---[ \t]*$", text, maxsplit=limit, flags=re.MULTILINE)


def title_of(block: str) -> str | None:
    """The `name:` of a block that may not load."""
    match = re.search(r"^[\"']?name[\"']?:(.*)$", block, re.MULTILINE | re.IGNORECASE)
    return match[1].strip(" \"'") if match else None
