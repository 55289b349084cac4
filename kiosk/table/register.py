"""Keeps each die's identity as readings come and go."""

import itertools
import math
from dataclasses import replace

import cv2

from kiosk.table import appearance
from kiosk.table.cells import share
from kiosk.table.dice import (
    MOST_LOOKS,
    SAME_COLOUR_ELSEWHERE,
    Die,
    Followed,
    Place,
    could_be,
    gap,
    may_be_misread,
    pair_up,
    same_face,
    shows_the_same,
)
from kiosk.table.minis import Circle, Minis
from kiosk.table.motion import Motion
from kiosk.table.projection import Throw
from kiosk.table.scenery import Scenery
from kiosk.table.surface import BareMap
from vision.reading import Array, Box, Reading

DARK_LIMIT_S = 3.0
PROVISIONAL_S = 2.5
"""The longest wait for the other light in which a provisional die is to be read."""
MAX_DICE = 400
SURROUNDINGS = 3.2
"""The side of a die's `Place`, in its own widths."""


class Register:
    def __init__(
        self, motion: Motion, throw: Throw, bare: BareMap, minis: Minis, serials: "itertools.count[int]"
    ) -> None:
        self._motion, self._throw, self._bare, self._minis = motion, throw, bare, minis
        self.followed: list[Followed] = []
        self.scenery = Scenery(motion, throw, bare, minis)
        self._serials = serials

    def in_sight(self) -> list[Followed]:
        return [each for each in self.followed if each.die.presence == "seen"]

    def circles(self, but: Followed | None = None) -> list[Circle]:
        """Where dice are, and where one has been whose picture the bare map may still have."""
        lying = (
            each
            for each in self.followed
            if each.die.presence == "seen" or (each.die.presence == "covered" and not each.place.map_known)
        )
        return [(each.box.centre, 0.7 * each.box.size) for each in lying if each is not but and each.frames]

    def in_lane(self, box: Box) -> bool:
        return bool(self._throw.lanes[self._motion.grid.window(box, 0.1)].all())

    def to_check(self) -> list[Followed]:
        """The dice at rest that a hand or the light has been at, or that need another frame."""
        lying = (each for each in self.followed if each.die.presence in ("seen", "covered"))
        stirred = (
            each for each in lying if each.wants_another_look or self._was_touched(each) or self._was_relit(each)
        )
        return [each for each in stirred if self._motion.is_at_rest(each.box) and not self.in_lane(each.box)]

    def check(self, followed: Followed, image: Array) -> bool:
        """Settles what can be told without the reader. Gives whether the die must be read."""
        die, motion = followed.die, self._motion
        if followed.wants_another_look or (self._was_relit(followed) and (die.provisional or die.tinted)):
            return True
        if appearance.unchanged(followed.body, appearance.body(image, followed.box)):
            followed.die, followed.checked_at, followed.trail = replace(die, presence="seen"), motion.now, None
            return False
        return True

    def update(self, image: Array, readings: list[Reading], expected: list[Followed], survey: bool) -> list[Followed]:
        """Takes the readings of some regions, and gives the dice that were put down.

        `expected` are the dice that those regions should have held. A `survey` is a first look at the whole table.
        """
        untouched = {each.die.id for each in self.in_sight() if not self._was_touched(each)}
        missing = [each for each in self.followed if each.die.presence in ("covered", "gone") and each not in expected]
        pairs = pair_up(expected + missing, readings, [self._throw.is_tinted(r.box) for r in readings], untouched)
        sizes = [reading.box.size for reading in readings if reading.sure]
        placed = []
        for index, reading in enumerate(readings):
            if (
                index in pairs
                and not (pairs[index].die.id in untouched or pairs[index].die.provisional)
                and self._was_replaced(pairs[index], reading, readings)
            ):
                del pairs[index]
            if index in pairs and self.scenery.is_false_find(pairs[index], reading, readings):
                del pairs[index]
                continue
            if index in pairs:
                if self._seen_again(pairs[index], image, reading, pairs[index].die.id in untouched):
                    placed.append(pairs[index])
            elif self._has_room(reading.box, expected):
                brought = False if survey else self.scenery.origin(reading, readings)
                likely = reading.sure or (survey and self.scenery.is_likely(reading, sizes))
                if brought or (brought is not None and likely):
                    placed.append(self._arrive(image, reading, bool(brought)))
        for followed in expected:
            if followed not in pairs.values():
                self._not_found(followed, image)
        return placed

    def probe(self, image: Array, box: Box, dark: bool) -> None:
        """Has a spot where no die was found tried in white light, or with `dark` in none."""
        if self._has_room(box, []) and not self.in_lane(box):
            followed = self._arrive(image, Reading(box, "d6", None, 0.0, False, box.centre), brought=True)
            followed.die = replace(followed.die, provisional=True, dark=dark)
            followed.frames, followed.looks, followed.dark_until, followed.tried_dark = [], MOST_LOOKS, math.inf, dark

    def review_light(self) -> None:
        """Ends the wait of dice for another light, and tries those that glare in the dark."""
        now = self._motion.now
        for followed in list(self.followed):
            die = followed.die
            if die.provisional and (die.presence != "seen" or now - followed.arrived_at > PROVISIONAL_S):
                followed.die = replace(die, provisional=False)
                if die.presence != "seen" or not die.brought or not followed.frames:
                    self.followed.remove(followed)
            elif die.presence != "seen" or die.provisional:
                continue
            elif die.dark and now > followed.dark_until and not die.reading.sure:
                followed.die = replace(die, dark=False)
            elif not (die.reading.sure or followed.tried_dark or followed.wants_another_look):
                followed.tried_dark = True
                if self._throw.is_on and appearance.glares(followed.top_face):
                    followed.die, followed.dark_until = replace(die, dark=True), now + DARK_LIMIT_S

    def read_again(self) -> None:
        """The reader has been taught something."""
        for followed in self.in_sight():
            if followed.frames:
                followed.frames, followed.looks = [], 0

    def shift(self, matrix: Array) -> None:
        """The whole view has moved by this matrix, in camera pixels."""
        for followed in self.followed:
            x, y = (matrix @ (*followed.box.centre, 1)).tolist()
            followed.move_to((x, y))
            window = self._motion.grid.window(followed.box, SURROUNDINGS)
            picture, before = self._motion.settled[window].copy(), self._bare.picture[window].copy()
            followed.place = Place(window, picture, followed.place.map_known, before)

    def start_afresh(self) -> None:
        """The bare map has been learnt anew, with whatever lies on it. Its doubtful dice are known already."""
        self.scenery.relearnt = bool(self.followed)
        for followed in self.followed:
            followed.place, followed.checked_at = replace(followed.place, map_known=False), -math.inf

    def place_of(self, box: Box, brought: bool) -> Place:
        """The map under a die is known if the map right round it is as it was."""
        motion, grid = self._motion, self._motion.grid
        window = grid.window(box, SURROUNDINGS)
        others = [circle for circle in self.circles() + self._minis.circles(1.2) if circle[0] != box.centre]
        ring = grid.disc(window, box.centre, 1.05 * box.size) & ~grid.disc(window, box.centre, 0.7 * box.size)
        ring &= ~grid.discs(others)[window]
        covered, picture, before = self._bare.covered(window), motion.picture[window], motion.settled[window]
        core = grid.disc(window, box.centre, 0.38 * box.size)
        known = brought and share(covered[ring]) < 0.25 and share(covered[core]) >= 0.1
        return Place(window, picture.copy(), known, before.copy())

    def _was_touched(self, followed: Followed) -> bool:
        return self._motion.last_moved(followed.box) > followed.checked_at

    def _was_replaced(self, followed: Followed, reading: Reading, readings: list[Reading]) -> bool:
        """Whether another die has come to lie in this one's place, rather than this one being turned over."""
        before, tinted = followed.die.reading, self._throw.is_tinted(reading.box)
        if not may_be_misread(before, reading) or (followed.die.presence == "gone" and before.kind != reading.kind):
            return True
        if not before.sure or (shows_the_same(before, reading) and not reading.sure):
            return False
        if before.value == reading.value and could_be(followed.die, reading, tinted):
            return False
        since = followed.checked_at if followed.die.presence == "seen" else followed.die.left_at
        new = [each.die.reading for each in self.in_sight() if each.arrived_at > since]
        new += [other for other in readings if all(gap(each.box, other.box) > 0.5 for each in self.in_sight())]
        alike = (other for other in new if other is not reading and shows_the_same(before, other))
        return any(could_be(followed.die, other, False, SAME_COLOUR_ELSEWHERE) for other in alike)

    def _looks_otherwise(self, followed: Followed) -> bool:
        motion, place, box = self._motion, followed.place, followed.box
        core = motion.grid.disc(place.window, box.centre, 0.38 * box.size)
        return share(motion.picture[place.window].differs(place.picture)[core]) > 0.4

    def _was_relit(self, followed: Followed) -> bool:
        return bool(self._throw.changed_at[self._motion.grid.window(followed.box, 0.5)].max() > followed.checked_at)

    def _has_room(self, box: Box, expected: list[Followed]) -> bool:
        others = (each for each in self.in_sight() if each not in expected)
        return len(self.followed) < MAX_DICE and all(gap(each.box, box) >= 0.4 for each in others)

    def _arrive(self, image: Array, reading: Reading, brought: bool) -> Followed:
        now, tinted = self._motion.now, self._throw.is_tinted(reading.box)
        die = Die(next(self._serials), reading, next(self._serials), now, brought=brought, tinted=tinted)
        die = _with_closeup(replace(die, provisional=tinted and not (reading.sure and brought)), image)
        body, top_face = appearance.body(image, reading.box), appearance.top_face(image, reading)
        followed = Followed(die, [reading], body, top_face, self.place_of(reading.box, brought), now, now)
        if die.provisional:
            followed.looks = MOST_LOOKS
        self.followed.append(followed)
        return followed

    def _seen_again(self, followed: Followed, image: Array, reading: Reading, untouched: bool) -> bool:
        """Gives whether the die was moved or turned, or is now known to be a die."""
        die, now, tinted = followed.die, self._motion.now, self._throw.is_tinted(reading.box)
        followed.checked_at, followed.trail, followed.guessed = now, None, False
        body = appearance.body(image, followed.box)
        unchanged = appearance.unchanged(followed.body, body)
        better_light = (die.provisional and (die.dark or not tinted)) or (die.tinted and not tinted)
        if (unchanged or untouched) and not better_light:
            followed.die, followed.body = replace(die, presence="seen"), body
            if reading.sure and not (unchanged or die.reading.sure):
                followed.frames, followed.looks = [], 0
            if unchanged or reading.sure or followed.wants_another_look:  # in another light, the better read stands
                followed.add_frame(reading)
            return False
        top_face = appearance.top_face(image, reading)
        kept_face = untouched or unchanged or same_face(followed, reading, top_face)
        moved = not kept_face or die.presence == "gone" or gap(followed.box, reading.box) > 0.5
        if untouched and die.reading.sure and not reading.sure and shows_the_same(die.reading, reading):
            reading = replace(reading, sure=True, confidence=die.reading.confidence)
        brought = die.brought or moved
        seen = Die(die.id, reading, die.face if kept_face else next(self._serials), now if moved else die.placed_at)
        dark = die.dark and gap(followed.box, reading.box) < 0.5
        followed.die = _with_closeup(replace(seen, brought=brought, tinted=tinted, dark=dark), image)
        followed.frames, followed.looks, followed.tried_dark = [reading], 1, dark or (followed.tried_dark and not moved)
        followed.body, followed.top_face = appearance.body(image, reading.box), top_face
        earlier, followed.place = followed.place, self.place_of(reading.box, die.brought)
        if gap(die.reading.box, reading.box) < 0.8:  # what lay here just before was the die itself
            followed.place = replace(followed.place, before=earlier.before_in(followed.place))
        if die.provisional and not (brought or reading.sure):
            self.followed.remove(followed)
        return moved or die.provisional

    def _not_found(self, followed: Followed, image: Array) -> None:
        die, motion = followed.die, self._motion
        # A quick hand may come and go between two frames, or while the light is changing.
        touched = self._was_touched(followed) or self._looks_otherwise(followed)
        last_seen, followed.checked_at = followed.checked_at, motion.now
        if die.provisional:
            in_white = not (die.dark or self._throw.is_tinted(followed.box))
            if in_white and appearance.glares(appearance.top_face(image, die.reading)):
                followed.die, followed.dark_until, followed.tried_dark = replace(die, dark=True), math.inf, True
            elif die.dark or in_white:
                self.followed.remove(followed)
        elif appearance.unchanged(followed.body, appearance.body(image, followed.box)):
            followed.die, followed.trail = replace(die, presence="seen"), None
            if followed.wants_another_look:
                followed.add_frame(None)
        elif die.presence != "seen":
            return
        elif touched:
            left_at = followed.trail.started_at if followed.trail else max(last_seen, motion.now - 2.0)
            followed.die = replace(die, presence="covered", left_at=left_at)
        elif die.tinted and not self._throw.is_tinted(followed.box):
            followed.die, followed.body = replace(die, tinted=False), appearance.body(image, followed.box)
            followed.add_frame(None)
        else:  # it is only badly lit
            followed.looks += 1


def _with_closeup(die: Die, image: Array) -> Die:
    box = die.reading.box
    side = round(2 * box.size)
    inside = Box((side - box.w) / 2, (side - box.h) / 2, box.w, box.h)
    return replace(die, closeup=cv2.getRectSubPix(image, (side, side), box.centre), closeup_box=inside)
