"""Plays a story's script: moves the hands, presses the GM's keys, and gives way as soon as somebody else does."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from calibration.spaces import ProjectorPoint
from kiosk.model import intents
from kiosk.model.view import Mark, View
from kiosk.runtime.maps import screen_of
from kiosk.sim.camera import SimulatedCamera
from kiosk.sim.canvas import PROJECTOR_SIZE
from kiosk.sim.people import Fighter, Script
from kiosk.sim.simulation import Simulation
from kiosk.sim.story.bridge_map import SQUARES
from kiosk.sim.story.figures import Figure
from kiosk.sim.world import Hand, Piece, Place
from kiosk.text import Text, word
from vision.reading import Kind
from vision.render.maps import MM_PER_INCH

Square = tuple[float, float]
"""A place on the story's map, from its top left corner."""
Command = Mapping[str, object]
FEET_A_SQUARE = 5
PATIENCE_S = 5.0
"""How long the GM waits for the camera to find a die, before entering it by hand."""
_SKINS = ((150, 175, 225), (80, 110, 160), (120, 150, 205))


@dataclass(frozen=True)
class Role:
    id: str
    """Also the end of its name's key in the catalogues."""
    figure: Figure
    square: Square
    seat: Place
    dice: int
    """The look of its set of dice."""
    stats: Command = field(default_factory=dict)
    """More keys for its `add` command."""


@dataclass(frozen=True)
class Throw:
    role: Role
    kind: Kind
    value: int
    square: Square
    cocked: bool = False


