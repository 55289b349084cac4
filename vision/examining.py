"""Glances at each candidate close up, again and again, until it is clear or hopeless."""

from vision.checking import Checker
from vision.confidence import FIRMLY_A_DIE, ORNATE, answer_chance, die_chance
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.locating import MOST_GLANCES, Locator
from vision.stopwatch import Stopwatch

_ROUNDS = ((1, 0.04, 0.97), (2, 0.2, 0.94), (MOST_GLANCES, 0.2, 0.0))
"""For each round: glances in all by its end, the chance of a die that keeps a candidate in, and the confidence that
makes further glances needless."""


class Examiner:
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._locator, self._faces, self._checker, self._stopwatch = Locator(), FaceReader(), Checker(), stopwatch

    def examine(self, dice: list[Evidence]) -> list[Evidence]:
        """Adds to each one's evidence, in batches, and gives those that may be dice."""
        unclear = dice
        clear: list[Evidence] = []
        for total, least, enough in _ROUNDS:
            with self._stopwatch.timing("locating"):
                self.locate(unclear, total)
            with self._stopwatch.timing("reading faces"):
                self.read_faces(unclear := _likelier_than(least, unclear))
            with self._stopwatch.timing("checking"):
                unclear = _likelier_than(least, unclear)
                self.check([die for die in unclear if die_chance(die) < FIRMLY_A_DIE])
            possible, unclear = _likelier_than(least, unclear), []
            for die in possible:
                settled = die_chance(die) * answer_chance(die) >= enough and die.ornate < ORNATE
                (clear if settled and not die.vouched_for else unclear).append(die)
        return clear + unclear

    def locate(self, dice: list[Evidence], glances_in_all: int) -> None:
        wanted = [(die, glance) for die in dice for glance in die.glances(glances_in_all)]
        for (die, _), pose in zip(wanted, self._locator.locate([glance for _, glance in wanted]), strict=True):
            die.add_pose(pose)

    def read_faces(self, dice: list[Evidence]) -> None:
        unread = [(die, pose) for die in dice for pose in die.poses[len(die.odds) :]]
        for (die, _), odds in zip(unread, self._faces.odds([pose for _, pose in unread]), strict=True):
            die.add_odds(odds)

    def check(self, dice: list[Evidence]) -> None:
        self._checker.check([die for die in dice if die.checker_score is None])


def _likelier_than(least: float, dice: list[Evidence]) -> list[Evidence]:
    return [die for die in dice if die.vouched_for or die_chance(die) > least]
