"""Rolls that the GM types: whose they are, and whether the die can show them."""

from kiosk.model.view import Mark
from kiosk.rules.dice import sides
from kiosk.rules.errors import RuleError
from kiosk.rules.offers import RollDue, correction
from kiosk.session.dice.situation import Situation
from kiosk.session.steps import Action, Menu, Step, menu, play
from kiosk.text import Text


def latecomer(situation: Situation) -> RollDue | None:
    """The first of those who have joined in mid-round and have yet to roll."""
    return next((due for due in situation.scene.dues.values() if due.awaited and not due.hidden), None)


def checked_roll(situation: Situation, step: Step, owner: str | None, value: int, mark: Mark | None = None) -> Step:
    """The step itself, or else a refusal that the GM may override, if the die cannot show that value."""
    scene, traits = situation.scene, situation.scene.traits
    if not traits.single_digit or value not in traits.values:
        return step
    if owner and (scene.fight.open or owner not in scene.dues):
        try:
            correction(scene.fight, owner, value)
        except RuleError as error:
            return _override(error.text, play(correction(scene.fight, owner, value, override=True)), mark)
        return step
    due = scene.dues.get(owner or "")
    seen = mark.kind if mark and mark.colour and not (mark.doubt or mark.corrected) else None
    die = due.die if due and due.die != "any" else seen if seen in traits.counter_kinds else traits.counter_kinds[-1]
    return step if value <= sides(die) else _override(Text("ask.impossible", (die, value)), step, mark)


def _override(reason: Text, step: Step, mark: Mark | None) -> Menu:
    return menu(reason, Action(Text("override.no")), Action(Text("override.yes"), step), mark=mark.id if mark else None)
