"""What a real kiosk projects for a map, through a tilted projector, and how the keys change it."""

import math
from contextlib import ExitStack
from dataclasses import replace

import cv2
import numpy as np
import pygame
import pytest

from calibration.model import Calibration, Light
from hardware.cameras.choose import NoCamera
from kiosk.cli import main
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.maps.library import Library
from kiosk.maps.ruler import line_on
from kiosk.model import intents
from kiosk.model.maps import MapView
from kiosk.rules import fog
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.maps import add_map, put_up
from kiosk.runtime.wiring import open_kiosk
from kiosk.session.actions.map_tools import FogRoom
from kiosk.session.actions.maps import PutUpMap, SetMapWidth
from kiosk.store.settings import Settings
from kiosk.text import say
from tests.kiosk.maps.samples import TREASURE_AT, crypt, encoded, ground, treasure_pixels, vtt, write

SCREEN, PX_PER_MM = (800, 450), 1.6
UNSCALED = Calibration.from_corners([(150, 60), (1800, 120), (1900, 1050), (40, 980)], (1920, 1080), SCREEN)
TILTED = UNSCALED.with_figures(PX_PER_MM, 900)
KEYS = {"E": intents.Next(), "G": intents.OpenMenu("map"), "X": intents.Cancel(), "Z": intents.Undo()}


class Table:
    def __init__(self, stack, home, calibration, rules, **layout):
        settings = Settings()
        for key, value in layout.items():
            settings = settings.changed("display", key, value)
        self.display, self.close = Display(Window.offscreen(SCREEN)), stack.close
        rig = Rig(NoCamera(), display=self.display, calibration=calibration)
        self.kiosk = stack.enter_context(open_kiosk(rig, home, rules, settings))
        self.session = self.kiosk.session

    @property
    def view(self):
        return self.session.inbox.view

    @property
    def state(self):
        return self.view.map.state

    def picture(self):
        self.kiosk.tick([])
        while self.session.context.shown_map.busy:
            self.kiosk.tick([], 0.002)
        assert not self.display.failures
        return self.display.picture()

    def send(self, intent):
        outcome = self.session.press(intent)
        self.picture()
        assert outcome.reason is None or outcome.reason.key != "refused.failed"
        return outcome.reason and say(outcome.reason, "en")

    def do(self, *commands):
        assert self.send(intents.Do(commands)) is None

    def keys(self, keys):
        for key in keys.replace(" ", ""):
            assert self.send(intents.Digit(int(key)) if key.isdigit() else KEYS[key]) is None

    def millimetres(self, mask):
        """Where those pixels fall on the table."""
        return TILTED.observe(np.argwhere(mask)[:, ::-1]) / PX_PER_MM

    def dots(self):
        picture, pure = self.picture(), np.eye(3)
        return [self.millimetres(cv2.inRange(picture, 200 * one, 90 + 165 * one)).mean(0) for one in pure]


@pytest.fixture
def start(home, tmp_path):
    def start(content=None, name="crypt.uvtt", calibration=TILTED, rules=None, **layout):
        table = Table(stack.enter_context(ExitStack()), home, calibration, rules, **layout)
        if content is not False:
            put_up(table.session, add_map(home, write(tmp_path, name, content or vtt(12))))
        table.picture()
        return table

    with ExitStack() as stack:
        yield start


def dotted():
    """Ten squares each way. From the blue dot, the green is 8 squares right and the red is 4 down."""
    picture = np.full((300, 300, 3), 128, np.uint8)
    for colour, at in (((255, 0, 0), (30, 90)), ((0, 255, 0), (270, 90)), ((0, 0, 255), (30, 210))):
        cv2.circle(picture, at, 20, colour, -1)
    return encoded(picture)


def assert_true_to_scale(table, right):
    """`right` is where the map's right should point, in the camera's picture."""
    corner, across, down = table.dots()
    across, down = across - corner, down - corner
    assert np.linalg.norm(across) == pytest.approx(8 * 25.4, abs=1.5)
    assert down == pytest.approx(np.array([-across[1], across[0]]) / 2, abs=1.5)
    assert across @ right > 0.99 * 8 * 25.4


