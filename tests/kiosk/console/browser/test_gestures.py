import re

import pytest


def test_each_change_to_the_fight_takes_three_taps_or_fewer(table, phone):
    table.ask("PUT", "/page/rosters/lair.csv", "Name,Size\nOgre,Large\n")
    table.ask("POST", "/page/start", {"rules": "recovery-full"})
    table.do({"do": "add", "name": "Ardric", "player": True}, {"do": "roll", "name": "Ardric", "value": 1})
    table.do(*({"do": "add", "name": f"Imp {n}", "group": "Imps"} for n in (1, 2, 3)))
    table.do({"do": "roll", "name": "Imps", "value": 1}, {"do": "begin"})

    def after(*taps):
        assert len(taps) <= 3
        for tap in taps:
            phone.tap(*tap)
        return {entry.name: entry for entry in table.view.track.entries}

    ogre = after(["Reinforcements"], ["Ogre", ".sheet"], ["Roll for the monsters"])["Ogre"]
    assert 1 <= ogre.counter <= 8
    after(["Imp 1", ".order"], ["Earlier in the tie"])
    assert [entry.name for entry in table.view.track.acting][:4] == ["Imp 1", "Imp 2", "Imp 3", "Ardric"]
    assert after(["Imp 3", ".order"], ["Split off"])["Imp 3"].group == ""
    assert after(["Ogre", ".order"], ["Hidden", ".sheet"])["Ogre"].hidden
    assert after(["Imp 2", ".order"], ["Down", ".sheet"])["Imp 2"].down
    assert "Imp 2" not in after(["Imp 2", ".order"], ["Remove"])
    assert "Imp 2" in after(["Undo"])
    (bless,) = after(["Ardric", ".order"], ["Bless"], ["1 minute"])["Ardric"].effects
    assert (bless.label, bless.rounds) == ("Bless", 3)


def test_the_live_picture(table, phone):
    table.roll(("d6", 4), ("d8", 2))
    phone.tap("Table", "nav")
    picture = phone.page.locator(".picture")
    picture.locator("img").wait_for()
    frame = picture.bounding_box()

    def on_screen(x, y):
        return frame["x"] + x * frame["width"] / 1280, frame["y"] + y * frame["height"] / 960

    def drag(start, end):
        phone.page.mouse.move(*on_screen(*start))
        phone.page.mouse.down()
        phone.page.mouse.move(*on_screen(*end), steps=3)
        phone.page.mouse.up()
        phone.settle()

    def counted():
        return sorted(mark.value for mark in table.view.marks if mark.role == "proposed")

    phone.page.touchscreen.tap(*on_screen(1000, 300))
    phone.tap(re.compile("^9$"), ".sheet")
    (added,) = (mark for mark in table.view.marks if mark.value == 9)
    assert added.box.centre == pytest.approx((1000, 300), abs=8)
    phone.page.touchscreen.tap(*on_screen(220, 240))
    phone.tap("Ignore this die")
    assert counted() == [2, 9]

    phone.tap("Zones")
    drag((400, 250), (600, 450))
    table.until(lambda: counted() == [9])
    phone.tap("Remove zone 1")
    assert counted() == [2, 9]

    phone.tap("Corners")
    drag((128, 96), (200, 150))
    phone.tap("Save corners")
    table.until(lambda: table.view.corners)
    assert tuple(table.view.corners[0]) == pytest.approx((200, 150), abs=8)


def test_every_view_has_large_labelled_controls_in_russian_too(table, phone):
    table.roll(("d6", 4))
    phone.tap("Rig", "nav")
    phone.tap("Teach")
    phone.tap("d6", ".dice")
    phone.tap(re.compile("^5$"), ".sheet")
    assert [(lesson.kind, lesson.value) for lesson in table.session.lessons.all()] == [("d6", 5)]
    phone.tap("Close", ".sheet")
    phone.tap("Forget d6 showing 5")
    assert table.session.lessons.all() == []

    phone.tap("Settings")
    phone.tap("Русский", "[aria-label='Language of this page']")
    table.start("recovery-full", Ardric=1)
    phone.tap("Игра", "nav")
    phone.tap("Ardric", ".order")
    phone.tap("Ускорение")
    phone.tap("10 минут")
    assert table.view.track.entries[0].effects[0].rounds == 30
    for tab, text in (("Игра", "Заклинание"), ("Стол", "Масштаб"), ("Бой", "Закончить бой")):
        phone.tap(tab, "nav")
        phone.shows(text, "main")
        phone.look(f"tab-{tab}")
    for part, text in (("Журнал", "Начало раунда 1"), ("Новый", "Система")):
        phone.tap(part, ".segments")
        phone.shows(text, "main")
        phone.look(f"part-{part}")

    phone.tap("Текущий")
    phone.tap("Отложить этот бой")
    assert table.state()["combatants"] == []
    phone.tap("Продолжить")
    assert table.state()["active"] == ["Ardric"]
