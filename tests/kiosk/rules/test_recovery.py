import pytest

from tests.kiosk.rules.playing import Table


@pytest.mark.parametrize(
    ("size", "steps", "die"),
    [("tiny", 0, "d4"), ("small", 0, "d4"), ("medium", 0, "d6"), ("large", 0, "d8"), ("huge", 0, "d10"),
     ("gargantuan", 0, "d10"), ("medium", -1, "d4"), ("small", -1, "d4"), ("large", 1, "d10")],
)  # fmt: skip
def test_round_one_is_rolled_on_the_size_die_shifted_by_features(size, steps, die):
    assert Table("recovery").do("add", "A", size=size, steps=steps)["A"]["die"] == die


@pytest.mark.parametrize(
    ("act", "steps", "die"),
    [
        ({"action": "attack", "damage": ["1d4+3+2d6"]}, 0, "d4"),
        ({"action": "attack", "damage": ["1d4", "1d8", "1d6"]}, 0, "d8"),
        ({"action": "attack", "damage": ["2d6"]}, 0, "d10"),
        ({"action": "attack", "damage": ["8d6"]}, 0, "d6"),
        ({"action": "attack", "damage": ["1"]}, 0, "d4"),
        ({"action": "attack", "damage": ["1d2"], "bonus": True}, 0, "d6"),
        ({"action": "attack", "damage": ["1d6"], "bonus": True}, 0, "d8"),
        ({"action": "attack", "damage": ["1d8"], "object": True}, 0, "d10"),
        ({"action": "attack", "damage": ["1d12"]}, -1, "d8"),
        ({"action": "attack", "damage": ["1d10"], "bonus": True}, -1, "d10"),
        ({"action": "attack", "damage": ["1d4"], "bonus": True}, -1, "d4"),
        ({"action": "cantrip", "damage": ["1d12"]}, 0, "d6"),
        ({"action": "spell"}, 0, "d8"),
        ({"action": "upcast"}, 0, "d10"),
        *(({"action": name}, 0, "d8") for name in ("dash", "disengage", "dodge", "help", "hide", "search", "use")),
        ({"action": "dash"}, -1, "d6"),
        ({"action": "other"}, 0, "d8"),
        ({"action": "other", "die": "d4", "bonus": True}, 0, "d6"),
        ({}, 0, "any"),
        ({"action": "attack"}, 0, "any"),
    ],
)
def test_the_recovery_die(act, steps, die):
    table = Table("recovery").open(A=(1, {"size": "large", "steps": steps}))
    assert table.do("act", "A", **act)["A"]["die"] == die


def test_only_a_d10_shows_zero_and_no_die_shows_more_than_its_sides():
    table = Table("recovery").do("add", "A").do("add", "Giant", size="huge")
    assert [table.refusal("roll", "A", value=value) for value in (0, 7, -1)] == ["cannot_show"] * 3
    assert table.do("roll", "A", value=6).do("roll", "Giant", value=0).do("begin")["Giant"]["counter"] == 10


def test_a_ready_turns_own_steps_apply_when_it_triggers():
    table = Table("recovery").open(A=1, B=2).do("act", "A", action="ready", bonus=True)
    assert table["A"]["die"] is None
    assert table.refusal("roll", "A", value=1) == "roll_not_due"
    assert table.do("trigger", "A", action="cantrip")["A"]["die"] == "d8"
    assert table.turn == (2, ["B"])
    assert table.refusal("trigger", "A", action="cantrip") == "not_readied"


def test_an_untriggered_ready_is_phase_one_with_no_roll():
    table = Table("recovery").open(A=(4, {"steps": 1})).do("act", "A", action="ready", bonus=True).do("end")
    assert table.refusal("trigger", "A") == "round_closed"
    assert table.do("begin").turn == (1, ["A"])


def test_a_change_counts_from_the_next_die_that_falls_due():
    table = Table("recovery").do("add", "A").do("change", "A", size="huge")
    assert table["A"]["die"] == "d6"
    table.do("roll", "A", value=1).do("begin").do("act", "A", action="dash").do("change", "A", steps=-1)
    assert table["A"]["die"] == "d10"
    assert table.do("end").do("roll", "A", value=9).do("begin").do("act", "A", action="dash")["A"]["die"] == "d8"


def test_a_group_rolls_the_largest_of_its_members_dice():
    table = Table("recovery").do("add", "Rat", size="tiny", group="Pack").do("add", "Bear", size="large", group="Pack")
    assert (table["Rat"]["die"], table["Bear"]["die"]) == ("d8", "d8")
    table.do("roll", "Rat", value=7).do("begin").do("act", "Rat", action="upcast")
    assert (table.turn, table["Rat"]["die"]) == ((7, ["Bear"]), None)
    assert table.do("act", "Bear", action="cantrip")["Bear"]["die"] == "d10"


def test_a_reinforcement_takes_its_groups_counter():
    table = Table("recovery").open(A=1, G1=(4, {"group": "G"})).do("add", "G2", group="G")
    assert (table["G2"]["counter"], table["G2"]["die"]) == (4, None)


def test_a_split_member_keeps_its_turn_and_then_rolls_alone():
    table = Table("recovery").do("add", "G1", group="G").open(G2=(4, {"group": "G"})).do("change", "G2", group="")
    table.do("act", "G1", action="upcast").do("act", "G2", action="cantrip")
    assert (table["G1"]["die"], table["G2"]["die"]) == ("d10", "d6")


def test_the_base_system_has_none_of_the_further_rules():
    table = Table("recovery").open(A=1, B=5).do("hit", "B", damage="1d12")
    assert (table["B"]["counter"], table["B"]["recovering"]) == (5, False)
    assert table.refusal("act", "A", action="attack", damage=["1d8"], restrain="d4") == "no_restraint"
