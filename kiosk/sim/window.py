"""The simulated table in a window: a person is the GM, and the mouse is a hand."""

import math
from contextlib import ExitStack

from kiosk.display.window import Mouse, Window, has_screen
from kiosk.model.intents import Click, Intent
from kiosk.runtime.watchdog import Watchdog
from kiosk.runtime.wiring import main_loop
from kiosk.sim.simulation import Simulation
from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Piece, Place
from kiosk.text import Text
from vision.reading import values_of

LEFT, RIGHT = 1, 3
GRASP_MM, DRAG_MM = 16.0, 3.0
PICTURE_S = 1 / 25
CALM = 0.6
"""The share of autoplay's mess that a person's fellow players make."""


class MouseHand:
    """Drags a piece; off the map it is gone. The right button rerolls a die, or rolls a new one."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._held: Piece | None = None
        self._pressed_at: Place | None = None

    def use(self, mouse: Mouse) -> Intent | None:
        world, at = self._simulation.world, self._simulation.camera.to_table((mouse.x, mouse.y))
        if mouse.kind == "down" and mouse.button == RIGHT:
            self._reroll(at)
        elif mouse.kind == "down" and mouse.button == LEFT:
            self._held, self._pressed_at = world.piece_at(at, GRASP_MM), at
        elif (
            self._held and mouse.kind == "move" and not (self._pressed_at and math.dist(at, self._pressed_at) < DRAG_MM)
        ):
            self._pressed_at = None
            world.put(self._held, at)
        elif self._held and mouse.kind == "up" and mouse.button == LEFT:
            held, self._held = self._held, None
            if self._pressed_at:
                return Click((mouse.x, mouse.y)) if held.kind else None
            if held.kind and not self._on_map(at):
                world.take(held)
        return None

    def _on_map(self, at: Place) -> bool:
        lane = self._simulation.world.area[3] + 35
        return abs(at[0]) < HALF_WIDTH - 12 and 12 - HALF_HEIGHT < at[1] < lane

    def _reroll(self, at: Place) -> None:
        players, world = self._simulation.players, self._simulation.world
        die = world.piece_at(at, GRASP_MM, dice_only=True)
        if die is None and self._on_map(at):
            fighter = players.chance.choice(players.fighters)
            die = world.put(players.new_counter(fighter), world.free_place(players.chance, at, 0, 0))
            fighter.litter.append(die)
        if die and die.kind:
            die.value, die.pose, die.cocked = players.chance.choice(values_of(die.kind)), die.pose + 1, False


class Viewer:
    """Shows what the simulated camera sees."""

    def __init__(self, simulation: Simulation, window: Window) -> None:
        self._simulation, self._window = simulation, window
        self._hand = MouseHand(simulation)
        self._shown: object = None
        self._due = 0.0

    def intents(self) -> list[Intent]:
        simulation = self._simulation
        pressed = simulation.display.intents(self._window)
        with simulation.world.lock:
            pressed += filter(None, map(self._hand.use, self._window.mouse_events()))
        if (
            simulation.clock() >= self._due
            and (key := (simulation.camera.scene_key(), self._window.size)) != self._shown
        ):
            self._window.show(simulation.camera.capture().image)
            self._shown, self._due = key, simulation.clock() + PICTURE_S
        return pressed


def play(simulation: Simulation) -> None:
    """Until the GM quits. With no screen, it runs for the phone alone."""
    with ExitStack() as stack:
        viewer = Viewer(simulation, stack.enter_context(Window())) if has_screen() else None
        simulation.timeline.start(simulation.players.follow_a_person())
        simulation.session.tell(Text("notice.demo"), seconds=30)

        def intents() -> list[Intent]:
            with simulation.world.lock:
                simulation.timeline.advance()
            return viewer.intents() if viewer else []

        watchdog = Watchdog()
        stack.callback(watchdog.stop)
        main_loop(simulation.kiosk, watchdog, intents)
