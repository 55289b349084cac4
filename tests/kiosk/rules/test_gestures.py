import random

import pytest

from kiosk.rules import offers
from kiosk.rules.commands import Add, Counter, Roll
from kiosk.rules.engine import apply, as_one_step
from kiosk.rules.errors import RuleError
from kiosk.rules.gestures import applied, apply_all
from kiosk.store.journal import logged
from tests.kiosk.rules.playing import EVERY_SYSTEM, Table, random_fight, system_name


def gestures_for(fight, rng):
    ids = [each.id for each in fight.combatants]
    goblin = Add(name="Goblin", ap=5, hp=7, hidden=rng.random() < 0.3, uses=[{"label": "Roar"}])
    yield offers.numbered(fight, goblin, 5, grouped=rng.random() < 0.7)
    yield offers.damage(fight, ids, 3)
    yield [Counter(id=f"die {rng.random()}", value=2, ap=4) for _ in range(5)]
    yield [Roll(id=due.id, value=1) for due in offers.rolls_due(fight)]
    yield offers.next_commands(fight, whole_slot=True)
    yield offers.next_commands(fight)


def one_by_one(start, commands):
    fight, log = start, []
    for command in commands:
        before, fight = fight, apply(fight, command)
        log.append(logged(command, before, fight))
    return as_one_step(start, fight), log


@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
def test_a_gesture_gives_the_fight_and_the_log_of_its_commands_one_by_one(options):
    rng, long_runs = random.Random(1), set()
    for _, _, start in list(random_fight(rng, options, 60))[::20]:
        for _ in range(3):
            for commands in gestures_for(start, rng):
                try:
                    expected, log = one_by_one(start, commands)
                except RuleError:
                    with pytest.raises(RuleError):
                        apply_all(start, commands)
                    continue
                assert [logged(*each) for each in applied(start, commands)] == log
                assert apply_all(start, commands) == expected
                start = expected
                long_runs |= {command.do for command in commands[4:]}
    assert {"add", "counter", "damage", "roll"} <= long_runs


def test_a_hordes_turn_reads_the_whole_fight_only_once():
    table = Table("recovery")
    table.run(*offers.numbered(None, Add(name="Rat"), 40, grouped=True)).do("roll", "Rat", value=2).do("begin")
    sizes = [len(before.combatants) for _, before, _ in applied(table.fight, offers.next_commands(table.fight))]
    assert sizes == [1] * 39 + [40]
