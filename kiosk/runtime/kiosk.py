"""The whole kiosk: a session, with the devices that feed it and show it."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

from calibration.errors import CalibrationError
from calibration.model import Calibration
from hardware import health
from hardware.camera import Camera
from hardware.errors import HardwareError
from hardware.strip import PHASES, Lights, NoStrip, Strip
from kiosk.display.screen import Display
from kiosk.errors import KioskError, Refusal, text_of
from kiosk.model import intents
from kiosk.model.appliance import ApplianceStatus
from kiosk.model.view import Health
from kiosk.rules.track import Track
from kiosk.runtime.advice import LaneAdviser
from kiosk.runtime.alignment import Alignment
from kiosk.runtime.maps import follow_screen
from kiosk.runtime.memory import return_freed_memory
from kiosk.runtime.pairing_sign import pairing_sign
from kiosk.session.context import RigStatus
from kiosk.session.session import Session
from kiosk.store.versioned import VersionedFile
from kiosk.table.watcher import DiceReader, Projection, Watcher
from kiosk.text import Text, say
from vision.reading import Array

FRAME_S = 0.1
"""The least time between two looks at the table."""
TICK_S = 1 / 60
TIDY_EVERY_S = 5.0
STRIP_TEST_S = 0.5
"""How long a test of the strip lights each phase."""
RESULT_SHOWN_S = 20.0
_log = logging.getLogger(__name__)


class Console(Protocol):
    """The phone's server."""

    @property
    def pairing_url(self) -> str: ...
    @property
    def phone_access(self) -> bool: ...
    def set_phone_access(self, on: bool) -> None: ...
    def revoke(self) -> None: ...


@dataclass
class Rig:
    camera: Camera
    strip: Strip = NoStrip()  # noqa: RUF009 (it has no state)
    display: Display | None = None
    calibration: Calibration | None = None
    align: Callable[[], Calibration] | None = None
    """Calibrates afresh. It may take the screen for some seconds."""
    projected: Callable[[Array], None] = lambda picture: None
    """Is given each new picture that the projector throws."""


