"""Counters out: which dice are counters, whose they are, and what is doubtful about them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from kiosk.model.intents import Assign, Ignore
from kiosk.model.view import Mark
from kiosk.rules.offers import RollDue
from kiosk.session.dice.scene import Scene
from kiosk.session.steps import Action, Menu
from kiosk.table.assignment import cheapest_assignment
from kiosk.table.dice import Die, gap
from kiosk.table.owners import GOOD_FIT, Guess, cost, guess_owners
from kiosk.text import Text

NEAR = 5.5
"""In die widths: a little beyond the other side of the same mini."""
HIDDEN_GRACE_S = 3.0


@dataclass(frozen=True)
class Proposal:
    marks: tuple[Mark, ...]
    missing: tuple[RollDue, ...]
    """The combatants that have no counter yet."""
    questions: tuple[Menu, ...]
    count: int
    last_count: int | None
    """Both counts leave hidden monsters out."""

    @property
    def counters(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.role == "proposed"]

    @property
    def short(self) -> bool:
        return self.last_count is not None and self.count < self.last_count

    @property
    def count_text(self) -> Text:
        if self.last_count is not None and self.short:
            return Text("count.dropped", (self.count, self.last_count))
        return Text("count", (self.count,))


def propose(scene: Scene) -> Proposal:
    marks = _sort_dice(scene)
    for id, added in scene.round.edits.added.items():
        box = scene.box_at(added.at) if added.at else None
        doubt = Text("doubt.value") if added.value is None else None
        marks[id] = Mark(id, "proposed", added.kind, added.value, box, added.at, doubt=doubt, corrected=True)
    dues = {id: due for id, due in scene.dues.items() if due.anonymous or not scene.notes.without_names}
    guesses = _give_owners(scene, marks, dues)
    taken = {mark.owner for mark in marks.values()}
    missing = tuple(due for id, due in dues.items() if id not in taken)
    questions = _ask_owners(scene, marks, guesses, [due for due in missing if not due.hidden])
    rolled = {entry.shares for entry in scene.track.entries if entry.rolled is not None and not entry.hidden}
    count = len(rolled) + sum(mark.role == "proposed" and not mark.secret for mark in marks.values())
    last = scene.last_round  # with a roster, `missing` says more than a count can
    last_count = last.count if last and last.nameless and not scene.traits.counters_stand else None
    ordered = sorted(marks.values(), key=lambda mark: (mark.doubt is None, mark.role != "proposed", abs(mark.id)))
    return Proposal(tuple(ordered), missing, questions, count, last_count)


def _sort_dice(scene: Scene) -> dict[int, Mark]:
    """Tells this round's counters from the other dice on the table."""
    notes, last = scene.round, scene.last_round
    former = {binding.mark: (id, binding) for id, binding in last.bound.items()} if last else {}
    marks, leftovers = {}, []
    for die in scene.dice:
        mark, reading = scene.mark(die, "proposed"), die.reading
        owner, binding = former.get(die.id, (None, None))
        fresh = die.placed_at >= notes.opened_at
        told = notes.edits.counts(die) or die.id in notes.edits.owners
        if scene.is_ignored(die):
            mark = replace(mark, role="ignored")
        elif die.provisional:
            mark = replace(mark, role="other")
        elif not told and scene.traits.counters_stand and scene.fight.round and not (fresh and scene.dues):
            entry = scene.track.entry(owner or "")
            mark = replace(mark, role="other", owner=owner, secret=bool(entry and entry.hidden))
        elif not told and mark.kind not in scene.traits.counter_kinds:
            mark = replace(mark, role="other", doubt=Text("doubt.kind") if fresh and not reading.sure else None)
        elif not told and not fresh and die.presence == "covered":
            continue
        elif told or fresh or (binding and binding.face != die.face):
            mark = replace(mark, doubt=_doubt(scene, die, mark, told))
        elif owner and last and die.placed_at <= last.done_at.get(owner, math.inf):
            mark = replace(mark, doubt=Text("doubt.stale"))
        else:
            mark = replace(mark, role="other", hint=Text("hint.leftover"))
            leftovers.append(die)
        marks[die.id] = mark
    for die in _kept_aside(scene, marks, leftovers):
        marks[die.id] = replace(marks[die.id], role="proposed", hint=None, doubt=Text("doubt.early"))
    return marks


def _doubt(scene: Scene, die: Die, mark: Mark, told: bool) -> Text | None:
    if mark.corrected:
        return None
    if die.presence == "covered" and not told and scene.now - die.left_at > HIDDEN_GRACE_S:
        return Text("doubt.hidden")
    if mark.value is None:
        return Text("doubt.value")
    return None if die.reading.sure else Text("doubt.unsure")


def _kept_aside(scene: Scene, marks: dict[int, Mark], leftovers: list[Die]) -> list[Die]:
    """Of the dice that came in mid-round, those that lie where a counter is still wanted."""
    last = scene.last_round
    boxes = [mark.box for mark in marks.values() if mark.role == "proposed" and mark.box]
    if not leftovers or last is None or len(boxes) + len(scene.round.edits.added) >= (last.count or 0):
        return []
    places = list(last.boxes.values())
    if len(boxes) >= len(places):
        return []
    distances = np.array([[min(gap(box, place), NEAR) for place in places] for box in boxes]).reshape(-1, len(places))
    filled = cheapest_assignment(distances)
    vacant = [place for index, place in enumerate(places) if index not in filled]
    nearest = ((place, min(leftovers, key=lambda die: gap(die.reading.box, place))) for place in vacant)
    return [die for place, die in nearest if gap(die.reading.box, place) < NEAR]


