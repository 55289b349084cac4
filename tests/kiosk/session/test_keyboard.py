"""Every system, played from the keys alone."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kiosk.model import intents
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.text import say


def test_recovery_needs_no_camera_and_no_names(start):
    game = start()
    game.keys("703 E")
    assert game.counters == [3, 7, 10]
    phases = []
    while game.view.stage == "play":
        phases.append(game.view.track.now)
        game.keys("E")
    assert phases == ["3", "7", "10"]
    assert (game.view.stage, game.view.marks) == ("counters", ())


def test_named_rolls_are_typed_in_the_order_prompted(start):
    game = start()
    game.add("Ardric", "Wolf")
    assert say(game.view.prompt, "en") == "Ardric: type the roll"
    game.keys("52 E")
    assert game.acting == ["Wolf"]


def test_tabletop_totals_are_typed_in_full_and_the_order_stands(start):
    game = start("tabletop")
    game.keys("23E 1-E 8E E")
    assert game.counters == [-1, 8, 23]
    game.keys("EEE")
    assert (game.view.stage, game.view.track.round, game.view.track.now) == ("play", 2, "23")


def test_tabletop_with_reroll_calls_for_new_counters(start):
    game = start("tabletop", reroll=True)
    game.keys("12E 5E E EE")
    assert game.view.stage == "counters"


def test_action_points_asks_for_base_points_once_then_takes_costs(start):
    game = start("action-points")
    game.keys("61 E 13E 14E")
    assert game.counters == [15, 19]
    game.keys("4E")
    assert game.counters == [15, 15]
    game.keys("EE")
    assert game.view.stage == "round-end"
    assert [landing.tick for landing in game.view.track.summary] == ["15"]
    game.keys("E 23 E")
    assert game.counters == [15, 17]


def test_naming_an_action_sets_the_next_die(start):
    game = start("recovery-full")
    game.add("Ardric", "Wolf")
    game.keys("12 E")
    game.send(intents.OpenMenu("action"))
    game.choose("Bonus action", "Cantrip")
    assert game.view.track.entry("Ardric").die == "d8"


def test_plus_knocks_the_selected_counter_back(start):
    game = start("recovery-full")
    game.keys("14 E >> +")
    assert game.counters == [1, 5]


def test_the_first_doubtful_die_is_selected_and_the_next_follows(start):
    game = start()
    game.put(2, 100)
    first, second = game.put(6, 300, sure=False), game.put(None, 500, sure=False)
    assert game.view.selected == first
    game.keys("0")
    assert (game.mark(first).value, game.mark(first).doubt, game.view.selected) == (10, None, second)
    assert game.keys("E").reason.key == "refused.no_value"
    game.keys("4 5 E")
    assert game.counters == [2, 5, 10]


def test_a_clicker_can_correct_a_die(start):
    game = start()
    die = game.put(6, 100, sure=False)
    game.keys("M E E >> E")
    assert game.mark(die).value == 3


def test_undo_takes_back_edits_and_commands_in_order(start):
    game = start()
    die = game.put(6, 100)
    game.keys("> 3 E ZZ")
    assert (game.view.stage, game.mark(die).value, game.view.can_undo) == ("counters", 6, False)
    game.keys("YY")
    assert game.counters == [3]


def test_back_returns_to_the_turn_before_whatever_was_done_since(start):
    game = start()
    game.keys("15 E E")
    game.do({"do": "effect", "label": "Fog", "duration": "2 rounds"})
    game.keys("B")
    assert (game.view.track.now, game.view.track.effects) == ("1", ())


def test_a_missed_counter_joins_in_mid_round(start):
    game = start()
    game.keys("5 E + 7E")
    assert game.counters == [5, 7]


def test_fights_are_started_and_resumed_from_the_menu(start):
    game = start()
    game.keys("35 E M")
    game.choose("Fight", "New fight", "Action points", "Clock", "Start")
    assert (game.view.rules, game.session.store.fight.options.clock) == ("action-points", "continuous")
    game.keys("M")
    game.choose("Fight", "Resume", "Recovery time, round 1")
    assert game.counters == [3, 5]


def test_a_refusal_that_can_be_overridden_is_offered(start):
    game = start()
    game.keys("35 E")
    game.send(intents.Do(({"do": "end"},)))
    game.choose("Do it anyway")
    assert game.view.stage == "counters"


@pytest.mark.parametrize("rules", SYSTEM_OPTIONS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(keys=st.text("EEEMM0112233445566789+-><ZYBX", min_size=25, max_size=40), named=st.booleans())
def test_any_keys_leave_a_view_that_can_be_put_into_words(start, rules, keys, named):
    game = start(rules)
    if named:
        game.add("Ardric", "Wolf", **({"ap": 8} if rules == "action-points" else {}))
    game.put(3, 100, "d20" if rules == "tabletop" else "d6", sure=False)
    for key in keys:
        game.keys(key)
        view = game.view
        texts = [view.prompt, *(notice.text for notice in view.notices), *(mark.label for mark in view.marks)]
        texts += [view.menu.text, *view.menu.options] if view.menu else []
        assert all(say(text, language) for text in texts for language in ("en", "ru"))
