"""The kiosk on its real threads."""

import threading

import numpy as np

from hardware.strip import Lights
from kiosk.model import intents
from tests.hardware.fakes import FakeCamera, FakeStrip
from tests.kiosk.running import headless

PICTURE = np.full((360, 640, 3), 128, np.uint8)


def send(session, *wanted):
    return [session.inbox.submit(intent).result(30).status for intent in wanted]


def test_play_goes_on_while_the_reader_is_stuck():
    reading, release = threading.Event(), threading.Event()

    class Stuck:
        def read(self, *_):
            reading.set()
            release.wait(60)
            return []

    strip = FakeStrip()
    with headless(camera=FakeCamera(PICTURE), reader=Stuck(), strip=strip) as session:
        assert reading.wait(30)
        assert send(session, intents.Digit(3), intents.Digit(7), intents.Next()) == ["done"] * 3
        release.set()
    assert (strip.lights.active, strip.lights.occupied - {3}) == (3, {7})


def test_a_failing_reader_is_shown_and_play_goes_on():
    class Broken:
        def read(self, *_):
            raise RuntimeError("no weights")

    failing = threading.Event()
    with headless(camera=FakeCamera(PICTURE), reader=Broken()) as session:

        def check(view):
            if any(each.detail == "no weights" for each in view.health):
                failing.set()

        session.inbox.subscribe(check)
        check(session.inbox.view)
        assert failing.wait(30)
        assert send(session, intents.Digit(3), intents.Next()) == ["done"] * 2


def test_the_strip_shows_progress_where_there_are_no_phases():
    strip = FakeStrip()
    with headless("tabletop", strip=strip) as session:
        send(session, intents.AddDie(value=12), intents.AddDie(value=3), intents.Confirm(), intents.Next())
    assert strip.lights == Lights(progress=session.inbox.view.track.progress)
    assert strip.lights.progress > 0
