"""The simulated table in a window: a person is the GM, and the mouse is a hand."""

import math
from contextlib import ExitStack

from kiosk.display.window import Mouse, Window, has_screen
from kiosk.model.intents import Click, Intent, NextLanguage, Quit
from kiosk.runtime.watchdog import Watchdog
from kiosk.runtime.wiring import main_loop
from kiosk.sim.simulation import Simulation
from kiosk.sim.story import captions
from kiosk.sim.story.director import Director
from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Piece, Place
from kiosk.text import Text
from vision.reading import values_of

LEFT, RIGHT = 1, 3
GRASP_MM, DRAG_MM = 16.0, 3.0
PICTURE_S = 1 / 25
WITH_CAPTIONS = (1152, 720)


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
    """Shows what the simulated camera sees, under the captions of a story if there is one."""

    def __init__(self, simulation: Simulation, window: Window, story: Director | None = None) -> None:
        self._simulation, self._window, self._story = simulation, window, story
        self._hand = MouseHand(simulation)
        self._shown: object = None
        self._due = 0.0

    def intents(self) -> list[Intent]:
        pressed, mice = self._simulation.display.intents(self._window), self._window.mouse_events()
        if self._story:
            mice = [mouse._replace(y=mouse.y - captions.HEIGHT) for mouse in mice]
        if self._story and self._story.playing:  # the key that takes over does nothing else
            keys, pressed = pressed, [key for key in pressed if self._leaves_the_story_playing(key)]
            if keys != pressed or any(mouse.kind == "down" for mouse in mice):
                self._story.stop()
        with self._simulation.world.lock:
            pressed += filter(None, map(self._hand.use, mice))
        self._show()
        return pressed

    def _leaves_the_story_playing(self, key: Intent) -> bool:
        return isinstance(self._simulation.session.context.keyboard.meaning(key), NextLanguage | Quit)

    def _show(self) -> None:
        camera, now = self._simulation.camera, self._simulation.clock()
        lines = captions.captions_of(self._story) if self._story else None
        if now >= self._due and (key := (camera.scene_key(), self._window.size, lines)) != self._shown:
            picture = camera.capture().image
            self._window.show(captions.with_captions(picture, *lines) if lines else picture)
            self._shown, self._due = key, self._simulation.clock() + PICTURE_S


def play(simulation: Simulation, story: Director | None = None) -> None:
    """Until the GM quits. With no screen, it runs for the phone alone."""
    with ExitStack() as stack:
        size = WITH_CAPTIONS if story else None
        viewer = Viewer(simulation, stack.enter_context(Window(size)), story) if has_screen() else None
        if story is None:
            simulation.timeline.start(simulation.players.follow_a_person())
            simulation.session.tell(Text("notice.demo"), seconds=30)

        def intents() -> list[Intent]:
            with simulation.world.lock:
                simulation.timeline.advance()
            return viewer.intents() if viewer else []

        watchdog = Watchdog()
        stack.callback(watchdog.stop)
        main_loop(simulation.kiosk, watchdog, intents)
