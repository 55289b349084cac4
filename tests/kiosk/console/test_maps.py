"""The library's routes, and what the players' link may know of a map."""

import json

from kiosk.maps.reading import MOST_BYTES
from tests.kiosk.maps.samples import vtt

FILE = json.dumps(vtt(8)).encode()


def put_up(table):
    status, entry = table.ask("PUT", "/page/maps/secret%20crypt.dd2vtt", FILE)
    assert (status, entry["squares"], entry["walls"]) == (200, [32, 18], True)
    assert table.ask("POST", "/page/intent/PutUpMap", {"title": entry["title"], "covered": True})[0] == 200
    return entry


def test_the_players_link_gets_nothing_of_a_map(table):
    before = table.ask("GET", "/api/players/state", key="players")
    entry = put_up(table)
    assert table.ask("GET", "/api/players/state", key="players") == before
    for path in ("/page/maps", f"/page/maps/{entry['id']}/preview.jpg", f"/page/maps/{entry['id']}/thumbnail.jpg"):
        assert (table.ask("GET", path)[0], table.ask("GET", path, key="players")[0]) == (200, 403)


def test_a_refused_upload_names_its_cause_and_leaves_the_map_on_show(table, home):
    entry = put_up(table)
    shown = table.state()["page"]["map"]
    assert "повреждён" in table.ask("PUT", "/page/maps/cut.dd2vtt?lang=ru", FILE[:-9])[1]["error"]
    status, answer = table.ask("PUT", "/page/maps/vast.png", **{"Content-Length": str(MOST_BYTES + 1)})
    assert status == 400 and "120 MB" in answer["error"]
    assert table.state()["page"]["map"] == shown
    assert [each.name for each in (home / "maps").iterdir()] == [entry["id"]]


def test_a_map_is_deleted_only_once_it_is_down(table):
    put_up(table)
    assert "take it down first" in table.ask("DELETE", "/page/maps/secret%20crypt")[1]["error"]
    table.do({"do": "map_off"})
    assert table.ask("DELETE", "/page/maps/secret%20crypt")[0] == 200
    assert table.ask("GET", "/page/maps")[1]["maps"] == []
    assert table.ask("GET", "/page/log")[1][-2:] == ["Map: secret crypt", "The map is taken down"]
