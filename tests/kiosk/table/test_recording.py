import json
import time

import numpy as np
import pytest

from hardware.camera import Frame
from kiosk.cli import main
from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.recording import play_back, record
from kiosk.runtime.wiring import open_kiosk
from kiosk.table.recording import LOG, Recorder, parts_of
from kiosk.table.replay import Replay, is_recording, read_events


def noise(at):
    return Frame(np.random.default_rng(0).integers(0, 255, (36, 64, 3), np.uint8), at, (64, 36))


def test_a_replay_repeats_the_gms_gestures_and_sees_the_lift_for_itself(table, tmp_path):
    scene = table(lift="ends-turn", watched=False)
    with Recorder(tmp_path / "вечер") as recorder:
        record(scene.kiosk, recorder)
        scene.wait(0.75)
        first, second = scene.put("d8", 2, -150, settle=False), scene.put("d8", 5, 100, look=13)
        scene.send(intents.Correct(scene.mark(second).id, 6))
        scene.next()
        scene.lift(first)
    assert scene.view.track.now == "6"

    now = 500.0
    replay, phases = Replay(tmp_path / "вечер", lambda: now), []
    with open_kiosk(Rig(replay), clock=replay.now) as kiosk:
        play_back(kiosk, replay)
        while not replay.is_over:
            now += 1  # a slow computer
            kiosk.watch()
            kiosk.tick([])
            phases.append(kiosk.session.inbox.view.track.now)
        assert list(dict.fromkeys(phases)) == ["", "2", "6"]
        assert [die.presence for die in kiosk.watcher.table.dice] == ["lifted", "seen"]


def test_a_recording_stays_within_its_size_and_each_part_begins_with_the_state(tmp_path):
    with Recorder(tmp_path, most_bytes=500_000) as recorder:
        recorder.note("state", 0.0, by_gm=True, lift="off", fight=[], notes="")
        for at in range(200):
            recorder.preview(noise(at / 10))
    parts = parts_of(tmp_path)
    assert is_recording(str(tmp_path))
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.*")) <= 500_000
    assert {json.loads((part / LOG).read_text().splitlines()[0])["kind"] for part in parts} == {"state"}
    assert read_events(tmp_path)[-1].fields["at"] == 19.9


def test_a_recording_cut_off_by_a_power_cut_plays_and_a_damaged_one_is_named(tmp_path):
    with Recorder(tmp_path) as recorder:
        recorder.preview(noise(1.0)), recorder.preview(noise(1.1))
    log = parts_of(tmp_path)[0] / LOG
    log.write_bytes(log.read_bytes()[:-9])
    assert Replay(tmp_path, time.monotonic).preview().full_size == (64, 36)
    log.write_text('{"kind": "preview", "at": 1, "file": "1.jpg", "size": "big"}\n')
    with pytest.raises(Refusal, match=r"log\.jsonl is damaged"):
        Replay(tmp_path)


@pytest.mark.parametrize(("folder", "cause"), [("photos", "holds other files"), ("photos/cat.jpg", "Cannot record")])
def test_other_files_are_never_recorded_over(tmp_path, capsys, folder, cause):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/cat.jpg").write_text("cat")
    assert main(["run", "--camera", "none", "--record", str(tmp_path / folder)]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "photos").iterdir()] == ["cat.jpg"]
