import json
import socket
from concurrent.futures import ThreadPoolExecutor

from kiosk.console import limits
from kiosk.console.routes import api


def next_state(stream):
    while not (line := stream.readline()).startswith(b'data: {"'):
        assert line, "the stream ended"
    return json.loads(line.removeprefix(b"data: "))


def test_the_documented_state(table):
    table.start("recovery-full", Ardric=4, Imp=2)
    table.do({"do": "effect", "name": "Ardric", "label": "Bless", "duration": "1 minute"})
    state = table.state()
    assert state.pop("revision") and state.pop("page")
    rest = {"die": None, "delayed": False, "down": False, "hidden": False}
    assert state == {
        "rules": "recovery-full",
        "round": 1,
        "stage": "playing",
        "now": "2",
        "active": ["Imp"],
        "combatants": [
            {"name": "Ardric", "status": "next", "counter": 4, "recovering": True, "effects": {"Bless": 3}, **rest},
            {"name": "Imp", "status": "acting", "counter": 2, "recovering": False, "effects": {}, **rest},
        ],
    }


def test_a_button_box_needs_no_body(table):
    table.start("recovery", Ardric=1, Bree=2, Imp=3)
    active = []
    for button in ("next", "next", "back", "undo", "redo"):
        assert table.ask("POST", f"/api/{button}")[0] == 200
        active += table.state()["active"]
    assert active == ["Bree", "Imp", "Bree", "Ardric", "Bree"]


def test_a_retried_request_applies_once(table):
    table.start("recovery", Ardric=1, Bree=2, Imp=3)
    tap = {"request": "tap-1", "revision": table.state()["revision"]}
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda _: table.ask("POST", "/api/next", tap)[0], range(4))] == [200] * 4
    assert table.state()["active"] == ["Bree"]


def test_a_command_made_on_a_stale_screen_is_refused(table):
    table.start("recovery", Ardric=1, Bree=2, Imp=3)
    seen = table.state()["revision"]
    assert table.ask("POST", "/page/intent/Advance", {"revision": seen})[0] == 200
    assert table.ask("POST", "/page/intent/Advance", {"revision": seen})[0] == 409
    before_a_restart = "0." + table.state()["revision"].partition(".")[2]
    assert table.ask("POST", "/api/next", {"revision": before_a_restart})[0] == 409
    assert table.state()["active"] == ["Bree"]


def test_dice_that_the_gm_has_not_seen_are_not_accepted(table):
    table.roll(("d6", 4))
    seen = table.state()["revision"]
    table.roll(("d6", 4), ("d8", 2))
    assert table.ask("POST", "/page/intent/Advance", {"revision": seen})[0] == 409
    assert table.ask("POST", "/page/intent/Advance", {"revision": table.state()["revision"]})[0] == 200
    assert [one["counter"] for one in table.state()["combatants"]] == [4, 2]
    assert [entry["name"][-2:] for entry in table.state()["page"]["track"]["entries"]] == ["d6", "d8"]


def test_a_refusal_is_worded_and_may_be_overridden(table):
    table.start("recovery", Ardric=1, Imp=3)
    early = {"commands": [{"do": "act", "name": "Imp"}]}
    status, answer = table.ask("POST", "/api/do?lang=ru", early)
    assert (status, answer["overridable"], answer["error"]) == (422, True, "Imp ходит вне очереди")
    assert table.ask("POST", "/api/do", early | {"override": True})[0] == 200
    assert b"override" in table.ask("GET", "/api/export/fight.jsonl")[1]


def test_the_players_see_the_same_with_or_without_a_hidden_monster(table):
    seen = []
    for hidden in ([], [{"do": "add", "name": "Lurker", "hidden": True}, {"do": "roll", "name": "Lurker", "value": 3}]):
        table.ask("POST", "/page/start", {"rules": "recovery-full"})
        table.do({"do": "add", "name": "Ardric"}, *hidden, {"do": "add", "name": "Imp"})
        table.do(
            {"do": "roll", "name": "Ardric", "value": 1}, {"do": "roll", "name": "Imp", "value": 5}, {"do": "begin"}
        )
        seen.append(table.ask("GET", "/api/players/state", key="players")[1])
    assert seen[0] == seen[1]
    assert [one["name"] for one in seen[0]["combatants"]] == ["Ardric", "Imp"]
    assert "Lurker" in json.dumps(table.state())


def test_a_hidden_track_is_absent_from_the_players_data(table):
    seen = []
    for rolls in ({"Ardric": 1, "Imp": 3}, {"Ardric": 1, "Imp": 6}):
        table.start("recovery", **rolls)
        table.do({"do": "veil"})
        seen.append(table.ask("GET", "/api/players/state", key="players")[1])
    assert seen[0] == seen[1]


def test_a_stalled_viewer_is_dropped_while_play_goes_on(table, monkeypatch):
    monkeypatch.setattr(api, "STALL_SECONDS", 0.2)
    monkeypatch.setitem(limits.MAX_STREAMS, "players", 1)
    table.do(*({"do": "add", "name": f"{number} {'ж' * 100}"} for number in range(90)))

    def its_place_is_free():
        table.do({"do": "change", "name": f"0 {'ж' * 100}", "down": not table.view.track.entries[0].down})
        with table.open("GET", "/api/players/events", key="players") as response:
            return response.status == 200

    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", table.port))
        stalled.sendall(
            f"GET /api/players/events?key={table.key('players')} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        assert stalled.recv(12).endswith(b"200")
        table.until(its_place_is_free, seconds=60)


def test_viewers_are_limited(table, monkeypatch):
    monkeypatch.setitem(limits.MAX_STREAMS, "players", 1)
    with table.open("GET", "/api/players/events", key="players") as first, table.open("GET", "/api/events") as gm:
        assert table.ask("GET", "/api/players/events", key="players")[0] == 429
        table.do({"do": "add", "name": "Imp"})
        for stream in (first, gm):
            while not next_state(stream)["combatants"]:
                pass
