"""From pixels to the fight's state: the simulated camera, the real reader, and the projection seen again."""

import pytest

from kiosk.model import intents
from kiosk.sim.world import Piece
from vision.reading import Box

OTHER_LOOK = 13


def two_counters(table, **options):
    scene = table(**options)
    first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=OTHER_LOOK)
    scene.next()
    assert scene.counters == [2, 5]
    return scene, first, second


def test_dice_that_come_in_mid_round_are_not_counters(table):
    scene, first, second = two_counters(table)
    damage = scene.put("d6", 4, 250, y=-120)
    assert (scene.mark(damage).role, scene.counters) == ("other", [2, 5])
    scene.world.take(first), scene.world.take(second)
    scene.next(2)
    scene.put("d8", 7, -150, y=-20, settle=False), scene.put("d8", 3, 60, y=-20)
    assert (scene.proposed, scene.mark(damage).role) == ([3, 7], "other")


def test_a_die_kept_aside_counts_once_it_is_put_out(table):
    scene, first, second = two_counters(table)
    kept = scene.put("d8", 7, -150, y=10)
    scene.world.take(first), scene.world.take(second)
    scene.next(2)
    assert scene.mark(kept).doubt.key == "doubt.early"
    scene.carry([kept], (-90, -60))
    assert (scene.proposed, scene.mark(kept).doubt) == ([7], None)


def test_dice_in_a_marked_zone_are_ignored(table):
    scene = table()
    x, y = scene.camera.to_pixels((200, -60))
    scene.send(intents.SetZones((Box(x - 150, y - 150, 300, 300),)))
    scene.put("d8", 2, -150, settle=False)
    spare = scene.put("d8", 5, 200)
    assert (scene.proposed, scene.mark(spare).role) == ([2], "ignored")


def test_an_ignored_die_stays_ignored_while_it_lies_still(table):
    scene = table()
    counter, stray = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100)
    scene.send(intents.Ignore(scene.mark(stray).id))
    scene.next()
    scene.world.take(counter)
    scene.next()
    scene.by_hand(scene.do.reach(scene.hand, stray.at))
    assert scene.mark(stray).role == "ignored"
    scene.carry([stray], (0, -20))
    assert scene.proposed == [5]


def test_a_d12_a_d20_and_a_tens_die_are_never_counters(table):
    scene = table()
    others = [scene.put(*die, settle=False) for die in (("d12", 4, -200), ("d20", 7, -100), ("d100", 30, 0))]
    scene.put("d8", 5, 150)
    assert scene.proposed == [5]
    assert [scene.mark(die).kind for die in others] == ["d12", "d20", "d100"]


def test_a_d20_is_the_counter_in_tabletop(table):
    scene = table("tabletop")
    scene.put("d20", 17, -100, settle=False), scene.put("d8", 5, 150)
    assert scene.proposed == [17]


def test_a_counter_never_picked_up_is_asked_about(table):
    scene, first, second = two_counters(table)
    scene.world.take(second)
    scene.next(2)
    scene.wait(1)
    assert (scene.mark(first).doubt.key, scene.view.selected) == ("doubt.stale", scene.mark(first).id)


def test_a_counter_that_stands_is_not_asked_about(table):
    scene = table("tabletop")
    die = scene.put("d20", 17, -100)
    scene.next(2)
    assert (scene.view.track.round, scene.mark(die).role, scene.mark(die).doubt) == (2, "acting", None)


@pytest.mark.parametrize(
    ("kind", "value", "hint", "doubt"),
    [("d10", 3, None, None), ("d8", 3, "hint.due", None), ("d10", 7, None, "doubt.impossible")],
)
def test_when_a_d6_is_due(table, kind, value, hint, doubt):
    scene = table()
    scene.send(intents.Do(({"do": "add", "name": "Ardric", "id": "a", "size": "medium"},)))
    die = scene.put(kind, value, -100)
    scene.send(intents.Assign(scene.mark(die).id, "a"))
    mark = scene.mark(die)
    assert (mark.value, mark.hint and mark.hint.key, mark.doubt and mark.doubt.key) == (value, hint, doubt)


