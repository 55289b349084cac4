from urllib.parse import quote

import pytest

ROSTER = "Имя;Размер;Кол-во;Инициатива;Игрок\nАнастас;Средний;1;;да\nКрыса;Крошечный;2к2+1;+30;\nОгр;Синий;1;;\n"
PATH = f"/page/rosters/{quote('Логово.csv')}"


def picked_rats(table):
    rat = table.ask("GET", PATH.removesuffix(".csv"))[1][1]
    return {"foes": [{"creature": rat["creature"], "count": rat["count"]}]}


def test_an_uploaded_roster_starts_a_fight(table):
    preview = table.ask("POST", PATH, ROSTER.encode("cp1251"))[1]
    assert table.ask("GET", "/page/library")[1]["rosters"] == []
    status, kept = table.ask("PUT", PATH, ROSTER.encode("cp1251"))
    assert (status, kept["title"], kept["party"]) == (200, "Логово", ["Анастас"])
    assert preview["problems"][0].startswith("Огр: the size 'Синий'")
    assert table.ask("POST", "/page/start", {"rules": "action-points", "ap": 7, **picked_rats(table)})[0] == 200
    hero, *rats = table.session.store.fight.combatants
    assert (hero.name, hero.player, hero.ap) == ("Анастас", True, 7)
    assert 3 <= len(rats) <= 5 and {(rat.group, rat.size) for rat in rats} == {("Крыса", "tiny")}


def test_the_monsters_roll_with_their_modifier_and_the_players_do_not(table):
    table.ask("PUT", PATH, ROSTER.encode())
    table.ask("POST", "/page/start", {"rules": "tabletop", **picked_rats(table)})
    assert table.ask("POST", "/page/intent/RollForMonsters")[0] == 200
    hero, *rats = table.view.track.entries
    (total,) = {rat.rolled for rat in rats}
    assert hero.rolled is None and 31 <= total <= 50


def test_a_pick_outlives_the_roster_that_it_came_from(table):
    table.ask("PUT", PATH, ROSTER.encode())
    picked = picked_rats(table)
    table.ask("PUT", f"{PATH}?replace_roster=true", b"Name\nImp\nOgre\n")
    assert table.ask("POST", "/page/intent/Reinforce", {"arrival": picked})[0] == 200
    assert {each.size for each in table.session.store.fight.combatants} == {"tiny"}


def test_nothing_is_replaced_unless_the_request_says_so(table):
    for size in ("small", "huge"):
        table.ask("PUT", "/page/rosters/heroes.csv?party=true", f"Name,Size\nOdo,{size}\n")
    library = table.ask("GET", "/page/library")[1]
    assert (library["rosters"], library["party"][0]["size"]) == (["heroes 2", "heroes"], "small")


@pytest.mark.parametrize("count", ["many", "99d6", "1d4+1d4", "7", -1, 101])
def test_a_bad_count_is_refused(table, count):
    foes = [{"creature": {"name": "Rat"}, "count": count}]
    assert table.ask("POST", "/page/start", {"rules": "recovery", "foes": foes})[0] in (400, 422)
    assert table.state()["combatants"] == []


def test_past_the_limit_more_combatants_are_refused(table):
    foes = [{"creature": {"name": f"Rat {kind}"}, "count": 100} for kind in "ABCDEFGHIJK"]
    status, answer = table.ask("POST", "/page/start", {"rules": "recovery", "foes": foes})
    assert (status, "at most 1000" in answer["error"]) == (422, True)


def test_a_file_that_is_no_roster_is_not_kept(table):
    status, answer = table.ask("PUT", PATH, b"PK\x03\x04")
    assert (status, "workbook" in answer["error"]) == (400, True)
    assert table.ask("GET", "/page/library")[1]["rosters"] == []
