from tests.kiosk.rules.playing import Table


def test_highest_acts_first_and_any_total_can_be_typed():
    table = Table("tabletop").open(A=0, B=23, C=-1)
    assert table.turn == (23, ["B"])
    assert table.do("act", "B").turn == (0, ["A"])
    assert table.do("act", "A").turn == (-1, ["C"])
    assert table.do("act", "C").turn == (None, [])


def test_the_gm_orders_ties_for_the_whole_fight():
    table = Table("tabletop").open(A=9, B=9).do("order", names=["B", "A"])
    assert table.turn == (9, ["B", "A"])
    assert table.finish_round().do("begin").turn == (9, ["B", "A"])


def test_the_counter_stands_and_no_roll_falls_due():
    table = Table("tabletop").open(A=9, B=3).do("act", "A", action="spell")
    assert (table["A"]["counter"], table["A"]["die"]) == (9, None)
    assert table.refusal("roll", "A", value=4) == "roll_not_due"
    assert table.refusal("act", "A") == "out_of_turn"


def test_with_reroll_the_new_die_waits_aside():
    table = Table("tabletop", reroll=True).open(A=9, B=3).do("act", "A")
    assert (table["A"]["counter"], table["A"]["die"]) == (None, "d20")
    assert table.do("roll", "A", value=2)["A"]["counter"] is None
    assert table.do("act", "B").do("end").refusal("begin") == "roll_missing"
    assert table.do("roll", "B", value=20).do("begin").turn == (20, ["B"])


def test_a_trigger_asks_for_no_second_roll():
    table = Table("tabletop", reroll=True).open(A=9, B=3).do("act", "A", action="ready").do("roll", "A", value=5)
    assert table.do("trigger", "A", action="attack")["A"]["die"] is None


def test_similar_monsters_share_a_counter():
    table = Table("tabletop").do("add", "G1", group="Goblins").do("add", "G2", group="Goblins")
    assert table.do("roll", "goblins", value=12).do("begin").turn == (12, ["G1", "G2"])


def test_a_late_joiner_whose_count_has_passed_starts_next_round():
    table = Table("tabletop").open(A=9).seat("High", 15).seat("Low", 4)
    assert (table["High"]["counter"], table["Low"]["counter"]) == (None, 4)
    assert table.finish_round().do("begin").turn == (15, ["High"])


def test_a_lair_action_keeps_its_count_and_loses_ties():
    table = Table("tabletop", reroll=True).do("add", "Lair", lair=20).open(A=20)
    assert table.turn == (20, ["A", "Lair"])
    table.finish_round()
    assert table["Lair"]["die"] is None
    assert table.do("roll", "A", value=3).do("begin").turn == (20, ["Lair"])


def test_a_standing_counter_can_be_corrected_after_its_turn():
    table = Table("tabletop").open(A=19, B=12).do("act", "A").do("correct", "A", value=9)
    assert table.do("act", "B").turn == (None, [])
    assert table.do("end").do("begin").turn == (12, ["B"])
