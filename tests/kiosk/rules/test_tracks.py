import pytest

from kiosk.rules.offers import next_commands
from kiosk.rules.tracks import track
from tests.kiosk.rules.playing import EVERY_SYSTEM, Table, system_name


def test_the_track_shows_who_acts_who_is_next_and_who_is_done():
    table = Table("recovery-full").open(A=1, B=3, C=4, D=6).do("act", "A", action="spell").do("hit", "C", damage="1d8")
    shown = track(table.fight, gm=False)
    assert [(entry.status, entry.recovering, entry.knocked, entry.die) for entry in shown.entries] == [
        ("done", False, 0, "d8"), ("acting", False, 0, None), ("next", True, 1, None), ("waiting", True, 0, None),
    ]  # fmt: skip
    assert [slot.when for slot in shown.slots[:6]] == ["past", "past", "now", "later", "next", "later"]
    assert shown.lights == ("dark", "dark", "bright", "dark", "dim", "dim", "dark", "dark", "dark", "dark")


@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
def test_the_strip_moves_on_in_every_system(options):
    table = Table(**options).open(A=(1, {"ap": 4}), B=(5, {"ap": 4}))
    first = track(table.fight, gm=False).lights.index("bright")
    for name in table.state["active"]:
        table.do("act", name, cost=4)
    assert track(table.fight, gm=False).lights.index("bright") > first


@pytest.mark.parametrize("roll", [1, 4, 6])
@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
def test_the_players_see_the_same_fight_with_or_without_a_hidden_monster(options, roll):
    plain, haunted = Table(**options), Table(**options).seat("Ghost", roll, ap=roll * 3, hidden=True)
    haunted.do("effect", "Ghost", label="Invisible", duration="2 rounds")
    for table in (plain, haunted):
        table.seat("A", 2, ap=8).seat("B", 5, ap=8).seat("C", 3, ap=2)
    assert track(haunted.fight, gm=False) == track(plain.fight, gm=False)
    plain.do("begin"), haunted.do("begin")
    for _ in range(8):
        while "Ghost" in haunted.state["active"]:
            assert "Ghost" not in repr(track(haunted.fight, gm=False))
            haunted.do("act", "Ghost", label="wail", cost=3)
        assert track(haunted.fight, gm=False) == track(plain.fight, gm=False)
        for name in plain.state["active"][:1]:
            plain.do("act", name, cost=4), haunted.do("act", name, cost=4)


def test_the_players_track_stays_as_it_was_while_a_hidden_monster_acts():
    def seen(phase):
        table = Table("recovery").open(A=1, Ghost=(phase, {"hidden": True}), B=6).do("act", "A")
        return track(table.fight, gm=False)

    assert seen(2) == seen(5)
    assert seen(2) == track(Table("recovery").open(A=1, B=6).fight, gm=False)


def test_a_veiled_track_shows_only_whose_turn_it_is_and_then_the_summary():
    table = Table("action-points").do("veil").open(A=(1, {"ap": 9}), B=(1, {"ap": 7}))
    shown = track(table.do("act", "A", label="slow", cost=9).do("act", "B", label="quick", cost=2).fight, gm=False)
    assert (shown.barrel, shown.summary, [entry.name for entry in shown.acting]) == (None, (), ["B"])
    assert all(entry.counter is None for entry in shown.entries)
    assert track(table.fight, gm=True).barrel
    while track(table.fight, gm=False).stage != "rolling":
        table.run(*next_commands(table.fight))
    summary = track(table.fight, gm=False).summary
    assert [(each.tick, each.name, each.label) for each in summary] == [("6", "B", "quick"), ("1", "A", "slow")]
