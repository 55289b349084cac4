from dataclasses import replace

import cv2
import numpy as np
import pytest

from kiosk.model import intents
from kiosk.sim.simulation import Autoplay
from kiosk.sim.world import HARDSHIPS, Piece
from kiosk.table.cells import warped
from vision.reader import Reader

PALE = 1


class Recording:
    """The real reader, whose answers can be tampered with."""

    def __init__(self, change=lambda reading: reading):
        self.regions, self._reader, self.change = [], Reader(), change

    def read(self, image, die_px=None, viewpoint=None, region=None):
        self.regions.append(region)
        return list(filter(None, map(self.change, self._reader.read(image, die_px, viewpoint, region))))


def test_a_die_settles_while_a_hand_moves_elsewhere(table):
    scene = table()

    def fidget():
        while True:
            yield from scene.do.reach(scene.hand, (200, -100))
            yield from scene.do.reach(scene.hand, (120, 0))

    scene.timeline.start(fidget())
    scene.put("d8", 5, -200, settle=False)
    scene.wait(0.75)
    assert scene.proposed == [5]


def test_only_what_changed_is_read(table):
    reader = Recording()
    scene = table(reader=reader)
    first = scene.put("d8", 2, -150)
    scene.wait(1)
    reader.regions.clear()
    scene.next()  # the projection changes
    scene.by_hand(scene.do.reach(scene.hand, first.at))
    assert reader.regions == []
    scene.put("d8", 5, 150)
    assert reader.regions
    assert all(region.x > 1200 and region.size < 250 for region in reader.regions)


def test_frames_that_disagree_are_doubt(table):
    values = iter([5, 6, 5, 6, 5, 6])
    scene = table(reader=Recording(lambda reading: replace(reading, value=next(values), sure=True, confidence=0.99)))
    die = scene.put("d8", 5, -150)
    assert scene.mark(die).doubt is not None


def test_a_correction_follows_a_nudged_die_and_teaches_the_reader(table):
    scene = table()
    die = scene.put("d8", 5, -150)
    id = scene.mark(die).id
    scene.send(intents.Correct(id, 3))
    scene.by_hand(scene.do.nudge(scene.hand, die))
    assert (scene.mark(die).id, scene.proposed, scene.session.lessons.all()) == (id, [3], [])
    scene.next()
    scene.session.teacher.wait()
    assert [(lesson.kind, lesson.value, lesson.source) for lesson in scene.session.lessons.all()] == [
        ("d8", 3, "correction")
    ]


def test_a_rerolled_die_loses_its_correction(table):
    scene = table()
    die = scene.put("d8", 5, -150)
    scene.send(intents.Correct(scene.mark(die).id, 3))
    scene.by_hand(scene.do.turn_to(scene.hand, die, 7))
    assert scene.proposed == [7]


@pytest.mark.parametrize("in_the_glare", [lambda reading: replace(reading, sure=False), lambda reading: None])
def test_a_glaring_die_is_read_again_in_the_dark(table, in_the_glare):
    def dazzled(reading):
        return reading if any(mark.dark for mark in scene.view.marks) else in_the_glare(reading)

    scene = table(reader=(reader := Recording()))
    reader.change = dazzled
    scene.world.glare = (-150, -60)
    scene.wait(3)
    die = scene.put("d8", 5, -150, look=PALE)
    scene.wait(2)
    assert (scene.proposed, scene.mark(die).doubt, scene.mark(die).dark) == ([5], None, True)
    scene.lift(die)
    assert scene.proposed == []


def test_a_counter_put_down_under_its_own_glow_is_not_a_lifted_one(table):
    def only_in_white(reading):
        return reading if any(mark.box and mark.box.overlap(reading.box) > 0.3 for mark in scene.view.marks) else None

    scene = table(lift="ends-turn", reader=(reader := Recording()))
    first, _ = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.next()
    reader.change = only_in_white
    scene.carry([first], (-150, -30))
    scene.wait(2)
    assert (scene.view.track.now, scene.mark(first).role) == ("2", "acting")


def test_a_counter_that_looks_as_before_is_there_even_if_the_reader_misses_it(table):
    scene = table(lift="ends-turn", reader=(reader := Recording()))
    first, _ = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.next()
    reader.change = lambda reading: None
    mini = scene.world.put(Piece(7), first.at)
    scene.wait(3)
    assert scene.mark(first).covered
    scene.lift(mini)
    assert (scene.view.track.now, scene.mark(first).covered) == ("2", False)


@pytest.mark.parametrize("knocked", [(-2, -3), (2, 1), (1, -2)])
def test_after_a_slight_bump_the_projection_is_known_to_have_moved_with_the_map(table, knocked):
    scene = table(hardships=["printed", "flicker", "lamp"])
    scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.next()
    tracker = scene.kiosk.watcher.tracker
    lanes, light = tracker._throw.lanes, tracker._throw.light
    scene.world.knocked = knocked
    scene.wait(2)
    moved = tracker.shift[:2] / (1, 1, tracker.motion.grid.cell)
    assert np.abs(moved[:, 2]).max() > 0.5
    apart = [cv2.absdiff(tracker._throw.light, each)[~lanes].mean() for each in (warped(light, moved), light)]
    assert apart[0] < apart[1]


def test_a_slid_map_leaves_the_projection_where_it_is(table):
    scene = table(hardships=["printed"])
    scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.next()
    tracker = scene.kiosk.watcher.tracker
    light, slide = tracker._throw.light, np.array([[1, 0, 2.0], [0, 1, -1.0]])
    frame = cv2.multiply(warped(tracker.motion.settled.colours, slide), tracker.light.on_cells, dtype=cv2.CV_8U)
    for step in range(1, 8):
        tracker.step(frame, scene.now + step / 8, lambda: None)
    assert tracker.shift[:2, 2] / tracker.motion.grid.cell == pytest.approx((2, -1), abs=0.2)
    assert cv2.absdiff(tracker._throw.light, light).mean() < 0.5


def test_a_bumped_camera_loses_no_counter_and_is_realigned_between_rounds(table):
    scene = table(lift="ends-turn")
    first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
    scene.next()
    scene.world.knocked = (5, -4)
    scene.wait(2)
    assert (scene.view.track.now, scene.mark(first).role, scene.view.questions) == ("2", "acting", ())
    scene.lift(first), scene.lift(second)
    scene.wait(2)
    assert scene.view.menu.id == "bumped"
    scene.next()
    true_corners = scene.camera.calibration().corners
    assert all(
        abs(a - b) < 3 for x, y in zip(scene.view.corners, true_corners, strict=True) for a, b in zip(x, y, strict=True)
    )
    assert scene.view.questions == ()


def test_a_spot_that_is_tried_in_white_does_not_go_on_blinking():
    with Autoplay(seed=854, hardships=HARDSHIPS) as table:  # a label lies across the projector's glare
        table.perform(table.players.counters_out())
        table.wait(5)
        for _ in range(16):
            table.step()
            assert not any(die.provisional for die in table.kiosk.watcher.table.dice)
