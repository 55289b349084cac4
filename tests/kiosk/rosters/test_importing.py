import re
from pathlib import Path

import pytest

import kiosk.rosters
from kiosk.rosters.detect import parse_roster
from kiosk.rosters.importing import keep_import, preview_import
from kiosk.rosters.joining import as_add
from kiosk.rosters.library import Library
from kiosk.store.party import load_party
from kiosk.text import catalogue, say

HEROES = b"Name,Size,Player,HP,Luck\nOdo,Small,yes,20,3\n"


def imported(home, data, **choices):
    return keep_import(home, preview_import(home, "heroes.csv", data), **choices)


def test_a_preview_says_what_it_read_and_skipped_and_keeps_nothing(home):
    preview = preview_import(home, "засада.csv", "Имя;Атаки;Добыча\nОгр;Дубина\n".encode("cp1251"))
    said = "\n".join(say(text, "ru") for text in (*preview.summary, *preview.problems))
    assert all(
        part in said for part in ("Записей: 1", "Пропущены столбцы: Добыча", "Windows-1251", "«Дубина» пропущена")
    )
    assert (preview.title, preview.questions, home.exists()) == ("засада", [], False)


def test_a_preview_names_what_would_be_replaced(home):
    imported(home, HEROES)
    assert preview_import(home, "other.csv", HEROES).questions == []
    preview = preview_import(home, "heroes.csv", HEROES.replace(b"Odo", b"ODO").replace(b"20", b"27"))
    assert (preview.replaces_roster, preview.replaces_heroes, len(preview.questions)) == (True, ("Odo",), 2)


def test_declining_keeps_both_rosters_and_the_saved_hero(home):
    imported(home, HEROES)
    kept = imported(home, HEROES.replace(b"20", b"27") + b"Pell,,yes,9,\n", replace_roster=False, replace_heroes=False)
    assert (kept.title, kept.joined, Library(home).load("heroes")[0].hp) == ("heroes 2", ["Pell"], 20)
    assert [(one.name, one.hp) for one in load_party(home)] == [("Odo", 20), ("Pell", 9)]


def test_a_saved_hero_keeps_what_the_file_does_not_give(home):
    imported(home, HEROES)
    imported(home, b"Name,Player,AC\nOdo,yes,15\n")
    assert [(one.size, one.hp, one.ac) for one in load_party(home)] == [("small", 20, 15)]


def test_hit_points_counters_and_spells_are_stored_and_join_a_fight(home):
    imported(home, b"Name,HP,AC,Legendary,Recharge,Attacks\nLich,135,17,3,Wail 5-6,Fire Bolt 1d10\n")
    add = as_add(Library(home).load("heroes")[0])
    assert (add.hp, add.ac, add.attacks[0].spell) == (135, 17, "cantrip")
    assert [(use.most, use.refill, use.on) for use in add.uses] == [(3, "turn", 6), (1, "roll", 5)]


def test_every_phrase_that_rosters_use_is_in_the_catalogue():
    source = "".join(file.read_text("utf-8") for file in Path(kiosk.rosters.__file__).parent.rglob("*.py"))
    keys = {*re.findall(r'"((?:roster|text)\.\w+)"', source)}
    keys |= {f"roster.format.{name}" for name in re.findall(r'Roster\("(\w+)"', source)}
    assert len(keys) > 50 and keys - catalogue("en").keys() == set()


@pytest.mark.parametrize(
    "file",
    [
        "open5e-v1/monsters-40.json",
        "open5e-v2/creatures-40.json",
        "improved-initiative/creatures-40.json",
        "obsidian-fantasy-statblocks/bestiary-40.md",
    ],
)
def test_bestiaries_agree_on_hit_points_armour_and_recharges(shared, file):
    creatures = {one.name: one for one in parse_roster((shared / "rosters" / file).read_bytes()).creatures}
    assert (creatures["Goblin"].hp, creatures["Goblin"].ac) == (7, 15)
    uses = {use.label: (use.most, use.refill, use.on) for use in creatures["Adult Red Dragon"].uses}
    assert (uses["Legendary actions"], uses["Fire Breath"]) == ((3, "turn", 6), (1, "roll", 5))
