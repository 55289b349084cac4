"""Rolls that are typed or left to the kiosk: impossible ones, ties, and those of latecomers and the hidden."""

import pytest

from kiosk.model import intents
from kiosk.text import say
from tests.kiosk.session.keys import about, entry, options, skirmish, title


def test_9_for_a_d6_is_refused_with_an_override_at_counters_out(start):
    game = start()
    game.add("Ardric")
    game.keys("9")
    assert (title(game), options(game)[:2]) == ("A d6 cannot show 9", ["Leave it", "Do it anyway"])
    game.keys("E")
    assert game.view.marks == ()
    game.keys("9 2 E")
    assert game.counters == [9]


def test_9_for_a_nameless_d6_that_the_camera_is_sure_of_is_refused(start):
    game = start()
    die = game.put(3, 100, "d6")
    game.keys("> 9")
    assert (title(game), game.mark(die).value) == ("A d6 cannot show 9", 3)


def test_9_for_a_d6_is_refused_with_an_override_in_mid_round(start):
    game = skirmish(start)
    game.keys("> 9")
    assert (title(game), entry(game, "Ardric").counter) == ("Ardric rolls a d6, which cannot show 9", 1)
    game.keys("2")
    assert entry(game, "Ardric").counter == 9


def test_9_for_a_d6_is_refused_with_an_override_from_the_phone(start):
    game = skirmish(start)
    correct = ({"do": "correct", "id": "Ardric", "value": 9},)
    refused = game.send(intents.Do(correct))
    assert (refused.status, refused.can_override, entry(game, "Ardric").counter) == ("refused", True, 1)
    game.send(intents.Do(correct, override=True))
    assert entry(game, "Ardric").counter == 9


@pytest.mark.parametrize("typed", ["-1E", "1-E"])
def test_minus_1_stays_minus_1_in_tabletop(start, typed):
    game = start("tabletop")
    game.add("Ardric")
    game.keys(f"{typed} E")
    assert game.counters == [-1]


def test_the_second_of_a_tie_goes_first_for_that_turn_only(start):
    game = start("tabletop")
    game.add("Ardric", "Wolf")
    game.keys("12E 12E E >> E")
    assert game.acting == ["Ardric"]
    game.keys("E")
    assert (game.view.track.round, game.acting) == (2, ["Ardric", "Wolf"])


def test_a_tie_is_reordered_for_good_before_it_is_accepted(start):
    game = start("tabletop")
    game.add("Ardric", "Mirela", "Wolf")
    game.keys("12E 3E 12E")
    about(game, "Wolf", "Earlier")
    game.keys("E EEE")
    assert (game.view.track.round, game.acting) == (2, ["Wolf", "Ardric"])


@pytest.mark.parametrize(
    ("rules", "keys", "rolls"),
    [("recovery", "1 E", {1, 2, 3, 4}), ("tabletop", "1E E", set(range(8, 28)))],
)
def test_the_kiosk_rolls_a_hidden_monsters_own_die_with_its_modifier(start, rules, keys, rolls):
    game = start(rules)
    game.add("Ardric")
    game.add("Imp", size="small", initiative=7, hidden=True)
    seen = set()
    for end in (min, max):
        game.session.context.chance.randint = end
        game.keys(keys if not seen else "Z E")
        seen.add(entry(game, "Imp").counter)
    assert seen == {min(rolls), max(rolls)}


@pytest.mark.parametrize(("roll", "acts"), [(6, True), (5, True), (4, False)])
def test_the_round_waits_for_a_latecomers_roll(start, roll, acts):
    game = skirmish(start)
    game.add("Wolf")
    assert say(game.view.prompt, "en").startswith("Wolf joins: type its d6")
    game.keys("EEE")
    assert game.view.stage == "round-end"
    game.keys(str(roll))
    assert (game.acting, entry(game, "Wolf").rolled) == ((["Wolf"], None) if acts else ([], roll))


def test_a_latecomers_roll_is_typed_before_any_cost(start):
    game = start("action-points")
    game.add("Anastas", ap=13)
    game.keys("6 E")
    game.add("Wolf", ap=9)
    game.keys("2 4E")
    assert game.counters == [11, 15]


def test_one_who_was_left_out_does_not_hold_the_round(start):
    game = start()
    game.add("Ardric", "Absent")
    game.keys("3 E 1 E")
    assert game.view.stage == "counters"


def test_a_hidden_latecomer_is_rolled_for_once_the_gm_moves_on(start):
    game = skirmish(start)
    game.add("Ghost", hidden=True)
    game.session.context.chance.randint = max
    assert "Ghost" not in say(game.view.for_players().prompt, "en")
    game.keys("E")
    assert entry(game, "Ghost").counter == 6


def test_a_hidden_monsters_cost_can_be_typed(start):
    game = start("action-points")
    game.add("Anastas", ap=5)
    game.add("Ghost", ap=20, hidden=True)
    game.session.context.chance.randint = min
    game.keys("1 E 4E")
    assert entry(game, "Ghost").counter in range(17, 23)
    assert [action.cost for action in game.session.store.fight.actions] == [4]
