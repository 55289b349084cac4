"""A round under way: which die is whose, and what is meant when one is turned."""

import math
from dataclasses import replace
from functools import partial

from kiosk.model.view import Mark, Role
from kiosk.rules.commands import Command, Correct, Knock
from kiosk.rules.track import Entry
from kiosk.session.dice.confirming import bind, remember
from kiosk.session.dice.scene import Scene, label_of
from kiosk.session.steps import Action, Menu, Play, Step
from kiosk.table.dice import Die, could_be, gap
from kiosk.text import Text

_IN_PLAY: tuple[Role, ...] = ("acting", "next", "waiting")


def holders(scene: Scene) -> list[Entry]:
    """One combatant for each counter in this round."""
    return [entry for entry in scene.track.entries if entry.shares == entry.id and entry.status != "out"]


def status(scene: Scene, holder: Entry) -> Role:
    """A group's counter is in play until its last member has acted."""
    statuses = [entry.status for entry in scene.sharing[holder.id]]
    for role in _IN_PLAY:
        if role in statuses:
            return role
    return "done"


def counter_of(scene: Scene, holder: Entry) -> int | None:
    counters = (entry.counter for entry in scene.sharing[holder.id])
    return next((counter for counter in counters if counter is not None), None)


def die_of(scene: Scene, holder: Entry) -> Die | None:
    binding = scene.round.bound.get(holder.id)
    return scene.table.die(binding.mark) if binding else None


def follow(scene: Scene) -> None:
    """Brings the notes up to date with the fight and the table."""
    notes = scene.round
    if notes.confirmed_at is None:  # opened before a restart, by a command, or with counters that stand
        notes.confirmed_at = scene.now
        if scene.last_round and scene.traits.counters_stand:
            notes.bound, notes.boxes = scene.last_round.bound | notes.bound, scene.last_round.boxes | notes.boxes
    for holder in holders(scene):
        role = status(scene, holder)
        if role == "done":
            if holder.id not in notes.done_at and (die := die_of(scene, holder)):
                remember(scene, holder.id, die, notes.acting_since.get(holder.id, math.inf))
            notes.done_at.setdefault(holder.id, scene.now)
            notes.acting_since.pop(holder.id, None)
            continue
        notes.done_at.pop(holder.id, None)
        if role == "acting":
            notes.acting_since.setdefault(holder.id, scene.now)
        else:
            notes.acting_since.pop(holder.id, None)
        die = die_of(scene, holder)
        if die is None or die.presence in ("gone", "lifted"):
            _find_again(scene, holder, die, role)
        else:
            notes.boxes[holder.id] = die.reading.box


def _find_again(scene: Scene, holder: Entry, lost: Die | None, role: Role) -> None:
    """Looks for the die that has taken a counter's place, or for any die of a counter that has none."""
    notes, counter = scene.round, counter_of(scene, holder)
    if (
        scene.traits.costs
        or counter is None
        or holder.lair
        or (holder.id not in notes.boxes and notes.count is not None)
    ):
        return
    taken = {binding.mark for binding in notes.bound.values()}
    free = [die for die in scene.dice if die.id not in taken and die.presence == "seen" and not scene.is_ignored(die)]
    free = [die for die in free if die.reading.sure and die.reading.kind in scene.traits.counter_kinds]
    place = notes.boxes.get(holder.id)
    if place is not None:
        values = (counter, counter + 1) if scene.traits.knockback else (counter,)
        since = lost.left_at if lost else notes.confirmed_at or 0.0
        free = [die for die in free if die.reading.value in values]
        free = [die for die in free if gap(die.reading.box, place) < (2 if die.placed_at > since else 0.5)]
        free = [die for die in free if role != "acting" or lost is None or could_be(lost, die.reading, die.tinted)]
    elif free:  # the round was opened with no camera, or its notes are lost
        free = [die for die in free if die.reading.value == counter]
        rivals = [other for other in holders(scene) if other.counter == counter and other.id not in notes.bound]
        if len(free) != len(rivals) or (len(rivals) > 1 and not all(other.anonymous for other in rivals)):
            return
    if free:
        bind(scene, holder.id, scene.mark(free[0], role))
        if free[0].reading.value != counter:
            notes.bound[holder.id] = notes.bound[holder.id]._replace(face=0)


def marks(scene: Scene) -> tuple[Mark, ...]:
    notes, shown = scene.round, {}
    for holder in holders(scene):
        role, die, counter = status(scene, holder), die_of(scene, holder), counter_of(scene, holder)
        binding = notes.bound.get(holder.id)
        if die and die.presence != "lifted":
            if role == "done" and die.presence != "seen":
                continue
            mark = scene.mark(die, role)
        elif role == "done":
            continue
        else:
            box = notes.boxes.get(holder.id)
            id = binding.mark if binding else scene.notes.stand_in(holder.id)
            mark = Mark(id, role, None, None, box, box and box.centre, covered=id > 0)
            if binding and binding.colour and binding.kind:
                mark = replace(mark, colour=binding.colour, label=label_of(binding.colour, binding.kind))
        label = mark.label if holder.anonymous and mark.colour else scene.name(holder.id)
        value = mark.value if counter is None or scene.traits.costs else counter
        role = "waiting" if scene.track.veiled and role != "acting" else role
        mini = scene.mini_beside(holder.id, mark.box)
        shown[mark.id] = replace(
            mark, role=role, value=value, label=label, owner=holder.id, mini=mini, secret=holder.hidden
        )
    others = [die for die in scene.dice if die.id not in shown and die.presence == "seen"]
    rank = {"acting": 0, "next": 1, "waiting": 2, "done": 3}
    return (
        *sorted(shown.values(), key=lambda mark: (rank[mark.role], mark.value or 0)),
        *(scene.mark(die, "ignored" if scene.is_ignored(die) else "other") for die in others),
    )


def turned_counters(scene: Scene) -> tuple[Menu, ...]:
    """Asks about each counter that now shows another number."""
    pages = []
    for holder in holders(scene):
        role, die, counter = status(scene, holder), die_of(scene, holder), counter_of(scene, holder)
        if scene.traits.costs or role == "done" or counter is None or die is None or die.presence != "seen":
            continue
        value, id = die.reading.value, f"turned:{die.id}:{die.face}"
        if value is None or not die.reading.sure or id in scene.round.spent:
            continue
        if die.face == scene.round.bound[holder.id].face or value == counter:
            scene.round.bound[holder.id] = scene.round.bound[holder.id]._replace(face=die.face)
            continue
        name = scene.mark(die, role).label if holder.anonymous else scene.name(holder.id)
        answer = partial(_answer, scene, id)
        keep = Action(Text("turned.keep", (counter,)), partial(answer, None))
        if value == counter + 1 and scene.traits.knockback:
            sharing = [entry for entry in scene.sharing[holder.id] if not entry.mount]
            knocks = tuple(Knock(id=entry.id) for entry in sharing if entry.status != "done")
            options = (Action(Text("turned.knock", (value,)), partial(answer, knocks)), keep)
            pages.append(Menu(id, Text("ask.knock", (name, value)), options, die.id, holder.hidden))
        elif role != "acting":  # whoever is acting may roll that die for damage
            use = Action(Text("turned.use", (value,)), partial(answer, (Correct(id=holder.id, value=value),)))
            pages.append(Menu(id, Text("ask.turned", (name, value)), (keep, use), die.id, holder.hidden))
    return tuple(pages)


def _answer(scene: Scene, question: str, commands: tuple[Command, ...] | None) -> Step | None:
    scene.round.spent.add(question)
    return Play(commands) if commands else None
