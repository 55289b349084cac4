import socket
import time
import uuid

import pytest

from kiosk.runtime.watchdog import Watchdog


@pytest.mark.parametrize("abstract", [False, True])
def test_ready_once_then_a_beat_each_quarter_of_the_limit(abstract, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path is limited to about a hundred bytes
    name = f"@{uuid.uuid4()}" if abstract else "notify"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    monkeypatch.setenv("WATCHDOG_USEC", "30000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name.replace("@", "\0"))
        watchdog = Watchdog()
        for now in (100, 101, 107, 108, 109):
            with monkeypatch.context() as patch:
                patch.setattr(time, "monotonic", lambda now=now: now)
                watchdog.beat()
        watchdog.stop()
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1\nWATCHDOG=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_ready_is_sent_again_if_it_was_lost(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "0")
    watchdog = Watchdog()
    watchdog.beat()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        watchdog.beat()
        assert systemd.recv(99).startswith(b"READY=1")
