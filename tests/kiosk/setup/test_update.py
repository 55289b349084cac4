"""The update's order of work, with systemd played by a stand-in. tests/vm runs it under the real one."""

import getpass
import subprocess
import sys

import pytest

from kiosk.errors import KioskError
from kiosk.setup.service import POLKIT_RULE, System, unit_text
from kiosk.setup.update import Installed, update

OLD = "/home/gm/мой стол 100%/.venv/bin/python"


class Pi(System):
    """The new release rewrites the party as it starts, and then meets its `fate`."""

    def __init__(self, root, home):
        super().__init__(root, run=lambda words: subprocess.run(words, check=True))
        self.home, self.fate, self.running, self.stops, self.looks = home, "works", OLD, 0, 0

    def systemctl(self, verb, *_):
        if verb == "stop":
            self.running, self.stops = None, self.stops + 1
        if verb == "start":
            self.running = str(Installed.from_unit(self.unit_path.read_text()).python)
        if verb == "start" and self.running != OLD:
            (self.home / "party.json").write_text("migrated")
            if self.fate == "never ready":
                raise KioskError("systemctl failed")

    def running_process(self):
        self.looks += 1
        if self.fate == "interrupted":
            raise KeyboardInterrupt
        return 100 + (self.fate == "crashes later" and self.looks > 9)


@pytest.fixture
def pi(tmp_path, home, monkeypatch):
    pi = Pi(tmp_path / "card", home)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", OLD)
        pi.write(pi.unit_path, unit_text("gm"))
    home.mkdir()
    (home / "party.json").write_text("as it was")
    monkeypatch.setattr(getpass, "getuser", lambda: "gm")
    monkeypatch.setenv("PHASETRACK_HOME", str(tmp_path / "not the service's"))
    return pi


def run(pi):
    update(pi, tell=lambda line: None, sleep=lambda seconds: None)


def test_the_service_moves_and_keeps_its_data_folder(pi, home):
    run(pi)
    assert pi.running == sys.executable and Installed.from_unit(pi.unit_path.read_text()).home == str(home)
    assert (home / "before-update/party.json").read_text() == "as it was"
    with pytest.raises(KioskError, match="already runs from this folder"):
        run(pi)


@pytest.mark.parametrize("fate", ["never ready", "crashes later", "interrupted"])
def test_a_failed_update_puts_everything_back(pi, home, tmp_path, fate):
    unit, pi.fate = pi.unit_path.read_text(), fate
    with pytest.raises(KioskError, match="The old release runs again"):
        run(pi)
    assert pi.running == OLD and pi.unit_path.read_text() == unit and not (tmp_path / "card" / POLKIT_RULE).exists()
    assert (home / "party.json").read_text() == "as it was"


def test_what_can_be_seen_coming_never_stops_the_old_release(pi, home, monkeypatch):
    (home / "settings.toml").write_text("version = 99")
    with pytest.raises(KioskError, match="newer"):
        run(pi)
    monkeypatch.setattr(getpass, "getuser", lambda: "root")
    with pytest.raises(KioskError, match="run this as gm"):
        run(pi)
    pi.unit_path.unlink()
    with pytest.raises(KioskError, match="no service is installed"):
        run(pi)
    assert pi.stops == 0