class Kiosk:
    """The main thread calls `tick` again and again. Either `start_watching` is called once, or `watch` as well."""

    def __init__(self, session: Session, rig: Rig, reader: DiceReader, stored: VersionedFile[Calibration]) -> None:
        self.session, self.rig = session, rig
        self.running, self.strip_tested_at = True, -math.inf
        self._stored = stored
        self.console: Console | None = None
        self.each_tick: list[Callable[[], None]] = []
        """What higher layers need done on the main thread."""
        self.watcher = Watcher(rig.camera, reader)
        session.teacher.read_again = self.watcher.read_again
        self.watcher.known_dice = session.open_fight.former_dice
        self.alignment = Alignment(rig.calibration, stored.save)
        self._adviser = LaneAdviser(partial(session.tell, warning=True, seconds=RESULT_SHOWN_S))
        self._stop, self._looking = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._watch_problem = ""
        self._blind_since: float | None = None
        self._corners: tuple[object, tuple[intents.Point, ...]] = (None, ())
        session.context.services[Kiosk], session.inbox.frame = self, self._frame
        self._report()
        self.show()

    def start_watching(self) -> None:
        self._thread = threading.Thread(target=self._keep_watching, name="watcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join(timeout=10)
        self.session.teacher.close()

    def tick(self, keys: list[intents.Intent], wait: float = 0.0) -> None:
        """Keys go first, so that they act on exactly what was last drawn."""
        for key in keys:
            self.session.press(key)
        self.session.pump(0.0 if keys else wait)
        for job in self.each_tick:
            with self.session.guarding("managing the computer"):
                job()
        with self.session.guarding("reporting on the devices"):
            self._report()
        with self.session.guarding("drawing"):
            self.show()

    def watch(self, timeout: float = 0.0) -> None:
        """Takes one look at the table."""
        self.watcher.counters_out = self.session.inbox.view.stage == "counters"
        if self.watcher.step(timeout):
            self.session.inbox.call(self._see)
        if self.session.inbox.view.stage == "counters":
            self.alignment.check(self.rig.camera, self.watcher.projection, self.watcher.table, self.session.clock())

    def show(self) -> None:
        view, display, calibration = self.session.inbox.view.for_players(), self.rig.display, self.alignment.calibration
        now = self.session.clock()
        lights = Lights() if view.calm or view.blackout else lights_of(view.track)
        tested = 1 + (now - self.strip_tested_at) / STRIP_TEST_S
        self.rig.strip.show(Lights(int(tested), frozenset(range(1, PHASES + 1))) if tested < PHASES + 1 else lights)
        surface, minis = self.watcher.table.surface, self.watcher.table.minis
        if display and display.draw(view, calibration, self.watcher.backdrop, now, surface, minis) and calibration:
            picture = display.picture()
            calibration = calibration.resized(projector_size=display.window.size)
            self.watcher.projection = Projection(picture, tuple(display.lanes), calibration, now)
            self.rig.projected(picture)
        if display and display.window.problem:
            self.watcher.projection = None  # the camera cannot see what was drawn
        if display and display.failures:
            self.session.tell(Text("display.failed", (", ".join(display.failures),)), warning=True)

    def _keep_watching(self) -> None:
        tidied_at = time.monotonic()
        while not self._stop.is_set():
            started, pause = time.monotonic(), FRAME_S
            if started - tidied_at > TIDY_EVERY_S:
                tidied_at = started
                return_freed_memory()
            try:
                with self._looking:
                    self.watch(timeout=0.3)
                self._watch_problem = ""
            except Exception as error:  # the fight goes on by hand
                if not self._watch_problem:
                    _log.exception("the dice cannot be read: %s", error)
                self._watch_problem, pause = str(error) or type(error).__name__, 3.0
            self._stop.wait(max(0.005, started + pause - time.monotonic()))

    def _see(self) -> None:
        table = self.watcher.table
        self.session.see(table if self._blind_since is None else table.unseen(self._blind_since))

    def _frame(self) -> Array | None:
        with suppress(HardwareError):
            return self.rig.camera.capture(timeout=1.0).image
        return None

    def _report(self) -> None:
        """Tells the session how the devices are."""
        camera, calibration, console = (
            _health("camera", self.rig.camera.health()),
            self.alignment.calibration,
            self.console,
        )
        if self._watch_problem and camera.state == "ok":
            camera = Health("camera", "failing", self._watch_problem)
        if (camera.state == "failing") != (self._blind_since is not None):
            self._blind_since = self.session.clock() if camera.state == "failing" else None
            self._see()
        if self.session.inbox.view.stage != "counters":
            self.alignment.rest()
        screen = "{} × {}".format(*self.rig.display.window.size) if self.rig.display else ""
        projector = Health(
            "projector", "failing" if self.alignment.questions else "ok" if calibration else "off", screen
        )
        if problem := self.rig.display and self.rig.display.window.problem:
            projector = Health("projector", "failing", say(problem, self.session.inbox.view.language))
        size = self.watcher.table.size
        if self._corners[0] != (calibration, size):
            self._corners = ((calibration, size), tuple(calibration.resized(size).corners) if calibration else ())
        devices = (camera, projector, _health("strip", self.rig.strip.health()))
        url = console.pairing_url if console and self.session.context.panels.qr else None
        access = bool(console and console.phone_access)
        advice = self._adviser.questions(self.rig.display.advice if self.rig.display else None)
        sign = pairing_sign(url, access, self.session.context.services.get(ApplianceStatus)) if url else None
        questions = self.alignment.questions + advice + follow_screen(self.session, self.rig.display, calibration)
        self.session.report(RigStatus(devices, self._corners[1], questions, url, access, sign))

    def set_corners(self, corners: tuple[intents.Point, ...]) -> None:
        self.alignment.decline()
        table, display = self.watcher.table, self.rig.display
        if table.size is None:
            raise Refusal("refused.no_camera")
        self.alignment.set_corners(corners, table, table.size, display.window.size if display else (1920, 1080))

    def remove_alignment(self) -> None:
        """The file is kept as the previous one."""
        if self._stored.path.exists():
            self._stored.path.replace(self._stored.previous)
        self.alignment.decline()
        self.alignment.calibration = self.watcher.projection = None

    def align_soon(self) -> None:
        self.alignment.decline()  # whether or not it works, the offer must not stand in the round's way
        if self.rig.align is None or self.rig.camera.health().status is not health.Status.OK:
            raise Refusal("refused.no_camera")
        if problem := self.rig.display and self.rig.display.window.problem:
            raise KioskError(problem)
        self.session.inbox.call(partial(self._align, self.rig.align))  # a phone gets its answer first

    def _align(self, align: Callable[[], Calibration]) -> None:
        try:
            with self._looking:  # the stripes are no business of the watcher's
                calibration = align()
                self.alignment.adopt(calibration, self.watcher.table)
                self.show()
                self.watcher.pause(self.session.clock() + calibration.light.delay_s + 0.3)
            off = calibration.error_mm
            result = Text("notice.aligned") if off is None else Text("notice.aligned_to", (f"{off:.2f}",))
            self.session.tell(result, seconds=RESULT_SHOWN_S)
        except (CalibrationError, HardwareError, KioskError, OSError) as error:
            self.watcher.pause(self.session.clock() + 1.0)
            self.session.tell(text_of(error), warning=True, seconds=RESULT_SHOWN_S)
        self.session.refresh()

    def need_console(self) -> Console:
        if self.console is None:
            raise Refusal("refused.no_console")
        return self.console


def _health(device: Literal["camera", "strip"], state: health.Health) -> Health:
    if state.failing:
        return Health(
            device, "failing", state.problem if state.name in state.problem else f"{state.name}: {state.problem}"
        )
    return Health(device, "ok" if state.status == "ok" else "off" if state.status == "off" else "starting", state.name)


def lights_of(track: Track) -> Lights:
    if track.stage != "playing":
        return Lights()
    if track.unit != "phase":
        return Lights(progress=track.progress)
    phases = dict(enumerate(track.lights, 1))
    active = next((phase for phase, light in phases.items() if light == "bright"), None)
    return Lights(active, frozenset(phase for phase, light in phases.items() if light == "dim"))
