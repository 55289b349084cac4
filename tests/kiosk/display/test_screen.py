import string
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pygame
import pytest

from calibration.model import Light
from kiosk.display import theme
from kiosk.display.cells import cells_of
from kiosk.display.rings import REACH, ring
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.intents import Click, Next
from kiosk.model.view import Health, Notice, Question, Sign
from kiosk.store.settings import DisplaySettings
from kiosk.text import LANGUAGES, catalogue
from tests.kiosk.display import scenes
from tests.kiosk.display.scenes import CAMERA, aligned, do, mark, plain, projected, view_of
from vision.reading import Box

START = [do("start", rules="recovery")]
SCALE = 1280 / CAMERA[0]
FIGHTS = {
    "counters out": [*START, *scenes.PARTY],
    "tabletop": scenes.TABLETOP,
    "recovery": scenes.RECOVERY,
    "recovery-full": scenes.FULL,
    "action-points": scenes.WEREWOLF,
    "summary": [*scenes.WEREWOLF_OVER, do("veil", on=True)],
}


def where(picture, colour):
    return np.argwhere((picture == colour[::-1]).all(-1))[:, ::-1]


def on_map(display):
    return display.picture()[: display.lanes[0][1]]


def distances(picture, box):
    """Of every pixel that is not white from the die's centre, in die widths."""
    marked = np.argwhere((picture < 255).any(-1))[:, ::-1]
    return np.linalg.norm(marked - np.array(box.centre) * SCALE, axis=1) / (box.size * SCALE)


@pytest.mark.parametrize("role", ["proposed", "waiting", "next", "acting", "ignored"])
def test_the_ring_hugs_the_die_and_nothing_falls_on_it(role):
    die = mark(1, role)
    found = distances(on_map(projected(view_of(START, marks=(die,), selected=1))), die.box)
    assert 0.72 < found.min() < 0.85


