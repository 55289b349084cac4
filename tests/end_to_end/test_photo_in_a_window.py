"""A real photo in; a real window and a serial line out."""

import json
import os
import select
import threading
import tty

import numpy as np
import pytest

from kiosk.display import theme
from tests.end_to_end.running import LANE_TOP, needs_x, running, until

LEDS = 60
PHOTO = "photos/dev/llkadenll+Eyes-dice-recognition/img_24.jpg"


class PtyStrip:
    def __init__(self):
        self.board, self.line = os.openpty()
        tty.setraw(self.line)
        self.port, self.received, self.listening = os.ttyname(self.line), b"", True

    def listen(self):
        while self.listening:
            if select.select([self.board], [], [], 0.1)[0]:
                self.received += os.read(self.board, 65536)

    def lit_phase(self):
        """The tenth that is bright in the last whole frame; 0 if all are dark."""
        size = 6 + 3 * LEDS
        received = self.received
        frame = received[: len(received) // size * size][-size:]
        if not frame.startswith(b"Ada\x00\x3b\x6e"):
            return None
        levels = np.frombuffer(frame[6:], np.uint8).reshape(10, -1).sum(1)
        return int(levels.argmax()) + 1 if levels.any() else 0


@pytest.fixture
def strip():
    strip = PtyStrip()
    listener = threading.Thread(target=strip.listen)
    listener.start()
    yield strip
    strip.listening = False
    listener.join()
    os.close(strip.board)
    os.close(strip.line)


@needs_x
@pytest.mark.parametrize(
    ("mode", "pick", "two", "onward"),
    [("--window", "Right", "2", "Return"), ("--fullscreen", "KP_Multiply", "KP_Down", "KP_Enter")],
    ids=["keyboard", "numpad with NumLock off"],
)
def test_a_round_with_one_correction_shows_on_screen_and_strip(shared, screen, strip, mode, pick, two, onward):
    photo = shared / PHOTO
    labels = map(json.loads, (photo.parent / "labels.jsonl").read_text().splitlines())
    dice = next(label["dice"] for label in labels if label["image"] == photo.name)
    values = [die["value"] for die in sorted(dice, key=lambda die: die["box"])]
    assert 2 not in values

    with running(screen.env, "--camera", photo, "--led", strip.port, mode) as kiosk:
        kiosk.settle_doubts(dice)
        assert [die["value"] for die in kiosk.counters()] == values
        until(lambda: (screen.pixels()[:LANE_TOP] == theme.SURE).all(-1).sum() > 500)
        kiosk.press_and_wait(pick, two)
        corrected = [die["value"] for die in kiosk.counters()]
        assert corrected.count(2) == 1 and sum(a != b for a, b in zip(values, corrected, strict=True)) == 1
        for phase in sorted(corrected):
            kiosk.press_and_wait(onward)
            until(screen.lit_phase, lambda lit, phase=phase: lit == phase)
            until(strip.lit_phase, lambda lit, phase=phase: lit == phase)
        kiosk.press_and_wait("Prior")
        until(screen.lit_phase, lambda lit: lit == sorted(corrected)[-2])
        kiosk.press_and_wait("Next")
        while kiosk.press_and_wait(onward)["stage"] != "rolling":
            pass
        assert kiosk.state()["round"] == 1
        until(screen.lit_phase, lambda lit: lit is None)
    until(strip.lit_phase, lambda lit: lit == 0)
