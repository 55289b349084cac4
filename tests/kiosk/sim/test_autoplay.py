import json
from dataclasses import replace

import cv2
import pytest

from kiosk.cli import main
from kiosk.sim.simulation import Autoplay
from kiosk.sim.world import HARDSHIPS
from kiosk.store.settings import Settings
from vision.reader import Reader


def score_of(rounds, rules="recovery", lift="off", seed=1, **options):
    with Autoplay(rules, Settings().changed("play", "lift", lift), seed, **options) as game:
        for _ in range(rounds):
            game.play_round()
        return game.gm.score


def test_the_demo_plays_itself_with_no_screen(capsys, tmp_path, home):
    picture = tmp_path / "стол.png"
    assert main(["demo", "--autoplay", "1", "--json", "--screenshot", str(picture)]) == 0
    score = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert list(score) == ["rounds", "turns", "counters", "asked", "silent_wrong", "touches"]
    assert (score["rounds"], score["turns"], score["silent_wrong"]) == (1, score["counters"], 0)
    assert cv2.imread(str(picture)).shape == (1080, 1920, 3)
    assert not home.exists()


@pytest.mark.parametrize("words", [["--autoplay", "0"], ["--screenshot", "table.txt"], ["--rules", "chess"]])
def test_bad_arguments_get_one_line(capsys, words):
    assert main(["demo", *words]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize(
    ("rules", "lift", "named"),
    [("tabletop", "off", False), ("recovery-full", "starts-turn", True), ("action-points", "off", False)],
)
def test_every_system_is_played_through_the_camera(rules, lift, named):
    score = score_of(2, rules, lift, named=named, fighters=3, mess=0.3)
    assert (score.rounds, score.errors) == (2, [])
    assert score.turns >= 6


def test_a_seed_always_plays_out_the_same():
    def played():
        with Autoplay(fighters=2, seed=4) as game:
            game.play_round()
            return game.now, game.gm.score, game.camera.capture().image.tobytes()

    assert played() == played()


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda readings: [replace(each, value=each.value % 4 + 1, sure=True) for each in readings], "shows"),
        (lambda readings: [each for each in readings if each.box.x > 960], "missed"),
    ],
)
def test_the_simulator_catches_a_bad_reader(spoil, error):
    class Bad(Reader):
        def read(self, *arguments):
            return spoil(super().read(*arguments))

    assert any(error in each for each in score_of(1, named=False, fighters=4, mess=0, reader=Bad()).errors)


@pytest.mark.slow
@pytest.mark.parametrize(("lift", "touches_a_turn"), [("ends-turn", 0.5), ("off", 1.4)])
def test_twenty_messy_rounds_over_five_seeds(lift, touches_a_turn):
    scores = [score_of(20, lift=lift, seed=seed) for seed in range(1, 6)]
    assert sum(score.touches for score in scores) <= touches_a_turn * sum(score.turns for score in scores)
    assert sum(len(score.errors) for score in scores) <= sum(score.counters for score in scores) / 200


@pytest.mark.slow
@pytest.mark.parametrize("projected", [False, True])
def test_a_table_with_every_hardship(projected):
    scores = [score_of(3, lift="ends-turn", seed=seed, hardships=HARDSHIPS, projected=projected) for seed in (1, 2)]
    assert [error for score in scores for error in score.errors] == []
    assert sum(score.touches for score in scores) <= 0.8 * sum(score.turns for score in scores)
