"""Glances at each candidate close up, again and again, until it is clear or hopeless."""

from typing import NamedTuple

from vision.checking import Checker
from vision.confidence import FIRMLY_A_DIE, ORNATE, answer_chance, die_chance
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.locating import MOST_GLANCES, Locator
from vision.stopwatch import Stopwatch


class _Round(NamedTuple):
    glances: int
    """In all, by its end."""
    least: float
    """The chance of a die that keeps a candidate in."""
    enough: float
    """The confidence that makes further glances needless."""


_ROUNDS = (_Round(1, 0.04, 0.985), _Round(2, 0.2, 0.97), _Round(MOST_GLANCES, 0.2, 0.0))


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
        for round in _ROUNDS:
            settled, unclear = self.glance_at(unclear, round)
            clear += settled
        return clear + unclear

    def glance_at(self, dice: list[Evidence], round: _Round = _ROUNDS[0]) -> tuple[list[Evidence], list[Evidence]]:
        """Those that are now clear, and those that need more glances. The hopeless are in neither."""
        total, least, enough = round
        with self._stopwatch.timing("locating"):
            self.locate(dice, total)
        with self._stopwatch.timing("reading faces"):
            self.read_faces(dice := _likelier_than(least, dice), total)
        if total > 1:  # a second glance costs less than a check, and disposes of most minis
            with self._stopwatch.timing("checking"):
                self.check([die for die in _likelier_than(least, dice) if die_chance(die) < FIRMLY_A_DIE])
        clear: list[Evidence] = []
        unclear: list[Evidence] = []
        for die in _likelier_than(least, dice):
            settled = die_chance(die) * answer_chance(die) >= enough and die.ornate < ORNATE
            (clear if settled and not die.vouched_for else unclear).append(die)
        return clear, unclear

    def locate(self, dice: list[Evidence], glances_in_all: int) -> None:
        wanted = [(die, glance) for die in dice for glance in die.glances(glances_in_all)]
        locator, _ = self._quick if glances_in_all == 1 else self._wide
        for (die, _), pose in zip(wanted, locator.locate([glance for _, glance in wanted]), strict=True):
            die.add_pose(pose)

    def read_faces(self, dice: list[Evidence], glances_in_all: int) -> None:
        _, faces = self._quick if glances_in_all == 1 else self._wide
        unread = [(die, pose) for die in dice for pose in die.poses[len(die.odds) :]]
        for (die, _), odds, face_score in zip(unread, *faces.read([pose for _, pose in unread]), strict=True):
            die.add_face(odds, face_score)

    def check(self, dice: list[Evidence]) -> None:
        self._checker.check([die for die in dice if die.checker_score is None])


def _likelier_than(least: float, dice: list[Evidence]) -> list[Evidence]:
    return [die for die in dice if die.vouched_for or die_chance(die) > least]
