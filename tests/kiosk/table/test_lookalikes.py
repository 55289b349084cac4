"""A counter is not lifted, and does not become another, because two dice show the same number."""

from dataclasses import replace

import cv2
import pytest

from kiosk.model import intents
from kiosk.sim.world import Piece
from kiosk.table import faint
from kiosk.table.cells import density
from kiosk.table.dice import MOST_LOOKS
from kiosk.table.scenery import Scenery
from vision.reader import Reader

BLUE = 13


def a_round(table, second_value=5, **options):
    scene = table(lift="ends-turn", **options)
    first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", second_value, 100, look=BLUE)
    scene.wait(0.5)
    scene.next()
    assert scene.counters == [2, second_value]
    return scene, first, second


def test_a_carried_counter_is_followed_though_the_light_gives_it_another_colour(table):
    scene, first, _ = a_round(table)

    def carry():
        yield from scene.do.take(scene.hand, first)
        yield from scene.do.reach(scene.hand, (-20, -100))
        first.look = BLUE
        scene.world.put(first, (-20, -100))

    scene.by_hand(carry())
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_a_carried_counter_is_followed_though_it_was_not_seen_to_arrive(table, monkeypatch):
    scene, first, _ = a_round(table)
    monkeypatch.setattr(Scenery, "origin", lambda *given, **named: False)
    scene.carry([first], (-20, -100))
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_a_d20_that_lands_where_a_counter_lay_and_shows_its_number_is_not_the_counter(table):
    scene, first, _ = a_round(table)
    scene.world.put(first, (-60, -100))
    scene.lift(scene.put("d20", 2, -147))
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


@pytest.mark.parametrize("cocked", [False, True])
def test_a_d20_rolled_by_the_hand_that_lifted_a_counter_is_not_the_counter(table, cocked):
    scene = table(lift="ends-turn")
    first, _ = scene.put("d8", 2, -150, settle=False, cocked=cocked), scene.put("d8", 5, 100, look=BLUE)
    scene.send(intents.Correct(scene.mark(first).id, 2), intents.Next())
    rolled = Piece(first.look, "d20", 2)

    def lift_and_roll():
        yield from scene.do.take(scene.hand, first)
        yield from scene.do.put(scene.hand, rolled, (-20, -100), (0, 0))

    scene.by_hand(lift_and_roll())
    assert (scene.view.track.now, scene.mark(rolled).role) == ("5", "other")


def test_a_misread_counter_that_is_carried_is_not_taken_for_its_lifted_twin(table, monkeypatch):
    scene, read = table(lift="ends-turn"), Reader.read
    place = scene.camera.to_pixels((100, 0))[0]

    def misread(*given, **named):
        found = read(*given, **named)
        return [replace(each, value=7, sure=False) if each.box.centre[0] > place - 50 else each for each in found]

    monkeypatch.setattr(Reader, "read", misread)
    first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", 2, 100)
    scene.send(intents.Correct(scene.mark(second).id, 2), intents.Next())
    owner = scene.mark(second).owner
    scene.lift(first)

    def carry_and_point():
        yield from scene.do.take(scene.hand, second)
        yield from scene.do.put(scene.hand, second, (-20, -20), (0, 0))
        yield from scene.do.reach(scene.hand, (100, -120))
        yield 2.5

    scene.by_hand(carry_and_point())
    assert (scene.mark(second).owner, scene.mark(second).role) == (owner, "acting")


def test_two_counters_with_one_number_keep_their_owners_when_one_takes_the_others_place(table):
    scene, first, second = a_round(table, second_value=2)
    owners = [scene.mark(die).owner for die in (first, second)]

    def change_places():
        yield from scene.do.reach(scene.hand, first.at)
        scene.world.put(second, first.at)
        scene.world.put(first, (-20, -20))

    scene.by_hand(change_places(), then=2)
    assert [scene.mark(die).owner for die in (first, second)] == owners


def test_a_counter_put_under_a_label_beside_its_mini_is_looked_for_before_it_counts_as_lifted(table, monkeypatch):
    scene, first, _ = a_round(table, hardships=["printed"])
    mini = scene.world.put(Piece(11), (-200, -20))
    scene.wait(4)
    tracker, read = scene.kiosk.watcher.tracker, Reader.read
    throw, grid = tracker._throw, tracker.motion.grid
    label = throw.tinted & ~throw.lanes & ~grid.discs([(at, 2 * radius) for at, radius in tracker.register.circles()])
    label &= ~grid.discs([(scene.camera.to_pixels(first.at), 400)])
    x, y = scene.camera.to_table(grid.point(*cv2.minMaxLoc(density(label, tracker.motion.die_cells))[3]))
    # In that light the die is neither read nor seen as a thing, and is too faint for the other searches.
    update = tracker.minis.update
    monkeypatch.setattr(Reader, "read", lambda *given: [each for each in read(*given) if not throw.is_tinted(each.box)])
    spot = grid.discs([(scene.camera.to_pixels((x, y)), 50)])
    monkeypatch.setattr(tracker.minis, "update", lambda due, dice: update(due, dice | spot))
    monkeypatch.setattr(faint, "STRANGE_UNDER_LABEL", 9)
    monkeypatch.setattr("kiosk.table.missing.NEW_PATTERN", 9)

    scene.carry([mini], (x, y - 42))
    scene.carry([first], (x, y))
    scene.wait(1)
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_a_counter_that_changes_nothing_in_the_small_picture_is_found_beside_its_mini(table, monkeypatch):
    scene, first, _ = a_round(table)
    mini = scene.world.put(Piece(11), (-180, -60))
    scene.wait(4)
    tracker = scene.kiosk.watcher.tracker
    spot = tracker.motion.grid.discs([(scene.camera.to_pixels((-10, -100)), 45)])
    divide, bare = tracker.light.divide, tracker.motion.picture.copy()

    def camouflaged(frame):
        picture = divide(frame)
        picture.take(bare, spot)
        return picture

    monkeypatch.setattr(tracker.light, "divide", camouflaged)
    scene.carry([mini, first], (-40, -100))
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


