"""One reading from several frames of the same die."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from vision.reading import SURE, Kind, Reading


def combine(readings: Sequence[Reading]) -> Reading:
    """Frames of a still die share their mistakes, so agreement adds no confidence; disagreement takes it away."""
    votes: dict[tuple[Kind, int | None], list[Reading]] = defaultdict(list)
    for reading in readings:
        votes[reading.kind, reading.value].append(reading)
    backers = max(votes.values(), key=lambda same: (same[0].value is not None, sum(r.confidence for r in same)))
    confidence = sum(reading.confidence for reading in backers) / len(readings)
    sure = len(votes) == 1 and confidence >= SURE and any(reading.sure for reading in backers)
    return replace(backers[-1], confidence=confidence, sure=sure)
