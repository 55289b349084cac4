"""Glances at each candidate close up, again and again, until it is clear or hopeless."""

from vision.classes import NOT_A_DIE
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.locating import MOST_GLANCES, Locator
from vision.stopwatch import Stopwatch

_ROUNDS = ((1, 0.9), (2, 0.8), (MOST_GLANCES, 0.0))
"""Glances in all by the end of each round, and the clarity that makes further ones needless."""


def _hopeless(die: Evidence) -> bool:
    return not die.vouched_for and (1 - die.shapes[NOT_A_DIE]) * die.finder_score < 0.012


def _clarity(die: Evidence) -> float:
    return float(die.chances.max() * (1 - die.shapes[NOT_A_DIE]) * (1 - die.unsound))


class Examiner:
    def __init__(self, stopwatch: Stopwatch) -> None:
        self._locator, self._faces, self._stopwatch = Locator(), FaceReader(), stopwatch

    def examine(self, dice: list[Evidence]) -> list[Evidence]:
        """Adds to each one's evidence, in batches, and gives those that may be dice."""
        unclear = dice
        for total, enough in _ROUNDS:
            with self._stopwatch.timing("locating"):
                wanted = [(die, glance) for die in unclear for glance in die.glances(total)]
                for (die, _), pose in zip(wanted, self._locator.locate([glance for _, glance in wanted]), strict=True):
                    die.poses.append(pose)
            with self._stopwatch.timing("reading faces"):
                unclear = [die for die in unclear if not _hopeless(die)]
                unread = [(die, pose) for die in unclear for pose in die.poses[len(die.odds) :]]
                for (die, _), odds in zip(unread, self._faces.odds([pose for _, pose in unread]), strict=True):
                    die.odds.append(odds)
            unclear = [die for die in unclear if die.vouched_for or _clarity(die) < enough]
        return [die for die in dice if not _hopeless(die)]
