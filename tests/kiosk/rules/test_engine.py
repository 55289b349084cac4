"""What holds in every system."""

import pytest

from kiosk.rules.commands import Add
from kiosk.rules.errors import RuleError
from kiosk.rules.offers import finish_turn, next_commands, numbered, rolls_due
from kiosk.rules.tracks import track
from kiosk.text import say
from tests.kiosk.rules.playing import EVERY_SYSTEM, Table, system_name


def test_a_late_joiner_acts_unless_its_phase_has_passed():
    table = Table("recovery").open(A=3).seat("Same", 3).seat("Passed", 2)
    assert table.turn == (3, ["A", "Same"])
    table.do("act", "A").do("act", "Same").seat("After", 6).do("end")
    assert table.do("roll", "A", value=9).do("roll", "Same", value=9).do("begin").turn == (2, ["Passed"])
    assert table["After"]["counter"] == 6


def test_the_surprised_lose_their_first_turn_and_recover_through_their_phase():
    table = Table("recovery-full").open(A=2, Sleeper=(2, {"surprised": True}), B=5)
    assert (table.turn, table["Sleeper"]["recovering"]) == ((2, ["A"]), True)
    table.do("act", "A")
    assert (table.turn, table["Sleeper"]["recovering"], table["Sleeper"]["die"]) == ((5, ["B"]), False, "d6")
    table.finish_round().do("roll", "A", value=9).do("roll", "B", value=9).do("roll", "Sleeper", value=1)
    assert table.do("begin").turn == (1, ["Sleeper"])


def test_down_keeps_a_turn_and_dead_does_not():
    table = Table("recovery").open(A=1, Down=2, Dead=3).do("change", "Down", down=True).do("remove", "Dead")
    assert table.do("act", "A").turn == (2, ["Down"])
    assert (table.do("act", "Down").turn, table.fight.open) == ((None, []), True)


def test_an_effect_ends_as_the_awaited_turn_starts_or_ends():
    table = Table("recovery").open(A=1, B=2).do("effect", "A", label="Marked", until="B")
    table.do("effect", "A", label="Stunned", until="B", edge="end")
    assert list(table.do("act", "A")["A"]["effects"]) == ["Stunned"]
    assert table.do("act", "B")["A"]["effects"] == {}


def test_an_effect_begun_in_a_turn_waits_for_the_next_one():
    table = Table("recovery").open(A=1, B=2).do("effect", "A", label="Dodging", until="A").finish_round()
    assert "Dodging" in table.do("roll", "A", value=5).do("roll", "B", value=1).do("begin")["A"]["effects"]
    assert table.do("act", "B")["A"]["effects"] == {}


@pytest.mark.parametrize("loss", [{"verb": "hit", "damage": "1d12"}, {"verb": "remove"}])
def test_an_effect_whose_turn_is_lost_ends_with_the_round(loss):
    table = Table("recovery-full").open(A=1, B=(10, {"size": "huge"})).do("effect", "A", label="Marked", until="B")
    assert table.do(name="B", **loss).do("act", "A")["A"]["effects"] == {"Marked": 1}
    assert table.do("end")["A"]["effects"] == {}


def test_an_effect_can_be_renewed_and_dispelled():
    table = Table("recovery").open(A=1).do("effect", "A", label="Bless", duration="2 rounds")
    assert table.do("effect", "A", label="Bless", duration=5)["A"]["effects"] == {"Bless": 5}
    assert table.do("dispel", "A", label="bless").refusal("dispel", "A", label="Bless") == "no_effect"


def test_a_mount_shares_its_riders_counter_and_outlives_it():
    table = Table("recovery").do("add", "Knight").do("add", "Horse", size="large", rider="Knight")
    assert [(roll.name, roll.die) for roll in rolls_due(table.fight)] == [("Knight", "d6")]
    assert table.do("roll", "Knight", value=2).do("begin").turn == (2, ["Knight", "Horse"])
    assert table.run(*next_commands(table.fight)).turn == (None, [])
    assert table.do("remove", "Knight")["Horse"]["die"] == "d8"


def test_every_refusal_at_the_table_can_be_overridden():
    table = Table("recovery").do("add", "A").do("add", "B").do("add", "Absent")
    for verb, name, keys in [
        ("roll", "A", {"value": 9}), ("roll", "A", {"value": 5}), ("roll", "B", {"value": 7}), ("begin", None, {}),
        ("act", "B", {}), ("act", "B", {"action": "spell"}), ("end", None, {}),
    ]:  # fmt: skip
        with pytest.raises(RuleError) as refused:
            table.do(verb, name, **keys)
        assert refused.value.overridable and say(refused.value.text, "ru") != str(refused.value)
        table.do(verb, name, override=True, **keys)
    assert {name: each["die"] for name, each in table.state["combatants"].items()} == {
        "A": "any",
        "B": "d8",
        "Absent": "d6",
    }
    assert table.refusal("roll", "A", value=11, override=True) == "cannot_show"


def test_a_correction_or_a_missed_die_never_skips_a_turn():
    table = Table("recovery").open(A=4, B=6).do("correct", "B", value=2)
    assert table.turn == (2, ["B"])
    assert table.do("act", "B").do("counter", value=1, override=True).turn == (1, ["#1"])
    assert table.do("act", "#1").turn == (4, ["A"])


@pytest.mark.parametrize("options", EVERY_SYSTEM[:-1], ids=system_name)
def test_every_system_plays_with_no_names_and_one_key(options):
    table = Table(**options).do("counter", value=2, ap=5).do("counter", value=5, ap=5)
    table.run(*next_commands(table.fight))
    turns = 0
    while track(table.fight, gm=False).stage == "playing":
        table.run(*next_commands(table.fight))
        turns += 1
    assert (turns, table.run(*next_commands(table.fight)).fight.open) == (2, False)
    lasting = options["rules"] == "action-points" or options == {"rules": "tabletop"}
    assert len(table.fight.combatants) == (2 if lasting else 0)


def test_a_counter_that_gets_a_name_stays_and_the_others_effects_go_on():
    table = Table("recovery").do("counter", value=1, id="x").do("counter", value=2, id="y").do("begin")
    table.do("change", id="x", rename="Ogre").do("effect", id="y", label="Bless", duration="3 rounds").finish_round()
    assert [(roll.id, roll.name) for roll in rolls_due(table.fight)] == [("x", "Ogre")]
    assert [(effect.label, effect.rounds) for effect in track(table.fight, gm=False).effects] == [("Bless", 2)]


def test_one_key_ends_a_whole_groups_turn_and_nobody_elses():
    table = Table("recovery").run(*numbered(None, Add(name="Goblin"), 3, grouped=True)).do("roll", "Goblin", value=2)
    assert table.open(A=2).run(*finish_turn(table.fight, table.id("Goblin 2"))).turn == (2, ["A"])
    more = numbered(table.fight, Add(name="Goblin"), 2, grouped=True)
    assert [(add.name, add.group) for add in more] == [("Goblin 4", "Goblin (2)"), ("Goblin 5", "Goblin (2)")]


def test_names_are_unique_and_options_belong_to_their_system():
    table = Table("recovery").do("add", "A")
    assert (table.refusal("add", "A"), table.refusal("roll", "B", value=1)) == ("taken", "unknown")
    with pytest.raises(RuleError, match="no option `reroll`"):
        Table("recovery", reroll=True)