@pytest.mark.parametrize("lane, right", [("bottom", (1, 0)), ("top", (-1, 0)), ("left", (0, 1)), ("right", (0, -1))])
def test_a_square_is_one_inch_and_upright_for_the_lane(start, lane, right):
    assert_true_to_scale(start(dotted(), "dots 10x10.png", lane=lane), right)


def test_the_keys_pan_by_whole_inches_and_turn(start):
    table = start(dotted(), "dots 10x10.png")
    table.keys("G1 3")
    assert_true_to_scale(table, (0, 1))
    before = table.dots()[0]
    table.keys("66")
    moved = table.dots()[0] - before
    assert np.linalg.norm(moved) == pytest.approx(2 * 25.4, abs=1) and moved[0] < -49
    table.keys("7 8888 X")
    assert (table.state.x, table.state.y) == (-5, -2)  # some of it stays on the table


def test_one_measurement_gives_the_scale_and_is_kept(start):
    table = start(dotted(), "dots 10x10.png", UNSCALED)
    assert [each.id for each in table.view.questions] == ["map-ruler"]
    table.keys("1")
    (left, y), (right, _) = line_on(SCREEN).astype(int)
    assert np.flatnonzero(table.picture()[y].max(axis=1) == 0).tolist() == list(range(left, right))
    table.keys(f"{round(math.dist(*UNSCALED.observe(line_on(SCREEN))) / PX_PER_MM)}E")
    assert_true_to_scale(table, (1, 0))
    table.close()
    assert start(False, calibration=UNSCALED).view.questions == ()


def test_a_map_with_no_scale_asks_for_its_width_once(start, home):
    table = start(encoded(ground((400, 200))), "field.png")
    table.keys("1 16E")
    assert table.state.squares == Library(home).find("field").scale.squares == (16, 8)
    assert table.view.questions == () and "from 1 to 500 squares" in table.send(SetMapWidth(1))


def test_a_question_that_is_put_off_does_not_hold_up_the_round(start):
    table = start(calibration=None)
    table.keys("2")
    assert table.view.questions == () and treasure_pixels(table.picture())


def test_what_the_fog_covers_makes_no_difference_to_any_pixel(start):
    hidden = crypt(12)
    hidden[:, 21 * 12 + 4 :] = 255
    pictures = []
    table = start(False)
    for picture in (crypt(12), hidden):
        library = table.session.context.shown_map.library
        entry = library.add(write(table.session.context.home, "crypt 32x18.png", encoded(picture)))
        table.send(PutUpMap(entry.title, covered=True))
        table.do({"do": "uncover", "rectangle": [0, 0, 19, 18]}, {"do": "grid"})
        pictures.append(table.view.for_players().map.frame.pixels)
    assert np.array_equal(*pictures) and pictures[0].std() > 10
    assert table.view.for_players().map == MapView(table.view.map.frame)


def test_a_room_is_revealed_up_to_its_door_and_undone_in_one_step(start):
    table = start()
    whole = treasure_pixels(table.picture())
    table.do({"do": "cover"})
    table.send(FogRoom(22.5, 9))
    assert treasure_pixels(table.picture()) == 0 and not fog.covers(table.state.fog, (23.9, 9))
    table.send(FogRoom(*TREASURE_AT))
    assert treasure_pixels(table.picture()) == whole > 500
    edges = [(23.8, 7), (30.2, 7), (27, 5.8), (27, 12.2), (23.7, 7), (30.3, 7), (27, 5.7), (27, 12.3)]
    assert [fog.covers(table.state.fog, each) for each in edges] == [False] * 4 + [True] * 4
    table.keys("Z")
    assert treasure_pixels(table.picture()) == 0
    assert "no room there" in table.send(FogRoom(24, 7)) and "no room there" in table.send(FogRoom(-5, 900))


def test_the_keys_reveal_a_rectangle_and_a_room(start):
    table = start()
    table.keys("G2 2  G2 1 5 6 6 2")
    assert len(table.view.map.cursor) == 4
    table.keys("1")
    squares = {(x, y) for x in range(32) for y in range(18) if not fog.covers(table.state.fog, (x + 0.5, y + 0.5))}
    assert squares == {(x, y) for x in (16, 17, 18) for y in (9, 10)}
    table.keys("7 X")
    assert not fog.covers(table.state.fog, (11.5, 5.5)) and table.view.map.cursor == ()


