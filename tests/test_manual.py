"""The README and the pages under docs/: their links, anchors, pictures, file names and commands."""

import argparse
import re
import shlex
from functools import cache
from importlib import import_module, util
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from kiosk.cli import COMMANDS, _parse
from kiosk.errors import KioskError

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAM = re.compile(r"^(?:\w+=\S+ )*(?:phasetrack|python3? start\.py|python3? -m kiosk)(?: (?!test\b)|$)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them from the headings."""
    found, every = [], tokens(page)
    for heading in (every[n + 1] for n, token in enumerate(every) if token.type == "heading_open"):
        words = "".join(child.content for child in heading.children)
        found.append(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    return {anchor + (f"-{n}" if n else "") for anchor in found for n in range(found.count(anchor))}


def targets(page):
    """The file and the anchor of each link and picture within the project."""
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [
        ((page.parent / unquote(parts.path)).resolve() if parts.path else page, unquote(parts.fragment))
        for parts in map(urlsplit, filter(None, addresses))
        if not parts.scheme
    ]


def broken_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and (file.suffix != ".md" or anchor not in anchors(file)))
    ]


@cache
def flags_of(command):
    parser = argparse.ArgumentParser()
    import_module(f"kiosk.cli.{command}").add_arguments(parser)
    nested = [each.choices.values() for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
    return {
        flag for each in (parser, *(sub for subs in nested for sub in subs)) for flag in each._option_string_actions
    }


def code_lines(page):
    blocks = (token.content for token in tokens(page) if token.type in ("fence", "code_block"))
    return [line.strip() for block in blocks for line in block.replace("\\\n", " ").splitlines()]


def code_spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def wrong_commands(page):
    """A command in a block must parse whole. One in a sentence may be partial, but its name and flags must exist."""
    wrong = []
    for line in filter(PROGRAM.match, code_lines(page)):
        words = shlex.split(re.split(r" [|>&]", PROGRAM.sub("", line))[0], comments=True)
        try:
            _parse(words or ["demo"])
        except KioskError as error:
            wrong.append(f"{line}: {error}")
    for span in code_spans(page):
        command, *rest = PROGRAM.sub("", span).split() or [""]
        if command in COMMANDS:
            flags = re.findall(r"(?<![\w-])--[a-z][\w-]*", " ".join(rest))
            wrong += [f"{span}: no {flag}" for flag in flags if flag not in flags_of(command)]
        elif PROGRAM.match(span) and command not in ("", "COMMAND", "--help", "--version"):
            wrong.append(f"{span}: no such command")
    return wrong


@each_page
def test_links_and_anchors_lead_somewhere(page):
    assert broken_links(page) == []


@each_page
def test_pictures_open_and_are_described(page):
    for token in (token for token in tokens(page) if token.type == "image"):
        file = page.parent / token.attrs["src"]
        assert token.content, f"{file.name} has no description"
        if file.suffix == ".svg":
            assert ElementTree.parse(file).getroot().tag.endswith("svg")
        else:
            with Image.open(file) as picture:
                assert picture.load()


@each_page
def test_commands_are_the_real_ones(page):
    assert wrong_commands(page) == []


@each_page
def test_the_modules_and_files_that_are_named_exist(page):
    code = "\n".join(code_lines(page) + code_spans(page))
    modules = re.findall(r"python3? -m ((?:kiosk|vision|calibration|hardware|tests)[\w.]*)", code)
    files = re.findall(r"(?<![\w/.])((?:kiosk|vision|calibration|hardware|tests|docs|\.ci)/[\w/.-]*)", code)
    assert [name for name in modules if not util.find_spec(name)] == []
    assert [name for name in files if not (ROOT / name).exists()] == []


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached, waiting = set(), [README]
    while waiting:
        file = waiting.pop()
        if file not in reached and file in PAGES:
            waiting += [target for target, _ in targets(file)]
        reached.add(file)
    assert [file.name for file in (*PAGES, *(ROOT / "docs/images").iterdir()) if file not in reached] == []


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_players_card_is_one_page(language):
    assert len(re.findall(rb"/Type /Page\b", (ROOT / f"docs/cards/{language}.pdf").read_bytes())) == 1


def test_mistakes_in_a_page_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `good` one!\n\n[a](#a-good-one) [b](#bad) [c](gone.md)\n"
        "`run --camera C` `run --kamera C` `phasetrack walk`\n\n"
        "    phasetrack demo --seed 3  # fine\n    python3 start.py demo --rules chess\n",
        encoding="utf-8",
    )
    assert broken_links(page) == ["page.md#bad", "gone.md#"]
    assert [each.split(":")[0] for each in wrong_commands(page)] == [
        "python3 start.py demo --rules chess",
        "run --kamera C",
        "phasetrack walk",
    ]
