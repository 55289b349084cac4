"""The map's commands, and fog against a plain model of it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.rules import fog
from kiosk.rules.engine import apply
from kiosk.rules.lines import parse_command, to_json
from kiosk.rules.maps import carried_over
from kiosk.store.snapshots import freeze, thaw

START, MAP = {"do": "start", "rules": "recovery"}, {"do": "map", "map": "crypt", "squares": [12, 12]}
CONE = {"do": "template", "shape": "Cone", "feet": 15, "x": 3, "y": 4}


def played(*lines):
    fight = None
    for line in (START, *lines):
        fight = apply(fight, parse_command(line))
    return fight


places = st.integers(-2, 12)
rectangles = st.tuples(places, places, st.integers(1, 8), st.integers(1, 8))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), rectangles), max_size=6))
def test_the_last_rectangle_over_a_square_decides_it(strokes):
    fight = played(MAP, *({"do": "cover" if cover else "uncover", "rectangle": box} for cover, box in strokes))
    for x, y in ((x + 0.5, y + 0.5) for x in range(12) for y in range(12)):
        over = [cover for cover, (left, top, w, h) in strokes if left < x < left + w and top < y < top + h]
        assert fog.covers(fight.map.fog, (x, y)) == (over[-1] if over else False)
    assert fog.is_sound(fight.map.fog) and thaw(freeze(fight)) == fight


def test_a_brush_reveals_what_lies_within_its_radius():
    bands = played(MAP, {"do": "cover"}, {"do": "uncover", "path": [[2, 2], [8, 2]], "radius": 1}).map.fog
    for x, y in ((x / 3, y / 3) for x in range(33) for y in range(15)):
        away = math.hypot(x - min(max(x, 2), 8), y - 2)
        assert abs(away - 1) < 0.15 or fog.covers(bands, (x, y)) == (away > 1)


def test_the_next_fight_gets_all_but_the_templates():
    lines = [MAP, {"do": "cover", "path": [[1, 1]]}, {"do": "pan", "x": 2, "turn": 90}, {"do": "grid"}]
    assert played(*map(to_json, carried_over(played(*lines, CONE).map))).map == played(*lines).map


def test_a_title_reads_the_same_however_it_is_spelt():
    assert played(MAP | {"map": " Cafe\u0301\u00a0cellar\n"}).map.map == "Caf\u00e9 cellar"


def test_templates_take_the_first_free_number():
    fight = played(CONE, CONE, {"do": "template_off", "number": 1}, CONE | {"feet": 30}, CONE | {"number": 2, "x": 0})
    assert [(each.number, each.feet, each.x) for each in fight.map.templates] == [(2, 15, 0), (1, 30, 3)]


@pytest.mark.parametrize(
    "lines, cause",
    [
        ([{"do": "cover"}], "No map is up"),
        ([CONE] * 13, "12 templates already"),
        ([MAP, {"do": "pan", "turn": 45}], "`turn`"),
        ([MAP, {"do": "cover", "rectangle": [0, 0, 1, 1], "path": [[1, 1]]}], "only one of"),
        ([MAP, {"do": "cover", "path": [[0, 0], [0, 900]] * 10}], "too long an outline"),
        ([MAP, {"do": "cover", "path": [[float("nan"), 0]]}], "`path"),
        ([MAP | {"fog": [[5, 1, 0, 3]]}], "bands of cells"),
        ([MAP, *({"do": "cover", "path": [[x, 0], [x + 200, 400]]} for x in (0, 9, 18, 27))], "too intricate"),
    ],
)
def test_refusals(lines, cause):
    with pytest.raises(KioskError, match=cause):
        played(*lines)
