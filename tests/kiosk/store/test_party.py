import json
import shutil
from pathlib import Path

import pytest

from kiosk.errors import KioskError
from kiosk.rules.commands import Add, Attack, Cost
from kiosk.rules.offers import as_hero
from kiosk.store.party import load_parties, load_party, save_party
from kiosk.store.versioned import reports
from kiosk.text import say
from tests.kiosk.rules.playing import Table


def test_the_party_is_kept_with_the_presets_that_it_gathered(home):
    table = Table("action-points").open(Анастас=(6, {"ap": 13, "player": True}), Wolf=(1, {"ap": 14}))
    assert load_party(home) == ()
    save_party(home, [as_hero(table.do("act", "Анастас", label="shot", cost=4).fight.find("Анастас"))])
    shot = Cost(label="shot", cost=4, pool="physical")
    assert load_party(home) == (Add(name="Анастас", ap=13, player=True, costs=(shot,)),)


def test_the_stored_sample_of_version_1_opens(home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "samples" / "party-v1.json", home / "party.json")
    ardric, mage = load_party(home)
    assert (ardric.attacks, mage.name, mage.mental) == ((Attack(label="Halberd", damage=("1d10+5",)),), "Маг", 15)
    save_party(home, [ardric, mage])
    assert json.loads((home / "party.json").read_text("utf-8"))["version"] == 2
    assert [(party.name, party.members) for party in load_parties(home)] == [("", (ardric, mage))]


def test_a_newer_party_is_neither_read_nor_replaced(home):
    home.mkdir()
    (home / "party.json").write_text('{"version": 3}')
    for use in (load_party, lambda folder: save_party(folder, [])):
        with pytest.raises(KioskError, match="newer phasetrack"):
            use(home)
    assert (home / "party.json").read_text() == '{"version": 3}'


@pytest.mark.parametrize("ruin", ["{", "[]", '{"version": 1, "members": [3]}', '{"version": 1, "members": [{}]}'])
def test_a_damaged_party_is_reported_and_set_aside(home, ruin):
    home.mkdir()
    (home / "party.json").write_text(ruin)
    assert load_party(home) == ()
    assert "party.json was damaged" in say(reports.pop(), "en")
    save_party(home, [Add(name="A")])
    assert (load_party(home)[0].name, (home / "party.damaged-1.json").read_text()) == ("A", ruin)


def test_the_stored_sample_of_version_2_opens(home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "samples" / "party-v2.json", home / "party.json")
    sunday, _ = load_parties(home)
    assert (sunday.name, sunday.members[0].uses[0].most, sunday.retired[0].name) == ("Sunday", 3, "Odo")
