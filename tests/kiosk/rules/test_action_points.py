from kiosk.rules.tracks import track
from tests.kiosk.rules.playing import Table

MAGE = {"ap": 4, "mental": 15}


def barrel(options=None, **totals):
    """Everybody rolls 1, for the total given."""
    table = Table("action-points", **options or {})
    return table.open(**{name: (1, {"ap": total - 1}) for name, total in totals.items()})


def steps(*actions):
    return [{"label": label, "cost": cost} for label, cost in actions]


def stave(table, name, gm=True):
    return next(stave for stave in track(table.fight, gm).barrel.staves if stave.id == table.id(name))


def test_chains_play_the_werewolf_round_and_the_dodge_lands_too_late():
    table = barrel(Anastas=19, Werewolf=15, Dobrynya=12)
    table.do("chain", "Anastas", actions=steps(("shot", 4), ("shot", 4), ("dodge", 2), ("shot", 4)), repeat=True)
    assert table.turn == (15, ["Werewolf"])
    table.do("chain", "Werewolf", actions=steps(("leap", 5), ("claw", 3)), repeat=True)
    assert table.do("chain", "Dobrynya", actions=steps(("burst", 6)), repeat=True).turn == (1, ["Anastas", "Werewolf"])
    table.do("pass", "Anastas").do("pass", "Werewolf")
    lands = {name: [int(bar.lands) for bar in stave(table, name).bars] for name in table.state["combatants"]}
    assert lands == {"Anastas": [15, 11, 9, 5, 1], "Werewolf": [10, 7, 4, 1], "Dobrynya": [6, 0]}
    dodge, leap = stave(table, "Anastas").bars[2], stave(table, "Werewolf").bars[0]
    assert dodge.left < leap.right < dodge.right


def test_an_action_lands_only_when_the_clock_reaches_it():
    table = barrel(A=10, B=8).do("act", "A", label="slow", cost=5)
    assert table.state["landed"] == []
    assert table.do("act", "B", label="quick", cost=3).state["landed"] == [[5, "A", "slow"], [5, "B", "quick"]]


def test_declarations_on_one_tick_are_secret_until_all_are_in():
    cheap, dear = (barrel(A=10, B=10, C=5).do("act", "A", label="x", cost=cost) for cost in (1, 30))
    assert track(cheap.fight, gm=False) == track(dear.fight, gm=False)
    assert stave(cheap, "A").bars[0].secret
    assert stave(cheap.do("act", "B", cost=2), "A", gm=False).bars[0].cost == 1


def test_unspent_points_are_lost_and_turns_left_keep_the_round_open():
    table = barrel(A=10)
    assert table.refusal("end") == "turns_left"
    assert table.do("pass", "A").turn == (0, [])
    assert table.do("end").turn == (None, [])
    assert table.do("roll", "A", value=2).do("begin")["A"]["counter"] == 11


def test_aim_spends_what_is_left_and_marks_the_next_action():
    table = barrel(A=10).do("act", "A", cost=3).do("act", "A", action="aim")
    assert (table["A"]["counter"], table.state["landed"][-1], table.entry("A").aiming) == (0, [0, "A", "aim"], True)
    table.do("end").do("roll", "A", value=1).do("begin").do("act", "A", label="shot", cost=4)
    assert stave(table, "A").bars[0].aimed and not table.entry("A").aiming


def test_a_shortfall_runs_on_and_keeps_its_pool():
    table = Table("action-points").seat("Mage", 5, "mental", **MAGE).do("begin")
    table.do("act", "Mage", label="storm", cost=40).do("end")
    assert table.refusal("roll", "Mage", value=5, pool="physical") == "keeps_pool"
    table.do("roll", "Mage", value=5).do("begin")
    assert (table.turn, table.state["landed"]) == ((0, []), [[0, "Mage", "storm"]])
    assert table.do("end").do("roll", "Mage", value=1).do("begin")["Mage"]["counter"] == 5


def test_cancelling_clears_the_shortfall_and_refunds_nothing():
    table = barrel(A=10, B=5).do("act", "A", cost=25).do("cancel", "A")
    assert table["A"]["counter"] == 0
    table.finish_round().do("roll", "A", value=1).do("roll", "B", value=1).do("begin")
    assert (table["A"]["counter"], table.state["landed"]) == (10, [])
    assert table.do("act", "A", cost=8).do("cancel", "A")["A"]["counter"] == 2


def test_wounds_count_from_the_next_round_and_a_total_is_at_least_one():
    table = barrel(A=10).do("change", "A", ap=-7)
    assert table["A"]["counter"] == 10
    assert table.finish_round().do("roll", "A", value=2).do("begin")["A"]["counter"] == 1