def test_a_rolling_die_is_waited_for(table):
    scene = table()
    die = Piece(4, "d8", 5)
    for x in range(-200, 0, 20):
        scene.world.put(die, (x, -60))
        scene.step()
        assert scene.view.marks == ()
    scene.wait(0.875)
    assert scene.proposed == [5]


def test_a_cocked_die_is_asked_about(table):
    scene = table()
    die = scene.put("d6", 5, -100, cocked=True)
    assert scene.mark(die).doubt is not None


def test_a_counter_under_a_hand_or_behind_a_mini_is_not_a_lifted_one(table):
    scene, first, _ = two_counters(table, lift="ends-turn")
    id = scene.mark(first).id
    scene.perform(scene.do.reach(scene.hand, (first.at[0] - 15, first.at[1] + 35)))
    scene.wait(2)
    assert (scene.view.track.now, scene.mark(first).covered) == ("2", True)
    mini = scene.world.put(Piece(7), first.at)
    scene.by_hand(iter(()), then=2)
    assert (scene.view.track.now, scene.mark(first).covered) == ("2", True)
    scene.lift(mini)
    assert (scene.view.track.now, scene.mark(first).id, scene.mark(first).covered) == ("2", id, False)


def test_printed_written_and_projected_numbers_are_never_read(table):
    scene = table()
    assert scene.view.marks == ()
    places = [(-200, -100), (-60, -100), (80, -100), (200, -20), (0, 0)]
    scene.send(*(intents.AddDie(scene.camera.to_pixels(at), value) for value, at in enumerate(places, 2)))
    scene.timeline.start(scene.do.with_hand(scene.hand, scene.do.reach(scene.hand, (0, 30))))
    scene.next(2)  # the labels change while a hand sweeps over them
    scene.wait(3)
    assert [die for die in scene.kiosk.watcher.table.dice if die.presence == "seen"] == []


def test_a_counter_turned_up_by_one_proposes_knockback_once(table):
    scene, _, second = two_counters(table, rules="recovery-full")
    scene.by_hand(scene.do.turn_to(scene.hand, second, 6))
    assert (scene.view.menu.text.key, scene.counters) == ("ask.knock", [2, 5])
    scene.next()
    assert (scene.counters, scene.view.track.entries[1].knocked + scene.view.track.entries[0].knocked) == ([2, 6], 1)
    scene.send(intents.Undo())
    assert (scene.counters, scene.view.questions) == ([2, 5], ())


def test_a_counter_carried_with_its_mini_is_followed(table):
    scene, first, _ = two_counters(table, lift="ends-turn")
    mini, before = scene.world.put(Piece(7), (-180, -60)), scene.mark(first)
    scene.carry([mini, first], (-20, 10))
    scene.wait(1)
    assert (scene.view.track.now, scene.mark(first).id, scene.mark(first).role) == ("2", before.id, "acting")


@pytest.mark.parametrize(
    ("lift", "phases"), [("off", ["2", "2"]), ("ends-turn", ["5", ""]), ("starts-turn", ["2", "5"])]
)
def test_a_lifted_counter_follows_the_lift_setting(table, lift, phases):
    scene, first, second = two_counters(table, lift=lift)
    seen = []
    for die in (first, second):
        scene.lift(die)
        seen.append(scene.view.track.now)
    assert seen == phases


def test_a_die_on_the_table_before_the_kiosk_started_can_be_lifted(table):
    scene = table(lift="ends-turn", watched=False)
    first, _ = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=OTHER_LOOK, settle=False)
    scene.wait(1.5)
    scene.next()
    scene.lift(first)
    assert scene.view.track.now == "5"


@pytest.mark.parametrize("cocked", [False, True])
def test_the_number_of_a_missed_counter_does_not_go_to_the_die_that_was_selected(table, cocked):
    scene = table()
    scene.send(intents.Do(tuple({"do": "add", "name": name, "id": name} for name in ("Ogre", "Wolf"))))
    die = scene.put("d8", 2, -150, cocked=cocked)
    read = scene.mark(die)
    scene.send(intents.Select(read.id), intents.Assign(read.id, "Ogre"), intents.Confirm())
    assert scene.view.menu.id == "short"
    scene.send(intents.Digit(2), intents.Digit(3))
    assert {mark.owner: mark.value for mark in scene.view.marks} == {"Ogre": read.value, "Wolf": 3}