@pytest.mark.parametrize(("within", "phase"), [(256, "2"), (0, "5")])
def test_a_counter_that_left_with_its_mini_is_not_lifted_if_it_could_hide_there(table, monkeypatch, within, phase):
    scene, first, _ = a_round(table)
    mini = scene.world.put(Piece(11), (-180, -60))
    scene.wait(4)
    monkeypatch.setattr("kiosk.table.missing.CAMOUFLAGE", within)
    monkeypatch.setattr("kiosk.table.missing.NEW_PATTERN", 9)

    def move_the_mini_and_keep_the_die():
        yield from scene.do.take(scene.hand, mini)
        yield from scene.do.take(scene.hand, first)
        yield from scene.do.put(scene.hand, mini, (-40, -100), (0, 0))

    scene.by_hand(move_the_mini_and_keep_the_die(), then=10)
    assert scene.view.track.now == phase


def test_a_counter_that_lies_beside_its_place_in_another_light_brings_its_turn_back(table):
    scene, first, _ = a_round(table)
    scene.lift(first)
    assert scene.view.track.now == "5"
    scene.put("d8", 2, -132, look=BLUE)
    assert scene.view.track.now == "2"


@pytest.mark.parametrize(("confidence", "sure"), [(0.92, False), (0.99, True)])
def test_a_washed_out_top_face_needs_more_confidence(table, monkeypatch, confidence, sure):
    scene, read = table(), Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: [replace(each, confidence=confidence) for each in read(*given)])
    monkeypatch.setattr("kiosk.table.appearance.glares", lambda face: True)
    die = scene.put("d8", 2, -150)
    assert (scene.mark(die).doubt is None) == sure


def test_a_doubtful_d20_in_a_carried_counters_old_place_is_not_the_counter(table):
    scene, first, _ = a_round(table)

    def carry_and_roll():
        yield from scene.do.reach(scene.hand, first.at)
        scene.world.put(Piece(first.look, "d20", 15, cocked=True), first.at)
        scene.world.put(first, (-60, -100))

    scene.by_hand(carry_and_roll(), then=2)
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_a_hand_that_is_taken_for_a_doubtful_die_does_not_replace_the_counter_under_it(table, monkeypatch):
    scene, first, _ = a_round(table)
    known = scene.kiosk.watcher.tracker.register.in_sight()
    die = next(each for each in known if each.die.reading.value == 2)
    before, hand = die.die, replace(die.die.reading, kind="d12", value=7, confidence=0.1, sure=False)
    scene.perform(scene.do.reach(scene.hand, first.at))
    monkeypatch.setattr(Reader, "read", lambda *given: [hand])
    scene.wait(3)
    assert (die.die.presence, die.die.face, die.die.reading.value) == ("covered", before.face, 2)


@pytest.mark.parametrize(
    ("aside", "alone", "stage"), [(0, True, "play"), (9, True, "counters"), (0, False, "counters")]
)
def test_next_rounds_roll_does_not_bring_the_last_turn_back(table, aside, alone, stage):
    scene, first, second = a_round(table)
    scene.lift(first)
    scene.lift(second)
    assert scene.view.stage == "counters"
    if not alone:
        scene.world.put(replace(first, value=7), first.at)
    scene.put("d8", 5, 100 + aside, look=BLUE)
    assert scene.view.stage == stage


def test_a_counter_that_is_taken_for_a_mini_at_first_is_found_once_the_hands_have_gone(table, monkeypatch):
    scene, die, read = table(), Piece(BLUE, "d8", 5), Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: read(*given) if scene.kiosk.watcher.table.minis else [])
    scene.by_hand(scene.do.put(scene.hand, die, (-20, -60), (0, 0)), then=2)
    assert (scene.proposed, scene.kiosk.watcher.table.minis) == ([5], ())


def test_a_bit_of_the_map_that_passed_for_a_die_does_not_take_a_counters_identity(table):
    scene = table(lift="ends-turn")
    picture, die = scene.put("d8", 7, 40, look=BLUE), Piece(BLUE, "d8", 2)
    followed = scene.kiosk.watcher.tracker.register.followed[0]
    followed.die = replace(followed.die, brought=False, reading=replace(followed.die.reading, sure=False))
    followed.looks = MOST_LOOKS

    def put_out():
        yield from scene.do.take(scene.hand, picture)
        yield from scene.do.put(scene.hand, die, (-60, -60), (0, 0))

    scene.by_hand(put_out())
    assert scene.mark(die).id != followed.die.id
