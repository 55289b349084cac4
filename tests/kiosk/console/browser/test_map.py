"""The Map tab, with real touches."""

import pytest

from kiosk.rules import fog
from tests.kiosk.maps.samples import TREASURE_AT, treasure_pixels, write

ON_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".map-canvas > svg > g").getScreenCTM());
  return { x: point.x, y: point.y };
}"""


def touch(phone, *fingers):
    """Each finger goes through its places, which are in the map's squares."""
    paths = [[phone.page.evaluate(ON_SCREEN, place) | {"id": id} for place in path] for id, path in enumerate(fingers)]
    chromium = phone.page.context.new_cdp_session(phone.page)
    for step, points in enumerate([*zip(*paths, strict=True), ()]):
        kind = "touchEnd" if not points else "touchMove" if step else "touchStart"
        chromium.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        phone.page.evaluate("new Promise(requestAnimationFrame)")
    phone.settle()


@pytest.fixture
def phone(open_phone, tmp_path):
    """With the crypt up, under fog."""
    phone = open_phone()
    phone.press("tab.map", "nav")
    phone.page.set_input_files("input[type=file]", write(tmp_path))
    phone.shows("32 × 18 squares. The scale is from the file.")
    phone.tap("Show under fog")
    phone.tap("Measure the table")
    phone.page.get_by_label("The black bar's length").fill("8,5")
    phone.tap("inches")
    return phone


def test_fog_by_room_brush_and_rectangle(phone, table):
    def covered(*places):
        return [fog.covers(table.view.map.state.fog, place) for place in places]

    assert table.view.map.tabletop.pixels_an_inch == pytest.approx(160 / 8.5)
    assert treasure_pixels(table.projection()) == 0
    phone.tap("Reveal")
    touch(phone, [TREASURE_AT])
    table.until(lambda: treasure_pixels(table.projection()) > 500)
    phone.tap("Rectangle")
    touch(phone, [(12.5, 6.5), (14, 8), (15.5, 10.5)])
    assert covered((12.1, 6.1), (15.9, 10.9), (16.1, 8), (11.9, 8)) == [False, False, True, True]
    phone.tap("Cover")
    phone.tap("Brush")
    touch(phone, [(27, 5), (27, 9), (27, 13)])
    assert covered((27, 7), (27, 11), (24.5, 9)) == [True, True, False]

    before, box = table.view.map.state, phone.page.get_attribute(".map-canvas > svg", "viewBox")
    touch(phone, [(14, 9), (12, 9), (10, 9)], [(18, 9), (20, 9), (22, 9)])
    width = float(phone.page.get_attribute(".map-canvas > svg", "viewBox").split()[2])
    assert table.view.map.state == before and width == pytest.approx(float(box.split()[2]) / 3, rel=0.05)


def test_moving_and_spells_on_a_turned_map(phone, table):
    phone.tap("Turn right")
    phone.tap("Down")
    touch(phone, [(10, 9), (10, 7), (10, 5)])
    state = table.view.map.state
    assert (state.turn, state.x, state.y) == (90, 1, -4)

    phone.tap("Spell")
    phone.tap("Cone")
    touch(phone, [(10, 6), (10, 9), (10, 12)])
    phone.tap("Larger")
    touch(phone, [(10, 6), (15, 6), (20, 6)])
    (cone,) = table.view.map.state.templates
    assert (cone.shape, cone.feet, cone.x, cone.y, cone.angle) == ("cone", 20, 20, 6, 90)
    phone.press("map.remove_spell")
    assert table.view.map.state.templates == ()


@pytest.mark.slow
def test_every_screen_fits_in_each_language(any_phone, tmp_path):
    phone = any_phone
    phone.press("tab.map", "nav")
    phone.page.set_input_files("input[type=file]", write(tmp_path, "The Crypt of the Drowned King.dd2vtt"))
    phone.shows(phone.word("map.scale.file"))
    phone.look("map-added")
    keys = ("show_covered", "give.ruler", "close", "later", "tool.reveal", "tool.spell", "options", "close", "maps")
    for number, key in enumerate(keys):
        phone.press(key if key == "close" else f"map.{key}")
        phone.look(f"map-{number}-{key}")
