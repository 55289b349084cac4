"""A bug in one place is logged and shown, and the evening goes on."""

import pytest

from kiosk.model import intents
from kiosk.session import session
from kiosk.session.registry import HANDLERS


def broken(*_):
    raise ZeroDivisionError


def shown(game):
    return [notice.text.key for notice in game.view.notices]


def test_in_a_handler(start, monkeypatch, caplog):
    game = start()
    monkeypatch.setitem(HANDLERS, intents.Redo, broken)
    outcome = game.session.inbox.submit(intents.Redo())
    game.session.pump()
    assert (outcome.result(0).status, shown(game)) == ("refused", ["refused.failed"])
    assert "ZeroDivisionError" in caplog.text
    game.keys("35 E")
    assert game.counters == [3, 5]


def test_in_a_queued_job(start):
    game = start()
    job = game.session.inbox.call(broken)
    game.session.pump()
    game.session.refresh()
    assert shown(game) == ["refused.failed"]
    with pytest.raises(ZeroDivisionError):
        job.result(0)


def test_in_making_sense_of_the_dice_the_fight_goes_on_by_hand(start, monkeypatch, caplog):
    game, assess = start(), session.assess
    monkeypatch.setattr(session, "assess", lambda scene: broken() if scene.table.dice else assess(scene))
    game.put(6, 100)
    game.keys("35 E")
    assert (game.counters, shown(game)) == ([3, 5], ["refused.failed"])
    assert len(caplog.records) == 1


def test_in_building_the_view(start, monkeypatch):
    game = start()
    monkeypatch.setattr(session, "view_of", broken)
    game.keys("3")
    assert shown(game) == ["refused.failed"]
    monkeypatch.undo()
    game.keys("E")
    assert game.counters == [3]
