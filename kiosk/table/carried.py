"""Knows a die again that a hand has taken from one place and put down in another."""

from dataclasses import replace

from kiosk.table.appearance import colour_gap
from kiosk.table.cells import border, grow
from kiosk.table.dice import (
    NUDGE,
    SAME_COLOUR,
    SAME_COLOUR_ELSEWHERE,
    Followed,
    could_be,
    gap,
    may_be_misread,
    same_face,
    shows_the_same,
)
from kiosk.table.motion import Motion
from kiosk.table.projection import Throw
from kiosk.table.register import Register

RETURN_S = 20.0
"""The longest that a lifted or hidden die may be away and still be known again."""
MATCH_WITHIN_S = 4.0
"""A die that has lain for longer keeps its own identity, which the fight may have come to rely on."""


class CarriedDice:
    def __init__(self, motion: Motion, throw: Throw, register: Register) -> None:
        self._motion, self._throw, self._register = motion, throw, register

    def hand_is_done(self, followed: Followed) -> bool:
        """Whether the hand that took this die has left, and all that it put down has been read."""
        trail, motion = followed.trail, self._motion
        if trail is None:
            return not motion.waiting.any() and not any(each.die.provisional for each in self._register.followed)
        margins = self._throw.lanes | grow(border(motion.grid.shape), 1.5 * motion.die_cells)
        unread = (each for each in self._register.followed if each.die.provisional or each.wants_another_look)
        return trail.is_over(margins) and not any(trail.passed(each.box.centre) for each in unread)

    def follow(self) -> None:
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
            # A hand's shadow may have given it another colour.
            at_once = new.arrived_at < old.die.lifted_at + MATCH_WITHIN_S
            nudged = same and after.sure and at_once and gap(before.box, after.box) < NUDGE
            return 300 + colours if ((twin and known) or nudged) and not rivals else None
        if presence == "covered":
            # Under a hand it may well lie where it did.
            spot = self._motion.grid.window(old.box)
            in_view = not (self._motion.arms[spot].any() or self._motion.waiting[spot].any())
            return 100 + colours if twin and passed and in_view else None
        if twin:
            return colours
        if not (old.die.brought or before.sure):
            return None  # it may have been only a picture on the map
        tinted = old.die.tinted or new.die.tinted
        # Until the hand is done, a better match may yet be put down.
        if not passed or not self.hand_is_done(old):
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
    passed = old.trail is not None and old.trail.passed(after.box.centre)
    alike = could_be(old.die, after, new.die.tinted)
    if before.value != after.value:
        return passed and alike and not before.sure  # it may have been misread
    return alike or (passed and before.kind == after.kind)
