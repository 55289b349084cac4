"""Takes links and emphasis out of text that was written for Obsidian or the web."""

import re

from markdown_it import MarkdownIt

WIKILINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
# Wider than CommonMark, since vaults hold paths with spaces and backslashes.
LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\((?:[^()\n]|\([^()\n]{0,80}\)){0,400}\)")
_PICTURE = re.compile(r"!\[\[[^\[\]\n]{1,200}\.(?:png|jpe?g|webp|gif|svg)[^\[\]\n]{0,80}\]\]", re.IGNORECASE)
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|mark|a|p|div)(?: [^<>]{0,200})?>|==(?=\w)|(?<=\w)==", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_INLINE = MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "entity"])


def without_links(text: str) -> str:
    """`[[Bestiary/goblin|Goblin]]` and `[Goblin](goblin.md)` give `Goblin`."""
    text = _PICTURE.sub("", text)
    text = WIKILINK.sub(lambda link: link[1].partition("|")[2] or _target(link[1]), text)
    return _BREAK.sub("\n", _TAG.sub("", LINK.sub(r"\1", text)))


def link_target(text: str) -> str:
    """The name of the note to which the first wikilink points, or else nothing."""
    link = WIKILINK.search(text)
    return _target(link[1]) if link else ""


def _target(link: str) -> str:
    path, _, heading = link.partition("|")[0].rstrip("\\").partition("#")
    return heading if heading and not heading.startswith("^") else re.split(r"[/\\]", path)[-1].removesuffix(".md")


def plain_name(text: str) -> str:
    """Marks that are not Markdown stay, as in `Ogre*` or `goblin_2`."""
    text = without_links(text)
    if not re.search(r"[*_`~&]", text):
        return text
    return "".join(part.content for line in _INLINE.parseInline(text) for part in line.children or ())


def plain_prose(text: str) -> str:
    return re.sub(r"<[^<>]{0,80}>|[*_`]", "", without_links(text)).replace("&nbsp;", " ")
