"""Picture in, dice out: find them small, then examine each close up."""

from vision.closeup import CloseUp
from vision.evidence import Evidence
from vision.examining import Examiner
from vision.finding import Candidate, Finder, one_for_each_place
from vision.lessons import Lessons
from vision.matching import Matcher
from vision.reading import Array, Box, Reading, Viewpoint
from vision.stopwatch import Stopwatch
from vision.studying import Studies
from vision.verdict import verdict

_LEAST_UNPROMPTED_SCORE = 0.2
"""Over a whole picture, fainter candidates are many and almost never dice. In a region that changed, all are tried."""


def _holds(region: Box, point: tuple[float, float]) -> bool:
    return 0 <= point[0] - region.x <= region.w and 0 <= point[1] - region.y <= region.h


class Reader:
    """Keep one to a thread. Each stage is spread over the machine's cores.

    A `patient` reader studies every lesson before it reads, which after an upgrade can take seconds.
    """

    def __init__(self, lessons: Lessons | None = None, patient: bool = False) -> None:
        self.stopwatch = Stopwatch()
        self._finder, self._examiner = Finder(), Examiner(self.stopwatch)
        self._studies = None if lessons is None else Studies(lessons, self._examiner, patient)
        self._matcher = None if self._studies is None else Matcher(self._studies)

    def read(
        self,
        image: Array,
        die_px: float | None = None,
        viewpoint: Viewpoint | None = None,
        region: Box | None = None,
    ) -> list[Reading]:
        """The dice in a BGR picture, top to bottom; with `region`, only those whose middle lies in it."""
        with self.stopwatch.timing("finding"):
            candidates = self._candidates(image, die_px, region)
            seen = [Evidence(CloseUp.of(image, box, viewpoint), score, die_px) for box, score in candidates]
        seen = self._examiner.examine(seen)
        with self.stopwatch.timing("judging"):
            if self._studies:
                self._studies.refresh()
            # A die may be found at several sizes. To keep its most confident read would overstate the confidence.
            best_found = sorted(seen, key=lambda die: -die.finder_score)
            readings = [reading for die in best_found if (reading := verdict(die, self._matcher))]
            readings = one_for_each_place(readings, lambda r: r.box)
        return sorted((r for r in readings if region is None or _holds(region, r.box.centre)), key=lambda r: r.box.y)

    def outlines(self, image: Array, die_px: float | None = None) -> list[Box]:
        """Everything that could be a die, however odd, likeliest first: for when the GM says that there is one."""
        return [candidate.box for candidate in self._finder.find(image, die_px)]

    def _candidates(self, image: Array, die_px: float | None, region: Box | None) -> list[Candidate]:
        if region is None:
            return [found for found in self._finder.find(image, die_px) if found.score > _LEAST_UNPROMPTED_SCORE]
        margin = 1.2 * (die_px or region.size)
        left, top = max(int(region.x - margin), 0), max(int(region.y - margin), 0)
        part = image[top : max(int(region.y + region.h + margin), 0), left : max(int(region.x + region.w + margin), 0)]
        found = self._finder.find(part, die_px) if part.size else []
        moved = [Candidate(box._replace(x=box.x + left, y=box.y + top), score) for box, score in found]
        near = Box(region.x - margin / 6, region.y - margin / 6, region.w + margin / 3, region.h + margin / 3)
        return [candidate for candidate in moved if _holds(near, candidate.box.centre)]
