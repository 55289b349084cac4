import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from vision import lessons as lessons_module
from vision.errors import VisionError
from vision.lessons import MOST_CORRECTIONS_A_FACE, Lessons
from vision.reader import Reader
from vision.reading import Box, Viewpoint
from vision.render.casting import View
from vision.render.die import draw_die
from vision.render.styles import random_style
from vision.render.surface import random_lighting

PICTURE, BOX = np.full((100, 100, 3), 90, np.uint8), Box(30, 30, 40, 40)


@pytest.fixture
def lessons(tmp_path):
    return Lessons(tmp_path / "lessons")


def ornate_table(new_table, pose):
    table, rng = new_table(), np.random.default_rng(pose)
    look = random_style(np.random.default_rng(4), "d6", plain=True, ornate=True)
    for value in range(1, 7):
        x, y = 130 * value, rng.uniform(100, 500)
        die = draw_die(rng, look, value, View(50, table.lean(x, y)), random_lighting(rng, even=True))
        table.dice.append(("d6", value, die.sprite.paste(table.image, x, y)))
    return table


def test_an_ornate_die_is_doubted_until_it_is_taught(new_table, lessons):
    reader, shown, rolled = Reader(lessons), ornate_table(new_table, 1), ornate_table(new_table, 2)
    assert not any(reading.sure for reading in rolled.read(reader))
    for kind, value, box in shown.dice:
        lessons.add(shown.image, box, kind, value, viewpoint=shown.camera)
    readings = rolled.as_read(rolled.read(reader))
    assert [reading.value for reading in readings] == [1, 2, 3, 4, 5, 6]
    assert sum(reading.sure for reading in readings) >= 4
    assert [json.loads(json.dumps(asdict(reading)))["value"] for reading in readings] == [1, 2, 3, 4, 5, 6]


def test_lessons_leave_ordinary_dice_as_they_were(new_table, lessons, reader):
    shown, plain = ornate_table(new_table, 1), new_table().row(*[("d6", n) for n in range(1, 7)], ("d8", 3))
    for kind, value, box in shown.dice:
        lessons.add(shown.image, box, kind, 7 - value)
    before, after = plain.read(reader), plain.read(Reader(lessons))
    assert [(r.value, r.sure) for r in after] == [(r.value, r.sure) for r in before]


@pytest.mark.parametrize(("kind", "look"), [("d8", 1), ("d10", 5), ("d4", 6), ("d6", 7)])
def test_a_wrong_lesson_is_never_believed_surely_and_can_be_forgotten(new_table, lessons, kind, look):
    table, reader = new_table(), Reader(lessons)
    wrong = lessons.add(table.image, table.die(kind, 3, 400, 300, look), kind, 4, "correction", table.camera)
    assert [reading.sure for reading in table.read(reader)] == [False]
    lessons.forget(wrong.id)
    assert [(reading.value, reading.sure) for reading in table.read(reader)] == [(3, True)]


def test_old_corrections_make_room_but_what_was_taught_stays(lessons):
    taught = lessons.add(PICTURE, BOX, "d6", 2)
    added = [lessons.add(PICTURE, BOX, "d6", 2, "correction").id for _ in range(MOST_CORRECTIONS_A_FACE + 3)]
    assert [lesson.id for lesson in lessons.all()] == [taught.id, *added[3:]]


@pytest.mark.parametrize(
    ("box", "value", "cause"),
    [(BOX, 7, "cannot show 7"), (Box(500, 0, 40, 40), 1, "outside"), (Box(5, 5, 0, 3), 1, "small")],
)
def test_an_impossible_lesson_is_refused(lessons, box, value, cause):
    with pytest.raises(VisionError, match=cause):
        lessons.add(PICTURE, box, "d6", value)
    assert lessons.all() == []


def test_a_version_1_lesson_opens(tmp_path):
    shutil.copy(Path(__file__).parent / "samples" / "lesson-v1.png", tmp_path)
    (lesson,) = Lessons(tmp_path).all()
    assert (lesson.kind, lesson.value, lesson.source) == ("d8", 5, "teach")
    assert Reader().read(lesson.picture, lesson.close_up.box.size)[0].value == 5


def test_damaged_and_newer_lessons_are_skipped_and_kept(tmp_path, monkeypatch, caplog):
    with monkeypatch.context() as future:
        future.setattr(lessons_module, "FACE_VERSION", 3)
        Lessons(tmp_path).add(PICTURE, BOX, "d6", 1)
    (tmp_path / "torn.png").write_bytes(b"\x89PNG")
    assert Lessons(tmp_path).all() == []
    assert "newer phasetrack" in caplog.text and "damaged" in caplog.text
    assert len(list(tmp_path.iterdir())) == 2


def test_a_thing_to_ignore_is_listed_and_never_hides_a_plain_die(new_table, lessons):
    table = new_table()
    lessons.ignore(table.image, table.die("d8", 3, 400, 300), table.camera)
    (lesson,) = Lessons(lessons.folder).all()
    assert (lesson.kind, lesson.value, lesson.source) == (None, None, "ignore")
    assert [(reading.value, reading.sure) for reading in table.read(Reader(lessons))] == [(3, True)]


def test_ignored_tokens_are_not_asked_about_again_when_moved_and_turned(new_table, lessons):
    table, reader = new_table(), Reader(lessons)
    for place, look in enumerate((2, 19, 21, 35, 44, 51, 53, 63)):  # of the first 64, those most like a die
        table.token("keycap", 90 + 200 * (place % 4), 150 + 300 * (place // 4), look)
    table.die("d6", 4, 400, 300)
    turned = np.ascontiguousarray(np.rot90(table.image))
    above_turned = Viewpoint(table.camera.y, table.camera.x, table.camera.height)

    def asked_about():
        readings = reader.read(turned, table.die_px, above_turned)
        assert any(reading.sure and reading.value == 4 for reading in readings)
        return sum(not reading.sure for reading in readings)

    before = asked_about()
    taught = [lessons.ignore(table.image, r.box) for r in table.read(reader) if not r.sure]
    assert before >= 3
    assert asked_about() <= before // 3
    for lesson in taught:
        lessons.forget(lesson.id)
    assert asked_about() == before
