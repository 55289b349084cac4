import pytest

from kiosk.model import intents
from kiosk.store.party import load_party
from kiosk.text import say

BLUE, GREEN = (200, 60, 40), (40, 180, 40)


def named_round(game):
    game.add("Ardric", "Wolf")
    dice = game.put(2, 100, "d6"), game.put(5, 900, "d6", colour=BLUE)
    game.keys("1 1 E")
    return dice


def finish(game, dice):
    for die in dice:
        game.lift(die)
    game.keys("E" * len(dice))


def test_the_kiosk_asks_when_the_count_drops(start):
    game = start()
    dice = [game.put(value, 200 * value) for value in (1, 2, 3)]
    game.keys("E")
    finish(game, dice)
    game.put(4, 200), game.put(5, 400)
    assert say(game.view.count, "en") == "2 counters; last round 3"
    game.keys("E")
    assert (game.view.stage, game.view.questions[0].id) == ("counters", "short")
    game.keys("2 6 E")
    assert game.counters == [4, 5, 6]


def test_a_question_about_the_count_is_dropped_when_the_die_arrives(start):
    game = start()
    game.add("Ardric", "Wolf")
    game.keys("3 E")
    assert say(game.view.menu.text, "en") == "No counter for Wolf"
    game.put(4, 400, "d6")
    assert all(question.id != "short" for question in game.view.questions)


def test_owners_are_said_once_and_kept(start):
    game = start()
    finish(game, named_round(game))
    wolf, ardric = game.put(1, 950, "d8", colour=BLUE), game.put(3, 60, "d4")
    assert (game.mark(wolf).owner, game.mark(ardric).owner, game.view.questions) == ("Wolf", "Ardric", ())


def test_two_owners_too_close_to_call_are_asked_about(start):
    game = start()
    game.add("Ardric", "Wolf")
    dice = game.put(2, 100, "d6"), game.put(5, 170, "d6")
    game.keys("1 1 E")
    finish(game, dice)
    game.put(1, 105), game.put(3, 165)
    assert [say(option, "en") for option in game.view.menu.options[:2]] == ["Ardric", "Wolf"]


def test_names_are_never_needed_to_move_on(start):
    game = start()
    game.add("Ardric", "Wolf")
    game.put(2, 100), game.put(5, 900)
    game.choose("Play without names")
    game.keys("E")
    assert game.counters == [2, 5]


def test_a_correction_holds_until_the_face_changes(start):
    game = start()
    die = game.put(6, 100, "d10")
    game.send(intents.Correct(die, 9))
    game.change(die, placed_at=game.now + 1)
    assert game.mark(die).value == 9
    game.change(die, face=999)
    assert game.mark(die).value == 6


def test_a_hidden_monster_leaves_no_trace_for_the_players(start):
    game = start()
    game.add("Ardric")
    game.add("Lurker", hidden=True)
    views = [game.view]
    for key in "3EM4XEE":
        game.keys(key)
        views.append(game.view)
    assert any(view.track.entry("Lurker").status == "acting" for view in views)
    assert all("Lurker" not in repr(view.for_players()) for view in views)
    assert say(views[1].count, "en") == "Counters: 1"


def test_an_undone_lift_does_not_come_back(start):
    game = start(lift="ends-turn")
    ardric, _ = named_round(game)
    game.lift(ardric)
    assert game.acting == ["Wolf"]
    game.keys("Z")
    game.put(9, 1500)
    assert game.acting == ["Ardric"]


def test_a_key_that_crosses_with_a_lift_does_not_skip_a_turn(start):
    game = start(lift="ends-turn")
    ardric, _ = named_round(game)
    game.lift(ardric)
    game.keys("E")
    assert game.acting == ["Wolf"]


def test_a_counter_lifted_long_before_its_turn_does_not_end_it(start):
    game = start(lift="ends-turn")
    _, wolf = named_round(game)
    game.lift(wolf)
    game.now += 30
    game.keys("E")
    assert game.acting == ["Wolf"]


def test_camera_noise_does_not_make_a_screen_stale_but_a_new_value_does(start):
    game = start()
    inbox, die = game.session.inbox, game.put(6, 100)
    seen = game.view
    game.change(die, presence="covered", left_at=game.now)
    game.put(12, 900, "d20")
    assert (game.view.revision, game.view.proposal) == (seen.revision, seen.proposal)
    game.put(3, 500)
    stale = inbox.submit(intents.Confirm(), seen.revision, seen.proposal)
    taps = [inbox.submit(intents.Confirm(), game.view.revision, game.view.proposal) for _ in range(2)]
    game.session.pump()
    assert [future.result().status for future in (stale, *taps)] == ["stale", "done", "stale"]


def test_a_refusal_on_the_phone_is_not_told_on_the_map(start):
    game = start()
    game.keys("35 E")
    outcome = game.session.inbox.submit(intents.Do(({"do": "end"},)))
    game.session.pump()
    assert (outcome.result().status, outcome.result().can_override) == ("refused", True)
    assert (game.view.notices, game.view.menu) == ((), None)


def test_after_a_restart_the_round_goes_on_and_finds_its_dice(start, home):
    game = start(folder=home)
    named_round(game)
    game.session.store.close()
    game = start(folder=home)
    game.put(5, 900, "d6", brought=False)
    (found,) = (mark for mark in game.view.marks if mark.kind)
    assert (game.acting, found.owner, game.view.can_undo) == (["Ardric"], "Wolf", True)


def test_the_party_is_saved_and_joins_a_new_fight(start, home):
    game = start()
    game.add("Ardric", "Wolf")
    game.send(intents.SaveParty(("Ardric",)))
    assert [member.name for member in load_party(home)] == ["Ardric"]
    game.send(intents.NewFight("tabletop", commands=({"do": "add", "name": "Ogre"},)))
    assert [entry.name for entry in game.view.track.entries] == ["Ardric", "Ogre"]


def test_a_caster_chooses_its_pool_with_the_roll(start):
    game = start("action-points")
    game.add("Mage", ap=5, mental=12)
    game.send(intents.SetPool("Mage", "mental"))
    game.keys("3 E")
    assert game.counters == [15]


@pytest.mark.parametrize(
    ("intent", "key"),
    [
        (intents.Correct(77, 3), "refused.gone"),
        (intents.AddDie(value=11), "refused.value"),
        (intents.AddDie(value=2, owner="nobody"), "refused.not_due"),
        (intents.Answer("short", 0), "refused.answered"),
        (intents.Confirm(), "refused.no_counters"),
        (intents.SetZones(()), "refused.no_camera"),
        (intents.Do(({"do": "undo"},)), "plain"),
        (intents.NewFight("chess"), "plain"),
    ],
)
def test_bad_intents_are_refused_and_change_nothing(start, intent, key):
    game = start()
    revision = game.view.revision
    assert (game.send(intent).reason.key, game.view.revision) == (key, revision)
