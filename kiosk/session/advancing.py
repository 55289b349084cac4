"""Moving the fight on: opening the round, ending a turn, closing the round."""

import random
from dataclasses import replace
from functools import partial

from kiosk.errors import Refusal
from kiosk.model.intents import AddDie, Next
from kiosk.rules.commands import Act, Chain, Command, Pass
from kiosk.rules.errors import RuleError
from kiosk.rules.offers import finish_turn, hidden_rolls, next_commands, with_closing
from kiosk.rules.state import Fight
from kiosk.session.dice.confirming import USUAL_POINTS, opening
from kiosk.session.dice.situation import Situation
from kiosk.session.steps import Action, AskNumber, Edit, Menu, Play, Step
from kiosk.text import Text, plain


def confirm(situation: Situation, chance: random.Random) -> Step:
    scene, proposal = situation.scene, situation.proposal
    if proposal is None:
        raise Refusal("refused.round_open")
    for mark in proposal.counters:
        if mark.value is None:
            raise Refusal("refused.no_value", Text("counter") if mark.secret else mark.label)
    entries = scene.track.entries
    if not (proposal.counters or any(e.rolled is not None or e.id not in scene.dues for e in entries)):
        raise Refusal("refused.no_counters")
    play = opening(scene, proposal, chance)
    missing = [due for due in proposal.missing if not due.hidden]
    if not (missing or proposal.short):
        return play
    names = plain(", ".join(due.name for due in missing[:4]) + "…" * (len(missing) > 4))
    add = AddDie(owner=missing[0].id if missing else None)
    options = (Action(Text("short.go_on"), play), Action(Text("short.add"), add), Action(Text("short.wait")))
    return Menu("short", Text("ask.missing", (names,)) if missing else proposal.count_text, options)


def points_wanted(situation: Situation) -> Step | None:
    """Asks, for each die with no name, for the base action points that its roll is added to."""
    edits, proposal = situation.scene.round.edits, situation.proposal
    counters = proposal.counters if proposal and situation.scene.traits.costs else []
    mark = next((mark for mark in counters if mark.owner is None and mark.id not in edits.points), None)
    if mark is None or mark.value is None:
        return None

    def given(points: int) -> Step:
        edits = situation.scene.round.edits
        return Edit(replace(edits, points={**edits.points, mark.id: points}), Next())

    return AskNumber(Text("ask.points", (mark.label, mark.value, USUAL_POINTS)), given, USUAL_POINTS, mark.id)


def end_turn(fight: Fight, combatant: str | None = None, chance: random.Random | None = None) -> Play:
    """Of the given combatant, or the first to act. With nobody left, closes the round."""
    return _with_closing(fight, finish_turn(fight, combatant) if combatant else next_commands(fight), chance)


def take_turn(fight: Fight, commands: tuple[Command, ...], chance: random.Random | None = None) -> Play:
    """Only a turn closes the round: removing or knocking back the last to act does not."""
    turn = any(isinstance(command, Act | Pass | Chain) for command in commands)
    return _with_closing(fight, commands, chance) if turn else Play(commands)


def _with_closing(fight: Fight, commands: tuple[Command, ...], chance: random.Random | None) -> Play:
    """With `chance`, the kiosk first rolls for any hidden latecomer that the GM has moved on without."""
    roll = partial(chance.randint, 1) if chance else None
    rolls = hidden_rolls(fight, roll) if roll and fight.now is not None else ()
    try:
        return Play(with_closing(fight, (*rolls, *commands), roll))
    except RuleError:  # played as they are, they are refused again where an override can be offered
        return Play(commands)
