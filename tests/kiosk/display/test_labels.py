import math
import random
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from kiosk.display import labels, theme
from kiosk.display.placement import leader
from tests.kiosk.display import scenes
from tests.kiosk.display.scenes import CAMERA, aligned, do, mark, projected, view_of
from vision.reading import Box

SCALE = 1280 / CAMERA[0]


@pytest.fixture
def placed(monkeypatch):
    """The (place, label, rectangle) of each label in the last picture."""
    last, place_all = [], labels._place_all

    def spy(scene):
        found = place_all(scene)
        last[:] = [(place, label, place.rect) for place, label in found]
        return found

    monkeypatch.setattr(labels, "_place_all", spy)
    return last


def gap(rect, centre):
    x, y = (each * SCALE for each in centre)
    return math.hypot(max(rect.left - x, 0, x - rect.right), max(rect.top - y, 0, y - rect.bottom)) / SCALE


@pytest.mark.parametrize("seed", range(5))
def test_in_a_melee_each_label_keeps_off_the_pieces_and_is_joined_to_its_die(seed, placed):
    squares = [(900 + 110 * x, 300 + 110 * y) for x in range(5) for y in range(3)]
    random.Random(seed).shuffle(squares)
    view = view_of(scenes.RECOVERY)
    dice = [replace(die, box=Box(x - 35, y - 35, 70, 70)) for die, (x, y) in zip(view.marks, squares, strict=False)]
    minis = [SimpleNamespace(at=at, radius=50) for at in squares[len(dice) :]]
    picture = projected(replace(view, marks=tuple(dice)), minis=minis).picture()
    assert len(placed) == len(dice)
    assert all(gap(rect, centre) >= 49 for _, _, rect in placed for centre in squares)
    assert not any(one[2].colliderect(other[2]) for one, other in combinations(placed, 2))
    for place, label, rect in placed:
        die = next(die for die in dice if die.label.args == (label.words,))
        assert math.dist(place.anchor[:2], np.array(die.box.centre) * SCALE) < 2
        x, y = np.linspace(*leader(place.anchor, rect), 200).round().astype(int).T
        outside = [not rect.collidepoint(point) for point in zip(x, y, strict=True)]
        assert (picture[y, x][outside].min(-1) < 255).mean() > 0.4  # other dice's patches may cut it


def test_labels_stay_put_when_a_die_arrives_or_leaves_or_the_picture_trembles(placed):
    blocker, die = mark(0, box=Box(1160, 400, 84, 84)), mark(1, value=3, box=Box(1000, 400, 84, 84))
    view = view_of(scenes.RECOVERY, marks=(blocker, die))
    display = projected(view)
    before = next(rect for _, label, rect in placed if label.value == "3")
    trembling = replace(die, box=Box(1003, 398, 84, 84))
    for marks in ((die,), (trembling, mark(2, box=Box(1000, 700, 84, 84)))):
        display.draw(replace(view, marks=marks), aligned((1280, 720)))
        assert next(rect for _, label, rect in placed if label.value == "3") == before


def test_heroes_monsters_and_unnamed_counters_differ_in_outline(placed):
    fight = [do("start", rules="recovery"), do("add", "Ann", player=True), do("add", "Orc")]
    view = view_of([*fight, do("roll", "Ann", value=2), do("roll", "Orc", value=2), do("begin")])
    projected(replace(view, marks=(*view.marks, mark(3))))
    assert [label.shape for _, label, _ in placed] == ["hero", "monster", "plain"]
    ends = [
        pygame.surfarray.array_alpha(labels._picture(label, 2.0, 1.0, theme.NIGHT, False))[:25] > 0
        for _, label, _ in placed
    ]
    assert all((one ^ other).mean() > 0.1 for one, other in combinations(ends, 2))


def test_conditions_stand_by_the_mini_and_the_rest_are_counted(placed):
    effects = [do("effect", "Worg", label=f"Hex {n}", duration="1 minute") for n in range(5)]
    view = view_of([*scenes.FULL, *effects])
    worg = next(die for die in view.marks if die.label.args == ("Worg",))
    projected(replace(view, marks=(replace(worg, mini=(1500, 500)),)))
    ((_, label, rect),) = [each for each in placed if each[1].shape == "conditions"]
    assert (label.words.split("\n"), label.value) == (["Recovering", "Knocked back", "Faerie fire"], "+5")
    assert 50 < gap(rect, (1500, 500)) < 120


def test_a_veiled_track_gives_no_number_away():
    def picture(**rolls):
        rolled = (do("roll", name, value=value) for name, value in (scenes.ROLLS | rolls).items())
        view = view_of([do("start", rules="recovery"), *scenes.PARTY, *rolled, do("begin"), do("veil", on=True)])
        return projected(view).picture()

    assert np.array_equal(picture(), picture(Ogre=3, Worg=8))


def test_with_the_track_hidden_only_the_selected_die_shows_its_number_and_none_a_question_mark(placed):
    view = view_of([*scenes.RECOVERY, do("veil", on=True)], track_hidden=True)
    chosen = view.marks[0]
    projected(replace(view, selected=chosen.id))
    assert [label.value for _, label, _ in placed] == [str(chosen.value)] + [""] * (len(view.marks) - 1)
