"""The projection on patterned surfaces, in a room where white is three times as bright as black."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from pygame import Rect

from kiosk.display import labels, large_lane, layout, theme
from kiosk.display.canvas import Canvas
from kiosk.display.compensation import Compensation
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.view import Notice, Question
from tests.kiosk.display import scenes
from tests.kiosk.display.scenes import CAMERA, aligned, mark, projected, view_of

SIZE, ROOM = (1280, 720), (1 / 3) ** (1 / 2.2)
SCALE = SIZE[0] / CAMERA[0]


def bare(picture):
    small = cv2.resize(picture.clip(0, 255).astype(np.uint8), (640, 360), interpolation=cv2.INTER_AREA)
    return SimpleNamespace(picture=cv2.cvtColor(small, cv2.COLOR_GRAY2BGR), room=(ROOM,) * 3)


def plain():
    return np.full(SIZE[::-1], 190.0)


def stones(contrast=0.6, seed=0):
    shades = np.random.default_rng(seed).uniform(-1, 1, (72, 128))
    return 120 * np.exp(contrast * cv2.resize(shades, SIZE, interpolation=cv2.INTER_NEAREST))


def flecked(ground, fleck):
    flecks = np.random.default_rng(0).random((90, 160)) < 0.15
    return np.where(np.kron(flecks, np.ones((8, 8))), fleck, ground).astype(float)


def seen(surface, picture):
    return surface * (ROOM**2.2 + (1 - ROOM**2.2) * (picture[..., 1] / 255) ** 2.2) ** (1 / 2.2)


@pytest.mark.parametrize(("surface", "light"), [(flecked(170, 115), False), (flecked(110, 165), True)])
def test_the_ground_that_suits_a_place_takes_two_fifths_off_its_pattern(surface, light):
    window, rect = Window.offscreen(SIZE), Rect(100, 100, 400, 200)
    compensation = Compensation(bare(surface), aligned(SIZE))
    assert compensation.wants_light_ground(rect) == light
    window.surface.fill("white" if light else "black")
    before = seen(surface, window.picture())[100:300, 100:500].std()
    compensation.even_out(window.surface, rect, light)
    assert seen(surface, window.picture())[100:300, 100:500].std() < 0.6 * before


def test_the_lane_grows_and_turns_yellow_on_blue_on_a_busy_surface_only():
    view = view_of(scenes.RECOVERY)
    unknown, mat, map = (projected(view, surface=each) for each in (None, bare(plain()), bare(stones())))
    assert np.array_equal(unknown.picture(), mat.picture())
    assert mat.lanes[0][3] < map.lanes[0][3] <= 0.31 * SIZE[1]
    lane = map.picture()[map.lanes[0][1] :]
    letters = (lane[..., 1] > 250) & (lane[..., 0] < 200)
    tallest = cv2.connectedComponentsWithStats(letters.astype(np.uint8))[2][1:, cv2.CC_STAT_HEIGHT].max()
    assert tallest > 55 and np.median(lane[..., 0]) > 240


def test_dice_and_the_open_map_stay_evenly_lit_on_a_busy_surface():
    view = view_of(scenes.RECOVERY)
    picture = projected(view, surface=bare(stones())).picture()
    for die in view.marks:
        disc = cv2.circle(np.zeros(SIZE[::-1], np.uint8), [round(c * SCALE) for c in die.box.centre], 33, 1, -1)
        assert (picture[disc > 0] == 255).all()
    empty = projected(replace(view, marks=()), surface=bare(stones()))
    assert (empty.picture()[: empty.lanes[0][1]] == 255).all()


def test_the_projection_stays_still_through_noise_and_a_lamp_but_follows_a_new_map():
    view, display, calibration = view_of(scenes.RECOVERY), Display(Window.offscreen(SIZE)), aligned(SIZE)
    noisy = stones() + np.random.default_rng(1).normal(0, 5, SIZE[::-1])
    surfaces = [stones(), noisy, 1.12 * stones(), None, stones(seed=1)]
    drew = [display.draw(view, calibration, surface=None if each is None else bare(each)) for each in surfaces]
    assert drew == [True, False, False, False, True]


def test_a_label_goes_to_the_quiet_side_of_its_die_and_grows_where_there_is_none(monkeypatch):
    die, places = mark(1), []
    place_all = labels._place_all
    monkeypatch.setattr(labels, "_place_all", lambda scene: places.extend(found := place_all(scene)) or found)
    middle = round(die.box.centre[0] * SCALE)
    half = np.hstack([plain()[:, :middle], stones()[:, middle:]])
    for surface in (half, stones()):
        projected(view_of(scenes.RECOVERY, marks=(die,)), surface=bare(surface))
    quiet, grown = (place.rect for place, _ in places)
    assert quiet.right < middle and grown.h > 1.4 * quiet.h


def test_advice_offers_a_plainer_edge_or_else_paper():
    view = view_of(scenes.RECOVERY)
    plain_top = np.vstack([plain()[:300], stones()[300:]])
    assert projected(view, surface=bare(plain_top)).advice.edge == "top"
    assert projected(view, surface=bare(plain_top), lane="top").advice is None
    everywhere = projected(view, surface=bare(stones())).advice
    assert (everywhere.text.key, everywhere.edge) == ("display.advice.paper", None)
    papered = projected(view, surface=bare(np.vstack([stones()[:490], plain()[490:]])))
    assert papered.advice is None and (papered.picture() == theme.ACTING[::-1]).all(-1).any()


@pytest.mark.parametrize("edge", ["bottom", "left"])
@pytest.mark.parametrize("fight", [scenes.FULL, scenes.WEREWOLF, scenes.WEREWOLF_OVER, scenes.RECOVERY[:9]])
def test_every_stage_draws_on_a_busy_surface_within_the_calibrated_white(fight, edge):
    calibration = aligned(SIZE)
    calibration = replace(calibration, light=replace(calibration.light, white=150))
    display = projected(view_of(fight), SIZE, calibration, bare(flecked(70, 200)), lane=edge, mirror=edge == "left")
    assert display.picture().max() == 150


@pytest.mark.parametrize("width_mm", [450, 600, 1200])
def test_a_names_capitals_are_at_least_8_mm_tall(width_mm):
    calibration = aligned(SIZE).with_figures(CAMERA[0] / width_mm, 800)
    fight = [scenes.do("start", rules="recovery"), scenes.do("add", "HHH"), scenes.do("roll", "HHH", value=3)]
    display = projected(view_of(fight, marks=()), calibration=calibration)
    top, depth = display.lanes[0][1::2]
    cell = display.picture()[top + depth // 4 : top + 4 * depth // 5, 262:380].min(-1) > 150
    boxes = sorted(cv2.connectedComponentsWithStats(cell.astype(np.uint8))[2][1:].tolist(), key=lambda box: box[1])
    (height,) = {box[cv2.CC_STAT_HEIGHT] for box in boxes[-3:]}  # the three letters, under the phase's number
    assert height * width_mm / SIZE[0] >= layout.NAME_MM


def test_the_large_lane_shows_the_order_before_it_is_confirmed(monkeypatch):
    shown, names = set(), large_lane.names

    def spy(caption, lines, *rest):
        shown.add((caption, *(line.name for line in lines)))
        return names(caption, lines, *rest)

    monkeypatch.setattr(large_lane, "names", spy)
    dice = tuple(
        mark(n, value=value, label=scenes.plain(name))
        for n, (name, value) in enumerate(zip("ABCD", (7, 2, 4, 4), strict=True))
    )
    projected(view_of(scenes.RECOVERY[:1], marks=dice), surface=bare(stones()))
    assert shown == {("first", "B"), ("next", "C", "D")}


def test_a_menu_on_a_busy_surface_is_large_and_shows_what_is_marked_and_what_is_unavailable():
    def lane(**changes):
        menu = Question("menu", scenes.plain("Whose?"), tuple(map(scenes.plain, ("Ann", "Bob", "Cy"))), **changes)
        return projected(view_of(scenes.RECOVERY, marks=(), menu=menu), surface=bare(stones())).picture()[-140:]

    letters = (lane()[..., 1] > 250).astype(np.uint8)
    assert (cv2.connectedComponentsWithStats(letters)[2][1:, cv2.CC_STAT_HEIGHT] > 28).sum() >= 8
    assert not np.array_equal(lane(), lane(highlighted=1)) and not np.array_equal(lane(), lane(disabled=frozenset({2})))


@pytest.mark.parametrize("edge", ["bottom", "top", "left", "right"])
def test_many_places_are_judged_as_each_would_be_alone(edge):
    canvas, surface = Canvas(Window.offscreen(SIZE).surface, edge), Compensation(bare(stones()), aligned(SIZE))
    rects = [Rect(x, y, 150, 40) for x in (-30, 200, 640) for y in (0, 333, 700)]
    boxes = canvas.boxes_on_screen(np.array([(*rect.topleft, *rect.bottomright) for rect in rects]).T)
    assert surface.difficulties(boxes) == pytest.approx([surface.difficulty(canvas.on_screen(rect)) for rect in rects])


def test_the_advice_is_in_large_letters_on_the_surface_that_it_is_about():
    warning = Notice(scenes.plain("LAY PAPER HERE"), "warning")
    picture = projected(view_of(scenes.RECOVERY[:1], notices=(warning,)), surface=bare(stones())).picture()[-125:]
    heights = cv2.connectedComponentsWithStats((picture[..., 1] > 250).astype(np.uint8))[2][1:, cv2.CC_STAT_HEIGHT]
    assert (heights > 28).sum() >= 10
