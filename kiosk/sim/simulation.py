"""The real kiosk, set up over the simulated table."""

import random
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import cv2

from calibration import procedure
from calibration.model import Calibration
from calibration.rig import Rig as Optics
from hardware.camera import Camera
from hardware.strip import NoStrip, Strip
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.model.intents import Do, Intent
from kiosk.rules.offers import traits
from kiosk.runtime.kiosk import Rig
from kiosk.runtime.maps import put_up
from kiosk.runtime.wiring import open_kiosk
from kiosk.sim.camera import SimulatedCamera
from kiosk.sim.canvas import PROJECTOR_SIZE
from kiosk.sim.gm import ScriptedGM
from kiosk.sim.people import Gestures, Script, Timeline, seat_fighters
from kiosk.sim.players import Players
from kiosk.sim.printed import printed_map
from kiosk.sim.world import Hardship, World
from kiosk.store.fights import Store
from kiosk.store.settings import Settings
from kiosk.table.watcher import DiceReader
from vision.reading import Array

STEP_S, SLOW_STEP_S = 0.125, 0.1875
"""One frame of the simulated camera, and of a slow one."""
MAP_SQUARES, MAP_SIZE, MAP_PX_PER_MM = (30, 20), (1524, 1016), 2.0


class Simulation:
    """What is learnt or marked on a simulated table is thrown away with it."""

    def __init__(
        self,
        rules: str | None,
        settings: Settings | None,
        seed: int,
        clock: Callable[[], float] = time.monotonic,
        *,
        home: Path | None = None,
        store: Store | None = None,
        fighters: int | None = None,
        mess: float = 1.0,
        hardships: Iterable[Hardship] = (),
        blank_mat: bool = False,
        strip: Strip | None = None,
        reader: DiceReader | None = None,
        through: Callable[[SimulatedCamera], Camera] = lambda camera: camera,
    ) -> None:
        """`through` may put something between the simulated camera and the kiosk, such as a fault."""
        self.clock, self.chance = clock, random.Random(seed)
        self.world = World(hardships=frozenset(hardships), blank_mat=blank_mat)
        self.camera = SimulatedCamera(self.world, seed % 2**32, clock)
        self.display = Display(Window.offscreen(PROJECTOR_SIZE))
        self._stack = ExitStack()
        rig = Rig(through(self.camera), strip or NoStrip(), self.display, self.camera.calibration())
        rig.align, rig.projected = self._align, self.camera.project
        opening = open_kiosk(rig, home, rules, settings, store=store, reader=reader, clock=clock, simulated=True)
        self.kiosk = self._stack.enter_context(opening)
        self.session = self.kiosk.session
        self.session.context.chance = random.Random(seed)
        if traits(self.session.open_fight.fight).costs:  # the barrel takes a deeper lane
            self.world.area = (*self.world.area[:3], 0.0)
        self.timeline = Timeline(clock)
        self.players = Players(
            seat_fighters(self.world, self.chance, self.chance.randint(8, 12) if fighters is None else fighters),
            Gestures(self.world, self.chance, clock),
            self.timeline,
            self.camera,
            lambda: self.session.inbox.view,
            lambda: traits(self.session.open_fight.fight),
            mess,
        )
        if mess >= 1:
            self.world.glare = self.world.free_place(self.chance, (0, -45), 0, 150, room=0)

    def next_frame(self) -> None:
        """Lets one frame's time go by."""
        time.sleep(STEP_S)

    def _align(self) -> Calibration:
        def show(picture: Array) -> None:
            self.display.window.show(picture)
            self.camera.project(self.display.picture())

        def capture() -> Array:
            self.next_frame()
            return self.camera.capture().image

        optics = Optics(PROJECTOR_SIZE, show, capture, clock=self.clock)
        return procedure.calibrate(optics, previous=self.kiosk.alignment.calibration).calibration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


class Autoplay(Simulation):
    """On simulated time and one thread, so that a seed always plays out the same."""

    def __init__(
        self,
        rules: str = "recovery",
        settings: Settings | None = None,
        seed: int = 1,
        *,
        named: bool = True,
        projected: bool = False,
        **options: Any,
    ) -> None:
        """With `projected`, the kiosk throws an illustrated map on a blank mat."""
        self.now = 1000.0
        options.setdefault("blank_mat", projected)
        super().__init__(rules, settings, seed, lambda: self.now, **options)
        if projected:
            self.project_map(printed_map(seed, *MAP_SIZE, MAP_PX_PER_MM))
        if named and self.players.fighters:
            costs = self.players.traits().costs
            adds = (
                {
                    "do": "add",
                    "name": f.name,
                    "size": f.size,
                    "player": f.hero,
                    "ap": self.chance.randint(6, 14) if costs else None,
                }
                for f in self.players.fighters
            )
            self.session.press(Do(tuple(adds)))
        self.gm = ScriptedGM(self.players, self._press, self.clock)

    def project_map(self, picture: Array) -> None:
        """It is `MAP_SQUARES` across and down."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "simulated {}x{}.jpg".format(*MAP_SQUARES)
            path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
            put_up(self.session, self.session.context.shown_map.library.add(path))

    def next_frame(self) -> None:
        self.now += SLOW_STEP_S if "slow" in self.world.hardships else STEP_S

    def step(self) -> None:
        self.next_frame()
        self.timeline.advance()
        self.kiosk.watch()
        self.kiosk.tick([])
        while self.session.context.shown_map.busy:  # it is painted on another thread, and in real time
            self.kiosk.tick([], wait=0.01)
        self.gm.watch_for_early_ends()

    def wait(self, seconds: float) -> None:
        until = self.now + seconds
        while self.now < until:
            self.step()

    def perform(self, script: Script) -> None:
        """Steps until the script is over."""
        over: list[bool] = []

        def run() -> Script:
            yield from script
            over.append(True)

        self.timeline.start(run())
        while not over:
            self.step()

    def play_round(self) -> None:
        self.perform(self.gm.play_round())

    def _press(self, intent: Intent) -> None:
        self.session.press(intent)
        self.session.teacher.wait()
