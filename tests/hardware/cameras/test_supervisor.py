import threading
import time
from itertools import pairwise

import numpy as np

from hardware.cameras.driver import Driver, Picture
from hardware.cameras.supervisor import MOST_STUCK_THREADS, SupervisedCamera
from hardware.errors import HardwareError
from hardware.health import Status
from hardware.retry import Patience


class Scripted(Driver):
    name, can_freeze = "scripted", False

    def __init__(self, step):
        self._step = step

    def read(self, full):
        time.sleep(0.01)
        self._step()
        return Picture.of(np.zeros((8, 8, 3), np.uint8))

    def close(self):
        pass


def test_retries_back_off_and_are_logged_once(until, caplog):
    tries = []

    def connect():
        tries.append(time.monotonic())
        raise HardwareError("it is not plugged in")

    with SupervisedCamera("cam", connect, patience=Patience(first_retry=0.02, longest_retry=0.16)):
        until(lambda: len(tries) > 5)
    waits = [later - earlier for earlier, later in pairwise(tries)]
    assert all(wait >= least for wait, least in zip(waits, (0.02, 0.04, 0.08, 0.16, 0.16), strict=False))
    assert Patience().next_retry(4) == 5
    assert caplog.text.count("not plugged in") == 1


def test_a_driver_stuck_for_good_is_dropped_and_their_number_is_bounded(until, monkeypatch):
    monkeypatch.setattr("hardware.cameras.supervisor.READ_TIMEOUT", 0.05)
    flowing, opened = threading.Event(), []
    flowing.set()
    patience = Patience(stall=0.2, opening=0.3, first_retry=0.02, longest_retry=0.05)
    with SupervisedCamera("cam", lambda: opened.append(1) or Scripted(flowing.wait), patience=patience) as camera:
        camera.capture(timeout=30)
        flowing.clear()
        until(lambda: "stuck" in camera.health().problem)
        opened_by_then = len(opened)
        time.sleep(0.3)
        assert MOST_STUCK_THREADS <= opened_by_then == len(opened)
        flowing.set()
        assert camera.capture(timeout=30)


def test_a_bug_in_a_driver_is_a_fault_like_any_other(until):
    divisor = [0]
    with SupervisedCamera(
        "cam", lambda: Scripted(lambda: 1 / divisor[0]), patience=Patience(first_retry=0.02)
    ) as camera:
        until(lambda: "ZeroDivisionError" in camera.health().problem)
        divisor[0] = 1
        assert camera.capture(timeout=30)
    assert camera.health().status is Status.OFF
