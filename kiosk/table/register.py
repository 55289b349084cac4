"""Keeps each die's identity as readings come and go."""

import itertools
import math
from dataclasses import replace

import cv2

from kiosk.table import looks
from kiosk.table.dice import CARRY_S, MOST_LOOKS, Die, Followed, Presence, carried_to, could_be, gap, pair_up, same_face
from kiosk.table.motion import Motion, Trail, coarse, differs, grow, label
from kiosk.table.surface import Surface
from vision.reading import Array, Box, Reading

LIFT_CALM_S = 0.4
"""How long after the hand has come to rest a die that it took counts as lifted."""
LIFT_LIMIT_S = 8.0
FORGET_S = 300.0
"""Longer than a turn, during which a lifted counter still means that the turn has started."""
DARK_LIMIT_S = 3.0
HANDLED_S = 3.0
PROVISIONAL_S = 2.0
MOST_PROBES = 2
MAX_DICE, MOST_LIFTED = 400, 64


class Register:
    def __init__(self, motion: Motion, serials: "itertools.count[int]") -> None:
        self.motion = motion
        self.surface = Surface(motion)
        self.followed: list[Followed] = []
        self._serials = serials

    def in_sight(self) -> list[Followed]:
        return [each for each in self.followed if each.die.presence == "seen"]

    def at_rest(self, box: Box) -> bool:
        core = self.motion.cells(box, 0.6)
        return not (self.motion.waiting[core] | (self.motion.relit_until[core] >= self.motion.now)).any()

    def in_lane(self, box: Box) -> bool:
        return bool(self.motion.lanes[self.motion.cells(box, 0.6)].any())

    def was_touched(self, followed: Followed) -> bool:
        return bool(self.motion.moved_at[self.motion.cells(followed.box, 0.6)].max() > followed.checked_at)

    def was_relit(self, followed: Followed) -> bool:
        return bool(self.motion.relit_until[self.motion.cells(followed.box, 0.3)].max() > followed.checked_at)

    def update(self, image: Array, readings: list[Reading], expected: list[Followed]) -> None:
        """Takes the readings of some regions. `expected` are the dice that those should have held."""
        untouched = {each.die.id for each in self.in_sight() if not self.was_touched(each)}
        known = expected + [each for each in self.followed if each.die.presence in ("covered", "gone")]
        pairs = pair_up(known, readings, [self._is_tinted(reading.box) for reading in readings], untouched)
        placed = []
        for index, reading in enumerate(readings):
            if index in pairs:
                if self._seen_again(pairs[index], image, reading, pairs[index].die.id in untouched):
                    placed.append(pairs[index])
            elif self._is_new(reading, expected) and (reading.sure or not self._is_ink(image, reading.box)):
                placed.append(self._arrive(image, reading))
        for followed in known:
            if followed in pairs.values():
                continue
            if followed in expected:
                self._not_found(followed, image)
            elif followed.die.presence == "covered" and looks.unchanged(followed.body, looks.body(image, followed.box)):
                followed.die, followed.checked_at = replace(followed.die, presence="seen"), self.motion.now
        if placed:
            boxes, coloured = [each.box for each in self.in_sight()], self.motion.coloured
            rare = looks.rarity(self.motion.picture)
            for followed in placed:
                beside = looks.look_beside(image, followed.box, boxes, rare, coloured, self.motion.cell)
                followed.die = replace(followed.die, beside=beside)

    def probe_glare(self, image: Array, box: Box) -> None:
        """Something changed here, but no die was found. If glare may have washed one out, tries it in the dark."""
        if self.motion.light is not None and self.at_rest(box) and looks.glares(looks.top_face(image, _blank(box))):
            self._probe(image, box, dark=True)

    def probe_colour(self, image: Array, changed: Array, die_px: float) -> None:
        """If a die that a hand took may have been put down under a ring or a label, tries that spot in white light."""
        motion, width = self.motion, max(round(die_px / self.motion.cell), 1)
        if not any(each.die.presence == "gone" or each.trail for each in self.followed):
            return
        crowded = cv2.blur(changed.astype("f"), (3 * width, 3 * width)) > 0.45  # a resting hand
        unexplained = (
            changed & grow(motion.coloured, width // 4) & (motion.moved_at > motion.now - 1) & ~grow(crowded, width)
        )
        for each in self.followed:
            if each.die.presence != "lifted":
                unexplained[motion.cells(each.box, 1.2)] = False
        shares = cv2.blur(unexplained.astype("f"), (width, width))
        for _ in range(MOST_PROBES):
            _, share, _, (column, row) = cv2.minMaxLoc(shares)
            if share < 0.3:
                return
            box = Box.around(((column + 0.5) * motion.cell, (row + 0.5) * motion.cell), die_px)
            self._probe(image, box, dark=False)
            shares[motion.cells(box, 2.0)] = 0

    def _probe(self, image: Array, box: Box, dark: bool) -> None:
        blank = _blank(box)
        if self._is_new(blank, []):
            followed = self._arrive(image, blank)
            followed.die = replace(followed.die, provisional=True, dark=dark)
            followed.looks, followed.dark_until, followed.tried_dark = MOST_LOOKS, math.inf, True

    def review(self) -> None:
        """Decides, for every frame, what became of the dice that are out of sight."""
        self._follow_hands()
        now = self.motion.now
        for followed in list(self.followed):
            die = followed.die
            if die.presence == "seen":
                self._manage_glare(followed)
                if die.provisional and now - followed.arrived_at > PROVISIONAL_S:
                    followed.die = replace(followed.die, provisional=False)
                    if die.dark or not die.reading.confidence:  # the other light showed nothing
                        self.followed.remove(followed)
            elif die.provisional:
                self.followed.remove(followed)
            elif now - die.left_at < CARRY_S and (moved := self._carried_to(followed)):
                self._merge(followed, moved)
            elif die.presence == "covered" and self.at_rest(followed.box) and self._is_bare(followed):
                followed.die = replace(die, presence="gone")
            elif die.presence == "gone":
                calm = followed.trail is None or now - followed.trail.last_moved >= LIFT_CALM_S
                calm = calm and not any(each.die.provisional for each in self.followed)
                if calm or now - die.left_at > LIFT_LIMIT_S:
                    followed.die, followed.trail = replace(die, presence="lifted", lifted_at=now, closeup=None), None
            elif now - die.left_at > FORGET_S:
                self.followed.remove(followed)
        lifted = sorted(
            (each for each in self.followed if each.die.presence == "lifted"), key=lambda e: e.die.lifted_at
        )
        for followed in lifted[:-MOST_LIFTED]:  # or in quick play they would fill the register
            self.followed.remove(followed)
        self.surface.learn([each.box for each in self.followed if each.die.presence in ("seen", "covered")])

    def shift(self, matrix: Array) -> None:
        """The whole view moved by this matrix, in cells."""
        self.surface.shift(matrix)
        cell = self.motion.cell
        for followed in self.followed:
            reading, (x, y) = followed.die.reading, followed.box.centre
            dx, dy = (matrix @ (x / cell, y / cell, 1) * cell - (x, y)).tolist()
            box = reading.box._replace(x=reading.box.x + dx, y=reading.box.y + dy)
            top = (reading.top[0] + dx, reading.top[1] + dy)
            followed.die = replace(followed.die, reading=replace(reading, box=box, top=top))

    def _follow_hands(self) -> None:
        motion = self.motion
        for followed in self.followed:
            if followed.die.presence in ("seen", "covered") and motion.moving[motion.cells(followed.box, 0.3)].all():
                followed.trail = Trail(motion, followed.box)
            elif followed.trail and motion.now - followed.trail.last_moved > 2 * LIFT_CALM_S:
                followed.trail = None
        trails = [each.trail for each in self.followed if each.trail]
        if trails and motion.waiting.any():
            labels = label(coarse(motion.waiting))
            for trail in trails:
                trail.follow(labels, motion.now)

    def _is_tinted(self, box: Box) -> bool:
        return bool(self.motion.coloured[self.motion.cells(box, 0.6)].mean() > 0.15)

    def _is_ink(self, image: Array, box: Box) -> bool:
        """It was there from the start, and looks like the map round it."""
        core = self.motion.cells(box, 0.6)
        return not differs(self.motion.picture[core], self.surface.bare[core]).any() and looks.is_flat(image, box)

    def _is_new(self, reading: Reading, expected: list[Followed]) -> bool:
        if any(gap(each.box, reading.box) < 0.4 for each in self.in_sight() if each not in expected):
            return False
        if self._is_tinted(reading.box) and not reading.sure:
            handled = self.motion.moved_at[self.motion.cells(reading.box, 0.6)].max() > self.motion.now - HANDLED_S
            if not handled or self.surface.is_only_light(reading.box):
                return False
        # What has long been part of the map, such as a printed number, needs a sure reading to become a die.
        return len(self.followed) < MAX_DICE and (reading.sure or not self.surface.is_known_map(reading.box, looks=4))

    def _arrive(self, image: Array, reading: Reading) -> Followed:
        now = self.motion.now
        if self.surface.is_known_map(reading.box):
            self.surface.forget(reading.box)
        tinted = self._is_tinted(reading.box)
        die = Die(next(self._serials), reading, next(self._serials), now, tinted=tinted)
        die = _with_closeup(replace(die, provisional=tinted and not reading.sure), image)
        body, top_face = looks.body(image, reading.box), looks.top_face(image, reading)
        followed = Followed(die, [reading], body, top_face, self.surface.surroundings(reading.box), now, now)
        self.followed.append(followed)
        return followed

    def _seen_again(self, followed: Followed, image: Array, reading: Reading, untouched: bool) -> bool:
        """Gives whether the die was moved or turned."""
        die, now = followed.die, self.motion.now
        followed.checked_at = now
        body = looks.body(image, followed.box)
        if looks.unchanged(followed.body, body):
            followed.die = replace(die, presence="seen")
            followed.add_frame(reading)
            return False
        if untouched and not die.provisional:  # only the light has changed: the better read stands
            followed.body = body
            if die.tinted and not self._is_tinted(reading.box):
                plain = replace(die, reading=replace(die.reading, colour=reading.colour), tinted=False)
                followed.die = _with_closeup(plain, image)
            if reading.sure and not die.reading.sure:
                followed.frames, followed.looks = [], 0
            if reading.sure:
                followed.add_frame(reading)
            return False
        top_face = looks.top_face(image, reading)
        kept_face = same_face(followed, reading, top_face)
        moved = not kept_face or die.presence == "gone" or gap(followed.box, reading.box) > 0.5
        face = die.face if kept_face else next(self._serials)
        placed_at = now if moved else die.placed_at
        followed.die = _with_closeup(
            Die(die.id, reading, face, placed_at, tinted=self._is_tinted(reading.box), beside=die.beside), image
        )
        followed.die = replace(followed.die, dark=die.dark and gap(die.reading.box, reading.box) < 0.5)
        followed.frames, followed.looks, followed.tried_dark = [reading], 1, followed.die.dark
        followed.body, followed.top_face = looks.body(image, reading.box), top_face
        followed.around = self.surface.surroundings(reading.box)
        return moved or die.provisional

    def _not_found(self, followed: Followed, image: Array) -> None:
        die, motion = followed.die, self.motion
        touched = self.was_touched(followed)
        last_seen, followed.checked_at = followed.checked_at, motion.now
        if looks.unchanged(followed.body, looks.body(image, followed.box)):
            if followed.wants_another_look:
                followed.add_frame(None)
        elif not touched and (self._is_tinted(followed.box) or not die.provisional):  # it is only badly lit
            followed.looks += 1
        else:
            # The last motion over it may have outlasted the moment at which it was put down elsewhere.
            left_at = max(last_seen, min(motion.moved_at[motion.cells(followed.box, 0.6)].max(), motion.now) - 2.0)
            presence: Presence = "gone" if self._is_bare(followed) else "covered"
            followed.die = replace(die, presence=presence, left_at=float(left_at), dark=False)

    def _is_bare(self, followed: Followed) -> bool:
        """Another die in its place counts, and so does glare; a guess made in coloured light does not."""
        others = (each for each in self.in_sight() if each.die.dark or not each.die.provisional)
        replaced = any(each is not followed and gap(each.box, followed.box) < 0.5 for each in others)
        return replaced or self.surface.is_bare(followed.box, followed.around)

    def _carried_to(self, missing: Followed) -> Followed | None:
        """A lifted die yields to its twin that a hand may have just taken, until that one has been looked for."""
        moved = carried_to(missing, self.followed)
        if moved and missing.die.presence == "lifted":
            for each in self.in_sight():
                twin = each.die.reading.value == moved.die.reading.value and could_be(each.die, moved.die.reading, True)
                if twin and each is not moved and self.was_touched(each):
                    return None
        return moved

    def _merge(self, missing: Followed, moved: Followed) -> None:
        face = missing.die.face if same_face(missing, moved.die.reading, moved.top_face) else moved.die.face
        moved.die = replace(moved.die, id=missing.die.id, face=face)
        moved.arrived_at = missing.arrived_at
        self.followed.remove(missing)

    def _manage_glare(self, followed: Followed) -> None:
        """A die stays in the dark for as long as it reads better there."""
        die = followed.die
        if die.dark and self.motion.now > followed.dark_until and not die.reading.sure:
            followed.die = replace(die, dark=False)
        elif not (die.reading.sure or followed.tried_dark or followed.wants_another_look):
            followed.tried_dark = True
            if self.motion.light is not None and looks.glares(followed.top_face):
                followed.die, followed.dark_until = replace(die, dark=True), self.motion.now + DARK_LIMIT_S


def _blank(box: Box) -> Reading:
    return Reading(box, "d6", None, 0.0, False, box.centre)


def _with_closeup(die: Die, image: Array) -> Die:
    box = die.reading.box
    side = round(2 * box.size)
    inside = Box((side - box.w) / 2, (side - box.h) / 2, box.w, box.h)
    return replace(die, closeup=cv2.getRectSubPix(image, (side, side), box.centre), closeup_box=inside)
