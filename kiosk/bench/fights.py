"""How long a command takes, and how long a stored fight takes to reopen."""

import random
import sqlite3
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from kiosk.bench import Figure
from kiosk.rules.commands import Act, Add, Attack, Command, Effect, Hit, Roll, Rules, Start
from kiosk.rules.dice import SIZE_DIE
from kiosk.rules.offers import next_commands, rolls_due, traits
from kiosk.rules.state import Fight
from kiosk.rules.systems import SYSTEMS, system_of
from kiosk.store.database import FILE_NAME
from kiosk.store.fights import Store

CROWD = 50
LONG_FIGHT = 10_000


def measure() -> Iterator[Figure]:
    typical: dict[Rules, float] = {}
    for rules in SYSTEMS:
        times = _command_times(rules, CROWD, 400)
        typical[rules] = statistics.mean(times)
        yield Figure(f"a command before the disk sync, {rules}, {CROWD} combatants, p95", _p95(times), "ms", 5)
    tenfold = statistics.mean(_command_times("recovery-full", 10 * CROWD, 400))
    yield Figure("growth of a command's time at ten times the combatants", tenfold / typical["recovery-full"], "x", 10)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Store(folder) as store:
            times = list(_play(store, "recovery-full", CROWD, 250))
        yield Figure("a command with the disk sync, p95", _p95(times), "ms")
        seconds, peak = _reopened(folder, LONG_FIGHT)
        yield Figure(f"reopening a fight of {LONG_FIGHT:,} commands", seconds, "s", 1)
        yield Figure("its size on the disk", (folder / FILE_NAME).stat().st_size / 1e6, "MB")
        tenfold_seconds, tenfold_peak = _reopened(folder, 10 * LONG_FIGHT)
        yield Figure(f"reopening a fight of {10 * LONG_FIGHT:,} commands", tenfold_seconds, "s", 10)
        yield Figure("growth of reopening's Python memory at ten times the commands", tenfold_peak / peak, "x", 10)


def _p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def _command_times(rules: Rules, crowd: int, commands: int) -> list[float]:
    """The whole of a step (rules, journal, snapshot and SQL), into a database in memory."""
    with Store(None) as store:
        return list(_play(store, rules, crowd, commands))


def _play(store: Store, rules: Rules, crowd: int, commands: int) -> Iterator[float]:
    rng = random.Random(0)
    attacks = (Attack(label="Longsword", damage=("1d8+3",)), Attack(label="Longbow", damage=("1d8+1",), ranged=True))
    sizes = list(SIZE_DIE)
    adds = [
        Add(name=f"Fighter {n}", size=rng.choice(sizes), ap=rng.randint(6, 14), attacks=attacks) for n in range(crowd)
    ]
    fight = store.start([Start(rules=rules), *adds])
    fight = store.do([Roll(id=due.id, value=rng.randint(1, 4)) for due in rolls_due(fight)])
    for _ in range(commands):
        command = _likely_command(fight, rng)
        started = time.perf_counter()
        fight = store.do([command])
        yield (time.perf_counter() - started) * 1000


def _likely_command(fight: Fight, rng: random.Random) -> Command:
    if due := rolls_due(fight):
        return Roll(id=due[0].id, value=rng.choice([value for value in range(1, 21) if value in due[0].values]))
    active = system_of(fight).active(fight)
    if not active:
        return next_commands(fight)[0]
    somebody = rng.choice(fight.combatants).id
    if rng.random() < 0.1:
        return Hit(id=somebody, damage="1d12+4")
    if rng.random() < 0.1:
        return Effect(id=somebody, label="Bless", duration="1 minute")
    if traits(fight).costs:
        return Act(id=active[0].id, label="shot", cost=rng.randint(2, 6))
    return Act(id=active[0].id, action="attack", damage=("1d8+3",))


def _reopened(folder: Path, commands: int) -> tuple[float, int]:
    """Lengthens the stored fight by repeating its own steps, which is quicker than playing them, and reopens it."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        while (length := database.execute("SELECT max(number) FROM steps").fetchone()[0]) < commands:
            copy = "INSERT INTO steps SELECT fight, number + ? - 2, journal, note, snapshot FROM steps"
            database.execute(f"{copy} WHERE number BETWEEN 3 AND ?", (length, commands - length + 2))
        database.execute("UPDATE fights SET cursor = ?, length = ?", (length, length))
    started = time.perf_counter()
    Store(folder).close()
    seconds = time.perf_counter() - started
    tracemalloc.start()
    try:
        Store(folder).close()
        return seconds, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
