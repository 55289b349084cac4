import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.model import intents
from kiosk.sim.world import Piece
from kiosk.table.assignment import cheapest_assignment
from kiosk.table.dice import Die
from kiosk.table.minis import Mini
from kiosk.table.owners import Habit, guess_owners
from vision.reading import Box, Reading


@given(st.integers(0, 4), st.integers(0, 2), st.integers(0, 10_000))
def test_the_assignment_is_the_cheapest(rows, spare, seed):
    costs = np.random.default_rng(seed).integers(0, 6, (rows, rows + spare)).astype(float)
    chosen = cheapest_assignment(costs)
    best = min(sum(costs[range(rows), list(each)]) for each in itertools.permutations(range(rows + spare), rows))
    assert (len(set(chosen)), sum(costs[range(rows), chosen])) == (rows, best)


def test_the_mini_beside_a_die_tells_its_owner_when_place_and_colour_cannot(table):
    scene = table()
    scene.send(
        intents.Do(tuple({"do": "add", "name": name, "id": name, "size": "large"} for name in ("Ogre", "Troll")))
    )
    ogre, troll = scene.world.put(Piece(11), (-230, -100)), scene.world.put(Piece(12), (200, -100))
    dice = scene.put("d8", 2, -200, -100, settle=False), scene.put("d8", 5, 230, -100)
    scene.send(intents.Assign(scene.mark(dice[0]).id, "Ogre"), intents.Assign(scene.mark(dice[1]).id, "Troll"))
    scene.next()
    for die in dice:
        scene.world.take(die)
    scene.next(2)
    ogre.at, troll.at = (90, 10), (-90, 10)
    ogres, trolls = scene.put("d8", 7, 90, -20, settle=False), scene.put("d8", 3, -60, 10)
    assert (scene.mark(ogres).owner, scene.mark(trolls).owner, scene.view.questions) == ("Ogre", "Troll", ())


@pytest.mark.parametrize(("colour", "certainty"), [((40, 40, 200), "likely"), ((200, 60, 40), "sure")])
def test_two_dice_of_one_set_side_by_side_are_never_sure(colour, certainty):
    dice = [
        Die(id, Reading(Box.around((x, 100), 50), "d8", 4, 0.99, True, colour=each), id, 0.0)
        for id, x, each in ((1, 100, (40, 40, 200)), (2, 190, colour))
    ]
    minis = [Mini(3, (30, 100), 32), Mini(4, (260, 100), 32)]
    habits = {
        name: Habit(die.reading.box, (die.reading.colour,), {mini.id: 1.0})
        for name, die, mini in zip("ab", dice, minis, strict=True)
    }
    guesses = guess_owners(dice, habits, {"a": "d8", "b": "d8"}, minis, 50)
    assert [(guess.owner, guess.certainty) for guess in guesses.values()] == [("a", certainty), ("b", certainty)]


def test_a_die_is_not_surely_anybodys_by_its_colour_while_another_lies_beside_their_mini():
    red, blue = (40, 40, 200), (200, 60, 40)
    dice = [
        Die(id, Reading(Box.around((x, 100), 50), "d8", 4, 0.99, True, colour=colour), id, 0.0)
        for id, x, colour in ((1, 100, blue), (2, 400, red))
    ]
    habits = {"a": Habit(dice[0].reading.box, (red,), {3: 1.0}), "b": Habit(dice[0].reading.box, (blue,))}
    guesses = guess_owners(dice, habits, {"a": "d8", "b": "d8"}, [Mini(3, (30, 100), 32)], 50)
    assert (guesses[2].owner, guesses[2].certainty) == ("a", "likely")


@pytest.mark.parametrize(("chance", "certainty"), [(1.0, "sure"), (0.7, "likely")])
def test_dice_of_one_colour_that_have_moved_far_are_only_as_sure_as_the_minis_beside_them(chance, certainty):
    red = (40, 40, 200)
    dice = [
        Die(id, Reading(Box.around((400 * id, 100), 50), "d8", 4, 0.99, True, colour=red), id, 0.0) for id in (1, 2)
    ]
    habits = {name: Habit(Box.around((600, 600), 50), (red,), {mini: chance}) for name, mini in (("a", 3), ("b", 4))}
    guesses = guess_owners(dice, habits, {"a": "d8", "b": "d8"}, [Mini(3, (330, 100), 32), Mini(4, (730, 100), 32)], 50)
    assert [(guess.owner, guess.certainty) for guess in guesses.values()] == [("a", certainty), ("b", certainty)]


def a_named_round(table, troll_at, alike=False):
    scene = table()
    scene.send(
        intents.Do(tuple({"do": "add", "name": name, "id": name, "size": "large"} for name in ("Ogre", "Troll")))
    )
    ogres = scene.put("d8", 2, -200, settle=False)
    dice = ogres, scene.put("d8", 5, troll_at, look=ogres.look if alike else 13)
    scene.send(intents.Assign(scene.mark(dice[0]).id, "Ogre"), intents.Assign(scene.mark(dice[1]).id, "Troll"))
    scene.next()
    return scene, dice


def test_a_new_die_is_in_doubt_if_its_owner_may_have_kept_one_aside_and_somebody_has_none(table):
    scene, dice = a_named_round(table, troll_at=40)
    scene.world.take(dice[1])
    scene.wait(1.25)
    scene.next(2)
    new = scene.put("d8", 7, -170)
    assert (scene.mark(new).owner, scene.mark(new).doubt.key) == ("Ogre", "doubt.owner")


def test_a_leftover_die_of_the_owners_colour_casts_doubt_until_everybody_has_a_counter(table):
    scene, dice = a_named_round(table, troll_at=200)
    for die in dice:
        scene.world.take(die)
    leftover = scene.put("d8", 4, -200, -5)
    scene.next(2)
    new = scene.put("d8", 7, -195)
    assert (scene.mark(leftover).role, scene.mark(new).owner) == ("other", "Ogre")
    assert scene.mark(new).doubt.key == "doubt.owner"
    scene.put("d8", 3, 195, look=13)
    assert scene.mark(new).doubt is None


@pytest.mark.parametrize(("alike", "typed", "doubted"), [(True, 7, True), (True, 3, False), (False, 7, False)])
def test_a_die_is_in_doubt_once_its_value_is_typed_for_another_whom_it_would_fit(table, alike, typed, doubted):
    scene, dice = a_named_round(table, troll_at=200, alike=alike)
    for die in dice:
        scene.world.take(die)
    scene.wait(1.25)
    scene.next(2)
    new = scene.put("d8", 7, -195)
    assert (scene.mark(new).owner, scene.mark(new).doubt) == ("Ogre", None)
    scene.send(intents.AddDie(value=typed, owner="Troll"))
    assert (scene.mark(new).owner, bool(scene.mark(new).doubt)) == ("Ogre", doubted)


def test_two_dice_that_each_lie_beside_both_minis_are_never_sure():
    dice = [
        Die(id, Reading(Box.around((100, y), 50), "d8", 4, 0.99, True, colour=colour), id, 0.0)
        for id, y, colour in ((1, 30, (200, 60, 40)), (2, 170, (40, 40, 200)))
    ]
    minis = [Mini(3, (65, 100), 32), Mini(4, (135, 100), 32)]
    habits = {
        name: Habit(die.reading.box, (die.reading.colour,), {mini.id: 1.0})
        for name, die, mini in zip("ab", dice, minis, strict=True)
    }
    guesses = guess_owners(dice, habits, {"a": "d8", "b": "d8"}, minis, 50)
    assert [(guess.owner, guess.certainty) for guess in guesses.values()] == [("a", "likely"), ("b", "likely")]
