"""The one line that tells the table what to do now."""

from kiosk.model.view import Mark
from kiosk.session.dice.situation import Situation
from kiosk.session.keyboard import Keyboard, actor_of
from kiosk.session.steps import Ask
from kiosk.session.typed_rolls import latecomer
from kiosk.text import Text, plain


def prompt(situation: Situation, keyboard: Keyboard, camera_works: bool) -> Text:
    if isinstance(keyboard.opened, Ask):
        return keyboard.opened.text
    if keyboard.typed == "-":
        return Text("prompt.minus")
    if situation.scene.fight.finished:
        return Text("prompt.calm")
    selected = keyboard.selected(situation)
    if selected is None and (late := latecomer(situation)):
        return Text("prompt.latecomer", (late.name, late.die))
    if situation.proposal is None:
        return _in_play(situation, selected)
    if selected and selected.doubt:
        return Text("prompt.unread" if selected.value is None else "prompt.doubt", (selected.label, selected.doubt))
    missing = situation.proposal.missing
    if camera_works or (situation.scene.dues and not missing):
        return Text("prompt.counters")
    return Text("prompt.type_roll", (missing[0].name,)) if missing else Text("prompt.type")


def _in_play(situation: Situation, selected: Mark | None) -> Text:
    scene, actor = situation.scene, actor_of(situation, selected)
    if scene.track.stage == "over":
        return Text("prompt.round_end")
    if actor is None:
        return Text("prompt.next")
    labels = (mark.label for mark in situation.marks if mark.owner == actor.shares and not actor.mount)
    name = next(labels, plain(actor.name)) if actor.anonymous or not scene.traits.costs else plain(actor.name)
    return Text("prompt.cost" if scene.traits.costs else "prompt.turn", (name,))
