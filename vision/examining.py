"""Glances at each candidate close up, again and again, until it is clear or hopeless."""

from vision.confidence import ORNATE, answer_chance, die_chance
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.locating import MOST_GLANCES, Locator
from vision.stopwatch import Stopwatch

_ROUNDS = ((1, 0.04, 0.97), (2, 0.2, 0.94), (MOST_GLANCES, 0.2, 0.0))
"""For each round: glances in all by its end, the chance of a die that keeps a candidate in, and the confidence that
makes further glances needless."""


class Examiner:
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._locator, self._faces, self._stopwatch = Locator(), FaceReader(), stopwatch

    def examine(self, dice: list[Evidence]) -> list[Evidence]:
        """Adds to each one's evidence, in batches, and gives those that may be dice."""
        unclear = dice
        clear: list[Evidence] = []
        for total, least, enough in _ROUNDS:
            with self._stopwatch.timing("locating"):
                wanted = [(die, glance) for die in unclear for glance in die.glances(total)]
                for (die, _), pose in zip(wanted, self._locator.locate([glance for _, glance in wanted]), strict=True):
                    die.poses.append(pose)
                unclear = [die for die in unclear if die.vouched_for or die_chance(die) > least]
            with self._stopwatch.timing("reading faces"):
                unread = [(die, pose) for die in unclear for pose in die.poses[len(die.odds) :]]
                for (die, _), odds in zip(unread, self._faces.odds([pose for _, pose in unread]), strict=True):
                    die.odds.append(odds)
                chances = [(die, 1.0 if die.vouched_for else die_chance(die)) for die in unclear]
                unclear = []
                for die, chance in chances:
                    settled = chance * answer_chance(die) >= enough and not die.vouched_for and die.ornate < ORNATE
                    if chance > least:
                        (clear if settled else unclear).append(die)
        return clear + unclear
