import hashlib
import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.store import archive, stored_data
from kiosk.store.fights import Store
from kiosk.store.settings import load_settings, save_setting

SAMPLES = Path(__file__).parent / "samples"
DATA = ("rosters/Брод.json", "maps/0123456789abcdef/picture.jpg", "lessons/ab.png", "some-later-kind.json")
NOT_DATA = ("pairing.json", "hotspot.json", "logs/kiosk.log", "maps/.draft/picture.jpg", "party.damaged-1.json")


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "kiosk.lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def backup(tmp_path):
    old = tmp_path / "old"
    for name in DATA + NOT_DATA:
        put(old / name, f"secret {name}" if name in NOT_DATA else name)
    for name in ("fights.sqlite", "party.json", "calibration.json"):
        shutil.copy(SAMPLES / name.replace(".", "-v1."), old / name)
    os.utime(old / DATA[0], (1e9, 1e9))
    (old / "link.json").symlink_to(old / "pairing.json")
    save_setting("display", "language", "ru", old)
    with Store(old):
        archive.write_archive(old, made := tmp_path / "backup.zip")
    return made


def repacked(backup, change, folder="", listed=True, **manifest):
    with zipfile.ZipFile(backup) as source:
        files = {name: source.read(name) for name in source.namelist()}
    stored = json.loads(files.pop(archive.MANIFEST)) | manifest
    files = {name: data for name, data in (files | change).items() if data is not None}
    if listed:
        stored["files"] = {n: {"sha256": hashlib.sha256(data).hexdigest(), "modified": 0} for n, data in files.items()}
    with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED) as target:
        for name, data in (files | {archive.MANIFEST: json.dumps(stored)}).items():
            target.writestr(folder + name, data)
    return backup


def stage(backup, home):
    archive.unpack_archive(backup, data := backup.with_name("data"))
    stored_data.keep_phone_settings(home, data)
    stored_data.replace_at_next_start(home, data)


def test_everything_but_the_secrets_comes_back_on_a_new_card(backup, home, tmp_path):
    with zipfile.ZipFile(backup) as packed:
        assert not any(b"secret" in packed.read(name) for name in packed.namelist())
    put(home / "pairing.json", "new card")
    put(home / "rosters/other.json", "replaced")
    save_setting("phone", "hotspot", True, home)
    stage(backup, home)
    stored_data.finish_replacement(home)
    now, then = contents(home), contents(tmp_path / "old")
    assert all(now[name] == then[name] for name in (*DATA, "party.json", "calibration.json"))
    assert now["pairing.json"] == b"new card" and "rosters/other.json" not in now
    assert now["before-restore/rosters/other.json"] == b"replaced"
    assert (home / DATA[0]).stat().st_mtime == 1e9
    assert load_settings().display.language == "ru" and load_settings().phone.hotspot
    with Store(home) as restored, Store(tmp_path / "old") as original:
        assert restored.fights() == original.fights() != [] and restored.fight == original.fight
        assert restored.notice is None


def test_a_backup_that_was_unpacked_and_packed_again_is_taken(backup, tmp_path):
    repacked(backup, {"__MACOSX/._x": b"", ".DS_Store": b""}, "phasetrack-2026-01-01/", listed=False)
    archive.unpack_archive(backup, tmp_path / "data")
    assert set(DATA) < set(contents(tmp_path / "data")) and not list(tmp_path.glob("data/*DS*"))


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


@pytest.mark.parametrize(
    ("change", "more", "cause"),
    [
        ({"party.json": b"{}"}, {"listed": False}, "damaged"),
        ({"party.json": None}, {"listed": False}, "damaged"),
        ({}, {"listed": False, "files": [1]}, "damaged"),
        ({}, {"version": "x"}, "damaged"),
        ({"fights.sqlite": b"rubbish" * 999}, {}, "damaged"),
        ({"fights.sqlite": database("CREATE TABLE other (x)")}, {}, "damaged"),
        ({"party.json/inner": b""}, {}, "damaged"),
        ({}, {"version": 2}, "newer"),
        ({"fights.sqlite": database("PRAGMA user_version = 99")}, {}, "newer"),
        ({"settings.toml": b"version = 99"}, {}, "newer"),
        *(({f"{name}.json": b'{"version": 99}'}, {}, "newer") for name in ("calibration", "party", "encounters")),
        *(
            ({name: b"x"}, {}, "does not belong")
            for name in (
                "../outside",
                "/outside",
                "a\\..\\b",
                "C:x",
                "Pairing.json",
                "fights.sqlite-wal",
                "a/" * 9 + "b",
            )
        ),
        ({"maps/large.jpg": bytes(2_000_000)}, {}, "at most 1 MB"),
        ({f"lessons/{number}.png": b"" for number in range(60)}, {}, "at most 50 files"),
    ],
)
def test_a_bad_backup_is_refused(backup, home, tmp_path, monkeypatch, change, more, cause):
    monkeypatch.setattr(archive, "MAX_BYTES", archive.MEGABYTE)
    monkeypatch.setattr(archive, "MAX_FILES", 50)
    with pytest.raises(KioskError, match=cause):
        stage(repacked(backup, change, **more), home)
    assert not home.exists() and not (tmp_path / "outside").exists()


@pytest.mark.parametrize("data", [b"", b"name,size\n", b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_is_named_as_such(tmp_path, data):
    (file := tmp_path / "file").write_bytes(data)
    with pytest.raises(KioskError, match="not a phasetrack backup"):
        archive.unpack_archive(file, tmp_path / "data")


def test_a_backup_that_would_fill_the_disk_is_refused(backup, home, monkeypatch):
    monkeypatch.setattr(archive, "SPARE_BYTES", shutil.disk_usage(backup).total)
    with pytest.raises(KioskError, match="more room"):
        stage(backup, home)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.integers(1, 2500), st.integers(1, 255), st.booleans())
def test_a_changed_byte_is_refused_or_harmless(backup, tmp_path, from_end, flipped, cut):
    data = bytearray(backup.read_bytes())
    data[-from_end] ^= flipped
    (spoilt := tmp_path / "spoilt.zip").write_bytes(data[:-from_end] if cut else data)
    shutil.rmtree(folder := tmp_path / "data", ignore_errors=True)
    try:
        archive.unpack_archive(spoilt, folder)
    except KioskError:
        return
    assert all(contents(folder)[name] == name.encode() for name in DATA)


@pytest.mark.parametrize("renames", range(0, 14, 2))
def test_a_power_cut_while_restoring_is_made_good_at_the_next_start(backup, home, monkeypatch, renames):
    for name in ("party.json", "rosters/other.json", "fights.sqlite-wal", "backups/fights-00000001.sqlite"):
        put(home / name, "old")
    stage(backup, home)
    wanted, left, rename = contents(home / "restoring/ready"), iter(range(renames)), Path.rename
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Path, "rename", lambda *paths: (next(left), rename(*paths)))
        stored_data.finish_replacement(home)
    stored_data.finish_replacement(home)
    now = contents(home)
    assert {name: data for name, data in now.items() if not name.startswith("before-restore")} == wanted
    assert len(now) == len(wanted) + 4


def test_nothing_is_replaced_under_a_running_kiosk(backup, home):
    with Store(home):
        stage(backup, home)
        stored_data.finish_replacement(home)
        assert not (home / "party.json").exists() and stored_data.replacement_is_waiting(home)
