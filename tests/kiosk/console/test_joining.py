from urllib.parse import quote

ROSTER = "Имя;Размер;Кол-во;Инициатива;Игрок\nАнастас;Средний;1;;да\nКрыса;Крошечный;2к2+1;+30;\nОгр;Синий;1;;\n"
PATH = f"/page/rosters/{quote('Логово.csv')}"
RATS = {"roster": "Логово", "picks": [{"place": 1, "name": "Крыса"}]}


def test_an_uploaded_roster_starts_a_fight(table):
    status, kept = table.ask("PUT", PATH, ROSTER.encode("cp1251"))
    assert (status, kept["title"], kept["party"]) == (200, "Логово", ["Анастас"])
    assert kept["problems"][0].startswith("Огр: the size 'Синий'")
    assert table.ask("POST", "/page/start", {"rules": "action-points", "party": ["Анастас"], "ap": 7, **RATS})[0] == 200
    hero, *rats = table.session.store.fight.combatants
    assert (hero.name, hero.player, hero.ap) == ("Анастас", True, 7)
    assert 3 <= len(rats) <= 5 and {(rat.group, rat.size) for rat in rats} == {("Крыса", "tiny")}


def test_the_monsters_roll_with_their_modifier_and_the_players_do_not(table):
    table.ask("PUT", PATH, ROSTER.encode())
    table.ask("POST", "/page/start", {"rules": "tabletop", "party": ["Анастас"], **RATS})
    assert table.ask("POST", "/page/intent/RollForMonsters")[0] == 200
    hero, *rats = table.view.track.entries
    (total,) = {rat.rolled for rat in rats}
    assert hero.rolled is None and 31 <= total <= 50


def test_a_pick_from_a_roster_that_has_since_changed_is_refused(table):
    table.ask("PUT", PATH, b"Name\nImp\nOgre\n")
    status, answer = table.ask("POST", "/page/join", RATS)
    assert (status, "has changed" in answer["error"]) == (400, True)


def test_a_file_that_is_no_roster_is_not_kept(table):
    status, answer = table.ask("PUT", PATH, b"PK\x03\x04")
    assert (status, "workbook" in answer["error"]) == (400, True)
    assert table.ask("GET", "/page/library")[1]["rosters"] == []
