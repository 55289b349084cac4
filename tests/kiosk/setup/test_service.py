import shutil
import subprocess
import sys

import pytest

from kiosk.errors import KioskError
from kiosk.setup.service import POLKIT_RULE, System, unit_text

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's tools")


@pytest.fixture
def root(tmp_path):
    (folder := tmp_path / "card").mkdir()
    return folder


def verify(unit):
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", str(unit)], capture_output=True, text=True)
    assert done.returncode == 0 and "phasetrack" not in done.stdout + done.stderr, done.stdout + done.stderr


def test_install_then_remove_under_another_root(phasetrack, root, home):
    assert phasetrack("service", "install", "--user", "gm", "--root", root).returncode == 0
    unit = root / "etc/systemd/system/phasetrack.service"
    lines = unit.read_text().splitlines()
    assert {"User=gm", "Type=notify", "WatchdogSec=30", "Restart=always"} <= set(lines)
    assert f'Environment="SDL_VIDEODRIVER=kmsdrm" "PHASETRACK_HOME={home}"' in lines
    assert (unit.parent / "multi-user.target.wants" / unit.name).is_symlink()
    verify(unit)
    assert 'subject.user === "gm"' in (root / POLKIT_RULE).read_text()

    assert "Removed" in phasetrack("service", "remove", "--root", root).stdout
    assert not list(root.rglob("*phasetrack*"))
    assert not System(root).remove()


def test_an_awkward_path_is_quoted(tmp_path, monkeypatch):
    (python := tmp_path / "мой стол 100%" / "python").parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    (unit := tmp_path / "phasetrack.service").write_text(unit_text("gm"))
    verify(unit)


def test_on_a_running_pi_it_installs_packages_and_starts(root):
    (root / "run/systemd/system").mkdir(parents=True)
    (root / "etc/systemd/system").mkdir(parents=True)
    (root / "etc/rpi-issue").touch()
    (root / "etc/debian_version").touch()
    (root / "var/lib/dpkg").mkdir(parents=True)
    installed = "Package: iw\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n"
    (root / "var/lib/dpkg/status").write_text(installed)
    commands = []
    system = System(root, run=lambda words: commands.append(" ".join(words)), live=True)
    system.install("nobody")
    assert [command.split()[0] for command in commands] == ["apt-get"] * 2 + ["install"] * 3 + ["systemctl"] * 2
    assert "python3-picamera2" in commands[1] and "restart" in commands[-1]
    assert "fonts-noto-core" in commands[1] and "iw" not in commands[1].split()
    system.unit_path.touch()
    commands.clear()
    assert system.remove() and "disable --now" in commands[0] and "getty@tty1" in commands[-1]


@pytest.mark.parametrize(("user", "cause"), [("root", "does not run as root"), ("gm\nUser=root", "not a user's name")])
def test_only_an_ordinary_user_will_do(root, user, cause):
    with pytest.raises(KioskError, match=cause):
        System(root).install(user)
    assert not list(root.iterdir())


def test_a_desktop_is_refused(root):
    (root / "etc/systemd/system").mkdir(parents=True)
    (root / "etc/systemd/system/display-manager.service").symlink_to("lightdm.service")
    with pytest.raises(KioskError, match="starts a desktop"):
        System(root).install("gm")


def test_without_systemd_nothing_is_run(root):
    with pytest.raises(KioskError, match="needs systemd"):
        System(root, run=pytest.fail, live=True).install("nobody")
