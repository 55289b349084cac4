"""The fight, the table and the notes on both, at one moment."""

import math
from dataclasses import dataclass
from functools import cached_property

from kiosk.model.intents import Point
from kiosk.model.view import Mark, Role
from kiosk.rules.offers import RollDue, Traits, traits
from kiosk.rules.state import Fight
from kiosk.rules.track import Entry, Track
from kiosk.session.dice.notes import Notes, RoundNotes
from kiosk.table.appearance import Colour, colour_name
from kiosk.table.dice import Die
from kiosk.table.watcher import Table
from kiosk.text import Text, plain
from vision.reading import Box, Kind

BESIDE = 3.0
"""In die widths: how far from its counter a mini may stand and still be pointed at."""


def label_of(colour: Colour, kind: Kind) -> Text:
    """Such as "red d8"."""
    return Text("joined", (Text(f"colour.{colour_name(colour)}"), kind))


@dataclass(frozen=True)
class Scene:
    fight: Fight
    track: Track
    table: Table
    notes: Notes
    zones: tuple[Box, ...]
    now: float
    dues: dict[str, RollDue]

    @cached_property
    def traits(self) -> Traits:
        return traits(self.fight)

    @cached_property
    def sharing(self) -> dict[str, list[Entry]]:
        """Who is on each counter, by the id of the first of them."""
        sharing: dict[str, list[Entry]] = {}
        for entry in self.track.entries:
            sharing.setdefault(entry.shares, []).append(entry)
        return sharing

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.track.entries}

    @property
    def number(self) -> int:
        """Of the round being played, or about to be."""
        return self.fight.round + (not self.fight.open)

    @property
    def round(self) -> RoundNotes:
        return self.notes.round(self.number, self.now)

    @property
    def last_round(self) -> RoundNotes | None:
        return self.notes.before(self.number)

    @property
    def dice(self) -> list[Die]:
        """Those on the table, in sight or not."""
        return [die for die in self.table.dice if die.presence in ("seen", "covered")]

    def in_zone(self, die: Die) -> bool:
        x, y = die.reading.box.centre
        return any(zone.x <= x <= zone.x + zone.w and zone.y <= y <= zone.y + zone.h for zone in self.zones)

    def is_ignored(self, die: Die) -> bool:
        edits = self.round.edits
        return edits.ignores(die) or (self.in_zone(die) and not edits.counts(die))

    def name(self, id: str) -> Text:
        entry = self._entries.get(id)
        return plain(id if entry is None else entry.group or entry.name)

    def mini_beside(self, combatant: str, box: Box | None) -> Point | None:
        habit = self.notes.habits.get(combatant)
        mini = habit.mini(self.table.minis) if habit else None
        return mini.at if mini and box and math.dist(mini.at, box.centre) < BESIDE * box.size else None

    def box_at(self, at: Point) -> Box:
        """A die-sized box, for a counter added by hand."""
        sizes = sorted(die.reading.box.size for die in self.table.dice)
        side = sizes[len(sizes) // 2] if sizes else (self.table.size or (1920,))[0] / 32
        return Box.around(at, side)

    def mark(self, die: Die, role: Role) -> Mark:
        """The die as read, or as corrected."""
        reading, correction = die.reading, self.round.edits.correction(die)
        kind = (correction and correction.kind) or reading.kind
        return Mark(
            die.id,
            role,
            kind,
            correction.value if correction else reading.value,
            reading.box,
            reading.top if reading.top != (0.0, 0.0) else reading.box.centre,
            None,
            reading.colour,
            label_of(reading.colour, kind),
            corrected=correction is not None,
            covered=die.presence != "seen",
            dark=die.dark,
        )
