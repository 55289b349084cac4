"""`phasetrack run` as a process of its own on an X display, worked by real key presses."""

import json
import math
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

SCREEN, LANE_TOP = (1280, 720), 545

needs_x = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
fetch = build_opener(ProxyHandler({})).open


def until(look, wanted=bool, seconds=90):
    """Waits until what `look` gives is as wanted, and gives it."""
    give_up = time.monotonic() + seconds
    while not wanted(seen := look()):
        assert time.monotonic() < give_up, f"gave up waiting, with {seen!r}"
        time.sleep(0.25)
    return seen


class RunningKiosk:
    def __init__(self, process, env):
        self.process, self.env = process, env
        link = urlsplit(process.stdout.readline().strip())
        assert link.netloc, "the kiosk did not start"
        self.request = Request(f"http://{link.netloc}/api/state")
        self.request.add_header("Authorization", f"Bearer {parse_qs(link.query)['key'][0]}")

    def state(self):
        with fetch(self.request, timeout=30) as response:
            return json.load(response)

    def counters(self):
        """From left to right, as the arrow keys go."""
        dice = [die for die in self.state()["page"]["dice"] if die["role"] == "proposed"]
        return sorted(dice, key=lambda die: die["box"] or [])

    def press(self, *keys):
        subprocess.run(["xdotool", "key", *keys], env=self.env, check=True, timeout=30)

    def press_and_wait(self, *keys):
        before = self.state()["revision"]
        self.press(*keys)
        return until(self.state, lambda state: state["revision"] != before)

    def settle_doubts(self, labelled):
        """As a GM would: types the value of each amber die that is labelled, and ignores any other."""
        until(self.counters, lambda counters: all(read_as(counters, die) for die in labelled))
        while doubtful := [die for die in self.state()["page"]["dice"] if die["doubt"] and die["role"] == "proposed"]:
            real = next((die for die in labelled if read_as(doubtful[:1], die)), None)
            self.press(str(real["value"] % 10) if real else "minus")
            until(self.counters, lambda counters: doubtful[0] not in counters)
        assert [read_as(self.counters(), die)["value"] for die in labelled] == [die["value"] for die in labelled]


def centre_of(die):
    x, y, width, height = die["box"]
    return x + width / 2, y + height / 2


def read_as(counters, die):
    """The counter that lies where a labelled die does."""
    return next((each for each in counters if math.dist(centre_of(each), centre_of(die)) < die["box"][2] / 3), None)


@contextmanager
def running(env, *words):
    """Ends with Ctrl+Q, which must give exit status 0."""
    command = [sys.executable, "-m", "kiosk", "run", "--console", "127.0.0.1:0", *map(str, words)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            kiosk = RunningKiosk(process, env)
            yield kiosk
            kiosk.press("ctrl+q")
            assert process.wait(60) == 0
        finally:
            process.kill()
