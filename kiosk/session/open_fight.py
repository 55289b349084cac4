"""The open fight together with the notes on its dice: every change to either goes through here."""

from collections.abc import Callable, Mapping, Sequence

from kiosk.errors import Refusal
from kiosk.rules.commands import Begin, Command, End
from kiosk.rules.lines import parse_command
from kiosk.rules.offers import rolls_due
from kiosk.rules.state import Fight
from kiosk.rules.track import Entry
from kiosk.rules.tracks import track
from kiosk.session.dice import lifts, saved, turns
from kiosk.session.dice.confirming import bind
from kiosk.session.dice.notes import Edits
from kiosk.session.dice.scene import Scene
from kiosk.session.dice.teaching import Teacher
from kiosk.session.steps import Play
from kiosk.store.fights import Store
from kiosk.store.zones import Zones
from kiosk.table.watcher import Table
from vision.reading import Box

KEEP_PLACES_S = 5.0
"""The least time between two saves that only moved pieces call for."""


class OpenFight:
    def __init__(self, store: Store, zones: Zones, teacher: Teacher, clock: Callable[[], float]) -> None:
        self.store, self.zones = store, zones
        self._seen = Table()
        self.notes, self._former = saved.load(store.notes, clock())
        self.table = self._former.recognise(self._seen)
        self.on_change: Callable[[bool], None] = lambda by_gm: None
        """Is called once a change to the fight or the notes has been kept."""
        self._lift: lifts.Lifted | None = None
        self._kept = (self.table, clock())
        self.revision = self.changes = 0
        """`changes` also counts what the GM says about dice."""
        self.turn_started = clock()
        self._teacher, self._clock = teacher, clock
        self.turn: object = None
        self._changed()

    @property
    def fight(self) -> Fight:
        assert self.store.fight is not None
        return self.store.fight

    @property
    def former_dice(self) -> tuple[Box, ...]:
        """Where dice lay before a restart."""
        return self._former.boxes

    def scene(self) -> Scene:
        zones = self.zones.boxes(self.table.size)
        return Scene(self.fight, self.track, self.table, self.notes, zones, self._clock(), self._dues)

    def see(self, table: Table) -> None:
        self._seen, self.table = table, self._former.recognise(table)
        kept, at = self._kept
        if self._clock() - at > KEEP_PLACES_S and saved.places(self.table) != saved.places(kept):
            self._keep_notes(by_gm=False)

    def follow(self) -> Scene:
        """Brings the notes up to date with the fight and the table."""
        scene = self.scene()
        if scene.fight.open:
            turns.follow(scene)
        return scene

    def play(self, play: Play, lift: lifts.Lifted | None = None) -> None:
        """`lift` is what the camera saw, if that is why."""
        before = self.scene()
        if play.commands:
            self.store.do(play.commands)
            self.notes.forget_redo()
            self._changed()
        scene = self.scene()
        if any(isinstance(command, End) for command in play.commands) or (before.fight.open and not scene.fight.open):
            self.notes.reopen(scene.number, scene.now)
        notes = scene.round
        if not before.fight.open and any(isinstance(command, Begin) for command in play.commands):
            notes.confirmed_at, notes.bound, notes.boxes, notes.done_at, notes.acting_since = None, {}, {}, {}, {}
            shown = [
                entry for entry in self.track.entries if not (entry.hidden or entry.lair) and entry.status != "out"
            ]
            notes.count = len({entry.shares for entry in shown})
            notes.nameless = any(mark.owner is None for mark in play.marks.values())
            self._teacher.learn_ignored(before)
        taken = {mark.id for mark in play.marks.values()}
        notes.bound = {id: binding for id, binding in notes.bound.items() if binding.mark not in taken}
        for combatant, mark in play.marks.items():
            bind(scene, combatant, mark)
            self._teacher.learn_from(scene, mark)
        self._lift = lift
        self._keep_notes(by_gm=lift is None)

    def take_back_lift(self) -> Entry | None:
        """Gives back the turn that a lift has just ended, if the counter has turned up again. Says whose it is."""
        lift = self._lift
        if lift is None or not lifts.has_turned_up(self.scene(), lift):
            return None
        self.store.undo()
        self._changed()
        self._keep_notes(by_gm=False)
        return self.track.entry(lift.combatant)

    def edit(self, edits: Edits) -> None:
        self.changes += 1
        self.notes.edit(self.store.step, self.scene().round, edits)
        self._lift = None
        self._keep_notes()

    @property
    def can_undo(self) -> bool:
        return self.store.can_undo or self.notes.can_undo(self.store.step)

    @property
    def can_redo(self) -> bool:
        return self.store.can_redo or self.notes.can_redo(self.store.step)

    def undo(self) -> None:
        if self.notes.can_undo(self.store.step):
            self.notes.undo()
        else:
            self.store.undo()
            self._changed()
        self._keep_notes()

    def redo(self) -> None:
        if self.notes.can_redo(self.store.step):
            self.notes.redo()
        else:
            self.store.redo()
            self._changed()
        self._keep_notes()

    def back(self) -> None:
        if not self.fight.round:
            raise Refusal("refused.no_turn_before")
        turn = self.turn
        while self.turn == turn and self.can_undo:
            self.undo()

    def start(self, commands: Sequence[Command], title: str, notes: str = "") -> None:
        self.store.start(commands, title)
        self.store.keep_notes(notes)
        self._switched()

    def resume(self, fight: int) -> None:
        self.store.resume(fight)
        self._switched()

    def _switched(self) -> None:
        self.notes, self._former = saved.load(self.store.notes, self._clock())
        self.table = self._former.recognise(self._seen)
        self._changed()
        self.on_change(True)

    def _keep_notes(self, by_gm: bool = True) -> None:
        table, now = self._kept = self.table, self._clock()
        self.store.keep_notes(saved.dump(self.notes, self._former.with_unfound(table, now), now))
        self.on_change(by_gm)

    def _changed(self) -> None:
        self._lift = None
        self.revision, self.changes = self.revision + 1, self.changes + 1
        fight = self.fight
        self.track, self.players_track = track(fight, gm=True), track(fight, gm=False)
        self._dues = {due.id: due for due in rolls_due(fight)}
        self.notes.keep_only({each.id for each in fight.combatants})
        turn = (fight.round, fight.open, fight.now, tuple(entry.id for entry in self.track.acting))
        if turn != self.turn:
            self.turn, self.turn_started = turn, self._clock()


def parse_all(lines: Sequence[Mapping[str, object]]) -> tuple[Command, ...]:
    return tuple(parse_command(dict(line)) for line in lines)
