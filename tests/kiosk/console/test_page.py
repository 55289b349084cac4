"""What can be checked of the page's scripts without a browser."""

import re
from pathlib import Path

import kiosk.console
from kiosk.rules.offers import SYSTEM_OPTIONS

PAGE = Path(kiosk.console.__file__).parent / "page"
SCRIPTS = "".join(file.read_text("utf-8") for file in PAGE.rglob("*.js") if file.parent.name != "vendor")
PHRASES = {
    key: words
    for key, *words in re.findall(
        r'^  "?([\w. -]+)"?: \[\s*"(.*?)",\s*"(.*?)",?\s*\]', (PAGE / "phrases.js").read_text("utf-8"), re.M
    )
}


def test_every_phrase_is_there_in_both_languages():
    used = set(re.findall(r'\bt\("([^"]+)"', SCRIPTS)) | {f"rules.{rules}" for rules in SYSTEM_OPTIONS}
    used |= {f"option.{option}" for options in SYSTEM_OPTIONS.values() for option in options}
    assert len(used) > 80 and used <= PHRASES.keys()
    for english, russian in PHRASES.values():
        assert re.search("[а-яА-Я]", russian), english
        assert sorted(re.findall(r"\{\d\}", english)) == sorted(re.findall(r"\{\d\}", russian)), english


def test_the_page_builds_no_markup_from_text_and_needs_no_internet():
    assert not re.search(r"innerHTML|InnerHTML|insertAdjacentHTML|https?://", SCRIPTS)
