"""Nothing is lost: to a kill, to damage, or to a full disk."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from kiosk.rules.commands import Add, Start
from kiosk.rules.lines import parse_command
from kiosk.store import backups
from kiosk.store.database import Database
from kiosk.store.fights import Store
from kiosk.store.versioned import reports
from kiosk.text import say, word


def played(home, *names):
    with Store(home) as store:
        if store.fight is None:
            store.start([Start(rules="recovery")])
        for name in names:
            store.do([Add(name=name)])
    return home / "fights.sqlite"


def names(store):
    return [each.name for each in store.fight.combatants]


def python(script, *words):
    return subprocess.Popen([sys.executable, "-c", script, *map(str, words)], stdout=subprocess.PIPE, text=True)


WRITER = """
import itertools, os, pathlib, sys
from kiosk.rules.commands import Add, Change, Start
from kiosk.store import backups
from kiosk.store.fights import Store
backups.INTERVAL_S = 0
Change(name="A"), Add(name="A"), Store(None).start([Start(rules="recovery")])
os.write(1, b"ready\\n")
store = Store(pathlib.Path(sys.argv[1]))
if store.fight is None:
    store.start([Start(rules="recovery"), Add(name="A")], note="0")
for number in itertools.count(int(store.note) + 1):
    store.do([Change(name="A", ap=number % 999), Change(name="A", mental=number % 999)], note=str(number))
    os.write(1, b"%d\\n" % number)
"""


@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_no_acknowledged_command_is_missing_after_sigkill(home, kills):
    rng = random.Random(kills)
    acknowledged = 0
    for kill in range(kills):
        with python(WRITER, home) as writer:
            lines = [writer.stdout.readline() for _ in range(1 + kill % 2)]  # half may die while opening
            time.sleep(rng.uniform(0, 0.08))
            writer.kill()
            lines += writer.stdout.readlines()
        assert writer.returncode == -9
        acknowledged = max([acknowledged, *map(int, lines[1:])])
        if kill % 3 == 2 and kill != kills - 1:
            continue  # the next writer does the recovery, and may be killed at it
        with Store(home) as store:
            assert store.notice is None
            stored = int(store.note or 0)
            assert stored >= acknowledged
            if stored:
                who = store.fight.combatants[0]
                assert (who.ap, who.mental, store.step) == (stored % 999, stored % 999, stored + 1)
                assert len(store.journal()) == 2 * store.step
    assert acknowledged


def overwritten(data, start, length):
    return data[:start] + b"\xa5" * length + data[start + length :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database " * 500,
        lambda data: data[: len(data) // 2],
        lambda data: overwritten(data, 8192, 4096),
        lambda data: data.replace(b"x\x01", b"y\x01"),
    ],
    ids=["emptied", "garbage", "truncated", "a page", "the snapshots"],
)
def test_a_damaged_database_is_set_aside_and_the_newest_backup_opens(home, damage):
    played(home, "A")
    path = played(home, "B")
    path.write_bytes(ruin := damage(path.read_bytes()))
    with Store(home) as store:
        assert names(store) == ["A", "B"]
        assert store.notice.set_aside.read_bytes() == ruin
        assert "fights.damaged-1.sqlite" in say(store.notice.text, "en") and "копия" in say(store.notice.text, "ru")
        assert store.undo()
    with Store(home) as store:
        assert (store.notice, names(store)) == (None, ["A"])


def test_damaged_backups_are_passed_over_and_no_ruin_is_overwritten(home):
    path = played(home, "A")
    sound = set((home / "backups").iterdir())
    played(home, "B")
    for ruined in {path, *(home / "backups").iterdir()} - sound:
        ruined.write_bytes(b"first ruin" * 100)
    with Store(home) as store:
        assert names(store) == ["A"]
    for ruined in (path, *sound):
        ruined.write_bytes(b"second ruin" * 100)
    with Store(home) as store:
        assert (store.fight, store.notice.backup_time) == (None, None)
    assert [(home / f"fights.damaged-{n}.sqlite").read_bytes()[:5] for n in (1, 2)] == [b"first", b"secon"]


def test_damage_in_mid_fight_loses_nothing_that_is_on_show(home):
    path = played(home, "A")
    with Store(home) as store:
        store.do([Add(name="B")])
        store._saver._backups.wait()
        connection = store._saver._database.connection
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        subprocess.run(["dd", "if=/dev/zero", f"of={path}", "bs=4096", "seek=1", "count=3", "conv=notrunc"], check=True)
        connection.execute("PRAGMA shrink_memory")
        store.do([Add(name="C")])
        assert store.notice.set_aside.exists() and not store.unsaved
    with Store(home) as store:
        assert names(store) == ["A", "B", "C"]
        assert [entry.who for entry in store.journal()] == ["", "A", "B", "C"]


def test_backups_are_few(home):
    for number in range(backups.KEPT + 2):
        played(home, f"N{number}")
    assert len(list((home / "backups").iterdir())) == backups.KEPT


def test_with_the_disk_full_play_goes_on_and_is_saved_once_there_is_room(home, caplog):
    played(home, "A")
    with Store(home) as store:
        connection = store._saver._database.connection
        connection.execute("PRAGMA max_page_count = 1")
        for name in "BCD":
            store.do([Add(name=name)], note="n" * 9000)
        assert store.unsaved and caplog.text.count("disk is full") == 1
        for _ in range(4):
            store.undo()
        assert names(store) == []
        store.redo(), store.redo(), store.do([Add(name="E")])
        assert [entry.who for entry in store.journal()] == ["", "A", "B", "E"]
        connection.execute("PRAGMA max_page_count = 1000000")
        store.retry()
        assert not store.unsaved
    with Store(home) as store:
        assert (names(store), store.can_redo) == (["A", "B", "E"], False)


STARTS_WITH_NO_ROOM = """
import pathlib, resource, sys
from kiosk.rules.commands import Add, Start
from kiosk.store.fights import Store
_, most = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, most))
with Store(pathlib.Path(sys.argv[1])) as store:
    store.fight or store.start([Start(rules="recovery"), Add(name="A")])
    store.do([Add(name="B")])
    print(store.unsaved)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    store.do([Add(name="C")])
    print(store.unsaved)
