"""A gesture applies once, or says that it did not: across a restart, and between two phones."""

from contextlib import contextmanager

import pytest

from kiosk.console.server import Console
from tests.kiosk.console.conftest import Table
from tests.kiosk.running import headless


@pytest.fixture
def started(home):
    @contextmanager
    def start():
        with headless() as session, Console(session, home, "127.0.0.1", 0) as console:
            yield Table(session, console, None, None, None, None)

    return start


@pytest.mark.parametrize("arrived", [True, False])
def test_next_retried_after_a_restart_ends_one_turn(started, arrived):
    with started() as table:
        table.start("recovery", Ardric=1, Bree=2, Wolf=3)
        tap = {"request": "tap", "revision": table.state()["revision"]}
        assert not arrived or table.ask("POST", "/api/next", tap)[0] == 200
    with started() as table:
        assert [table.ask("POST", "/api/next", tap)[0] for _ in range(2)] == [200, 200]
        assert table.state()["active"] == ["Bree"]
        status, answer = table.ask("POST", "/api/next", {**tap, "request": "another phone"})
        assert (status, "restarted" in answer["error"], table.state()["active"]) == (409, True, ["Bree"])


@pytest.mark.parametrize("intent", ["Ignore", "SetZones", "SetSetting"])
def test_of_two_phones_on_one_screen_the_second_is_refused(table, intent):
    table.roll(("d6", 4))
    fields = {
        "Ignore": {"mark": table.view.marks[0].id},
        "SetZones": {"zones": [[0, 0, 600, 600]]},
        "SetSetting": {"section": "display", "key": "mirror", "value": True},
    }[intent] | {"revision": table.state()["revision"]}
    assert [table.ask("POST", f"/page/intent/{intent}", fields)[0] for _ in range(2)] == [200, 409]
    assert table.view.marks[0].role == "ignored" or table.view.display.mirror


def test_a_revoked_players_link_gives_no_advice_meant_for_the_gm(table):
    key = table.key("players")
    table.console.revoke()
    status, page = table.ask("GET", f"/players?key={key}", key=None)
    assert (status, b"Ask the GM for a new one" in page, b"Press Q" in page) == (401, True, False)
