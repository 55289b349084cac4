"""A second opinion on whether a thing is a die, from a slower network that also sees what lies round it."""

from collections.abc import Sequence

import numpy as np

from vision import geometry
from vision.classes import NOT_A_DIE
from vision.evidence import Evidence
from vision.networks import Network, softmax
from vision.reading import Array


def _view(thing: Evidence) -> Array:
    axes = np.eye(2) * thing.box.size * geometry.CHECKER_MARGIN / 2
    return geometry.square_view(thing.close_up.image, np.array(thing.box.centre), axes, geometry.CHECKER_PX)


class Checker:
    def __init__(self) -> None:
        self._net = Network("checker")

    def check(self, things: Sequence[Evidence]) -> None:
        """Sets each one's `checker_score`."""
        if things:
            scores = self._net(geometry.normalised([_view(thing) for thing in things]))[0][..., 0, 0]
            for thing, shapes in zip(things, softmax(scores), strict=True):
                thing.checker_score = 1 - float(shapes[NOT_A_DIE])
