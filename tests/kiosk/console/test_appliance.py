"""Pairing, Wi-Fi and power, through the keys and the page's routes."""

import ifaddr
import pytest

from kiosk.console import network
from kiosk.model import intents
from kiosk.model.appliance import ApplianceStatus, WifiStatus
from kiosk.runtime.kiosk import Kiosk
from kiosk.runtime.pairing_sign import pairing_sign
from kiosk.setup import appliance
from kiosk.text import say
from tests.kiosk.setup.radios import HOTSPOT, VENUE, as_the_service


@pytest.fixture
def adapters(monkeypatch, tmp_path):
    monkeypatch.setattr(network, "_ADAPTERS", tmp_path)

    def have(**addresses):
        made = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: made)

    return have


def sign_of(appliance=None):
    return pairing_sign(f"{network.origin('0.0.0.0', 8740)}/?key=secret", True, appliance)


@pytest.mark.parametrize(
    ("addresses", "offered"),
    [
        ({"lo": "127.0.0.1"}, []),
        ({"docker0": "172.17.0.1", "tun0": "10.8.0.2", "eth0": "192.168.1.5"}, ["192.168.1.5"]),
        ({"eth0": "192.168.1.5", "wlan0": "192.168.7.9"}, ["192.168.7.9", "192.168.1.5"]),
        ({"eth0": "169.254.3.3", "wlan0": "192.168.7.9"}, ["192.168.7.9"]),
        ({"VirtualBox Host-Only": "192.168.56.1", "Intel Wi-Fi 6": "192.168.7.9"}, ["192.168.7.9"]),
        ({"unplugged0": "192.168.0.2", "eth1": "192.168.1.5"}, ["192.168.1.5"]),
    ],
)
def test_the_code_names_where_a_phone_can_reach(adapters, tmp_path, addresses, offered):
    (tmp_path / "unplugged0").mkdir()
    (tmp_path / "unplugged0/operstate").write_text("down\n")
    adapters(**addresses)
    assert [content for _, content in sign_of().codes] == [f"http://{each}:8740/?key=secret" for each in offered]


def test_on_the_hotspot_one_code_joins_it_and_the_next_pairs(adapters):
    adapters(eth0="10.0.0.2", wlan0=network.HOTSPOT_ADDRESS)
    codes = [content for _, content in sign_of(ApplianceStatus(WifiStatus("hotspot"), HOTSPOT, True)).codes]
    assert codes == [f"WIFI:T:WPA;S:{HOTSPOT.name};P:{HOTSPOT.password};;", "http://10.42.0.1:8740/?key=secret"]


def test_q_leads_from_no_access_to_the_hotspot(table, monkeypatch):
    monkeypatch.setattr(network, "EVERYWHERE", "127.0.0.2")  # the test listens on no real network
    monkeypatch.setattr(network, "is_loopback", lambda host: host == "127.0.0.1")
    monkeypatch.setattr(network, "origin", lambda host, port: f"http://127.0.0.1:{port}")
    computer = as_the_service(table.session)
    table.session.context.service(Kiosk).console = table.console

    def press(*keys):
        for key in keys:
            assert table.session.inbox.submit(key).result(30).status == "done"

    press(intents.TogglePairingCode())
    assert table.view.sign.title.key == "pairing.off" and not table.view.sign.codes
    press(intents.Next(), intents.Next())
    table.until(lambda: table.view.sign and table.view.sign.lines[0].key == "pairing.allow_hotspot")
    assert not computer.wifi.allowed
    press(intents.Next(), intents.Next())
    table.until(lambda: table.view.sign and table.view.sign.lines[0].key == "pairing.searching")
    assert computer.wifi.allowed


def choose(table, menu, *path):
    return table.ask("POST", "/page/intent/Choose", {"menu": menu, "path": path})[0]


def test_a_laptop_is_offered_neither_power_nor_wifi(table):
    assert table.ask("GET", "/page/appliance") == (200, {"managed": False})
    assert [table.ask("GET", f"/page/menus/{name}")[1]["actions"] for name in ("power", "wifi")] == [[], []]
    assert choose(table, "power", "Shut down", "Shut down") == 422
    assert table.ask("POST", "/page/intent/JoinWifi", {"name": "home"})[0] == 422


@pytest.mark.parametrize(("name", "command"), [("Shut down", "poweroff"), ("Restart", "reboot")])
def test_the_computer_stops_only_after_its_question(table, monkeypatch, name, command):
    monkeypatch.setattr(appliance, "SIGN_SECONDS", 0.0)
    computer = as_the_service(table.session)
    assert table.ask("POST", "/page/intent/StopComputer", {"how": command})[0] == 404
    assert table.ask("POST", "/page/intent/Choose", {"menu": "power", "path": [name, name]}, "players")[0] == 403
    assert (choose(table, "power", name), choose(table, "power", name, "No")) == (422, 200)
    assert not computer.commands
    assert choose(table, "power", name, name) == 200
    table.until(lambda: computer.commands)
    assert computer.commands == [["systemctl", "--no-ask-password", command]]
    assert "unplug" in say(table.view.sign.lines[0], "en")


def test_a_refused_shutdown_takes_its_sign_down_and_says_why(table, monkeypatch):
    monkeypatch.setattr(appliance, "SIGN_SECONDS", 0.0)
    as_the_service(table.session).refusal = "Access denied"
    choose(table, "power", "Shut down", "Shut down")
    table.until(lambda: any("Access denied" in say(notice.text, "en") for notice in table.view.notices))
    assert table.view.sign is None and table.ask("GET", "/page/appliance")[1]["stopping"] is None


def test_the_phone_gives_it_a_network_and_players_learn_no_password(table):
    as_the_service(table.session)
    status, answer = table.ask("POST", "/page/intent/JoinWifi", {"name": VENUE.name, "password": "short"})
    assert status == 422 and "8 to 63" in answer["error"]
    assert table.ask("POST", "/page/intent/JoinWifi", vars(VENUE))[0] == 200
    table.until(lambda: table.ask("GET", "/page/appliance")[1]["state"] == "joined")
    assert table.ask("GET", "/page/appliance", key="players")[0] == 403