def _give_owners(scene: Scene, marks: dict[int, Mark], dues: dict[str, RollDue]) -> dict[int, Guess]:
    said = {id: owner for id, owner in scene.round.edits.owners.items() if id in marks and marks[id].role == "proposed"}
    said = {id: owner for id, owner in said.items() if owner is None or owner in scene.dues}
    dice = [die for die in scene.dice if die.id in marks and marks[die.id].role == "proposed" and die.id not in said]
    wanted = {id: due.die for id, due in dues.items() if id not in said.values()}

    def guess_among(dice: list[Die], taken: dict[int, Guess]) -> dict[int, Guess]:
        free = {id: kind for id, kind in wanted.items() if all(id != each.owner for each in taken.values())}
        return guess_owners(dice, scene.notes.habits, free, scene.table.minis, scene.table.die_px)

    # A die left from last round must not take its owner from the new one beside it.
    old = {die.id for die in dice if marks[die.id].doubt in (Text("doubt.stale"), Text("doubt.early"))}
    guesses = guess_among([die for die in dice if die.id not in old], {})
    guesses |= guess_among([die for die in dice if die.id in old], guesses)
    doubted = {die.id for die in dice if _may_be_typed_too(scene, marks, die)}
    if len(guesses) < len(wanted):  # somebody has no die, so a new one may have an old one's owner
        claimed = {guess.owner for id, guess in guess_among(dice, {}).items() if id in old} if old else set()
        leftovers = [die for die in scene.dice if die.id in marks and marks[die.id].hint == Text("hint.leftover")]
        habits = scene.notes.habits.items()
        claimed |= {id for id, habit in habits if any(habit.may_have_kept(die, NEAR) for die in leftovers)}
        doubted |= {id for id, guess in guesses.items() if guess.owner in claimed}
    for id, guess in guesses.items():
        if guess.certainty == "sure" and id in doubted:
            guesses[id] = guess._replace(certainty="likely")
    if dues and not _had_nameless(scene):
        for id in old - guesses.keys():
            marks[id] = replace(marks[id], role="other", doubt=None, hint=Text("hint.leftover"))
    for id, owner in (said | {id: guess.owner for id, guess in guesses.items()}).items():
        if owner is not None:
            marks[id] = _owned(scene, marks[id], scene.dues[owner])
    return guesses


def _may_be_typed_too(scene: Scene, marks: dict[int, Mark], die: Die) -> bool:
    """Whether the GM has typed this die's value for somebody whom it would fit: the missed die may be another."""
    edits, table = scene.round.edits, scene.table
    typed_for = (edits.owners.get(id) for id, added in edits.added.items() if added.value == marks[die.id].value)
    habits = (scene.notes.habits[owner] for owner in typed_for if owner in scene.notes.habits)
    return any(cost(habit, die, table.minis, table.die_px) < GOOD_FIT for habit in habits)


def _had_nameless(scene: Scene) -> bool:
    return scene.last_round is not None and scene.last_round.nameless


def _owned(scene: Scene, mark: Mark, due: RollDue) -> Mark:
    doubt, hint = mark.doubt, None
    if mark.value is not None and mark.value not in due.values:
        doubt = Text("doubt.impossible", (due.die or "", mark.value))
    elif due.die not in (None, "any", mark.kind) and mark.kind not in (None, "d10"):
        hint = Text("hint.due", (due.die,))
    label = mark.label if due.anonymous and mark.colour else scene.name(due.id)
    mini = scene.mini_beside(due.id, mark.box)
    return replace(mark, owner=due.id, mini=mini, label=label, doubt=doubt, hint=hint, secret=due.hidden)


def _ask_owners(
    scene: Scene, marks: dict[int, Mark], guesses: dict[int, Guess], missing: list[RollDue]
) -> tuple[Menu, ...]:
    """Also turns amber each counter whose owner is in question."""
    pages = []
    for id, mark in marks.items():
        guess = guesses.get(id)
        if mark.role != "proposed" or id in scene.round.edits.owners or (guess and guess.certainty == "sure"):
            continue
        if guess and guess.certainty == "likely":  # a glance will do, and costs no key if the guess is right
            marks[id] = replace(mark, doubt=mark.doubt or Text("doubt.owner"))
            continue
        spare = guess is None and not missing
        if spare and not (scene.dues and scene.last_round and not _had_nameless(scene) and mark.colour):
            continue
        likely = [guess.owner, *guess.rivals] if guess else []
        dues = sorted(scene.dues.values() if spare else missing, key=lambda due: due.die != mark.kind)
        guessed = [other.owner for other in guesses.values()]  # the kiosk may have given that name away wrongly
        shown = list(dict.fromkeys([*likely, *(due.id for due in dues), *guessed]))
        shown = [owner for owner in shown if mark.secret or not scene.dues[owner].hidden]
        names = [Action(scene.name(owner), Assign(id, owner)) for owner in shown]
        nobody = [Action(Text("owner.ignore"), Ignore(id)), Action(Text("owner.nobody"), Assign(id, None))]
        if not scene.notes.habits:
            nobody.append(Action(Text("owner.skip"), lambda: setattr(scene.notes, "without_names", True)))
        options = nobody + names if spare else names + nobody
        die = scene.table.die(id)
        about = Text(
            "ask.spare" if spare else "ask.owner",
            (scene.mark(die, "proposed").label if die else mark.label, mark.value or "?"),
        )
        # The id names the options, so that a tap meant for one list cannot pick from another.
        pages.append(Menu(f"owner:{id}:{','.join(shown)}", about, tuple(options), id, mark.secret))
        marks[id] = replace(mark, doubt=mark.doubt or Text("doubt.owner"))
    return tuple(pages)
