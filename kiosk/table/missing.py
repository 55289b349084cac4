"""Decides what became of a die that is out of sight: it is hidden, it was carried elsewhere, or it was lifted.

A lift ends a turn, so it needs evidence for each of these: the map shows in the die's place; the hand has left; all
that the hand hid has been seen since; and nothing was put down there that could be the die.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from kiosk.table.appearance import colour_gap
from kiosk.table.cells import Point, border, edges, grow, share
from kiosk.table.dice import SAME_COLOUR, Followed, Place, could_be, gap, may_be_misread, same_face, shows_the_same
from kiosk.table.minis import Minis
from kiosk.table.motion import Motion, Trail
from kiosk.table.projection import Throw
from kiosk.table.register import Register
from kiosk.table.relit import Relit
from kiosk.table.surface import BareMap
from vision.reading import Array, Box

RETURN_S = 20.0
"""The longest that a lifted or hidden die may be away and still be known again."""
MATCH_WITHIN_S = 4.0
"""A die that has lain for longer keeps its own identity, which the fight may have come to rely on."""
WITH_MINI_S = 6.0
"""How long a lift waits while a mini that left together with the die is still in the air."""
FORGET_S = 300.0
"""Longer than a turn, during which a lifted counter still means that the turn has started."""
ROLLED_S = 8.0
"""A die that lies no longer than this was only rolled, and says nothing of where a mini stands."""
MOST_LIFTED = 64
SAME_COLOUR_ELSEWHERE = 45.0
"""For a die that a hand has carried: it may have come into a shadow or a glare."""
NEW_PATTERN = 0.45
NEW_UNDER_LABEL = 0.1
"""A dark or clear die under lettering changes the pattern as little as this."""
MOVED_S, BESIDE = 8.0, 2.5
"""A counter may follow its mini this long after, and be put this many die widths from it."""
ROUGH_MATCH = 12
"""In levels: how far off a map may be that was learnt in another light, or before the camera was bumped."""
NO_PIECE = 0.45
"""Below this `prominence`, a spot whose map was never seen is taken to be bare."""


class MissingDice:
    def __init__(self, motion: Motion, throw: Throw, bare: BareMap, minis: Minis, register: Register) -> None:
        self._motion, self._throw, self._bare, self._minis, self._register = motion, throw, bare, minis, register

    def follow_hands(self) -> None:
        motion = self._motion
        for followed in self._register.followed:
            lying = followed.die.presence in ("seen", "covered")
            disturbed = lying and share(motion.changed[motion.grid.window(followed.box, 0.6)]) > 0.15
            if disturbed and followed.trail is None:
                followed.trail = Trail(motion)
            if followed.trail:
                followed.trail.follow(followed.box if disturbed else None)

    def find_bare_spots(self) -> None:
        motion = self._motion
        for followed in self._register.followed:
            if followed.die.presence != "covered" or not motion.is_at_rest(followed.box):
                continue
            stirred_at = motion.moved_at[followed.place.window].max()
            if stirred_at < followed.sought_at - 1 and motion.now < followed.sought_at + 1:
                continue
            followed.sought_at = motion.now
            if self._is_bare(followed):
                followed.die = replace(followed.die, presence="gone", dark=False)

    def review(self, probe: Callable[[Point], None]) -> None:
        """`probe` has a spot tried in white light."""
        dice, now = self._register.followed, self._motion.now
        self._follow_carried()
        for followed in list(dice):
            if followed.die.presence == "gone" and self._hand_is_done(followed):
                self._hide_or_lift(followed, probe)
            if followed.die.presence != "seen" and now - followed.die.left_at > FORGET_S:
                dice.remove(followed)
        lifted = sorted((each for each in dice if each.die.presence == "lifted"), key=lambda each: each.die.lifted_at)
        for followed in lifted[:-MOST_LIFTED]:  # or in quick play they would fill the register
            dice.remove(followed)

    def _hide_or_lift(self, followed: Followed, probe: Callable[[Point], None]) -> None:
        """The die is gone from its place, and its hand has left."""
        die, motion = followed.die, self._motion
        if at := self._put_down_unread(followed):
            self._hide_at(followed, at)
        elif at := self._new_pattern(followed):
            if self._has_settled(at):
                self._hide_at(followed, at)
        elif followed.trail and (at := self._under_label(followed.trail)):
            if self._has_settled(at):
                followed.trail.labels_tried = True
                probe(at)
        elif not (self._mini_in_the_air(followed) or self._put_down_alike(followed)):
            followed.die, followed.trail = replace(die, presence="lifted", lifted_at=motion.now, closeup=None), None
            if die.left_at - followed.arrived_at < ROLLED_S:
                self._minis.drop_guessed_at(followed.arrived_at)

    def _has_settled(self, at: Point) -> bool:
        """Until then, what is new there may be the edge of the hand's shadow."""
        motion = self._motion
        return motion.is_at_rest(Box.around(at, 3 * motion.die_cells * motion.grid.cell))

    def _is_bare(self, followed: Followed) -> bool:
        """Another die in its place counts too."""
        motion, grid, box, place = self._motion, self._motion.grid, followed.box, followed.place
        others = (each.die for each in self._register.in_sight() if gap(each.box, box) < 0.5)
        if any(die.reading.sure or (followed.guessed and not die.provisional) for die in others):
            return True
        # Only what came after the die can be hiding it.
        later = [each.mini for each in self._minis.standing if each.mini.placed_at > followed.die.placed_at]
        if any(math.dist(mini.at, box.centre) < 0.8 * mini.radius for mini in later):
            return False
        window, bare = place.window, self._bare.picture[place.window]
        dice = self._register.circles(but=followed)
        pieces = grid.discs(dice + self._minis.circles(1.15))[window]
        core = grid.disc(window, box.centre, 0.38 * box.size)
        core &= ~grid.discs(dice + [(mini.at, 1.15 * mini.radius) for mini in later])[window]
        ring = ~grid.disc(window, box.centre, 0.8 * box.size) & ~pieces & ~motion.blind[window]
        if not (core.any() and ring.any()):
            return False
        picture = _without_shade(motion.picture[window], bare, ring)
        # A hand can be much the colour of the mat, but it also hides the lines that are printed round the die.
        hidden = picture.differs(place.picture) & picture.differs(bare)
        lines = ring & (edges(bare.colours).max(axis=2) > 24) & (bare.error.max(axis=2) < 20)
        under_arm, lines_hidden = motion.arms[window][core].any(), np.count_nonzero(hidden[lines])
        if share(hidden[ring]) > 0.25 or lines_hidden > max(6, 0.35 * np.count_nonzero(lines)):
            return False
        if under_arm and share(~hidden[lines]) < 0.9:
            return False
        as_before = _without_shade(picture, place.before, ring)
        if _shows(picture, bare, place, core & ~pieces) or _shows(as_before, place.before, place, core):
            return True
        # In the projector's glare, the map does not look as it did in another light.
        known = place.map_known and share(picture.lit_differently(bare)[core]) < 0.5
        if known or motion.arms[window].any() or share(picture.differs(place.picture)[core]) < 0.25:
            return False
        if self._minis.prominence(motion.picture, box.centre, 0.6 * box.size) >= NO_PIECE:
            return False
        pieces = grid.discs(dice + self._minis.circles(1.1))
        self._bare.picture.take(motion.picture, grid.discs([(box.centre, box.size)]) & ~pieces)
        return True

    def _hand_is_done(self, followed: Followed) -> bool:
        trail, motion = followed.trail, self._motion
        if trail is None:
            return not motion.waiting.any() and not any(each.die.provisional for each in self._register.followed)
        margins = self._throw.lanes | grow(border(motion.grid.shape), 1.5 * motion.die_cells)
        unread = (each for each in self._register.followed if each.die.provisional or each.wants_another_look)
        return trail.is_over(margins) and not any(trail.passed(each.box.centre) for each in unread)

    def _put_down_unread(self, followed: Followed) -> Point | None:
        """Something that the same hand has put down, and that is neither a known mini nor a die that could be read."""
        trail = followed.trail
        new = (each for each in self._minis.standing if each.mini.placed_at > followed.die.left_at)
        return next((t.mini.at for t in new if t.may_be_a_die and (trail is None or trail.passed(t.mini.at))), None)

    def _put_down_alike(self, followed: Followed) -> bool:
        """Whether the same hand has put down a die with the same face, whichever die that has been taken for."""
        die, trail = followed.die, followed.trail
        new = (each.die for each in self._register.in_sight() if each.die.placed_at > die.left_at)
        alike = (each.reading.box for each in new if shows_the_same(each.reading, die.reading))
        return trail is not None and any(trail.passed(box.centre) for box in alike)

    def _new_pattern(self, followed: Followed) -> Point | None:
        """Where the same hand has left something that has the map's colours, and that the reader has not found."""
        return self._newest(followed.trail, NEW_PATTERN) if followed.trail else None

    def _under_label(self, trail: Trail) -> Point | None:
        """Once for each hand: where under lettering it may have left the die, beside a mini that was just moved."""
        motion = self._motion
        if trail.labels_tried:
            return None
        reach = BESIDE * motion.die_cells * motion.grid.cell
        minis = (each.mini for each in self._minis.standing)
        moved = [(mini.at, reach) for mini in minis if mini.placed_at > motion.now - MOVED_S]
        within = self._throw.tinted & motion.grid.discs(moved)
        return self._newest(trail, NEW_UNDER_LABEL, within) if within.any() else None

    def _newest(self, trail: Trail, least: float, within: Array | bool = True) -> Point | None:
        """The spot with no known piece whose pattern the hand has changed most, if by more than `least`."""
        motion, grid, width = self._motion, self._motion.grid, self._motion.die_cells
        new = np.minimum(trail.newness(0.7 * width), motion.picture.unlikeness(self._bare.picture, 0.7 * width))
        dice = (each for each in self._register.followed if each.die.presence != "lifted")
        known = grid.discs([(each.box.centre, 1.1 * each.box.size) for each in dice] + self._minis.circles(1.6))
        unsure = motion.changed | motion.arms | self._throw.lanes | border(grid.shape)
        _, most, _, peak = cv2.minMaxLoc(new * (within & ~(known | grow(unsure, width))))
        return grid.point(*peak) if most > least else None

    def _hide_at(self, followed: Followed, at: Point) -> None:
        followed.move_to(at)
        followed.die = replace(followed.die, presence="covered", placed_at=self._motion.now)
        followed.place, followed.guessed = self._register.place_of(followed.box, brought=True), True

    def _mini_in_the_air(self, followed: Followed) -> bool:
        left_at = followed.die.left_at
        return self._motion.now - left_at < WITH_MINI_S and any(
            not thing.small
            and thing.taken_at > left_at - 1
            and math.dist(thing.mini.at, followed.box.centre) < thing.mini.radius + 1.6 * followed.box.size
            for thing in self._minis.in_hand
        )

    def _follow_carried(self) -> None:
        """Gives each die that has just been put down the identity of the missing one that is most like it."""
        dice = self._register.followed
        missing = [each for each in dice if each.die.presence != "seen"]
        read = (each for each in self._register.in_sight() if not each.die.provisional)
        # Beside an arm, a die may be read without having been seen to arrive.
        arrivals = [each for each in read if each.die.brought or each.die.reading.sure]
        pairs = [(cost, old, new) for old in missing for new in arrivals if (cost := self._cost(old, new)) is not None]
        matched: list[Followed] = []
        for _, old, new in sorted(pairs, key=lambda pair: pair[0]):
            if old not in matched and new not in matched:
                matched += [old, new]
                face = old.die.face if same_face(old, new.die.reading, new.top_face) else new.die.face
                new.die, new.arrived_at = replace(new.die, id=old.die.id, face=face, brought=True), old.arrived_at
                dice.remove(old)

    def _cost(self, old: Followed, new: Followed) -> float | None:
        """How unlike the two are, or None if the new die cannot be the old one, or that cannot yet be told."""
        before, after, presence = old.die.reading, new.die.reading, old.die.presence
        late = new.arrived_at > old.die.left_at + RETURN_S or self._motion.now > new.arrived_at + MATCH_WITHIN_S
        if new.arrived_at <= old.die.left_at or (late and presence != "gone"):
            return None
        same, colours = shows_the_same(before, after), colour_gap(before.colour, after.colour)
        twin = same and could_be(old.die, after, new.die.tinted)
        passed = old.trail is not None and old.trail.passed(after.box.centre)
        if presence == "lifted":
            # It yields to its twin that a hand may have just taken, until that one has been looked for.
            others = (each for each in self._register.followed if each is not new and each is not old)
            handled = (each for each in others if each.trail or each.die.placed_at > old.die.lifted_at)
            rivals = any(_may_have_become(each, new) for each in handled)
            # Elsewhere than on its own spot, only its true colour tells it from another player's die.
            known = gap(before.box, after.box) < 0.5 or (after.sure and not new.die.tinted and colours < SAME_COLOUR)
            return 300 + colours if twin and known and not rivals else None
        if presence == "covered":
            # Under a hand it may well lie where it did.
            spot = self._motion.grid.window(old.box)
            in_view = not (self._motion.arms[spot].any() or self._motion.waiting[spot].any())
            return 100 + colours if twin and passed and in_view else None
        if twin:
            return colours
        tinted = old.die.tinted or new.die.tinted
        # Until the hand is done, a better match may yet be put down.
        if not passed or not self._hand_is_done(old):
            return None
        if same:
            return 50 + min(colours, 49)  # glare can give a die any colour
        if colours > SAME_COLOUR_ELSEWHERE * (1 + tinted) or not may_be_misread(before, after):
            return None
        if not (before.sure and after.sure):
            return 100 + colours
        return 150 + colours if tinted or colours < SAME_COLOUR else None  # it was turned over on its way