class Director:
    """The kiosk is told nothing but what a GM would tell it. The dice reach it through the camera."""

    def __init__(self, simulation: Simulation, script: Callable[["Director"], Script]) -> None:
        self.caption: Text | None = None
        self.playing = True
        self._simulation, self._session, self._do = simulation, simulation.session, simulation.players.do
        self._fighters: dict[str, Fighter] = {}
        self._revision = self._session.open_fight.revision
        self._thrown_for: int | None = None
        self._map_middle = _middle_of_play_area(simulation.camera)
        simulation.timeline.start(self._run(script(self)))

    @property
    def view(self) -> View:
        return self._session.inbox.view

    def stop(self) -> None:
        """Hands that are on their way finish what they are doing."""
        self.playing = False

    def say(self, key: str, seconds: float = 0.0) -> Script:
        self.caption = Text(f"story.{key}")
        yield seconds

    def word(self, key: str) -> str:
        return word(f"story.{key}", self.view.language)

    def press(self, intent: intents.Intent) -> None:
        self._session.press(intent)
        self._revision = self._session.open_fight.revision

    def do(self, *commands: Command) -> None:
        self.press(intents.Do(commands, closes_round=True))

    def seat(self, roles: Iterable[Role]) -> None:
        """Puts their minis on the map, and adds them to the fight."""
        world, adds = self._simulation.world, []
        for index, role in enumerate(roles):
            name, hero = self.word(f"name.{role.id}"), not role.figure.monster
            hand = Hand(role.seat, _SKINS[index % len(_SKINS) if hero else 0], role.figure.sleeve)
            mini = world.put(Piece(index, drawing=role.figure.draw), self._place(role.square))
            self._fighters[role.id] = Fighter(name, str(role.stats.get("size")), hero, mini, role.dice, hand)
            world.hands.append(hand)
            adds.append({"do": "add", "id": role.id, "name": name, "player": hero, **role.stats})
        self._simulation.players.fighters += self._fighters.values()
        self.do(*adds)

    def put_out(self, *throws: Throw) -> Script:
        """Ends when every die is ringed, and has its owner's name."""
        self._thrown_for = self.view.track.round
        for index, throw in enumerate(throws):
            fighter = self._fighters[throw.role.id]
            fighter.counter = Piece(fighter.dice, throw.kind, throw.value, pose=1, cocked=throw.cocked)
            putting = self._put(fighter.hand, fighter.counter, throw.square)
            self._simulation.timeline.start(self._do.with_hand(fighter.hand, putting, after=0.5 * index))
        deadline, waiting = self._simulation.clock() + PATIENCE_S + len(throws), list(throws)
        while waiting and self._simulation.clock() < deadline:
            yield 0.0
            for throw in list(waiting):
                if mark := self.mark(throw.role):
                    self.press(intents.Assign(mark.id, throw.role.id))
                    waiting.remove(throw)
        for throw in waiting:
            at = self._simulation.camera.to_pixels(self._place(throw.square))
            self.press(intents.AddDie(at, throw.value, throw.kind, throw.role.id))

    def mark(self, role: Role) -> Mark | None:
        """The ring round its counter."""
        counter, under = self._fighters[role.id].counter, self._simulation.players.piece_under
        return next(
            (mark for mark in self.view.marks if mark.box and counter and under(mark.box.centre) is counter), None
        )

    def correct(self, throw: Throw) -> None:
        if mark := self.mark(throw.role):
            self.press(intents.Correct(mark.id, throw.value))

    def confirm(self, throws: Iterable[Throw]) -> None:
        """Like any GM, it first puts right whatever the camera got wrong."""
        for throw in throws:
            if (mark := self.mark(throw.role)) and (mark.doubt or mark.value != throw.value):
                self.correct(throw)
        for mark in self.view.marks:
            if mark.role == "proposed" and mark.owner is None:
                self.press(intents.Ignore(mark.id))
        self.press(intents.Confirm())

    def move(self, role: Role, square: Square, counter_to: Square) -> Script:
        """Carries its mini and its counter."""
        fighter = self._fighters[role.id]

        def carry() -> Script:
            pieces = [(piece, to) for piece, to in ((fighter.mini, square), (fighter.counter, counter_to)) if piece]
            for piece, _ in pieces:
                yield from self._do.take(fighter.hand, piece)
            for piece, to in pieces:
                yield from self._put(fighter.hand, piece, to)

        yield from self._simulation.timeline.together([self._do.with_hand(fighter.hand, carry())])

    def turn_up(self, role: Role) -> Script:
        """Turns its counter to the number that the kiosk now has for it."""
        fighter, entry = self._fighters[role.id], self.view.track.entry(role.id)
        if fighter.counter and entry and entry.counter:
            turning = self._do.turn_to(fighter.hand, fighter.counter, entry.counter)
            yield from self._simulation.timeline.together([self._do.with_hand(fighter.hand, turning)])

    def show_line(self, start: Square, end: Square, seconds: float) -> Script:
        """Projects a spell's path. The map on show may be larger or smaller than the story's own."""
        across, down = np.subtract(end, start)
        x, y = start + np.subtract(self._session.open_fight.fight.map.squares or SQUARES, SQUARES) / 2
        feet, angle = FEET_A_SQUARE * int(math.hypot(across, down)), math.degrees(math.atan2(down, across))
        self.do({"do": "template", "shape": "line", "x": x, "y": y, "feet": feet, "angle": angle, "width": 2})
        try:
            yield seconds
        finally:  # also when the viewer takes over
            self.do({"do": "template_off"})

    def end_turn(self, role: Role, **action: object) -> None:
        self.do({"do": "act", "id": role.id, **action})
        self._simulation.timeline.start(self._simulation.players.lift(self._fighters[role.id]))

    def _put(self, hand: Hand, piece: Piece, square: Square) -> Script:
        yield from self._do.reach(hand, self._place(square))
        self._simulation.world.put(piece, self._place(square))

    def _run(self, script: Script) -> Script:
        clock = self._simulation.clock
        for seconds in script:
            due = clock() + seconds
            yield 0.0
            while self._goes_on() and clock() < due:
                yield 0.0
            if not self._goes_on():
                break
        script.close()
        self.playing, self.caption = False, Text("story.your_turn")
        yield from self._play_on()

    def _goes_on(self) -> bool:
        """A change to the fight that the story did not make comes from a phone, and ends the story too."""
        return self.playing and self._session.open_fight.revision == self._revision

    def _play_on(self) -> Script:
        """The dice that are out stay out, and the other players add theirs."""
        players = self._simulation.players
        for fighter in self._fighters.values():
            if fighter.counter is None and self._thrown_for is not None:
                fighter.counter = players.new_counter(fighter)
                putting = self._do.put(fighter.hand, fighter.counter, fighter.mini.at)
                self._simulation.timeline.start(self._do.with_hand(fighter.hand, putting))
        while self.view.stage == "counters" and self.view.track.round == self._thrown_for:
            yield 0.2
        yield from players.follow_a_person()

    def _place(self, square: Square) -> Place:
        (x, y), (across, down) = self._map_middle, SQUARES
        return x + (square[0] - across / 2) * MM_PER_INCH, y + (square[1] - down / 2) * MM_PER_INCH


def _middle_of_play_area(camera: SimulatedCamera) -> Place:
    """Where the kiosk puts the middle of a map."""
    calibration = camera.calibration()
    corners = screen_of(PROJECTOR_SIZE, "bottom", False, calibration).play_area
    return camera.to_table(calibration.to_camera(ProjectorPoint(*np.mean(corners, axis=0))))
