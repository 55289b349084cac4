import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from kiosk.store.versioned import reports

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["PHASETRACK"] = f'"{sys.executable}" -m kiosk'  # how the scripts in ../shared/checks find the command


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a data folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("PHASETRACK_HOME", str(folder))
    reports.clear()
    return folder


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "checks").is_dir():
        pytest.skip("needs the photos, cases and checks in ../shared, which is absent")
    return folder


@pytest.fixture
def phasetrack():
    """Runs the real command, and gives the finished process."""

    def run(*words, timeout=300, **options):
        command = [sys.executable, "-m", "kiosk", *map(str, words)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=timeout, **options)

    return run


@pytest.fixture
def check(shared):
    """Runs a script of ../shared/checks, asserts that it passes, and gives what it printed."""

    def run(script, *words):
        command = [sys.executable, "-B", str(shared / "checks" / script), *map(str, words)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=500)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
