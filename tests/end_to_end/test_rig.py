"""The kiosk inside ../shared/checks/rig.py: a real window for a projector, seen through a real MJPEG stream."""

import json
import runpy
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.end_to_end.running import LANE_TOP, centre_of, fetch, needs_x, read_as, running, until

pytestmark = needs_x
TABLE = "table-1.jpg"
RAYS = np.exp(2j * np.pi * np.arange(48) / 48)


def camera_view(url):
    with fetch(url, timeout=60) as stream:
        while not (line := stream.readline()).startswith(b"Content-Length"):
            pass
        stream.readline()
        return cv2.imdecode(np.frombuffer(stream.read(int(line.split()[1])), np.uint8), cv2.IMREAD_COLOR)


def table_in_view(shared, rig, optics):
    """The unlit table as the camera frames it, and the counters that lie well inside the white."""
    whole = cv2.imread(str(shared / "tables" / TABLE))
    left, top = (np.array(whole.shape[1::-1]) - rig.FRAME) // 2
    labels = map(json.loads, (shared / "tables" / "labels.jsonl").read_text().splitlines())
    dice = []
    for die in next(label["dice"] for label in labels if label["image"] == TABLE):
        x, y, width, height = die["box"]
        die["box"] = [x - left, y - top, width, height]
        on_screen = optics.to_screen(np.array([centre_of(die)]))[0]
        if (on_screen > 70).all() and (on_screen < (rig.SCREEN[0] - 70, LANE_TOP - 70)).all():
            dice.append(die)
    return whole[top:, left:][: rig.FRAME[1], : rig.FRAME[0]], dice


def judged(test, dice, table, url):
    """Each die under the projected light's weakest channel: about 1 under white, and about 0.55 under a ring."""
    seen, unlit = (cv2.blur(picture, (5, 5)).astype(np.float32) + 8 for picture in (camera_view(url), table))
    blue, green, red = cv2.split(seen / unlit)
    light = np.minimum(np.minimum(blue, green), red)
    return [test(light, die) for die in dice]


def marked_round(light, die, widths):
    """A row for each ray from the die's centre: whether the light is coloured at those distances, in die widths."""
    points = complex(*centre_of(die)) + RAYS[:, None] * widths * max(die["box"][2:])
    return light[points.imag.round().astype(int), points.real.round().astype(int)] < 0.8


def is_ringed(light, die):
    nothing_on_it = marked_round(light, die, np.linspace(0, 0.55, 12)).mean() < 0.02
    return bool(nothing_on_it and marked_round(light, die, np.linspace(0.6, 1.2, 40)).any(1).mean() > 0.85)


def glows(light, die):
    return bool(marked_round(light, die, np.linspace(0.9, 1.15, 8)).mean() > 0.5)


def test_calibrate_then_play_a_round_with_rings_round_the_dice(shared, phasetrack):
    rig = SimpleNamespace(**runpy.run_path(str(shared / "checks" / "rig.py")))
    rng = np.random.default_rng(1)
    optics = rig.Optics(rng)
    table, dice = table_in_view(shared, rig, optics)
    assert len(dice) >= 3

    with rig.rig(shared / "tables" / TABLE, optics, rng) as (url, env):
        done = phasetrack("calibrate", "--camera", url, "--json", env=env)
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        points = np.array(report["points"])
        errors = np.linalg.norm(optics.to_screen(points[:, 2:].copy()) - points[:, :2], axis=1)
        errors_mm = errors * 0.8 * rig.FRAME[0] / rig.PX_PER_MM / rig.SCREEN[0]
        assert errors_mm.mean() <= 0.5 and errors_mm.max() <= 1
        assert report["px_per_mm"] == pytest.approx(rig.PX_PER_MM, rel=0.05)

        with running(env, "--camera", url) as kiosk:
            kiosk.settle_doubts(dice)
            until(lambda: judged(is_ringed, dice, table, url), all)

            kiosk.settle_doubts(dice)  # any that the rings brought up
            kiosk.press("Return")
            glowed, state = set(), until(kiosk.state, lambda state: state["stage"] == "playing")
            while state["stage"] != "rolling":
                acting = [die for die in state["page"]["dice"] if die["role"] == "acting"]
                assert {str(die["value"]) for die in acting} <= {state["now"]}
                expected = [read_as(acting, die) is not None for die in dice]
                if any(expected):
                    until(lambda: judged(glows, dice, table, url), expected.__eq__)
                    glowed |= set(np.flatnonzero(expected))
                state = kiosk.press_and_wait("Return")
            assert glowed == set(range(len(dice)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 6))
def test_calibration_passes_the_rigs_own_check(shared, check, seed):
    assert "calibrated in" in check("rig.py", shared / "tables" / TABLE, "--seed", seed)
