"""Installs and removes the systemd service that starts the kiosk at boot."""

import getpass
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path
from string import Template

from kiosk.display.terminal import SERVICE
from kiosk.errors import KioskError
from kiosk.setup import programs

UNIT = "phasetrack.service"
UNIT_FOLDER = Path("etc/systemd/system")
POLKIT_RULE = Path("etc/polkit-1/rules.d/50-phasetrack.rules")
LOGIN_NOTE = Path("etc/issue.d/phasetrack.issue")
GROUPS = ("video", "render", "input", "dialout")
PACKAGES = (
    *("libdrm2", "libgbm1", "libegl1", "libgles2", "libgl1", "libgl1-mesa-dri"),  # the picture
    *("fonts-noto-core", "fonts-noto-cjk", "fontconfig", "libfribidi0"),  # names in any script
    *("polkitd", "dnsmasq-base", "iw"),  # power and the hotspot
)
PI_PACKAGES = ("python3-picamera2",)

Run = Callable[[Sequence[str]], None]


class System:
    """The running system, or with `root`, the files of one that is not running, such as a mounted SD card."""

    def __init__(self, root: Path | None = None, run: Run | None = None, live: bool | None = None) -> None:
        self._root = (root or Path("/")).resolve()
        self._live = root is None if live is None else live
        self._run = run or self._run_command
        self.unit_path = self._root / UNIT_FOLDER / UNIT
        self._files = (self.unit_path, self._root / POLKIT_RULE, self._root / LOGIN_NOTE)

    def install(self, user: str | None) -> str:
        """Gives the name of the user that the kiosk will run as."""
        self._require_systemd()
        user = _ordinary_user(user, must_exist=self._live)
        if (self._root / UNIT_FOLDER / "display-manager.service").is_symlink() and self._boots_to_desktop():
            raise KioskError(
                "this system starts a desktop, which would hold the screen: use Raspberry Pi OS Lite, "
                "or run `sudo systemctl set-default multi-user.target` first"
            )
        self.install_packages()
        self.write_files(user)
        self.systemctl("enable", UNIT)
        if self._live:
            self.systemctl("restart", "--no-block", UNIT)  # it may be about to take this very screen
        return user

    def install_packages(self) -> None:
        """Only those that are missing, so that installing again needs no network."""
        if not self._live or not (self._root / "etc/debian_version").exists():
            return
        wanted = (*PACKAGES, *(PI_PACKAGES if (self._root / "etc/rpi-issue").exists() else ()))
        listing = ["dpkg-query", f"--root={self._root}", "--show", "--showformat=${Package}=${db:Status-Status} "]
        present = subprocess.run(listing, capture_output=True, text=True, check=False).stdout.split()
        if missing := [package for package in wanted if f"{package}=installed" not in present]:
            self._run(["apt-get", "update"])
            self._run(["apt-get", "install", "--yes", "--no-install-recommends", *missing])

    def write_files(self, user: str) -> None:
        self.write(self._root / POLKIT_RULE, _template("phasetrack.rules").substitute(user=user))
        self.write(self._root / LOGIN_NOTE, f"Ctrl+Alt+F{SERVICE} shows the phasetrack kiosk.\n\n")
        self.write(self.unit_path, unit_text(user))

    def write(self, path: Path, text: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            draft = Path(folder, path.name)
            draft.write_text(text, encoding="utf-8")
            self._run(["install", "-D", "-m", "644", str(draft), str(path)])

    def saved_files(self) -> dict[Path, str | None]:
        """For `put_back`. None stands for a file that is absent."""
        note = self._root / LOGIN_NOTE
        unit = {self.unit_path: self.unit_path.read_text(encoding="utf-8")}
        if not note.exists():  # nor is there a polkit rule, which only root can see
            return {**unit, note: None, self._root / POLKIT_RULE: None}
        return {**unit, note: note.read_text(encoding="utf-8")}

    def put_back(self, files: dict[Path, str | None]) -> None:
        for path, text in files.items():
            if text is None:
                self._run(["rm", "-f", "--", str(path)])
            else:
                self.write(path, text)

    def running_process(self) -> int | None:
        """The kiosk's process id, while the service is up."""
        shown = programs.run(["systemctl", "show", "--property=ActiveState,MainPID", UNIT])
        facts = dict(line.split("=", 1) for line in shown.splitlines())
        return int(facts["MainPID"]) if facts["ActiveState"] == "active" else None

    def remove(self) -> bool:
        """Says whether there was a service. Fights, settings and calibration stay."""
        if not self.unit_path.exists():
            return False
        self._require_systemd()
        self.systemctl("disable", *(["--now"] if self._live else []), UNIT)
        self._run(["rm", "-f", "--", *map(str, self._files)])
        if self._live:
            self.systemctl("daemon-reload")
            self.systemctl("start", "getty@tty1.service")  # units of the first release stopped it
        return True

    def _boots_to_desktop(self) -> bool:
        default = self._root / UNIT_FOLDER / "default.target"
        return not default.is_symlink() or default.readlink().name == "graphical.target"

    def _require_systemd(self) -> None:
        if not self._root.is_dir():
            raise KioskError(f"{self._root}: no such folder")
        if not shutil.which("systemctl") or (self._live and not (self._root / "run/systemd/system").is_dir()):
            raise KioskError("the service needs systemd, which is not running here; use `phasetrack run`")

    def systemctl(self, *words: str) -> None:
        self._run(["systemctl", "--quiet", *([] if self._live else [f"--root={self._root}"]), *words])

    def _run_command(self, command: Sequence[str]) -> None:
        sudo = [] if os.access(self._root, os.W_OK) else ["sudo"]
        if subprocess.run([*sudo, *command], check=False).returncode:
            raise KioskError(f"`{' '.join([*sudo, *command[:4]])}` failed; put that right, and run this again")


def is_running() -> bool:
    if not Path("/run/systemd/system").is_dir() or not shutil.which("systemctl"):
        return False
    return subprocess.run(["systemctl", "--quiet", "is-active", UNIT], check=False).returncode == 0


def is_this_process() -> bool:
    """Whether this kiosk is the service. Only then may it manage the computer's power and Wi-Fi."""
    with suppress(OSError):
        return Path("/proc/self/cgroup").read_text().rstrip().endswith(f"/{UNIT}")
    return False


def unit_text(user: str) -> str:
    environment = ["SDL_VIDEODRIVER=kmsdrm"]
    if home := os.environ.get("PHASETRACK_HOME"):
        environment.append(f"PHASETRACK_HOME={Path(home).expanduser().resolve()}")
    return _template(UNIT).substitute(
        user=user,
        groups=" ".join(GROUPS),
        environment=" ".join(map(_quoted, environment)),
        python=_quoted(sys.executable),
    )


def _template(name: str) -> Template:
    return Template(resources.files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _quoted(word: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("\n", "\\n")):
        word = word.replace(special, escaped)
    return f'"{word}"'


def _ordinary_user(user: str | None, must_exist: bool) -> str:
    import pwd  # absent on Windows, where the other commands must still load this module

    user = user or os.environ.get("SUDO_USER") or getpass.getuser()
    if not re.fullmatch(r"[A-Za-z_][\w.-]{0,31}", user, re.ASCII):
        raise KioskError(f"{user!r} is not a user's name")
    try:
        is_root = pwd.getpwnam(user).pw_uid == 0
    except KeyError:
        if must_exist:
            raise KioskError(f"there is no user called {user}") from None
        is_root = False
    if is_root:
        raise KioskError("the kiosk does not run as root: name an ordinary user with --user")
    return user
