import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.rules.commands import Act, Add, Begin, Roll, Start
from kiosk.rules.errors import RuleError
from kiosk.rules.lines import state_json
from kiosk.rules.offers import next_commands
from kiosk.store import fights
from kiosk.store.exports import csv_log, fight_file, readable_log
from kiosk.store.fight_file import replay
from kiosk.store.fights import Store
from tests.kiosk.rules.playing import EVERY_SYSTEM, random_fight, system_name

SAMPLES = Path(__file__).parent / "samples"
OPENING = [Start(rules="recovery"), Add(name="A"), Add(name="B")]
ROLLS = [Roll(name="A", value=1), Roll(name="B", value=2), Begin()]


def test_a_gesture_is_one_step_and_all_or_nothing(home):
    with Store(home) as store:
        opening = store.start(OPENING)
        with pytest.raises(RuleError):
            store.do([Roll(name="A", value=1), Begin()])
        assert (store.fight, store.step) == (opening, 1)
        store.do(ROLLS)
        assert (store.undo(), store.can_undo) == (opening, False)
        with pytest.raises(RuleError, match="nothing to undo"):
            store.undo()


def test_a_fight_resumes_with_its_undo_and_redo_history(home):
    with Store(home) as store:
        states = [store.start(OPENING), store.do(ROLLS, note="dice"), store.do([Act(name="A")])]
        store.undo()
    with Store(home) as store:
        assert (store.fight, store.note, store.notice) == (states[1], "dice", None)
        assert [store.redo(), store.undo(), store.undo()] == states[::-1]


def test_a_new_step_ends_the_redo_history(home):
    with Store(home) as store:
        store.start(OPENING), store.do(ROLLS), store.do([Act(name="A")]), store.undo(), store.undo()
        store.do([Add(name="C")])
    with Store(home) as store:
        assert not store.can_redo
        assert [entry.who for entry in store.journal()] == ["", "A", "B", "C"]
        assert [entry.who for entry in store.journal(last=1)] == ["C"]


def test_several_fights_can_be_paused(home):
    with Store(home) as store:
        store.start(OPENING, title="Bridge")
        bridge = store.do(ROLLS)
        store.start([Start(rules="tabletop")])
        assert [(each.id, each.open) for each in store.fights()] == [(2, True), (1, False)]
        store.pause()
    with Store(home) as store:
        assert store.fight is None
        assert (store.resume(1), store.can_undo) == (bridge, True)
        saved = store.fights()[0]
        assert (saved.title, saved.rules, saved.round, saved.names) == ("Bridge", "recovery", 1, ("A", "B"))
        with pytest.raises(KioskError, match="no fight 7"):
            store.resume(7)


def test_a_later_rule_cannot_rewrite_or_break_an_old_fight(home, monkeypatch):
    with Store(home) as store:
        states = [store.start(OPENING), store.do(ROLLS)]
        log = readable_log(store.journal())
    monkeypatch.setattr(fights, "applied", lambda *_: pytest.fail("a stored command was run again"))
    with Store(home) as store:
        assert [store.undo(), store.redo()] == states
        assert readable_log(store.journal()) == log


@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
@settings(max_examples=5)
@given(rng=st.randoms(use_true_random=True))
def test_undo_then_redo_changes_nothing_and_an_export_replays_to_the_same_state(options, rng):
    with Store(None) as store:
        states = []
        for command, _, after in random_fight(rng, options, 80):
            states.append(after)
            assert store.do([command]) == after
        depth = rng.randrange(len(states))
        assert [store.undo() for _ in range(depth)] == states[-2::-1][:depth]
        assert list(replay(fight_file(store.journal())))[-1][2] == store.fight
        assert [store.redo() for _ in range(depth)] == states[len(states) - depth :]
        journal = store.journal()
    assert [after for _, _, after in replay(fight_file(journal))] == states
    assert len(readable_log(journal, "ru").splitlines()) == len(csv_log(journal).splitlines()) - 1 == len(states)


def test_the_database_is_wal_and_fully_synchronous(home):
    with Store(home) as store:
        connection = store._saver._database.connection
        settings = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]


def test_a_second_kiosk_is_refused_until_the_first_closes(home):
    with Store(home) as store:
        store.start(OPENING)
        with pytest.raises(KioskError, match="another kiosk is already running"):
            Store(home)
        store.do(ROLLS)
    with Store(home) as store:
        assert store.step == 2


def test_a_newer_format_is_refused_and_left_untouched(home):
    with Store(home) as store:
        store.start(OPENING)
    with closing(sqlite3.connect(home / "fights.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    stored = (home / "fights.sqlite").read_bytes()
    for read_only in (False, True):
        with pytest.raises(KioskError, match="newer phasetrack"):
            Store(home, read_only)
    assert (home / "fights.sqlite").read_bytes() == stored


def test_the_stored_sample_of_version_1_opens_undoes_and_plays_on(home):
    home.mkdir()
    shutil.copy(SAMPLES / "fights-v1.sqlite", home / "fights.sqlite")
    expected = json.loads((SAMPLES / "fights-v1.json").read_text("utf-8"))
    with Store(home) as store:
        assert store.notice is None and len(store.fights()) == len(expected)
        for id, fight in enumerate(expected, 1):
            assert state_json(store.resume(id)) == fight["state"]
            assert len(readable_log(store.journal()).splitlines()) == fight["steps"]
            store.do(next_commands(store.fight))
            for _ in range(fight["steps"]):
                store.undo()
            assert (store.fight.combatants, store.can_undo) == ((), False)


def test_fights_keep_their_order_when_the_clock_goes_back(home, monkeypatch):
    with Store(home) as store:
        for title, now in (("first", 3e9), ("second", 2e9), ("third", 1e9)):
            monkeypatch.setattr(fights.time, "time", lambda now=now: now)
            store.start(OPENING, title)
        assert [each.title for each in store.fights()] == ["third", "second", "first"]


def test_a_deleted_fight_can_be_restored_until_the_next_start(home):
    with Store(home) as store:
        store.start(OPENING, "Bridge"), store.start(OPENING, "Cave"), store.start(OPENING, "Inn")
        with pytest.raises(KioskError, match="pause it first"):
            store.delete(3)
        store.delete(1), store.delete(2), store.restore(2), store.rename(2, "Crypt")
    with Store(home) as store:
        assert [each.title for each in store.fights()] == ["Inn", "Crypt"]
        with pytest.raises(KioskError, match="no fight 1"):
            store.restore(1)
        assert store.resume(2).combatants


def test_a_gesture_is_saved_with_its_notes_and_its_request_but_a_refused_one_has_no_request(home):
    with Store(home) as store:
        store.start(OPENING)
        with store.gesture("rolled"):
            store.do(ROLLS)
            store.keep_notes("red d8")
        with pytest.raises(RuleError), store.gesture("refused"):
            store.do([Begin()])
    with Store(home) as store:
        assert (store.notes, store.was_done("rolled"), store.was_done("refused")) == ("red d8", True, False)
