"""What the GM says about single dice."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.model.view import Mark
from kiosk.rules.commands import Remove, Roll
from kiosk.rules.offers import correction
from kiosk.session.dice.confirming import nameless_counter
from kiosk.session.dice.notes import Added, Correction
from kiosk.session.dice.situation import Situation
from kiosk.session.steps import AskNumber, Edit, Play, Step
from kiosk.text import Text
from vision.reading import Kind

MAX_ADDED = 100
T = TypeVar("T")


def step_for(intent: intents.Intent, situation: Situation, selected: int | None) -> Step | None:
    """None for an intent that is not about a die."""
    match intent:
        case intents.Click(at):
            boxes = [(mark.id, mark.box) for mark in situation.marks if mark.box]
            near = [(math.dist(box.centre, at), id) for id, box in boxes if math.dist(box.centre, at) < box.size]
            return intents.Select(min(near)[1]) if near else intents.AddDie(at)
        case intents.Correct(mark, value, kind):
            return _correct(situation, situation.mark(mark or selected), value, kind)
        case intents.AddDie():
            return _add(situation, intent)
        case intents.Ignore(mark):
            return _ignore(situation, situation.mark(mark or selected))
        case intents.Assign(mark, owner):
            return _assign(situation, situation.mark(mark or selected), owner)
        case intents.SetPool():
            return _set_pool(situation, intent)
    return None


def _correct(situation: Situation, mark: Mark, value: int, kind: Kind | None) -> Step:
    scene, edits = situation.scene, situation.scene.round.edits
    _check(situation, value)
    if scene.fight.open and mark.owner:
        return Play((correction(scene.fight, mark.owner, value),))
    die = scene.table.die(mark.id)
    if die is None:
        added = edits.added[mark.id]
        return Edit(replace(edits, added={**edits.added, mark.id: Added(added.at, value, kind or added.kind)}))
    live = {each.id for each in scene.dice}
    corrections = {id: each for id, each in edits.corrections.items() if id in live}
    corrections[die.id] = Correction(die.face, value, kind or (mark.kind if mark.corrected else None))
    counted = {**edits.counted, die.id: die.placed_at}
    return Edit(replace(edits, corrections=corrections, counted=counted, ignored=_without(edits.ignored, die.id)))


def _add(situation: Situation, intent: intents.AddDie) -> Step:
    scene, edits = situation.scene, situation.scene.round.edits
    if intent.value is not None:
        _check(situation, intent.value)
    if intent.owner is not None and intent.owner not in scene.dues:
        raise Refusal("refused.not_due", scene.name(intent.owner))
    if scene.fight.open and intent.value is None:
        return AskNumber(Text("ask.value"), lambda value: replace(intent, value=value))
    if len(edits.added) >= MAX_ADDED:
        raise Refusal("refused.too_many", MAX_ADDED)
    id = scene.notes.new_mark()
    if scene.fight.open:
        box = scene.box_at(intent.at) if intent.at else None
        return _join(situation, Mark(id, "waiting", intent.kind, intent.value, box), intent.owner)
    owners = _given(edits.owners, id, intent.owner) if intent.owner else edits.owners
    return Edit(replace(edits, added={**edits.added, id: Added(intent.at, intent.value, intent.kind)}, owners=owners))


def _ignore(situation: Situation, mark: Mark) -> Step:
    scene, edits = situation.scene, situation.scene.round.edits
    if scene.fight.open and mark.owner:
        entry = scene.track.entry(mark.owner)
        if entry is None or not entry.anonymous:
            raise Refusal("refused.named", mark.label)
        return Play((Remove(id=mark.owner),))
    die = scene.table.die(mark.id)
    if die is None:
        return Edit(replace(edits, added=_without(edits.added, mark.id)))
    if mark.role == "ignored":
        counted = {**edits.counted, die.id: die.placed_at}
        return Edit(replace(edits, ignored=_without(edits.ignored, die.id), counted=counted))
    ignored = {each.id: each.placed_at for each in scene.dice if edits.ignores(each) or each is die}
    return Edit(replace(edits, ignored=ignored, counted=_without(edits.counted, die.id)))


def _assign(situation: Situation, mark: Mark, owner: str | None) -> Step:
    scene, edits = situation.scene, situation.scene.round.edits
    entry = scene.track.entry(owner) if owner else None
    holder = next((id for id, due in scene.dues.items() if owner == id or owner in due.members), None)
    if scene.fight.open and entry and entry.status != "out":
        return Play((), {entry.shares: mark})
    if owner is not None and holder is None:
        raise Refusal("refused.not_due", scene.name(owner))
    if scene.fight.open:
        return _join(situation, mark, holder)
    return Edit(replace(edits, owners=_given(edits.owners, mark.id, holder), ignored=_without(edits.ignored, mark.id)))


def _set_pool(situation: Situation, intent: intents.SetPool) -> Step:
    edits = situation.scene.round.edits
    mental = edits.mental | {intent.owner} if intent.pool == "mental" else edits.mental - {intent.owner}
    return Edit(replace(edits, mental=mental))


def _join(situation: Situation, mark: Mark, owner: str | None) -> Play:
    """A counter that comes in mid-round: a late joiner's, or one that was missed."""
    if mark.owner is not None:
        raise Refusal("refused.counted")
    if mark.value is None:
        raise Refusal("refused.no_value", mark.label)
    if owner is not None:
        return Play((Roll(id=owner, value=mark.value),), {owner: mark})
    counter = nameless_counter(situation.scene, mark.id, mark.value).model_copy(update={"override": True})
    return Play((counter,), {str(counter.id): mark})


def _check(situation: Situation, value: int) -> None:
    values = situation.scene.traits.values
    if value not in values:
        raise Refusal("refused.value", values[0], values[-1])


def _given(owners: Mapping[int, str | None], mark: int, owner: str | None) -> dict[int, str | None]:
    """A combatant has one counter."""
    return {id: other for id, other in owners.items() if other is None or other != owner} | {mark: owner}


def _without(mapping: Mapping[int, T], key: int) -> dict[int, T]:
    return {id: each for id, each in mapping.items() if id != key}