def test_touching_dice_stay_white_under_each_others_rings():
    dice = tuple(mark(n, "acting", box=Box(700 + 90 * (n % 3), 400 + 90 * (n // 3), 84, 84)) for n in range(6))
    picture = on_map(projected(view_of(START, marks=dice)))
    assert all(distances(picture, die.box).min() > 0.7 for die in dice)


def test_the_ring_goes_round_the_foot_of_a_die_far_from_the_camera():
    die = mark(0, box=Box(100, 600, 84, 84))
    calibration = aligned((1280, 720)).with_figures(4.2, 500)
    ringed = where(on_map(projected(view_of(START, marks=(die,)), calibration=calibration)), theme.SURE)
    inwards = (1152 - 142) * 7 / 500
    assert ringed.mean(0)[0] == pytest.approx((142 + inwards) * SCALE, abs=1)


def test_a_glaring_die_is_left_dark():
    die = mark(1, dark=True)
    x, y = (round(c * SCALE) for c in die.box.centre)
    assert projected(view_of(START, marks=(die,))).picture()[y, x].tolist() == [0, 0, 0]


def test_only_a_doubtful_die_is_amber():
    assert not len(where(on_map(projected(view_of(START, marks=(mark(1),)))), theme.AMBER))
    assert len(where(on_map(projected(view_of(START, marks=(mark(1, doubt=plain("blurred")),)))), theme.AMBER))


def test_rings_differ_in_outline_not_only_in_colour():
    outlines = {}
    for style in REACH:
        picture = pygame.Surface((240, 240))
        picture.fill("white")
        picture.blit(ring(style, 40, 1.0), ring(style, 40, 1.0).get_rect(center=(120, 120)))
        outlines[style] = pygame.surfarray.array3d(picture).mean(-1) < 200
    for one, other in combinations(outlines.values(), 2):
        assert (one ^ other).sum() > 0.15 * (one | other).sum()


def test_nothing_is_brighter_than_the_calibrated_white():
    dimmed = replace(aligned((1280, 720)), light=Light(white=150))
    view = view_of(scenes.FULL, zones=(Box(100, 700, 300, 200),), show_help=True)
    assert projected(view, calibration=dimmed, lane="left", mirror=True).picture().max() == 150


@pytest.mark.parametrize("edge", ["top", "left", "right"])
def test_the_lane_runs_along_any_edge_and_faces_it(edge):
    view, size = view_of(scenes.FULL, marks=()), (900, 900)
    upright = projected(view, size).picture()
    turns = {"right": 1, "top": 2, "left": 3}[edge]
    assert np.array_equal(projected(view, size, lane=edge).picture(), np.rot90(upright, turns))


@pytest.mark.parametrize("edge", ["top", "left", "right"])
def test_rings_stay_on_their_dice_wherever_the_lane_is(edge):
    die = mark(0, box=Box(900, 560, 84, 84))
    ringed = where(projected(view_of(START, marks=(die,)), lane=edge).picture(), theme.SURE)
    assert ringed.mean(0) == pytest.approx(np.array(die.box.centre) * SCALE, abs=1.5)


def test_a_mirrored_lane_reads_the_same_from_both_sides():
    picture = projected(view_of(scenes.FULL, marks=()), mirror=True).picture()
    assert np.array_equal(picture, picture[::-1, ::-1])


def test_the_map_is_lit_the_same_through_a_round_menus_and_warnings_included():
    menu = Question("menu", plain("Menu"), tuple(plain(str(n)) for n in range(9)))
    extras = {"menu": menu, "notices": (Notice(plain("x" * 400), "warning"),), "health": (Health("strip", "failing"),)}
    displays = [projected(view_of(FIGHTS[name], marks=(), **extras)) for name in ("counters out", "recovery")]
    assert displays[0].lanes == displays[1].lanes
    assert all((on_map(display) == 255).all() for display in displays)


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160), (1024, 768), (200, 120)])
@pytest.mark.parametrize("name", FIGHTS)
def test_every_system_at_every_size_in_both_languages(name, size):
    english, russian = (projected(view_of(FIGHTS[name], language=code), size) for code in ("en", "ru"))
    assert english.lanes[0][3] < 0.3 * size[1]
    assert not np.array_equal(english.picture()[-size[1] // 4 :], russian.picture()[-size[1] // 4 :])


def test_the_font_has_the_letters_of_every_language():
    pygame.font.init()
    font = pygame.Font(None, 30)
    missing = font.metrics("\u4e2d")
    letters = {letter for language in LANGUAGES for letter in "".join(catalogue(language).values())} - {"\n"}
    assert [letter for letter in letters if font.metrics(letter) == missing] == []


@pytest.mark.parametrize(
    ("rules", "extra", "rolls"),
    [("recovery-full", {}, (3, 5)), ("tabletop", {}, (9, 5)), ("action-points", {"ap": 5}, (6, 2))],
)
def test_a_hidden_monster_leaves_no_trace(rules, extra, rolls):
    start, hero = do("start", rules=rules), [do("add", "Ardric", **extra), do("roll", "Ardric", value=rolls[0])]
    lurker = [do("add", "Lurker", hidden=True, **extra), do("roll", "Lurker", value=rolls[1])]
    for ending in ([], [do("begin")]):
        alone, haunted = (projected(view_of([start, *hero, *more, *ending])).picture() for more in ([], lurker))
        assert np.array_equal(alone, haunted)


def test_the_track_says_who_recovers_was_knocked_back_or_delayed_and_what_they_roll():
    cells = {cell.head: cell for cell in cells_of(view_of(scenes.FULL))}
    assert [cells[str(phase)].when for phase in (2, 4, 6, 9)] == ["past", "now", "next", "later"]
    assert [line.name for line in cells["4"].lines] == ["Ardric", "Goblins ×2"]
    (mirela,), (worg,), (ogre,) = (cells[head].lines for head in ("2", "7", "Delayed"))
    assert (mirela.tone, mirela.die) == ("done", "d8")
    assert (worg.recovering, worg.knocked) == (True, 1)
    assert (ogre.name, ogre.die) == ("Ogre", "d10")


def test_counters_out_lists_who_rolls_what_and_counters_with_no_place():
    view = view_of(FIGHTS["counters out"], marks=(mark(1, box=None, value=7), mark(2, "ignored", value=7)))
    due, *phases = cells_of(view)
    assert [(line.name, line.die) for line in due.lines[:2]] == [("Ardric", "d6"), ("Mirela", "d4")]
    assert [len(cell.lines) for cell in phases] == [0, 0, 0, 0, 0, 0, 1, 0, 0, 0]


def test_the_barrel_shows_the_leap_landing_while_the_dodge_is_under_way():
    display = projected(view_of(scenes.WEREWOLF, marks=()), (1920, 1080))
    top = display.lanes[0][1] + 54 + 28
    anastas, werewolf = (display.picture()[top + 36 * row + 4 : top + 36 * row + 32, 300:] for row in (0, 1))
    leap, dodge = where(werewolf, theme.ACTING)[:, 0], where(anastas, theme.AMBER)[:, 0]
    dodge_lands = dodge[dodge < leap.max() + 150].max()
    assert dodge_lands - leap.max() == pytest.approx(np.ptp(leap) / 5, abs=6)  # one tick late


@pytest.mark.parametrize("rules", ["recovery", "tabletop", "action-points"])
def test_fifty_long_names_still_show_who_acts(rules):
    names = [f"{number} the exceedingly long-named один из многих" for number in range(50)]
    extra, sides = ({"ap": 5} if rules == "action-points" else {}), 20 if rules == "tabletop" else 6
    commands = [do("start", rules=rules), *(do("add", name, **extra) for name in names)]
    commands += [*(do("roll", name, value=1 + n % sides) for n, name in enumerate(names)), do("begin")]
    display = projected(view_of(commands, marks=()))
    assert display.lanes[0][3] < 0.45 * 720
    assert len(where(display.picture(), theme.ACTING)) > 1500


def test_the_pairing_code_can_be_scanned_from_the_projection():
    address = "http://192.168.1.20:8740/#" + string.ascii_letters[:43]
    picture = projected(view_of(START, sign=Sign(plain("Pair"), codes=((plain("Scan"), address),)))).picture()
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == address


def test_it_draws_only_when_something_changed_and_the_timer_ticks():
    view, calibration = (
        view_of(scenes.RECOVERY, turn_started=100.0, display=DisplaySettings(turn_timer=30)),
        aligned((1280, 720)),
    )
    display = Display(Window.offscreen((1280, 720)))
    assert [display.draw(view, calibration, now=now) for now in (100.1, 100.9, 101.1)] == [True, False, True]
    assert not len(where(display.picture(), theme.AMBER))
    display.draw(view, calibration, now=135.0)
    assert len(where(display.picture(), theme.AMBER))
    display.window.show(np.zeros((9, 16), np.uint8))
    assert display.draw(view, calibration, now=135.0)


def test_a_plain_monitor_marks_the_cameras_picture_and_takes_clicks_on_it():
    die = mark(1)
    photo = np.full((CAMERA[1] // 2, CAMERA[0] // 2, 3), 90, np.uint8)
    cv2.circle(photo, [round(c / 2) for c in die.box.centre], 18, (0, 0, 255), -1)
    with Window((1280, 720)) as window:
        display = Display(window)
        display.draw(view_of(START, marks=(die,)), None, photo)
        seen = where(on_map(display), (255, 0, 0)).mean(0)
        assert where(on_map(display), theme.SURE).mean(0) == pytest.approx(seen, abs=1.5)
        for place in (seen.tolist(), (640, 700), (3, 3)):  # the die, the lane, the margin
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=place, button=1))
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE, scancode=0, mod=0))
        pressed, clicked = display.intents()
    assert pressed == Next()
    assert isinstance(clicked, Click) and clicked.at == pytest.approx(die.box.centre, abs=3)


def test_a_layer_that_raises_is_logged_once_and_shown_while_the_others_draw(monkeypatch, caplog):
    view, calibration = view_of(scenes.RECOVERY), aligned((1280, 720))
    whole, display = projected(view), Display(Window.offscreen((1280, 720)))
    with monkeypatch.context() as patch:
        patch.setattr("kiosk.display.marks.draw", lambda scene: 1 / 0)
        for typed in ("1", ""):
            display.draw(replace(view, typed=typed), calibration)
    top = whole.lanes[0][1]
    assert display.failures == {"marks": "ZeroDivisionError: division by zero"} and len(caplog.records) == 1
    assert np.array_equal(display.picture()[top:], whole.picture()[top:])
    assert len(where(on_map(display), theme.AMBER)) > 1000
    display.draw(replace(view, typed="2"), calibration)
    assert display.failures == {}


def test_a_plain_monitor_is_mirrored_too():
    display = Display(Window.offscreen((1280, 720)))
    display.draw(view_of(scenes.FULL, display=DisplaySettings(mirror=True)), None)
    picture, depth = display.picture(), display.lanes[0][3]
    assert np.array_equal(picture[:depth], picture[::-1, ::-1][:depth])
