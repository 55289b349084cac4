"""Real Chromium at a phone's size."""

import shutil
import time

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 60_000
BETWEEN_TAPS_S = 0.45  # or the page takes two taps in one place for a bouncing thumb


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
    def __init__(self, page, table):
        self.page, self.table, self.taps = page, table, 0

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name).first

    def tap(self, name, within="body"):
        """Taps, and waits until the page shows whatever came of it."""
        time.sleep(BETWEEN_TAPS_S)
        self.settle()
        self.button(name, within).tap()
        self.taps += 1
        self.settle()

    def settle(self):
        shown = "import('/files/store.js').then(({ store }) => store.sending ? null : store.state?.revision)"
        self.table.until(lambda: (seen := self.page.evaluate(shown)) and seen == self.table.state()["revision"], 60)

    def shows(self, text, within="body"):
        self.page.locator(within).get_by_text(text).first.wait_for()


@pytest.fixture
def phone(browser, table):
    """Paired, as by the QR code. A script error or a breach of the content policy fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 390, "height": 780}, is_mobile=True, has_touch=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page = context.new_page()
        page.goto(table.console.pairing_url)
        yield Phone(page, table)
    assert faults == []