"""


@pytest.mark.parametrize("resumed", [False, True])
def test_the_kiosk_starts_on_a_disk_that_takes_no_writes(home, resumed):
    if resumed:
        played(home, "A")
    assert python(STARTS_WITH_NO_ROOM, home).communicate(timeout=120)[0].split() == ["True", "False"]
    with Store(home) as store:
        assert (names(store), store.notice) == (["A", "B", "C"], None)


def test_a_faulty_query_is_reported_and_the_database_is_not_set_aside(home, monkeypatch, caplog):
    with Store(home) as store:
        store.start([parse_command({"do": "start", "rules": "recovery"})])
        monkeypatch.setattr(Database, "write", lambda self, *_: self.connection.execute("SELECT nothing FROM nowhere"))
        store.do([parse_command({"do": "add", "name": "Wolf"})])
        assert store.unsaved and "syntax error" in caplog.text
        assert (store.notice, list(home.glob("*damaged*"))) == (None, [])


def copy_while_open(home, folder):
    """What a kill leaves: twenty steps that are in the write-ahead log alone."""
    played(home, "A")
    with Store(home) as store:
        for number in range(20):
            store.do([Add(name=f"N{number}")])
            store._saver._backups.wait()
        shutil.copytree(home, folder, ignore=shutil.ignore_patterns("*-shm"))
    return folder / "fights.sqlite-wal"


def test_a_write_ahead_log_cut_in_half_says_how_many_steps_were_lost(home, tmp_path):
    log = copy_while_open(home, tmp_path / "cut")
    os.truncate(log, log.stat().st_size // 2)
    with Store(log.parent) as store:
        lost = 21 - len(names(store))
        assert 0 < lost < 20 and [say(text, "en") for text in reports] == [word("store.lost_steps", "en", lost)]
    with Store(log.parent):
        assert len(reports) == 1


EXPORTS = """
import os, pathlib, resource, sys
from kiosk.cli import export, main
from kiosk.store.fights import Store
from kiosk.rules.commands import Start
warm = Store(None)
warm.start([Start(rules="recovery")]), warm.journal()  # so that nothing is left to import
os.chdir(sys.argv[1])
os.environ["PHASETRACK_HOME"] = sys.argv[1]
if sys.argv[2] == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
elif os.geteuid() == 0:  # root may write anywhere
    os.setuid(65534)
sys.exit(main(["export"]))
"""


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("disk", ["full", "read-only"])
def test_export_needs_no_room_and_no_right_to_write(home, disk, killed):
    with tempfile.TemporaryDirectory() as open_to_all:
        folder = Path(open_to_all, "home")
        copy_while_open(home, folder)
        if not killed:
            played(folder)
        for path in (*folder.iterdir(), folder, folder.parent):
            path.chmod(0o555 if disk == "read-only" else 0o755)
        assert len(python(EXPORTS, folder, disk).communicate(timeout=120)[0].splitlines()) == 22
