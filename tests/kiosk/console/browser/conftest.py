"""Real Chromium at a phone's size."""

import math
import os
import re
import shutil
import time
from contextlib import ExitStack

import pytest

from kiosk.text import LANGUAGES, word

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 60_000
BETWEEN_TAPS_S, BOUNCE_PX = 0.45, 40  # or the page takes two taps in one place for a bouncing thumb
MIDDLE_IN_VIEW = """(button) => {
    button.scrollIntoView({ block: "center", inline: "nearest" });
    const { x, y, width, height } = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
LAYOUT_FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.offsetParent);
    const small = (one) => one.offsetHeight < 44 || !(one.labels?.length || one.ariaLabel || one.innerText);
    const cut = (one) => one.scrollWidth > one.clientWidth + 1;
    return [
        ...all("button, .button, .field input, select").filter(small),
        ...all("main, .sheet-body, footer, header, .segments, button:not(.die, .stave), .bar span").filter(cut),
    ].map((one) => one.outerHTML.slice(0, 200));
}"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need the playwright package")
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("the browser tests need `chromium` on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


class Phone:
    """`tap` takes a part of a button's text. `press` takes the key of a phrase, so one test serves each language."""

    def __init__(self, page, table, language="en"):
        self.page, self.table, self.language, self.taps = page, table, language, 0
        self._last_tap = (-math.inf, (0, 0))

    def word(self, key, *args):
        return word(key, self.language, *args)

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name).first

    def tap(self, name, within="body"):
        """Taps, and waits until the page shows whatever came of it."""
        self.settle()
        button = self.button(name, within)
        spot = button.evaluate(MIDDLE_IN_VIEW)
        if math.dist(spot, self._last_tap[1]) < BOUNCE_PX:
            time.sleep(max(0.0, self._last_tap[0] + BETWEEN_TAPS_S - time.monotonic()))
        button.tap()
        self._last_tap = (time.monotonic(), spot)
        self.taps += 1
        self.settle()

    def press(self, key, within="body", *args):
        self.tap(re.compile(f"^{re.escape(self.word(key, *args))}$"), within)

    def number(self, digits, within=".sheet .pad"):
        for digit in str(digits):
            self.tap(re.compile(f"^{digit}$"), within)

    def field(self, key, within="body"):
        return self.page.locator(within).get_by_label(self.word(key), exact=True).last

    def type(self, key, text, within="body"):
        self.field(key, within).fill(str(text))

    def select(self, key, option, *args):
        self.field(key).select_option(label=self.word(option, *args))
        self.settle()

    def upload(self, name, content):
        data = content.encode() if isinstance(content, str) else content
        self.page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "", "buffer": data})

    def settle(self):
        shown = "import('/files/store.js').then(({ store }) => store.sending ? null : store.state?.revision)"
        self.table.until(lambda: (seen := self.page.evaluate(shown)) and seen == self.table.state()["revision"], 60)

    def shows(self, text, within="body"):
        self.page.locator(within).get_by_text(text).first.wait_for()

    def look(self, name):
        """Checks the layout of what is on show. With SCREENSHOTS set to a folder, saves its picture there."""
        if folder := os.environ.get("SCREENSHOTS"):
            time.sleep(0.3)
            self.page.screenshot(path=f"{folder}/{name}-{self.language}.png")
        assert self.page.evaluate(LAYOUT_FAULTS) == [], name


@pytest.fixture
def open_phone(browser, table):
    """Each is paired, as by the QR code. A script error or a breach of the content policy fails the test."""
    faults = []

    def open_phone(language="en", url=None):
        screen = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
        context = stack.enter_context(browser.new_context(**screen))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        if language != "en":
            context.add_init_script(f"if (location.host) localStorage.setItem('language', '{language}')")
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url or table.console.pairing_url)
        return Phone(page, table, language)

    with ExitStack() as stack:
        yield open_phone
    assert faults == []


@pytest.fixture
def phone(open_phone):
    return open_phone()


@pytest.fixture(params=LANGUAGES)
def any_phone(request, open_phone):
    """A phone in each language."""
    return open_phone(request.param)
