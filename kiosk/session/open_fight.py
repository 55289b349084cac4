"""The open fight together with the notes on its dice: every change to either goes through here."""

from collections.abc import Callable, Mapping, Sequence

from kiosk.errors import Refusal
from kiosk.rules.commands import Begin, Command, End
from kiosk.rules.lines import parse_command
from kiosk.rules.offers import rolls_due
from kiosk.rules.showing import track
from kiosk.rules.state import Fight
from kiosk.session.dice import turns
from kiosk.session.dice.confirming import bind
from kiosk.session.dice.notes import Edits, Notes
from kiosk.session.dice.scene import Scene
from kiosk.session.dice.teaching import Teacher
from kiosk.session.steps import Play
from kiosk.store.fights import Store
from kiosk.store.zones import Zones
from kiosk.table.watcher import Table


class OpenFight:
    def __init__(self, store: Store, zones: Zones, teacher: Teacher, clock: Callable[[], float]) -> None:
        self.store, self.zones, self.table = store, zones, Table()
        self.notes = Notes()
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

    def scene(self) -> Scene:
        zones = self.zones.boxes(self.table.size)
        return Scene(self.fight, self.track, self.table, self.notes, zones, self._clock(), self._dues)

    def follow(self) -> Scene:
        """Brings the notes up to date with the fight and the table."""
        scene = self.scene()
        if scene.fight.open:
            turns.follow(scene)
        return scene

    def play(self, play: Play) -> None:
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
        for combatant, mark in play.marks.items():
            notes.bound = {id: binding for id, binding in notes.bound.items() if binding.mark != mark.id}
            bind(scene, combatant, mark)
            self._teacher.learn_from(scene, mark)

    def edit(self, edits: Edits) -> None:
        self.changes += 1
        self.notes.edit(self.store.step, self.scene().round, edits)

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

    def redo(self) -> None:
        if self.notes.can_redo(self.store.step):
            self.notes.redo()
        else:
            self.store.redo()
            self._changed()

    def back(self) -> None:
        if not self.fight.round:
            raise Refusal("refused.no_turn_before")
        turn = self.turn
        while self.turn == turn and self.can_undo:
            self.undo()

    def start(self, commands: Sequence[Command], title: str) -> None:
        self.store.start(commands, title)
        self._switched()

    def resume(self, fight: int) -> None:
        self.store.resume(fight)
        self._switched()

    def _switched(self) -> None:
        self.notes = Notes()
        self._changed()

    def _changed(self) -> None:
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