@pytest.mark.parametrize("keys, squares", [("1 E", math.pi * 16), ("2 30E", 18), ("3 60E 3", 12), ("4 20E 6", 16)])
def test_templates_are_true_to_scale_on_a_bare_table(start, keys, squares):
    table = start(False)
    table.keys(f"G3 {keys} X")
    pixels = table.view.map.frame.pixels.astype(int)
    masks = pixels[..., 2] > pixels[..., 0] + 10, pixels[..., 0] < 250  # inside the outline, and with it
    hulls = [cv2.convexHull(table.millimetres(mask).astype(np.float32)) for mask in masks]
    excess = np.mean([cv2.contourArea(hull) for hull in hulls]) - squares * 25.4**2
    assert abs(excess) / cv2.arcLength(hulls[0], True) < 1  # millimetres, all the way round


def test_a_template_far_larger_than_the_table_is_drawn_where_it_lies(start):
    table = start(False)
    table.do({"do": "template", "shape": "cone", "feet": 1000, "x": 0, "y": 0})
    pixels = table.view.map.frame.pixels
    assert pixels[170, 700, 0] < 220 and pixels[170, 100, 0] == 255


def test_the_map_keeps_within_the_calibrated_white(start):
    table = start(encoded(np.full((90, 160, 3), 255, np.uint8)), "snow 16x9.png", replace(TILTED, light=Light(150)))
    assert table.picture().max() == 150


def test_a_screen_with_another_pixel_layout_shows_the_same_map(start, monkeypatch):
    table = start()
    usual = table.picture()[:300]
    monkeypatch.setattr(Window, "surface", pygame.Surface(SCREEN, depth=24))
    table.keys("GX")
    assert np.array_equal(table.picture()[:300], usual)


@pytest.mark.parametrize("between, shown", [("map", True), ("light", False), ("black", False)])
def test_between_fights(start, between, shown):
    table = start(between_fights=between)
    table.do({"do": "finish"})
    assert bool(treasure_pixels(table.picture())) == shown


def test_it_all_outlasts_a_restart_and_a_new_fight(start):
    table = start()
    table.do({"do": "cover", "rectangle": [20, 0, 12, 18]}, {"do": "pan", "x": 3, "turn": 180}, {"do": "grid"})
    state, pixels = table.state, table.view.map.frame.pixels
    table.close()
    table = start(rules="tabletop")
    assert table.state == state and np.array_equal(table.view.map.frame.pixels, pixels)
    table.send(intents.NewFight("recovery"))
    assert table.state == state
    table.keys("G6")
    assert table.view.map.frame is None


def test_a_new_width_covers_a_map_that_had_fog(start):
    table = start()
    table.do({"do": "cover", "rectangle": [24, 6, 6, 6]})
    table.send(SetMapWidth(16))
    assert table.state.squares == (16, 9) and treasure_pixels(table.picture()) == 0


def test_a_map_that_the_library_has_lost_is_told_of_and_the_fight_goes_on(start, home):
    table = start()
    path = Library(home).path(table.view.map.entry.id, "picture")
    table.close()
    path.write_bytes(path.read_bytes()[:900])
    table = start(False)
    assert "is damaged" in say(table.view.notices[0].text, "en") and table.view.map.entry is None
    table.do({"do": "map", "map": "elsewhere"}, {"do": "grid"}, {"do": "cover"})
    assert "no map “elsewhere”" in say(table.view.notices[0].text, "en")


def test_a_fight_file_may_leave_the_scale_to_the_library(start):
    table = start()
    table.do({"do": "map", "map": "CRYPT"})
    assert table.state.squares == (32, 18) and treasure_pixels(table.picture())


@pytest.mark.parametrize("content, cause", [(b"GIF89a", "This is not a JPEG"), (None, "No such file")])
def test_run_refuses_a_bad_map_in_one_line(tmp_path, capsys, content, cause):
    path = write(tmp_path, "crypt.png", content) if content else tmp_path / "crypt.png"
    assert main(["run", "--camera", "none", "--map", str(path)]) == 2
    said = capsys.readouterr().err
    assert f"{path}: {cause}" in said and said.count("\n") == 1
