"""When the hotspot comes and goes, against a stand-in. tests/vm does the same with the real NetworkManager."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.errors import Refusal
from kiosk.model.appliance import Network
from kiosk.setup import programs
from kiosk.setup.network_manager import NetworkManager
from kiosk.setup.programs import ProgramError
from kiosk.setup.wifi import SEARCH_SECONDS, UNUSED_SECONDS, Wifi, hotspot_network
from tests.kiosk.setup.radios import HOTSPOT, VENUE, FakeManager

AWKWARD = "a-- $();'\"\\:`я🎲\n"


class Clocked:
    def __init__(self):
        self.now, self.manager = 0.0, FakeManager()
        self.wifi = Wifi(self.manager, HOTSPOT, lambda: self.now)
        self.wifi.allowed = True

    def after(self, seconds):
        for _ in range(1 + int(seconds) // 5):
            self.wifi.step()
            self.now += 5
        return self.wifi.status.state


@pytest.fixture
def rig():
    return Clocked()


def test_the_hotspot_comes_only_when_allowed_and_after_a_search(rig):
    assert rig.after(SEARCH_SECONDS - 10) == "idle"
    rig.wifi.allowed = False
    assert rig.after(600) == "idle"
    rig.wifi.allowed = True
    assert rig.after(0) == "hotspot" and rig.wifi.status.nearby == (VENUE.name,)
    rig.wifi.allowed = False
    assert rig.after(0) == "idle"


def test_a_working_connection_is_never_taken_down(rig):
    rig.manager.joined("home")
    rig.after(0)
    rig.wifi.join(VENUE)
    assert rig.after(3600) == "joined" and rig.wifi.status.name == "home"
    assert rig.manager.saved == [VENUE] and rig.wifi.status.news.key == "wifi.saved"
    with pytest.raises(Refusal, match="on home already"):
        rig.wifi.join(Network("home", "a wrong password"))


def test_a_network_that_drops_is_searched_for_before_the_hotspot_comes(rig):
    rig.manager.joined("home")
    rig.after(600)
    rig.manager.stop_hotspot()
    assert rig.after(SEARCH_SECONDS - 10) == "idle" and rig.after(15) == "hotspot"


@pytest.mark.parametrize(
    ("network", "state", "news"),
    [
        (VENUE, "joined", "wifi.now_joined"),
        (Network(VENUE.name, "a wrong password"), "hotspot", "wifi.wrong_password"),
        (Network("elsewhere"), "hotspot", "wifi.not_joined"),
    ],
)
def test_joining_from_the_hotspot(rig, network, state, news):
    rig.after(60)
    rig.wifi.join(network)
    assert (rig.after(0), rig.wifi.status.news.key) == (state, news)


@pytest.mark.parametrize(
    ("guests", "known", "searches"), [(False, True, True), (True, True, False), (False, False, False)]
)
def test_only_an_unused_hotspot_makes_way_for_another_search(rig, guests, known, searches):
    rig.manager.guests, rig.manager.saved = guests, [VENUE] * known
    assert rig.after(60) == "hotspot"
    assert ("idle" in {rig.after(0) for _ in range(int(UNUSED_SECONDS) // 5)}) == searches


def test_a_missing_network_manager_is_told_once(caplog):
    caplog.set_level("INFO")
    wifi = Wifi(NetworkManager(lambda words: programs.run(["phasetrack-no-such-program"])), HOTSPOT)
    wifi.step()
    wifi.step()
    assert wifi.status.news.key == "wifi.failed" and len(caplog.records) == 1


def test_a_failing_program_is_not_quoted_with_its_arguments():
    with pytest.raises(ProgramError) as failure:
        programs.run(["false", "the password"])
    assert str(failure.value) == "false failed"


def test_a_warning_does_not_hide_the_error():
    with pytest.raises(ProgramError, match=r"^Secrets were required$"):
        programs.run(["sh", "-c", r"printf 'Warning: no password\nError: Secrets were required\nHint\n' >&2; exit 4"])


def test_the_hotspot_keeps_its_name_and_password(home):
    made = hotspot_network(home)
    assert made == hotspot_network(home) != hotspot_network(home / "other") and len(made.password) >= 12
    assert (home / "hotspot.json").stat().st_mode & 0o077 == 0


@given(st.text(AWKWARD, max_size=34), st.text(AWKWARD, max_size=9) | st.text(string.printable[:95], max_size=66))
def test_a_name_and_password_are_refused_or_passed_as_whole_arguments(name, password):
    try:
        network = Network(name, password)
    except Refusal:
        return
    commands = []
    NetworkManager(lambda words: commands.append(words) or "").remember(network, join=False)
    after = dict(zip(commands[-1][8::2], commands[-1][9::2], strict=True))
    assert (after["ssid"], after.get("wifi-sec.psk", "")) == (name, password)
    assert repr(network) == f"Network(name={name!r})"
