"""Printed and projected maps, hands, lamps and shadows, from pixels to the fight's state."""

import cv2
import numpy as np
import pytest

from kiosk.model import intents
from kiosk.sim.people import MAT_COLOURED
from kiosk.sim.printed import printed_map
from kiosk.sim.simulation import MAP_PX_PER_MM, MAP_SIZE
from kiosk.sim.world import Piece
from kiosk.table.cells import density
from kiosk.table.missing import WITH_MINI_S
from vision.reader import Reader
from vision.render.pieces import die_sprite

BAD_LIGHT = ("shadows", "flicker", "exposure", "sway", "dim", "optics")


def two_counters(scene):
    first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.wait(0.5)
    scene.next()
    assert scene.counters == [2, 5]
    return first, second


def test_a_pictured_die_is_never_proposed_and_changing_the_map_moves_no_counter(table):
    scene = table(lift="ends-turn", blank_mat=True, hardships=["optics"])
    picture = printed_map(2, *MAP_SIZE, MAP_PX_PER_MM)
    for x in (660, 760, 860):
        die_sprite("d6", 1 + x % 6, x, 0, MAP_PX_PER_MM).paste(picture, x, 500)
    assert len([each for each in Reader().read(picture[400:600, 560:960], 44) if each.sure]) >= 2
    scene.project_map(picture)
    scene.wait(1)
    assert scene.proposed == []
    first, _ = two_counters(scene)
    marks = scene.view.marks
    for change in ({"do": "pan", "x": 2}, {"do": "cover"}, {"do": "uncover"}):
        scene.send(intents.Do((change,)))
        scene.wait(0.5)
        assert (scene.view.marks, scene.view.questions) == (marks, ())
    scene.lift(first)
    assert scene.view.track.now == "5"


def test_on_a_printed_map_in_bad_light_only_the_lift_ends_the_turn(table):
    scene = table(lift="ends-turn", hardships=("printed", *BAD_LIGHT))
    first, _ = two_counters(scene)
    scene.hand.skin = MAT_COLOURED
    scene.world.lamp = True
    scene.by_hand(scene.do.rest_on(scene.hand, first), then=0.5)
    assert (scene.view.track.now, len(scene.view.marks)) == ("2", 2)
    scene.by_hand(scene.do.take(scene.hand, first), then=0.75)
    assert scene.view.track.now == "5"


def test_a_hand_the_colour_of_the_mat_is_not_the_map(table):
    scene = table(lift="ends-turn")
    first, _ = two_counters(scene)
    x, y = map(round, scene.camera.to_pixels((-150, -100)))
    scene.hand.skin = tuple((np.median(scene.camera.capture().image[y : y + 20, x : x + 20], (0, 1)) * 0.94).tolist())
    scene.perform(scene.do.reach(scene.hand, (first.at[0] - 20, first.at[1] + 35)))
    scene.wait(4)
    assert (scene.view.track.now, scene.mark(first).covered) == ("2", True)


def test_a_counter_that_is_put_back_brings_its_turn_back(table):
    scene = table(lift="ends-turn")
    first, _ = two_counters(scene)
    scene.lift(first)
    assert scene.view.track.now == "5"
    scene.by_hand(scene.do.put(scene.hand, first, first.at, (0, 0)))
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


@pytest.mark.parametrize("kind", ["d20", "d8"])
def test_a_die_rolled_onto_the_spot_that_a_counter_has_just_left_is_not_the_counter(table, kind):
    scene = table(lift="ends-turn")
    first, _ = two_counters(scene)
    scene.world.put(first, (-60, -100))
    rolled = scene.put(kind, 7, -147)
    scene.lift(rolled)
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_an_unread_counter_that_looks_like_a_mini_long_gone_is_not_lifted(table):
    scene = table(lift="ends-turn")
    lookalike = scene.world.put(Piece(11), (200, -100))
    first, _ = two_counters(scene)
    scene.lift(lookalike)
    scene.wait(4)

    def carry():
        yield from scene.do.take(scene.hand, first)
        yield from scene.do.reach(scene.hand, (-20, -100))
        scene.world.put(lookalike, (-20, -100))

    scene.by_hand(carry())
    assert scene.view.track.now == "2"
    scene.lift(lookalike)
    scene.wait(WITH_MINI_S)
    assert scene.view.track.now == "5"


def test_a_die_that_a_label_hides_from_the_reader_is_tried_in_white(table, monkeypatch):
    scene = table(hardships=["printed"])
    scene.put("d8", 2, -100, look=13)
    tracker, read = scene.kiosk.watcher.tracker, Reader.read
    throw, grid = tracker._throw, tracker.motion.grid
    label = throw.tinted & ~throw.lanes & ~grid.discs([(at, 2 * radius) for at, radius in tracker.register.circles()])
    middle = grid.point(*cv2.minMaxLoc(density(label, tracker.motion.die_cells))[3])
    monkeypatch.setattr(Reader, "read", lambda *given: [each for each in read(*given) if not throw.is_tinted(each.box)])
    monkeypatch.setattr(tracker.minis, "update", lambda due, dice: [])
    scene.by_hand(scene.do.put(scene.hand, Piece(4, "d8", 6), scene.camera.to_table(middle), (0, 0)))
    assert scene.proposed == [2, 6]


def test_a_swapped_map_is_learnt_and_loses_no_counter(table):
    scene = table(lift="ends-turn")
    first, _ = two_counters(scene)
    scene.camera.swap_map(5)
    scene.wait(3)
    assert (scene.view.track.now, len(scene.view.marks)) == ("2", 2)
    third = scene.put("d6", 3, 0, y=-110)
    assert (scene.mark(third).value, scene.mark(first).role) == (3, "acting")


def test_a_mini_keeps_its_identity_when_it_is_moved(table):
    scene = table()
    mini, _ = scene.world.put(Piece(11), (-200, -100)), scene.world.put(Piece(12), (200, -100))
    scene.wait(1)
    before = min(scene.kiosk.watcher.table.minis, key=lambda each: each.at)
    scene.carry([mini], (0, -20))
    (after,) = (each for each in scene.kiosk.watcher.table.minis if each.id == before.id)
    assert np.allclose(scene.camera.to_table(after.at), mini.at, atol=8)


def test_no_cocked_die_is_taken_for_a_mini(table):
    scene = table()
    faces = (("d6", 2), ("d8", 3), ("d10", 4), ("d4", 2), ("d6", 1), ("d10", 9))
    dice = [
        scene.put(*face, x, 0, x % 97, False, cocked=True) for face, x in zip(faces, range(-190, 200, 70), strict=True)
    ]
    scene.wait(1.25)
    assert all(scene.mark(die) for die in dice)


def test_a_taught_die_is_read_again(table):
    scene = table()
    die = scene.put("d6", 5, -100, cocked=True)
    assert scene.mark(die).doubt is not None
    scene.send(intents.Teach(scene.mark(die).id, "d6", 4))
    assert scene.proposed == [4]