def test_the_pool_is_chosen_with_the_roll():
    table = Table("action-points").do("add", "Brute", ap=5)
    assert table.refusal("roll", "Brute", value=1, pool="mental") == "no_mental"
    table.do("roll", "Brute", value=1).seat("Mage", 6, **MAGE).do("begin")
    assert table.refusal("act", "Mage", cost=1, pool="mental") == "mixing"


def test_a_mixed_cost_is_rounded_up_by_this_rounds_totals():
    table = Table("action-points", mixed=True).seat("Mage", 6, **MAGE).do("begin").do("change", "Mage", ap=1)
    assert table.do("act", "Mage", cost=5, pool="mental")["Mage"]["counter"] == 10 - 3  # 5 x 10 / 21


def test_a_named_cost_is_typed_once():
    table = barrel(A=10).do("act", "A", label="Shot", cost=4)
    assert table.do("act", "A", label="shot")["A"]["counter"] == 2
    assert table.refusal("act", "A", label="leap") == "no_cost"


def test_what_has_landed_outlives_its_owner_and_the_rest_does_not():
    table = barrel(A=10, B=6).do("act", "A", label="jab", cost=2).do("act", "A", label="leap", cost=5)
    assert table.do("remove", "A").do("pass", "B").state["landed"] == [[8, "A", "jab"]]


def test_a_late_joiner_acts_from_its_total_unless_the_clock_is_below_it():
    table = barrel(A=10).seat("Slow", 1, ap=5).seat("Fast", 6, ap=9)
    assert (table["Slow"]["counter"], table["Fast"]["counter"]) == (6, None)
    table.finish_round()
    assert table["Fast"]["die"] is None
    assert table.do("roll", "A", value=1).do("roll", "Slow", value=1).do("begin").turn == (15, ["Fast"])


def test_the_gm_may_drop_the_clock():
    table = barrel(A=10, B=5).do("act", "A", cost=30).do("drop")
    assert table.turn == (None, [])
    assert table.do("roll", "A", value=1).do("roll", "B", value=1).do("begin")["A"]["counter"] == 10


def test_a_corrected_d6_shifts_what_it_paid_for():
    table = barrel(A=10, B=5).do("act", "A", label="leap", cost=7).do("correct", "A", value=4)
    assert (table.turn, table.state["landed"]) == ((6, ["A"]), [[6, "A", "leap"]])


def test_the_surprised_lose_the_rounds_points():
    table = Table("action-points").open(A=(1, {"ap": 9, "surprised": True}), B=(1, {"ap": 4}))
    assert (table.turn, table["A"]["counter"]) == ((5, ["B"]), 0)


def test_a_lair_acts_once_at_its_tick():
    table = Table("action-points").do("add", "Lair", lair=6).open(A=(1, {"ap": 9})).do("act", "A", cost=7)
    assert table.turn == (6, ["Lair"])
    assert table.do("act", "Lair", label="tremor").turn == (3, ["A"])
    assert [6, "Lair", "tremor"] in table.state["landed"]


def test_the_continuous_clock_counts_up_and_has_no_rounds():
    table = barrel({"clock": "continuous"}, A=10, B=7).do("effect", "A", label="Bless", duration="3 rounds")
    assert (table.turn, table["B"]["counter"]) == ((0, ["A"]), 3)
    assert table.do("act", "A", label="dig", cost=25).do("act", "B", cost=30).turn == (25, ["A"])
    assert table["A"] == {"counter": 25, "die": None, "recovering": False, "delayed": False, "effects": {"Bless": 1}}
    assert table.refusal("end") == "no_rounds"
    assert table.seat("C", 1, ap=7)["C"]["counter"] == 27
    assert table.do("cancel", "B").turn == (25, ["A", "B"])


def test_repeating_chains_cannot_run_away_on_the_continuous_clock():
    table = barrel({"clock": "continuous"}, A=5, B=5).do("act", "B", cost=99_999)
    table.do("chain", "A", actions=steps(("jab", 1)), repeat=True)
    assert table.turn == (1000, ["A"])
    assert len(table.state["landed"]) == 300


def test_the_scaled_clock_orders_by_exact_fractions():
    table = barrel({"clock": "scaled"}, A=30, B=10).do("act", "B", cost=3)
    for _ in range(3):
        table.do("act", "A", cost=3)
    assert (table.turn, table["B"]["counter"]) == ((0.3, ["A", "B"]), 7)
    table.do("act", "A", label="last", cost=21).do("act", "B", label="long", cost=12)
    assert (table.turn, table.state["landed"][-1]) == ((None, []), [1, "A", "last"])
    table.do("end").do("roll", "A", value=1).do("roll", "B", value=1).do("begin").do("pass", "A")
    assert (table.turn, table.state["landed"]) == ((0.5, ["B"]), [[0.5, "B", "long"]])
