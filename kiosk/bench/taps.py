"""How a tap's cost grows with the fight: from the intent, through the disk, to the state that a phone is sent."""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from hardware.cameras.choose import NoCamera
from kiosk.bench import Figure
from kiosk.console.state import Moment, gm_state
from kiosk.model.intents import Advance, Do, Intent, NewFight, Undo
from kiosk.rules.commands import Act, Add, Attack, Command, Cost, Hit, Hurt, Rules
from kiosk.rules.dice import SIZE_DIE
from kiosk.rules.lines import to_json
from kiosk.rules.offers import kiosk_roll, numbered, rolls_due, traits
from kiosk.rules.state import Fight
from kiosk.rules.systems import SYSTEMS, system_of
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.wiring import open_kiosk

SMALL, LARGE, TAPS, TARGET_MS = 30, 300, 60, 100.0
_HORDE = 10
"""One in three belongs to a group of this many, and one in thirty is hidden."""


def measure() -> Iterator[Figure]:
    for rules in SYSTEMS:
        small, large = (tap_times(rules, crowd) for crowd in (SMALL, LARGE))
        name = f"a tap and the new state, {rules}"
        yield Figure(f"{name}, {SMALL} combatants, median", statistics.median(small), "ms")
        yield Figure(f"{name}, {LARGE} combatants, median", statistics.median(large), "ms", TARGET_MS)
        yield Figure(f"{name}, {LARGE} combatants, p95", statistics.quantiles(large, n=20)[-1], "ms", TARGET_MS)
        growth = statistics.median(large) / statistics.median(small)
        yield Figure(f"{name}, growth at ten times the combatants", growth, "x", LARGE / SMALL)


def tap_times(rules: Rules, crowd: int, taps: int = TAPS) -> list[float]:
    rng, times = random.Random(0), []
    with tempfile.TemporaryDirectory() as home, open_kiosk(Rig(NoCamera()), Path(home), rules) as kiosk:
        session = kiosk.session
        session.press(NewFight(rules, commands=tuple(map(to_json, _combatants(crowd, rng)))))
        for _ in range(taps):
            intent = _likely_tap(session.open_fight.fight, rng)
            started = time.perf_counter()
            outcome = session.press(intent)
            json.dumps(gm_state(Moment(session.inbox.view, session.open_fight.fight, ""), "en"))
            times.append((time.perf_counter() - started) * 1000)
            assert outcome.status == "done", outcome.reason
    return times


def _combatants(crowd: int, rng: random.Random) -> Iterator[Add]:
    attacks = (Attack(label="Longsword", damage=("1d8+3",)), Attack(label="Longbow", damage=("1d8+1",), ranged=True))
    costs, hordes = (Cost(label="shot", cost=4), Cost(label="dodge", cost=2)), crowd // (3 * _HORDE)
    for number in range(crowd - hordes * (_HORDE - 1)):
        size, hidden = rng.choice(list(SIZE_DIE)), number >= hordes and number % 30 == 1
        add = Add(name=f"Kind{number}", size=size, ap=rng.randint(6, 14), hp=500, attacks=attacks, costs=costs)
        yield from numbered(None, add.model_copy(update={"hidden": hidden}), _HORDE if number < hordes else 1, True)


def _likely_tap(fight: Fight, rng: random.Random) -> Intent:
    commands: list[Command] = []
    active, luck, somebody = system_of(fight).active(fight), rng.random(), rng.choice(fight.combatants).id
    if not fight.open:
        commands += (kiosk_roll(fight, due, lambda sides: rng.randint(1, sides)) for due in rolls_due(fight))
    elif active and luck < 0.2:
        commands += (Hurt(id=somebody, amount=7), Hit(id=somebody, damage="1d12"))
    elif luck < 0.25:
        return Undo()
    elif active and luck < 0.6:
        cost = 4 if traits(fight).declares else None
        commands.append(Act(id=active[0].id, action="attack", label="shot", damage=("1d8+3",), cost=cost))
    return Do(tuple(map(to_json, commands)), closes_round=True) if commands else Advance()
