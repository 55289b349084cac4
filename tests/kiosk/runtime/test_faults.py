"""The whole kiosk, behind its real drivers, while they fail."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest

from hardware.retry import Patience
from hardware.standins.board import Board
from hardware.standins.faults import Fault
from hardware.standins.stream import Stream
from kiosk.bench import soak
from kiosk.bench.evening import Evening
from kiosk.store.fights import Store

QUICK = Patience(stall=1.2, freeze=0.8, board_reset=0.05, first_retry=0.05, longest_retry=0.2)


@pytest.mark.parametrize("kind", ["stream", pytest.param("pi", marks=pytest.mark.slow)])
def test_the_fight_goes_on_through_every_fault_and_the_devices_come_back(kind, tmp_path):
    faults = zip(soak.CAMERA_FAULTS, (Fault.UNPLUGGED, Fault.STALLED, Fault.UNPLUGGED, Fault.GARBAGE), strict=True)
    with ExitStack() as stack:
        evening = Evening(stack, tmp_path, QUICK)
        assert evening.until(lambda: evening.shown("camera") == evening.shown("strip") == "failing", 30)
        for camera_fault, strip_fault in faults:
            assert not evening.open_round(), "with no camera, the counters are typed in"
            evening.set_camera(kind, Fault.NONE)
            evening.board.fault = Fault.NONE
            assert evening.until(lambda: evening.shown("camera") == "ok" and evening.strip_is_right(), 30)
            assert evening.board.active_phase

            evening.set_camera(kind, camera_fault)
            evening.board.fault = strip_fault
            states = ("failing", "ok" if strip_fault is Fault.GARBAGE else "failing")
            assert evening.until(lambda states=states: (evening.shown("camera"), evening.shown("strip")) == states, 30)
            evening.finish_round()

        evening.set_camera(kind, Fault.NONE)
        assert evening.until(lambda: evening.shown("camera") == "ok", 30)
        assert any(evening.open_round() or evening.finish_round() for _ in range(4)), "the camera reads dice again"
        fight = evening.store.fight
    with Store(evening.home) as reopened:
        assert reopened.fight == fight and fight.round >= 5


def test_run_starts_with_nothing_plugged_in_feeds_the_watchdog_and_stops_cleanly(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        closing(Stream(np.full((360, 640, 3), 120, np.uint8))) as stream,
        closing(Board(tmp_path / "board")) as board,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind("notify")
        systemd.settimeout(60)
        stream.fault = board.fault = Fault.UNPLUGGED
        words = ["run", "--camera", stream.url, "--led", board.port, "--console", "127.0.0.1:0"]
        environment = os.environ | {"NOTIFY_SOCKET": "notify", "WATCHDOG_USEC": "800000"}
        with subprocess.Popen(
            [sys.executable, "-m", "kiosk", *words], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as kiosk:
            try:
                assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1\nWATCHDOG=1", b"WATCHDOG=1"]
                stream.fault = board.fault = Fault.NONE
                give_up = time.monotonic() + 60
                while (home / "logs/kiosk.log").read_text().count("is working") < 2:
                    assert systemd.recv(99) == b"WATCHDOG=1" and time.monotonic() < give_up
                    board.say(b"Ada\n")
                kiosk.send_signal(signal.SIGTERM)
                assert b"STOPPING=1" in iter(lambda: systemd.recv(99), b"")
                assert kiosk.wait(60) == 0
            finally:
                kiosk.kill()
            lines = kiosk.stderr.read().decode().splitlines()
    assert len(lines) == 4 and all(line.startswith(("phasetrack: camera", "phasetrack: strip")) for line in lines)


@pytest.mark.slow
def test_a_short_soak():
    figures = {figure.name: figure for figure in soak.measure(rounds=30)}
    assert figures["of those, with every die found by the camera"].value >= 15
    counts = [figure for figure in figures.values() if figure.target == 0]
    assert len(counts) == 4 and all(figure.value <= 0 for figure in counts)
