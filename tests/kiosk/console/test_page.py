"""What can be checked of the page's scripts without a browser."""

import re
from pathlib import Path

import kiosk.console

PAGE = Path(kiosk.console.__file__).parent / "page"
SCRIPTS = "".join(file.read_text("utf-8") for file in PAGE.rglob("*.js") if file.parent.name != "vendor")


def test_the_page_builds_no_markup_from_text_and_needs_no_internet():
    assert not re.search(r"innerHTML|InnerHTML|insertAdjacentHTML|https?://", SCRIPTS)


def test_the_page_uses_nothing_that_safari_15_lacks():
    styles = "".join(file.read_text("utf-8") for file in PAGE.rglob("*.css"))
    assert re.findall(r"\.at\(|structuredClone|findLast|hasOwn\(|\.toSorted|\.groupBy|\(\?<[=!]", SCRIPTS) == []
    assert re.findall(r":has\(|\ddvh|@container|@layer|color-mix|subgrid|overflow-wrap: anywhere", styles) == []
