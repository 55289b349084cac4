"""Turn order on the table: a d20 beside each mini shows its initiative, and the highest acts first."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from kiosk.rules.commands import Act, Trigger, TurnAction
from kiosk.rules.dice import Due
from kiosk.rules.state import Combatant, Fight, Tick
from kiosk.rules.systems.base import Choice, Toggles, Traits, progress_lights
from kiosk.rules.systems.counters import CounterSystem
from kiosk.rules.track import Track

TOTALS = range(-999, 1000)


class Tabletop(CounterSystem):
    OPTIONS: ClassVar[Mapping[str, tuple[bool | str, ...]]] = {"reroll": (False, True)}

    @property
    def traits(self) -> Traits:
        reroll = self.options.reroll
        return Traits(("d20",), TOTALS, lair=20, single_digit=False, counters_stand=not reroll, lifts=reroll)

    @property
    def keeps_anonymous(self) -> bool:
        return not self.options.reroll

    def rank(self, tick: Tick) -> Tick:
        return -tick

    def rollable(self, die: Due) -> range:
        return TOTALS

    def first_die(self, who: Combatant) -> Due:
        return "d20"

    def roll_modifier(self, who: Combatant) -> int:
        return who.initiative

    def next_die(self, who: Combatant, done: TurnAction) -> Due | None:
        if not self.options.reroll:
            return None
        return who.due if isinstance(done, Trigger) else "d20"

    def between_rounds(self, who: Combatant) -> Combatant:
        return who

    def choices(self, fight: Fight, who: Combatant, toggles: Toggles) -> Iterable[Choice]:
        if who.turn.readied is not None:
            yield Choice("other", "", Trigger(id=who.id, action="other"))
        else:
            die = self.next_die(who, Act(id=who.id))
            yield Choice("other", "", Act(id=who.id, action="other"), die)
            yield Choice("ready", "", Act(id=who.id, action="ready"), die)

    def draw(self, fight: Fight, track: Track, gm: bool) -> Track:
        places = {each.turn.place if fight.open else each.counter for each in fight.combatants}
        slots = self.slots(fight, sorted((place for place in places if place is not None), reverse=True))
        track = replace(track, unit="count", slots=slots)
        if track.stage != "playing":
            return track
        progress = sum(slot.when == "past" for slot in slots) / len(slots)
        return replace(track, progress=progress, lights=progress_lights(progress, bool(track.now)))
