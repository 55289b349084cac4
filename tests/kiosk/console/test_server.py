import json
import socket
import subprocess
import sys
import urllib.request
from types import SimpleNamespace
from urllib.parse import urlsplit

import ifaddr
import pytest

from kiosk.console import network
from kiosk.console.context import Context
from kiosk.console.pairing import Pairing
from kiosk.console.server import Console
from kiosk.errors import KioskError
from kiosk.model.intents import TogglePairingCode
from kiosk.runtime.kiosk import Kiosk

VERSION_1 = '{"version": 1, "gm": "gggggggggggggggggggggg", "players": "pppppppppppppppppppppp"}'


def state_at(pairing_url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(pairing_url.replace("/?", "/api/state?"), timeout=30) as response:
        return json.load(response)


def test_run_prints_a_pairing_url_that_opens_the_state():
    command = [
        sys.executable,
        "-m",
        "kiosk",
        "run",
        "--camera",
        "none",
        "--rules",
        "tabletop",
        "--console",
        "127.0.0.1:0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as kiosk:
        try:
            assert state_at(kiosk.stdout.readline().strip())["rules"] == "tabletop"
        finally:
            kiosk.terminate()


def test_it_listens_on_loopback_until_phone_access_is_on(table, home, monkeypatch):
    monkeypatch.setattr(network, "EVERYWHERE", "localhost")
    monkeypatch.setattr(network, "is_loopback", lambda host: host == "127.0.0.1")  # so "localhost" plays the network
    with Console(table.session, home, port=0) as console:
        private = console.pairing_url
        assert (console.phone_access, urlsplit(private).hostname) == (False, "127.0.0.1")
        console.set_phone_access(True)
        assert (console.phone_access, urlsplit(console.pairing_url).hostname) == (True, "localhost")
        assert state_at(console.pairing_url)["round"] == 0
        console.set_phone_access(False)
        assert console.pairing_url == private
        assert state_at(private)["round"] == 0


def test_a_phone_that_is_connected_already_is_shut_out_when_access_goes_off():
    context = Context(None, None, None, None, host=network.EVERYWHERE)
    phone, laptop = SimpleNamespace(remote="192.168.1.7"), SimpleNamespace(remote="127.0.0.1")
    assert context.admits(phone)
    context.host = network.LOOPBACK
    assert (context.admits(phone), context.admits(laptop)) == (False, True)


def test_the_pairing_url_names_the_real_network(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "192.168.1.5"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.origin(network.EVERYWHERE, 8740) == "http://192.168.1.5:8740"


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(table, home):
    with pytest.raises(KioskError, match=f"127.0.0.1:{table.port}: address already in use"):
        Console(table.session, home, "127.0.0.1", table.port).start()
    with Console(table.session, home, port=table.port) as console:
        assert urlsplit(console.pairing_url).port != table.port
        assert state_at(console.pairing_url)["round"] == 0


def test_stopping_does_not_wait_for_viewers(table, home):
    with socket.socket() as viewer:
        with Console(table.session, home, port=0) as console:
            link = urlsplit(console.pairing_url)
            viewer.connect((link.hostname, link.port))
            viewer.sendall(f"GET /api/events?{link.query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert viewer.recv(12).endswith(b"200")
        viewer.settimeout(30)
        while viewer.recv(65536):
            pass


def test_a_scanned_code_leaves_the_map(table):
    kiosk = table.session.context.service(Kiosk)
    kiosk.console = table.console
    table.session.inbox.submit(TogglePairingCode()).result(30)
    assert table.view.qr == table.console.pairing_url
    table.ask("GET", f"/?key={table.key()}")
    table.until(lambda: table.view.qr is None)


@pytest.mark.parametrize(
    ("text", "address"),
    [("0.0.0.0:80", ("0.0.0.0", 80)), ("[::1]:0", ("::1", 0)), (":8740", ("127.0.0.1", 8740)), ("9", ("127.0.0.1", 9))],
)
def test_addresses(text, address):
    assert network.parse_address(text) == address


@pytest.mark.parametrize("text", ["", "kiosk", "kiosk:99999", "http://kiosk:80"])
def test_a_bad_address_shows_a_good_one(text):
    with pytest.raises(KioskError, match="HOST:PORT"):
        network.parse_address(text)


def test_the_secret_is_made_once_and_kept_private(home):
    assert Pairing(home).keys == Pairing(home).keys
    assert (home / "pairing.json").stat().st_mode & 0o077 == 0


def test_a_stored_pairing_opens_a_damaged_one_is_renewed_and_a_newer_one_is_left_alone(home):
    home.mkdir()
    file = home / "pairing.json"
    file.write_text(VERSION_1)
    assert (Pairing(home).audience("g" * 22), Pairing(home).audience("p" * 22)) == ("gm", "players")
    file.write_text('{"version": 1, "gm": "", "players": ""}')
    assert Pairing(home).audience("") is None
    file.write_text('{"version": 2}')
    with pytest.raises(KioskError, match="newer"):
        Pairing(home)
    assert file.read_text() == '{"version": 2}'
