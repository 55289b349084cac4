"""Picture in, dice out: find them small, then glance at each close up until it is clear or hopeless."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from vision.closeup import CloseUp
from vision.evidence import Evidence
from vision.faces import FaceReader
from vision.finding import Candidate, Finder, one_for_each_place
from vision.lessons import Lessons
from vision.locating import MOST_GLANCES, Locator
from vision.reading import SURE, Array, Box, Reading, Viewpoint

_ROUNDS = ((1, 0.9), (2, 0.82), (MOST_GLANCES, 0.0))
"""Glances in all by the end of each round, and the score that makes further ones needless."""
_HOPELESS, _A_DIE = 0.03, 0.5
_LEGIBLE = 0.12


def _body_colour(image: Array, box: Box) -> tuple[int, int, int]:
    middle = cv2.getRectSubPix(image, (max(int(box.w / 2), 1), max(int(box.h / 2), 1)), box.centre)
    blue, green, red = np.median(middle[::2, ::2].reshape(-1, 3), axis=0)
    return int(blue), int(green), int(red)


def _holds(region: Box, point: tuple[float, float]) -> bool:
    return 0 <= point[0] - region.x <= region.w and 0 <= point[1] - region.y <= region.h


class Reader:
    """Keep one to a thread. OpenCV spreads each stage over the machine's cores."""

    def __init__(self, lessons: Lessons | None = None) -> None:
        self._finder, self._locator, self._faces = Finder(), Locator(), FaceReader()
        self.seconds: dict[str, float] = defaultdict(float)
        """Time spent so far in each stage."""

    def read(
        self,
        image: Array,
        die_px: float | None = None,
        viewpoint: Viewpoint | None = None,
        region: Box | None = None,
    ) -> list[Reading]:
        """The dice in a BGR picture, top to bottom; with `region`, only those whose middle lies in it."""
        with self._timed("finding"):
            candidates = self._candidates(image, die_px, region)
        seen = [Evidence(CloseUp.of(image, box, viewpoint), score) for box, score in candidates]
        self.examine(seen)
        dice = sorted((die for die in seen if die.die_chance > _A_DIE), key=lambda die: -die.score)
        readings = one_for_each_place(map(self._reading, dice), lambda reading: reading.box)
        return sorted((r for r in readings if region is None or _holds(region, r.box.centre)), key=lambda r: r.box.y)

    def outlines(self, image: Array, die_px: float | None = None) -> list[Box]:
        """Everything that could be a die, however odd, likeliest first: for when the GM says that there is one."""
        return [candidate.box for candidate in self._finder.find(image, die_px)]

    def examine(self, unclear: list[Evidence]) -> None:
        for total, enough in _ROUNDS:
            wanted = [(die, glance) for die in unclear for glance in die.glances(total)]
            with self._timed("locating"):
                poses = self._locator.locate([glance for _, glance in wanted])
            for (die, _), pose in zip(wanted, poses, strict=True):
                die.poses.append(pose)
            unclear = [die for die in unclear if die.die_chance > _HOPELESS]
            unread = [(die, pose) for die in unclear for pose in die.poses[len(die.odds) :]]
            with self._timed("reading faces"):
                odds = self._faces.odds([pose for _, pose in unread])
            for (die, _), chances in zip(unread, odds, strict=True):
                die.odds.append(chances)
            unclear = [die for die in unclear if die.score < enough]

    def _candidates(self, image: Array, die_px: float | None, region: Box | None) -> list[Candidate]:
        if region is None:
            return self._finder.find(image, die_px)
        margin = 1.2 * (die_px or region.size)
        left, top = max(int(region.x - margin), 0), max(int(region.y - margin), 0)
        part = image[top : max(int(region.y + region.h + margin), 0), left : max(int(region.x + region.w + margin), 0)]
        found = self._finder.find(part, die_px) if part.size else []
        moved = [Candidate(box._replace(x=box.x + left, y=box.y + top), score) for box, score in found]
        near = Box(region.x - margin / 6, region.y - margin / 6, region.w + margin / 3, region.h + margin / 3)
        return [candidate for candidate in moved if _holds(near, candidate.box.centre)]

    def _reading(self, die: Evidence) -> Reading:
        close_up, (kind, value), confidence = die.close_up, die.answer, die.score
        legible = die.chances.max() > _LEGIBLE
        return Reading(
            close_up.box_in_picture(die.box),
            kind if legible else die.shape,
            value if legible else None,
            confidence,
            bool(legible and confidence >= SURE and die.ornate < 0.5),
            close_up.point_in_picture(*die.best_pose.tops[0].centre),
            _body_colour(close_up.image, die.box),
        )

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - started
