"""What the kiosk makes of a scene, whatever the stage of the round."""

from dataclasses import dataclass

from kiosk.errors import Refusal
from kiosk.model.view import Mark
from kiosk.session.dice import turns
from kiosk.session.dice.counters import Proposal, propose
from kiosk.session.dice.scene import Scene
from kiosk.session.steps import Menu


@dataclass(frozen=True)
class Situation:
    scene: Scene
    marks: tuple[Mark, ...]
    questions: tuple[Menu, ...]
    proposal: Proposal | None
    """None in mid-round, and between fights."""

    def find(self, id: int | None) -> Mark | None:
        return next((mark for mark in self.marks if mark.id == id), None)

    def mark(self, id: int | None) -> Mark:
        mark = self.find(id)
        if mark is None:
            raise Refusal("refused.select" if id is None else "refused.gone")
        return mark


def id_of(mark: Mark | None) -> int | None:
    return mark.id if mark else None


def assess(scene: Scene) -> Situation:
    if scene.fight.finished:
        return Situation(scene, (), (), None)
    if scene.fight.open:
        return Situation(scene, turns.marks(scene), turns.turned_counters(scene), None)
    proposal = propose(scene)
    return Situation(scene, proposal.marks, proposal.questions, proposal)
