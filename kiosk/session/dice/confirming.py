"""Turns the counters on show into the commands that open the round."""

import math
import random

from kiosk.model.view import Mark
from kiosk.rules.commands import Begin, Command, Counter, Roll
from kiosk.rules.offers import kiosk_roll
from kiosk.session.dice.counters import Proposal
from kiosk.session.dice.notes import Binding
from kiosk.session.dice.scene import Scene
from kiosk.session.steps import Play
from kiosk.table.dice import Die
from kiosk.table.owners import learn

USUAL_POINTS = 10


def opening(scene: Scene, proposal: Proposal, chance: random.Random) -> Play:
    commands: list[Command] = []
    marks = {}
    for mark in sorted(proposal.counters, key=lambda mark: abs(mark.id)):
        assert mark.value is not None
        if mark.owner is None:
            counter = nameless_counter(scene, mark.id, mark.value)
            commands.append(counter)
            marks[str(counter.id)] = mark
        else:
            commands.append(_roll(scene, mark.owner, mark.value))
            marks[mark.owner] = mark
    for id, due in scene.dues.items():
        if due.hidden and id not in marks:  # asking for its roll on the map would give it away
            commands.append(kiosk_roll(scene.fight, due, lambda sides: chance.randint(1, sides)))
    absent = any(id not in marks and not due.hidden for id, due in scene.dues.items())
    return Play((*commands, Begin(override=absent)), marks)


def nameless_counter(scene: Scene, mark: int, value: int) -> Counter:
    id = f"die-{scene.number}-{abs(mark)}{'h' if mark < 0 else ''}"
    while scene.fight.get(id):
        id += "+"
    points = scene.round.edits.points.get(mark, USUAL_POINTS) if scene.traits.costs else None
    return Counter(id=id, value=value, ap=points, override=value not in scene.traits.values)


def bind(scene: Scene, combatant: str, mark: Mark) -> None:
    """From now on this mark stands for the combatant, which is known by it in later rounds."""
    die, notes = scene.table.die(mark.id), scene.round
    notes.bound[combatant] = Binding(mark.id, die.face if die else 0, mark.colour, mark.kind)
    if mark.box:
        notes.boxes[combatant] = mark.box
    if die:
        remember(scene, combatant, die)


def remember(scene: Scene, combatant: str, die: Die, turn_began: float = math.inf) -> None:
    table, habits = scene.table, scene.notes.habits
    habits[combatant] = learn(combatant, habits, die, table.minis, table.die_px, turn_began)


def _roll(scene: Scene, id: str, value: int) -> Roll:
    mental = id in scene.round.edits.mental
    return Roll(id=id, value=value, pool="mental" if mental else None, override=value not in scene.dues[id].values)
