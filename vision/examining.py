"""Glances at each candidate close up, again and again, until it is clear or hopeless."""

from vision.checking import Checker
from vision.confidence import FIRMLY_A_DIE, ORNATE, answer_chance, die_chance
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.locating import MOST_GLANCES, Locator
from vision.stopwatch import Stopwatch

_ROUNDS = ((1, 0.04, 0.985), (2, 0.2, 0.97), (MOST_GLANCES, 0.2, 0.0))
"""For each round: glances in all by its end, the chance of a die that keeps a candidate in, and the confidence that
makes further glances needless."""


class Examiner:
    """The first glance is taken by quick networks, and later ones by wide networks that are three times as slow."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._quick = Locator("locator"), FaceReader("face")
        self._wide = Locator("wide-locator"), FaceReader("wide-face")
        self._checker, self._stopwatch = Checker(), stopwatch

    def examine(self, dice: list[Evidence]) -> list[Evidence]:
        """Adds to each one's evidence, in batches, and gives those that may be dice."""
        unclear = dice
        clear: list[Evidence] = []
        for total, least, enough in _ROUNDS:
            with self._stopwatch.timing("locating"):
                self.locate(unclear, total)
            with self._stopwatch.timing("reading faces"):
                self.read_faces(unclear := _likelier_than(least, unclear), total)
            if total > 1:  # a second glance costs less than a check, and disposes of most minis
                with self._stopwatch.timing("checking"):
                    self.check([die for die in _likelier_than(least, unclear) if die_chance(die) < FIRMLY_A_DIE])
            possible, unclear = _likelier_than(least, unclear), []
            for die in possible:
                settled = die_chance(die) * answer_chance(die) >= enough and die.ornate < ORNATE
                (clear if settled and not die.vouched_for else unclear).append(die)
        return clear + unclear

    def locate(self, dice: list[Evidence], glances_in_all: int) -> None:
        wanted = [(die, glance) for die in dice for glance in die.glances(glances_in_all)]
        locator, _ = self._quick if glances_in_all == 1 else self._wide
        for (die, _), pose in zip(wanted, locator.locate([glance for _, glance in wanted]), strict=True):
            die.add_pose(pose)

    def read_faces(self, dice: list[Evidence], glances_in_all: int) -> None:
        _, faces = self._quick if glances_in_all == 1 else self._wide
        unread = [(die, pose) for die in dice for pose in die.poses[len(die.odds) :]]
        for (die, _), odds in zip(unread, faces.odds([pose for _, pose in unread]), strict=True):
            die.add_odds(odds)

    def check(self, dice: list[Evidence]) -> None:
        self._checker.check([die for die in dice if die.checker_score is None])


def _likelier_than(least: float, dice: list[Evidence]) -> list[Evidence]:
    return [die for die in dice if die.vouched_for or die_chance(die) > least]
