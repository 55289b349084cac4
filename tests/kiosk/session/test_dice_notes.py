"""What the GM has said about the dice, and what the camera did, across restarts, phones and mistakes."""

from dataclasses import replace

import numpy as np
import pytest

from kiosk.model import intents
from kiosk.session.actions.dice import NotADie
from kiosk.table.minis import Mini
from kiosk.table.watcher import Table
from kiosk.text import say
from vision.reading import Box

BLUE = (200, 60, 40)
CLOSEUP = {
    "closeup": np.random.default_rng(0).integers(0, 255, (100, 100, 3), np.uint8),
    "closeup_box": Box(25, 25, 50, 50),
}


@pytest.fixture
def restart(start, tmp_path):
    """Gives a kiosk on the stored fight. Its camera finds the dice of the one `before` in another order."""

    def restart(before=None, sees=True, **options):
        if before:
            before.session.store.close()
        game = start(folder=tmp_path / "fights", **options)
        for die in reversed(before.dice.values() if before and sees else []):
            if die.presence == "seen":
                reading = die.reading
                game.put(reading.value, reading.box.x + 2, reading.kind, reading.sure, reading.colour, False)
        return game

    return restart


def shown(game):
    return sorted(
        (mark.box.x // 100 if mark.box else -1, mark.role, mark.value, mark.owner) for mark in game.view.marks
    )


def test_corrected_ignored_and_added_dice_stand_after_each_restart(restart):
    game = restart()
    game.add("Ogre", "Wolf", size="huge")
    wrong, stray, _ = game.put(2, 100, sure=False), game.put(5, 400), game.put(7, 800)
    for intent in (intents.Correct(wrong, 3), intents.Ignore(stray), intents.AddDie(None, 9, owner="Wolf")):
        game.send(intent)
    game.send(intents.Assign(wrong, "Ogre"))
    expected = [
        (-1, "proposed", 9, "Wolf"),
        (1, "proposed", 3, "Ogre"),
        (4, "ignored", 5, None),
        (8, "proposed", 7, None),
    ]
    assert shown(game) == expected
    for _ in range(2):
        game = restart(game)
        assert shown(game) == expected
        game.send(intents.SetPool("Ogre", "physical"))


def test_a_die_rerolled_during_a_restart_loses_its_correction(restart):
    game = restart()
    die = game.put(2, 100)
    game.send(intents.Correct(die, 3))
    game.change(die, reading=replace(game.dice[die].reading, value=6))
    assert shown(restart(game)) == [(1, "proposed", 6, None)]


@pytest.mark.parametrize("sees", [True, False])
def test_nameless_counters_keep_their_labels_after_a_restart(restart, sees):
    game = restart()
    game.put(4, 100), game.put(4, 400, "d6", colour=BLUE)
    game.keys("E")
    game = restart(game, sees)
    assert sorted(say(mark.label, "en").lower() for mark in game.view.marks) == ["blue d6", "red d8"]


def test_owners_of_tied_counters_and_their_habits_survive_a_restart(restart):
    game = restart(lift="ends-turn")
    game.add("Ogre", "Wolf", size="large")
    game.send(intents.Assign(game.put(4, 100), "Ogre")), game.send(intents.Assign(game.put(4, 900), "Wolf"))
    game.keys("E")
    game = restart(game, lift="ends-turn")
    wolfs, ogres = game.dice
    game.lift(wolfs)
    assert game.acting == ["Ogre"]
    game.lift(ogres)
    game = restart(game)
    game.put(2, 940), game.put(6, 130)
    assert (shown(game), game.view.questions) == ([(1, "proposed", 6, "Ogre"), (9, "proposed", 2, "Wolf")], ())


def test_a_counter_left_from_last_round_is_still_amber_after_a_restart(restart):
    game = restart()
    game.put(4, 100)
    game.keys("EE")
    assert [mark.doubt.key for mark in restart(game).view.marks] == ["doubt.stale"]


VERSION_1 = """{"version": 1, "at": 50.0, "without_names": false, "last_mark": -1, "minis": [], "dice": [],
"habits": {}, "rounds": {"1": {"opened_at": -Infinity, "edits": {"added": {"-1": [null, 7, "d8"]}}}}}"""


@pytest.mark.parametrize(
    ("notes", "values"), [(VERSION_1, [7]), (VERSION_1.replace(": 1,", ": 2,"), []), (VERSION_1[:60], []), ("[]", [])]
)
def test_stored_notes_open_and_unreadable_ones_stop_nothing(restart, notes, values):
    game = restart()
    game.session.store.keep_notes(notes)
    assert [mark.value for mark in restart(game).view.marks] == values


@pytest.mark.parametrize("gesture", [intents.Ignore(1), intents.SetZones((Box(0, 0, 300, 300),))])
def test_the_second_of_two_phones_is_refused(start, gesture):
    game = start()
    die, revision = game.put(4, 100), game.view.revision
    outcomes = [game.session.inbox.submit(gesture, revision) for _ in range(2)]
    game.session.pump()
    assert ([each.result().status for each in outcomes], game.mark(die).role) == (["done", "stale"], "ignored")


def test_a_value_that_the_die_cannot_show_stays_amber_and_in_mid_round_needs_an_override(start):
    game = start()
    game.add("Ardric", size="medium")
    die = game.put(4, 100, "d6")
    game.send(intents.Assign(die, "Ardric")), game.send(intents.Correct(die, 9))
    assert game.mark(die).doubt.key == "doubt.impossible"
    game.send(intents.Correct(die, 4)), game.send(intents.Confirm())
    outcome = game.send(intents.Correct(die, 9))
    assert (outcome.status, outcome.can_override, game.counters) == ("refused", True, [4])


def test_no_die_is_ringed_between_fights(start):
    game = start()
    game.put(4, 100)
    game.keys("E")
    game.do({"do": "finish"})
    game.put(5, 400)
    assert (game.view.marks, game.view.questions) == ((), ())


def test_only_a_doubtful_thing_that_stays_ignored_becomes_a_lesson(start):
    game = start()
    _, spare, token, slip = (
        game.put(4, 100),
        game.put(5, 300),
        game.put(1, 500, sure=False),
        game.put(2, 700, sure=False),
    )
    for id in (spare, token, slip):
        game.change(id, **CLOSEUP)
        game.send(intents.Ignore(id))
    game.keys("Z")
    game.send(intents.Confirm())
    game.session.teacher.wait()
    assert [lesson.source for lesson in game.session.lessons.all()] == ["ignore"]


def test_a_token_that_passes_for_a_sure_die_can_be_taught(start):
    game = start()
    token = game.put(5, 300)
    game.change(token, **CLOSEUP)
    game.send(NotADie(token))
    assert (game.mark(token).role, [lesson.source for lesson in game.session.lessons.all()]) == ("ignored", ["ignore"])


class TestACounterTakenForLifted:
    @pytest.fixture
    def game(self, start):
        game = start(lift="ends-turn")
        game.add("Ogre", "Wolf", size="large")
        game.first, game.second = game.put(2, 100), game.put(5, 900)
        game.send(intents.Assign(game.first, "Ogre")), game.send(intents.Assign(game.second, "Wolf"))
        game.keys("E")
        game.lift(game.first)
        assert game.acting == ["Wolf"]
        return game

    def turn_up(self, game, die, x, after, minis=(), **fields):
        game.now += after
        reading = replace(game.dice[die].reading, box=Box(x, 100, 50, 50))
        game.dice[die] = replace(game.dice[die], presence="seen", placed_at=game.now, reading=reading, **fields)
        game.session.see(Table(tuple(game.dice.values()), (1920, 1080), minis=minis))

    @pytest.mark.parametrize(("x", "after", "mini"), [(100, 15, False), (500, 1, False), (500, 10, True)])
    def test_gives_the_turn_back_and_can_end_it_again(self, game, x, after, mini):
        self.turn_up(game, game.first, x, after, (Mini(99, (590, 125), 35, game.now),) * mini)
        assert (game.acting, game.view.notices[-1].text.key) == (["Ogre"], "notice.turn_back")
        game.lift(game.first)
        assert game.acting == ["Wolf"]

    def test_is_next_rounds_roll_if_it_comes_late_and_elsewhere(self, game):
        self.turn_up(game, game.first, 500, 10)
        assert game.acting == ["Wolf"]

    def test_gives_nothing_back_with_another_face(self, game):
        self.turn_up(game, game.first, 100, 1, face=999)
        assert game.acting == ["Wolf"]

    def test_gives_nothing_back_once_somebody_has_acted(self, game):
        game.add("Troll")
        self.turn_up(game, game.first, 100, 1)
        assert (game.acting, len(game.view.track.entries)) == (["Wolf"], 3)

    @pytest.mark.parametrize(("x", "after", "stage"), [(900, 1, "play"), (900, 10, "counters"), (800, 1, "counters")])
    def test_opens_the_round_again_only_at_once_and_in_place(self, game, x, after, stage):
        game.lift(game.second)
        self.turn_up(game, game.second, x, after)
        assert game.view.stage == stage
