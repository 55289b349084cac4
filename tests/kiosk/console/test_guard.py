import logging
import socket

import pytest

from kiosk.console import limits
from kiosk.console.server import build_app

FOR_PLAYERS = {"/players", "/api/players/state", "/api/players/events", "/files/{name}"}
EXAMPLES = {"button": "next", "file": "log.txt", "name": "Ignore", "id": "1", "title": "ford", "copy": "preview"}


def test_every_route_needs_the_secret(table):
    routes = [(route.method, route.resource.canonical) for route in build_app(None).router.routes()]
    assert len(routes) > 30
    before = table.state()["revision"]
    for method, pattern in routes:
        path = pattern.format(**EXAMPLES | ({"id": "0" * 16} if pattern.startswith("/page/maps/") else {}))
        assert table.ask(method, path, key=None)[0] == 401, path
        assert table.ask(method, path, key="wrong")[0] == 401, path
        assert table.ask(method, f"{path}?key=wrong", key=None)[0] == 401, path
        if pattern not in FOR_PLAYERS:
            assert table.ask(method, path, key="players")[0] == 403, path
    assert table.state()["revision"] == before


def test_the_secret_may_come_in_the_address_the_header_or_the_cookie(table):
    assert table.ask("GET", f"/api/state?key={table.key()}", key=None)[0] == 200
    with table.open("GET", f"/?key={table.key()}", key=None) as response:
        cookie = response.getheader("Set-Cookie")
        assert "HttpOnly" in cookie and "default-src 'self'" in response.getheader("Content-Security-Policy")
    assert table.ask("GET", "/api/state", key=None, Cookie=cookie.partition(";")[0])[0] == 200


@pytest.mark.parametrize(
    "header", [{"Host": "tavern.example"}, {"Origin": "http://tavern.example"}, {"Origin": "null"}]
)
def test_a_request_made_for_or_by_another_site_is_refused(table, header):
    assert table.ask("POST", "/api/do", {"commands": [{"do": "add", "name": "Imp"}]}, **header)[0] == 403
    assert table.state()["combatants"] == []


def test_revoking_shuts_out_both_secrets_and_open_streams(table):
    gm, players = table.key(), table.key("players")
    with table.open("GET", "/api/events") as stream:
        assert table.ask("POST", "/page/revoke")[0] == 200
        assert b"combatants" in stream.read()  # it ends, or this would time out
    assert table.ask("GET", "/api/state", key=gm)[0] == 401
    assert table.ask("GET", "/api/players/state", key=players)[0] == 401
    assert table.ask("GET", "/api/state")[0] == 200


def test_the_secret_stays_out_of_the_log(table, caplog):
    caplog.set_level(logging.DEBUG)
    table.ask("GET", f"/api/state?key={table.key()}")
    table.ask("GET", f"/nowhere?key={table.key()}")
    table.ask("POST", f"/api/do?key={table.key()}", "{")
    with socket.create_connection(("127.0.0.1", table.port), timeout=30) as garbled:
        garbled.sendall(f"GET /?key={table.key()} HTTP/9\r\n\r\n".encode())
        assert b" 400 " in garbled.recv(100)
    assert table.key() not in caplog.text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/do", " " * (limits.MAX_COMMAND_BYTES + 1), 413, "64 kB"),
        ("/api/do", "[" * 50 + "]" * 50, 400, "too deeply"),
        ("/api/do", "next, please", 400, "not valid JSON"),
        ("/api/do", "[]", 400, "object"),
        ("/api/do", '{"commands": [{"do": "dance"}]}', 400, "dance"),
        ("/api/next", '{"revison": "1"}', 400, "revison"),
        ("/page/intent/AddDie", '{"at": [1e999, 0]}', 400, "too large"),
        ("/page/intent/Quit", "{}", 404, "not found"),
    ],
    ids=["large", "deep", "prose", "list", "command", "key", "infinite", "unknown"],
)
def test_a_bad_request_is_told_its_cause(table, path, body, status, cause):
    got, answer = table.ask("POST", path, body)
    assert (got, cause in answer["error"]) == (status, True), answer


def test_a_flood_is_slowed_and_does_not_lock_the_gm_out(table, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 3)
    monkeypatch.setattr(limits, "REQUESTS_A_SECOND", 0)
    assert [table.ask("GET", "/api/players/state", key="players")[0] for _ in range(4)] == [200, 200, 200, 429]
    assert table.ask("GET", "/api/state")[0] == 200


def test_the_rate_limit_refills_with_time():
    now = [0.0]
    rate = limits.RateLimit(lambda: now[0])
    assert sum(rate.allows("phone") for _ in range(1000)) == limits.BURST
    now[0] = 2.0
    assert sum(rate.allows("phone") for _ in range(1000)) == 2 * limits.REQUESTS_A_SECOND