def _may_have_become(old: Followed, new: Followed) -> bool:
    before, after = old.die.reading, new.die.reading
    same_hand = old.trail is not None and old.trail.passed(after.box.centre) and before.kind == after.kind
    return before.value == after.value and (same_hand or could_be(old.die, after, new.die.tinted))


def _shows(picture: Relit, ground: Relit, place: Place, core: Array) -> bool:
    """Whether the cells on which a die lay match the ground, and much better than they did with the die."""
    if not core.any():
        return False
    known = cv2.GaussianBlur(ground.colours, (3, 3), 0)[core].astype(np.float32)

    def distance(seen: Relit) -> float:
        # Under another projection, the whole spot may be off by one tint.
        apart = cv2.GaussianBlur(seen.colours, (3, 3), 0)[core] - known
        leeway = (cv2.max(seen.error, ground.error)[core] * known).mean(axis=0) / 255
        return float(np.abs(apart - np.clip(apart.mean(axis=0), -leeway, leeway)).mean())

    now, then = distance(picture), distance(place.picture)
    return now < (0.6 * then if share(picture.differs(ground)[core]) < 0.15 else min(0.35 * then, ROUGH_MATCH))


def _without_shade(picture: Relit, bare: Relit, cells: Array) -> Relit:
    """The picture, as bright in these cells as the bare map is."""
    ratios = (bare.colours[cells].sum(axis=1) + 3.0) / (picture.colours[cells].sum(axis=1) + 3.0)
    return picture.brightened(float(np.clip(np.median(ratios), 0.8, 1.6)))
