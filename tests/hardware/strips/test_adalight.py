import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest
import serial

from hardware.health import Status
from hardware.standins.board import Board
from hardware.standins.faults import Fault
from hardware.strip import Lights
from hardware.strips import adalight
from hardware.strips.adalight import AdalightStrip
from hardware.strips.frames import Wiring


@pytest.fixture
def board(tmp_path):
    with closing(Board(tmp_path / "board")) as board:
        yield board


def test_it_lights_keeps_the_link_alive_and_goes_dark(board, quick, until):
    with AdalightStrip(board.port, Wiring(), quick) as strip:
        strip.show(Lights(active=3))
        until(lambda: board.active_phase == 3)
        frames = board.frames
        until(lambda: board.frames >= frames + 2)
    until(lambda: board.pixels == bytes(180))
    assert not board.stray


def test_nothing_is_sent_while_the_board_restarts(board, quick, until):
    with AdalightStrip(board.port, Wiring(), replace(quick, board_reset=60)) as strip:
        strip.show(Lights(active=1))
        time.sleep(0.3)
        assert board.frames == 0 and strip.health().status is Status.STARTING
        until(lambda: board.say(b"Ada\n") or board.active_phase == 1)


def test_every_fault_is_reported_and_outlived(board, quick, until):
    board.fault = Fault.UNPLUGGED
    with AdalightStrip(board.port, Wiring(), quick) as strip:
        until(lambda: "no such port" in strip.health().problem)
        faults = [(Fault.UNPLUGGED, Status.ABSENT), (Fault.STALLED, Status.STALLED), (Fault.GARBAGE, Status.OK)]
        for phase, (fault, status) in enumerate(faults, 1):
            board.fault = Fault.NONE
            until(lambda: strip.health().status is Status.OK)
            board.fault = fault
            strip.show(Lights(active=9))
            until(lambda status=status: strip.health().status is status)
            strip.show(Lights(active=phase))  # returns although the port is dead
            if fault is not Fault.GARBAGE:
                board.fault = Fault.NONE
            until(lambda phase=phase: board.active_phase == phase)
    assert board.stray <= {0}


def test_a_frame_cut_short_is_filled_out_before_the_next(board, quick, until, monkeypatch):
    write = serial.Serial.write

    def half(link, data):
        monkeypatch.setattr(serial.Serial, "write", write)
        write(link, data[:50])
        raise serial.SerialTimeoutException

    monkeypatch.setattr(serial.Serial, "write", half)
    with AdalightStrip(board.port, Wiring(), quick) as strip:
        strip.show(Lights(active=10))
        until(lambda: board.active_phase == 10)
    assert board.stray == {0}


def test_after_a_replug_it_follows_its_board_and_leaves_the_old_number_alone(tmp_path, quick, until, monkeypatch):
    monkeypatch.setattr(adalight, "BY_ID", tmp_path / "by-id")
    adalight.BY_ID.mkdir()
    with closing(Board(adalight.BY_ID / "usb-wled")) as board, closing(Board(tmp_path / "printer")) as printer:
        (number := tmp_path / "ttyUSB0").symlink_to(os.path.realpath(board.port))
        with AdalightStrip(str(number), Wiring(), quick) as strip:
            strip.wait_for_first_frame()
            board.fault = Fault.UNPLUGGED
            number.unlink()
            number.symlink_to(os.path.realpath(printer.port))
            until(lambda: strip.health().failing)
            board.fault = Fault.NONE
            strip.show(Lights(active=5))
            until(lambda: board.active_phase == 5)
        assert printer.frames == 0 and not printer.stray


def test_led_passes_the_outside_check(check):
    assert "3 of 3" in check("strip.py")


def test_led_goes_dark_when_terminated(board, until):
    command = [sys.executable, "-m", "kiosk", "led", "--port", board.port, "--phase", "7", "--seconds", "99"]
    with subprocess.Popen(command) as led:
        try:
            until(lambda: board.say(b"Ada\n") or board.active_phase == 7)
        finally:
            led.send_signal(signal.SIGTERM)
    until(lambda: not any(board.pixels))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--port"),
        (["--port", "missing"], "no such port"),
        (["--port", "notes.txt"], "not a serial port"),
        (["--port", "missing", "--phase", "11"], "1 to 10"),
        (["--port", "missing", "--seconds", "nan"], "--seconds"),
        (["--port", "missing", "--count", "0"], "10 to 1000"),
    ],
)
def test_led_refuses_bad_input_in_one_line(words, cause, tmp_path, monkeypatch, capsys):
    from kiosk.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (tmp_path / "notes.txt").write_text("keep me")
    assert main(["led", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and (tmp_path / "notes.txt").read_text() == "keep me"
