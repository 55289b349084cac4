import os
import shutil
import time
from pathlib import Path

import pytest

from kiosk.rosters.creature import Creature, RosterError
from kiosk.rosters.detect import parse_roster
from kiosk.rosters.library import Library
from kiosk.store.versioned import NewerFile, reports
from kiosk.text import say

SAMPLES = Path(__file__).parent / "samples"


def test_a_roster_stored_by_version_1_still_opens(home):
    (home / "rosters").mkdir(parents=True)
    shutil.copy(SAMPLES / "version-1.json", home / "rosters/old.json")
    library = Library(home)
    assert library.load("old") == parse_roster((SAMPLES / "werewolf.csv").read_text("utf-8")).creatures


def test_a_newer_roster_is_neither_read_nor_replaced(home):
    (home / "rosters").mkdir(parents=True)
    (home / "rosters/new.json").write_text('{"version": 99}')
    for attempt in (lambda: Library(home).load("new"), lambda: Library(home).save("new", [Creature("Rat")])):
        with pytest.raises(NewerFile, match="newer phasetrack"):
            attempt()
    assert (home / "rosters/new.json").read_text() == '{"version": 99}'


def test_a_title_cannot_name_a_path(home):
    assert Library(home).save("../../Логово", [Creature("Rat")]) == "Логово"
    assert [file.name for file in home.rglob("*.json")] == ["Логово.json"]


def test_titles_that_differ_in_a_mark_or_only_at_the_end_are_all_kept(home):
    titles = ["act 1: cave", "act 1? cave", "act 1 cave", "act 1%3A cave", "v1.2", "я" * 150, "я" * 150 + "2"]
    library = Library(home)
    kept = [library.save(title, [Creature(str(place))]) for place, title in enumerate(titles)]
    assert kept[:5] == titles[:5] and library.titles() == kept[::-1]
    assert [library.load(title)[0].name for title in kept] == list("0123456")


def test_rosters_keep_their_order_when_the_clock_is_set_back(home):
    library = Library(home)
    library.save("first", [Creature("Rat")])
    os.utime(home / "rosters/first.json", (time.time() + 10**6,) * 2)
    library.save("second", [Creature("Rat")])
    library.save("third", [Creature("Rat")])
    assert library.titles() == ["third", "second", "first"]


def test_a_cantrip_stored_by_version_1_is_marked(home):
    (home / "rosters").mkdir(parents=True)
    mage = '{"name": "Mage", "attacks": [{"label": "Fire Bolt", "damage": ["1d10"], "ranged": true}]}'
    (home / "rosters/old.json").write_text(f'{{"version": 1, "creatures": [{mage}]}}')
    assert Library(home).load("old")[0].attacks[0].spell == "cantrip"


def test_a_damaged_roster_is_set_aside(home):
    Library(home).save("ford", [Creature("Rat")])
    (home / "rosters/ford.json").write_text('{"version": 1, "creat')
    with pytest.raises(RosterError, match="import it again"):
        Library(home).load("ford")
    assert Library(home).titles() == [] and "ford.damaged-1.json" in say(reports.pop(), "en")
