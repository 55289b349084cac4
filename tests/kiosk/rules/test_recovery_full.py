import pytest

from kiosk.rules.offers import choices, knockable
from tests.kiosk.rules.playing import Table

HUGE = {"size": "huge"}


def full(**options):
    return Table("recovery-full", **options)


def test_effects_drop_at_every_rounds_end_and_end_at_one():
    table = full().open(A=1).do("effect", "A", label="Bless", duration="1 minute")
    counts = []
    for _ in range(3):
        counts.append(table.finish_round()["A"]["effects"].get("Bless"))
        table.do("roll", "A", value=1).do("begin")
    assert counts == [2, 1, None]


def test_recovering_lasts_from_the_rounds_start_until_ones_own_phase():
    table = full().seat("A", 3).seat("B", 4)
    assert not table["B"]["recovering"]
    assert (table.do("begin")["A"]["recovering"], table["B"]["recovering"]) == (False, True)
    assert (table.do("act", "A")["A"]["recovering"], table["B"]["recovering"]) == (False, False)


@pytest.mark.parametrize(
    ("size", "damage", "moves"),
    [("medium", "1d8", True), ("medium", "3d6+9", False), ("small", "1d6", True), ("tiny", "1d4+9d12", False),
     ("tiny", "20", False), ("tiny", "1d3", False), ("huge", "4d10", False), ("huge", "2d6", True),
     ("gargantuan", "1d12", True)],
)  # fmt: skip
def test_knockback_needs_a_strictly_larger_base_die(size, damage, moves):
    table = full().open(A=1, B=(3, {"size": size}))
    assert (table.id("B") in knockable(table.fight, damage)) == moves
    assert table.do("hit", "B", damage=damage)["B"]["counter"] == 3 + moves


def test_each_hit_counts_and_the_counter_may_exceed_its_die():
    table = full().open(A=1, B=(4, {"size": "small"})).do("hit", "B", damage="1d6").do("hit", "B", damage="1d6")
    assert (table["B"]["counter"], table.entry("B").knocked) == (6, 2)


def test_features_shift_neither_the_comparison_nor_the_delayed_roll():
    table = full().open(A=1, B=(8, {"size": "huge", "steps": -1})).do("hit", "B", damage="1d10")
    assert table["B"]["counter"] == 8
    for _ in range(3):
        table.do("hit", "B", damage="1d12")
    assert table["B"] == {"counter": None, "die": "d10", "recovering": True, "delayed": True, "effects": {}}


def test_the_delayed_lose_the_turn_and_recover_until_the_round_ends():
    table = full().open(B=(10, HUGE)).do("hit", "B", damage="1d12")
    assert table.turn == (None, [])
    assert table.refusal("act", "B") == "out_of_turn"
    assert table.do("hit", "B", damage="1d12").do("roll", "B", value=2)["B"]["recovering"]
    assert (table.do("end")["B"]["delayed"], table["B"]["recovering"]) == (False, False)
    assert table.do("begin").turn == (2, ["B"])


def test_nothing_carries_over_from_a_hit_after_the_turn():
    table = full().open(A=1, B=2).do("act", "A").do("roll", "A", value=3).do("hit", "A", damage="1d12")
    table.do("act", "B").do("end").do("hit", "A", damage="1d12").do("roll", "B", value=9).do("begin")
    assert table["A"]["counter"] == 3


def test_being_active_is_not_being_in_ones_turn():
    table = full().open(A=2, B=2).do("hit", "B", damage="1d8", in_turn=True)
    assert table.turn == (2, ["A", "B"])
    assert table.do("hit", "B", damage="1d8").turn == (2, ["A"])
    assert table["B"]["recovering"]


def test_a_knocked_member_splits_off_until_the_round_ends():
    table = full().do("add", "G1", group="G").open(G2=(3, {"group": "G"})).do("hit", "G2", damage="1d8")
    assert (table["G1"]["counter"], table["G2"]["counter"]) == (3, 4)
    assert table.finish_round().do("roll", "G", value=2).do("begin").turn == (2, ["G1", "G2"])


def test_rider_and_mount_are_knocked_together_by_the_size_of_the_one_hit():
    table = full().seat("Knight", 3).do("add", "Horse", size="large", rider="Knight").open(A=1)
    assert table.do("hit", "Horse", damage="1d8")["Knight"]["counter"] == 3
    assert (table.do("hit", "Knight", damage="1d8")["Knight"]["counter"], table["Horse"]["counter"]) == (4, 4)


def test_knockback_by_hand_needs_no_size():
    table = full().do("counter", value=10, id="die").do("begin").do("hit", id="die", damage="1d12")
    assert table["#1"]["counter"] == 10
    assert table.do("knock", id="die")["#1"]["delayed"]


@pytest.mark.parametrize(
    ("damage", "restrain", "die"),
    [(["1d10+5"], "d6", "d6"), (["2d6+3"], "d8", "d8"), (["2d8+6"], "d6", "d6"), (["1d10", "1d4"], "d6", "d6")],
)
def test_a_restrained_attack_recovers_on_the_lower_die(damage, restrain, die):
    assert full().open(A=1).do("act", "A", action="attack", damage=damage, restrain=restrain)["A"]["die"] == die


def test_a_restrained_hit_knocks_back_by_the_lower_die():
    table = full().open(A=1, B=3).do("hit", "B", damage="2d8+6", restrain="d6")
    assert table["B"]["counter"] == 3
    assert table.do("hit", "B", damage="2d6", restrain="d8")["B"]["counter"] == 4


def test_restraint_is_for_melee_weapons_and_only_lowers():
    table = full().open(A=1)
    assert table.refusal("act", "A", action="attack", damage=["1d8"], ranged=True, restrain="d4") == "not_melee"
    assert table.refusal("act", "A", action="spell", restrain="d4") == "not_melee"
    assert table.refusal("act", "A", action="attack", damage=["1d6"], restrain="d8") == "restrain_up"


def test_presets_show_the_die_and_restrain_only_what_allows_it():
    attacks = [{"label": "Halberd", "damage": "1d10+5"}, {"label": "Bow", "damage": "1d8", "ranged": True}]
    table = full().open(A=(1, {"attacks": attacks}))
    halberd, bow, *_ = choices(table.fight, table.id("A"), bonus=True, restrain="d6")
    assert (halberd.die, halberd.detail, bow.die, bow.detail) == ("d8", "1d6+5", "d10", "1d8")
    assert table.run(halberd.command)["A"]["die"] == "d8"


def test_each_switch_turns_off_its_own_rule():
    table = full(durations=False).open(A=1).do("effect", "A", label="Fly", duration="1 minute")
    assert table["A"]["effects"] == {"Fly": 10}
    assert not full(recovering=False).open(A=1, B=(10, HUGE)).do("hit", "B", damage="1d12")["B"]["recovering"]
    assert full(knockback=False).open(A=1).do("hit", "A", damage="1d12")["A"]["counter"] == 1
    refusal = full(restrained=False).open(A=1).refusal("act", "A", action="attack", damage=["1d8"], restrain="d4")
    assert refusal == "no_restraint"
