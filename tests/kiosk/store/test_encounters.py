import shutil
from pathlib import Path

import pytest

from kiosk.errors import Refusal
from kiosk.rules.commands import Add
from kiosk.store.encounters import MAX_ENCOUNTERS, Encounter, Foes, change_encounters, load_encounters
from kiosk.store.versioned import reports
from kiosk.text import say

RATS = Foes(creature=Add(name="Rat", size="tiny", hidden=True), count="2d4", grouped=False)
FORD = Encounter(title="Брод", rules="tabletop", options={"reroll": True}, map="River", fogged=True, foes=(RATS,))


def test_the_stored_sample_of_version_1_opens(home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "samples" / "encounters-v1.json", home / "encounters.json")
    assert load_encounters(home) == (FORD,)


def test_a_truncated_file_gives_way_to_the_last_sound_one(home):
    for _ in range(2):
        change_encounters(home, lambda before: (*before, FORD))
    (home / "encounters.json").write_text('{"version": 1, "encounters": [{"ti')
    assert load_encounters(home) == (FORD,)
    assert "last sound copy" in say(reports.pop(), "en")


def test_past_the_limit_nothing_is_saved(home):
    with pytest.raises(Refusal, match="At most 200"):
        change_encounters(home, lambda _: [FORD] * (MAX_ENCOUNTERS + 1))
    assert load_encounters(home) == ()
