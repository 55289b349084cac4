import json

import cv2
import pytest

from kiosk.cli import main
from kiosk.setup.teaching import teach_faces
from tests.hardware.fakes import FakeCamera
from vision.lessons import Lessons
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite


def table(*dice):
    image = battle_map(1, 400, 300, 4)
    boxes = [die_sprite(kind, value, 2, value, 4).paste(image, x, 150) for kind, value, x in dice]
    return image, boxes


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "стол.png"
    path.write_bytes(cv2.imencode(".png", table(("d10", 10, 200))[0])[1].tobytes())
    return path


@pytest.fixture
def run(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


def test_read_prints_a_json_line_a_photo_and_annotates(phasetrack, photo, tmp_path):
    done = phasetrack("read", photo, photo, "--json", "--annotate", tmp_path / "seen")
    first, second = map(json.loads, done.stdout.splitlines())
    (die,) = first["dice"]
    assert (done.returncode, first["image"], second) == (0, str(photo), first)
    assert set(die) == {"box", "kind", "value", "phase", "confidence", "sure"}
    assert (die["kind"], die["value"], die["phase"]) == ("d10", 10, 10)
    assert len(list((tmp_path / "seen").iterdir())) == 2


def test_one_bad_photo_does_not_stop_the_rest(run, photo):
    status, out, err = run("read", "gone.jpg", photo, "--json")
    assert (status, err) == (2, "phasetrack: gone.jpg: no such file\n")
    assert [len(json.loads(line)["dice"]) for line in out.splitlines()] == [0, 1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a command"),
        ("roll", "invalid choice"),
        ("read a.jpg --die-px 0", "not between"),
        ("read a.jpg --fov nan", "not between"),
        ("teach a.jpg --kind d6", "--box and --value"),
        ("teach a.jpg --box 1,2,3 --kind d6 --value 1", "four numbers"),
        ("teach --forget ../fights", "no lesson"),
        ("bench everything", "no benchmark"),
    ],
)
def test_bad_input_gets_one_line(run, words, cause):
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_lesson_is_taught_listed_and_forgotten(run, photo):
    assert run("teach", photo, "--box", "155,105,90,90", "--kind", "D10", "--value", "0")[0] == 0
    lesson = json.loads(run("teach", "--list", "--json")[1])
    assert (lesson["kind"], lesson["value"]) == ("d10", 10)
    assert run("teach", "--forget", lesson["id"])[0] == 0
    assert run("teach", "--list")[1] == "No dice have been taught.\n"


def test_the_guide_learns_the_die_that_changed_and_asks_again_if_none_did(tmp_path, monkeypatch, capsys):
    bystander = ("d6", 4, 80)
    scenes = [[], [("d8", 1, 300)], [("d8", 1, 300)], [("d8", 2, 250)], []]
    camera, answers = FakeCamera(table(bystander)[0]), iter(zip(scenes, ["", "", "", "", "s"], strict=True))

    def player(_):
        dice, answer = next(answers)
        camera.show(table(bystander, *dice)[0])
        return answer

    monkeypatch.setattr("builtins.input", player)
    lessons, added = Lessons(tmp_path), []
    monkeypatch.setattr(lessons, "add", lambda image, box, kind, value, viewpoint: added.append((value, box.centre[0])))
    assert teach_faces(camera, lessons, "d8", [1, 2, 3], 88, None) == 2
    assert added == [(1, pytest.approx(300, abs=10)), (2, pytest.approx(250, abs=10))]
    assert capsys.readouterr().out.count("No die was seen to move") == 1
