import shutil
from pathlib import Path

import pytest

from kiosk.rosters.creature import Creature
from kiosk.rosters.detect import parse_roster
from kiosk.rosters.library import Library
from kiosk.store.versioned import NewerFile

SAMPLES = Path(__file__).parent / "samples"


def test_a_roster_stored_by_version_1_still_opens(home):
    (home / "rosters").mkdir(parents=True)
    shutil.copy(SAMPLES / "version-1.json", home / "rosters/old.json")
    library = Library(home)
    assert library.load("old") == parse_roster((SAMPLES / "werewolf.csv").read_text("utf-8")).creatures


def test_a_newer_roster_is_neither_read_nor_replaced(home):
    (home / "rosters").mkdir(parents=True)
    (home / "rosters/new.json").write_text('{"version": 2}')
    for attempt in (lambda: Library(home).load("new"), lambda: Library(home).save("new", [Creature("Rat")])):
        with pytest.raises(NewerFile, match="newer phasetrack"):
            attempt()
    assert (home / "rosters/new.json").read_text() == '{"version": 2}'


def test_a_title_cannot_name_a_path(home):
    assert Library(home).save("../../Логово", [Creature("Rat")]) == "Логово"
    assert [file.name for file in home.rglob("*.json")] == ["Логово.json"]
