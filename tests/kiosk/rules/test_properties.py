import json
from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.rules.commands import Act, Begin, End, Pass, Roll
from kiosk.rules.engine import apply
from kiosk.rules.lines import parse_command, state_json, to_json
from kiosk.rules.offers import choices, next_commands, rolls_due
from kiosk.rules.systems import system_of
from kiosk.rules.tracks import track
from tests.kiosk.rules.playing import EVERY_SYSTEM, random_fight, random_progress, random_upset, system_name

seeds = given(rng=st.randoms(use_true_random=True))
quick = settings(max_examples=12)


def random_hit(rng, fight):
    if not fight.combatants:
        return random_upset(rng, fight)
    return {"do": "hit", "id": rng.choice(fight.combatants).id, "damage": "1d12"}


@pytest.mark.parametrize("options", EVERY_SYSTEM[:4], ids=system_name)
@quick
@seeds
def test_everybody_gets_exactly_one_turn_a_round_unless_delayed(options, rng):
    moves = (*[random_progress] * 5, random_hit, random_hit, random_upset)
    turns, present = Counter(), set()
    for command, before, after in random_fight(rng, options, 150, moves):
        if isinstance(command, Begin):
            turns, present = Counter(), {each.id for each in after.combatants}
        elif isinstance(command, Act):
            turns[command.id] += 1
        elif isinstance(command, End):
            for who in before.combatants:
                if who.rider is None and who.id in present:
                    assert turns[who.id] == (0 if who.turn.delayed else 1)
                assert turns[who.id] <= 1
        present -= {each.id for each in after.combatants if each.rider}  # a rider's turn may be its mount's too


@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
@quick
@seeds
def test_adding_removing_hiding_and_reordering_never_skip_or_repeat_a_turn(options, rng):
    for command, before, after in random_fight(rng, options, 100, (random_progress, random_progress, random_upset)):
        if command.do in ("add", "remove", "change", "order"):
            assert (after.open, after.round) == (before.open, before.round)
            for who in before.combatants:
                if later := after.get(who.id):
                    assert (later.turn, later.counter) == (who.turn, who.counter)
            stay = {each.id for each in system_of(before).active(before) if after.get(each.id)}
            assert stay <= {each.id for each in system_of(after).active(after)}


@pytest.mark.parametrize("options", EVERY_SYSTEM[4:], ids=system_name)
@quick
@seeds
def test_the_clock_never_runs_backwards_and_points_add_up(options, rng):
    for command, before, after in random_fight(rng, options, 100, (*[random_progress] * 4, random_upset)):
        system = system_of(after)
        if before and before.now is not None and after.now is not None:
            assert system.rank(after.now) >= system.rank(before.now)
        if isinstance(command, Act) and command.cost and before.get(command.id).lair is None:
            left = before.get(command.id).counter
            expected = left + command.cost if options.get("clock") == "continuous" else max(left - command.cost, 0)
            assert after.get(command.id).counter == expected


@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
@settings(max_examples=10)
@seeds
def test_no_run_of_commands_breaks_the_track_or_leaves_the_gm_stuck(options, rng):
    for command, _, fight in random_fight(rng, options, 100):
        assert parse_command(json.loads(json.dumps(to_json(command)))) == command
        json.dumps(state_json(fight))
        for gm in (True, False):
            shown = track(fight, gm)
            assert 0 <= shown.progress <= 1 and len(shown.lights) == 10
            for stave in shown.barrel.staves if shown.barrel else ():
                assert all(0 <= bar.left <= bar.right <= 1 for bar in stave.bars)
        assert not any(each.hidden and each.id in repr(shown) for each in fight.combatants)
        for who in system_of(fight).active(fight)[:1]:
            assert apply(fight, rng.choice(choices(fight, who.id)).command)
    json.dumps(asdict(shown))
    if fight.open and options.get("clock") == "continuous":
        assert not fight.combatants or not track(fight, True).acting or isinstance(next_commands(fight)[0], Pass)
        return
    goal = fight.round + 1
    for _ in range(300):
        due = () if fight.open else rolls_due(fight)
        for command in [Roll(id=roll.id, value=1) for roll in due] or next_commands(fight):
            fight = apply(fight, command)
        if fight.round == goal:
            break
    assert fight.round == goal
