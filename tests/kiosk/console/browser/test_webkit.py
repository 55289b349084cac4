"""The phone's main flow in a real WebKit, which is the engine of every browser on an iPhone."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import pytest

from tests.kiosk.setup.radios import VENUE, as_the_service

webdriver = pytest.importorskip("selenium.webdriver", reason="the WebKit test needs the selenium package")
errors = pytest.importorskip("selenium.common.exceptions")
pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")), reason="needs webkit2gtk-driver and xvfb"
)

NOT_READY = (
    errors.StaleElementReferenceException,
    errors.ElementNotInteractableException,
    errors.ElementClickInterceptedException,
)
HEROES = "Name,Size,Player,Attacks\nArdric,Medium,yes,Halberd 1d10+5\nBree,Small,yes,Shortsword 1d6+3\n"
FORD = "Name,Size,Attacks\nOgre,Large,Greatclub 2d8+4\n"
BETWEEN_TAPS_S = 0.45  # or the page takes two taps in one place for a bouncing thumb
AS_AN_OLDER_IPHONE = """
    delete AbortSignal.timeout;
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));"""
BUTTON = """
    const [name, within] = arguments;
    const words = (one) => (one.getAttribute("aria-label") ?? one.textContent).trim();
    const all = [...document.querySelectorAll(`${within} button`)].filter((one) => !one.disabled);
    const found = all.find((one) => words(one) === name) ?? all.find((one) => words(one).includes(name));
    found?.scrollIntoView({ block: "center" });
    return found;"""
REVISION = """
    import("/files/store.js").then(({ store }) => arguments[0](store.sending ? null : store.state?.revision));"""


class Phone:
    def __init__(self, browser, table):
        self.browser, self.table = browser, table

    def find(self, selector):
        self.table.until(lambda: self.browser.find_elements("css selector", selector), 60)
        return self.browser.find_element("css selector", selector)

    def shows(self, text):
        self.table.until(lambda: text in self.find("body").get_property("textContent"), 60)

    def tap(self, name, within="body"):
        def tapped():
            with suppress(*NOT_READY):
                return (button := self.browser.execute_script(BUTTON, name, within)) and not button.click()
            return False

        time.sleep(BETWEEN_TAPS_S)
        self.settle()
        self.table.until(tapped, 60)
        self.settle()

    def settle(self):
        self.table.until(lambda: self.browser.execute_async_script(REVISION) == self.table.state()["revision"], 60)


@pytest.fixture
def iphone(table, tmp_path):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "480x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            screen = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            environment = os.environ | screen | {"HOME": str(tmp_path), "NO_AT_BRIDGE": "1"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                browser.set_window_size(390, 860)
                browser.get(table.console.pairing_url)
                phone = Phone(browser, table)
                phone.settle()
                browser.refresh()  # it stays paired by its cookie alone
                browser.execute_script(AS_AN_OLDER_IPHONE)
                yield phone
                assert browser.execute_script("return faults") == []
        finally:
            xvfb.terminate()


def test_a_round_from_roster_to_undo_and_then_the_wifi(table, iphone, tmp_path):
    assert "AppleWebKit/605" in iphone.browser.execute_script("return navigator.userAgent")
    assert "key" not in iphone.browser.current_url
    table.ask("PUT", "/page/rosters/heroes.csv", HEROES)
    (roster := tmp_path / "ford.csv").write_text(FORD)
    iphone.tap("Fight", "nav")
    iphone.find("input[type=file]").send_keys(str(roster))
    iphone.tap("Keep the roster")
    iphone.tap("Add them all")
    iphone.tap("Start the fight")
    assert [entry.name for entry in table.view.track.entries] == ["Ardric", "Bree", "Ogre"]

    table.roll(("d6", 4), ("d4", 3), ("d8", 2, 7))
    for kind, name in (("d6", "Ardric"), ("d4", "Bree"), ("d8", "Ogre")):
        if any(mark.kind == kind and mark.owner is None for mark in table.view.marks):
            iphone.tap(kind, ".dice")
            iphone.tap(name, ".sheet")
    table.until(lambda: iphone.find(".die img").get_property("naturalWidth") > 40)
    iphone.tap("7?", ".dice")
    iphone.tap("2", ".sheet .pad")
    iphone.tap("Accept all")
    table.until(lambda: table.strip.lights.active == 2)
    iphone.tap("Greatclub", ".actions")
    table.until(lambda: table.strip.lights.active == 3)
    iphone.tap("Undo")
    table.until(lambda: table.strip.lights.active == 2)

    computer = as_the_service(table.session)
    iphone.tap("Rig", "nav")
    iphone.tap("Kiosk")
    iphone.tap("Add a Wi-Fi network")
    iphone.tap(VENUE.name, ".sheet")
    iphone.find(".sheet label:nth-of-type(2) input").send_keys(VENUE.password)
    iphone.tap("Join", ".sheet")
    iphone.shows(f"On the network {VENUE.name}")
    assert computer.manager.saved == [VENUE]
