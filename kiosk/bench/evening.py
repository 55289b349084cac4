"""A whole kiosk behind its real drivers, with a table that is dealt new dice each round and a GM who plays on."""

import http.client
import random
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import cv2
import numpy as np

from calibration.model import DIE_WIDTH_MM, Calibration
from calibration.spaces import CameraPoint
from hardware.camera import Image
from hardware.cameras.driver import Driver
from hardware.cameras.network import MjpegDriver
from hardware.cameras.picamera import PiCamera
from hardware.cameras.supervisor import SupervisedCamera
from hardware.retry import Patience
from hardware.standins.board import Board
from hardware.standins.faults import Fault
from hardware.standins.pi import Pi
from hardware.standins.stream import Stream
from hardware.strips.adalight import AdalightStrip
from hardware.strips.frames import Wiring
from kiosk.console.server import Console
from kiosk.display.screen import Display
from kiosk.display.window import Window
from kiosk.errors import KioskError
from kiosk.model import intents
from kiosk.model.view import Mark, View
from kiosk.runtime.kiosk import Rig, lights_of
from kiosk.runtime.wiring import open_kiosk
from vision.reading import Kind
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite

SIZE = (960, 540)
PX_PER_MM = 3.0
DICE: dict[Kind, int] = {"d6": 6, "d8": 8, "d10": 10}
ROOM_LIGHT = 0.45
READING_SECONDS = 5.0
MOST_KEYS = 40

CameraKind = Literal["stream", "pi"]


class Evening:
    """Everything starts unplugged. What it opens, `stack` closes."""

    def __init__(self, stack: ExitStack, folder: Path, patience: Patience) -> None:
        self._chance = random.Random(1)
        self._map = battle_map(1, *SIZE, PX_PER_MM)
        self._table, self._light = self._map, np.full_like(self._map, 255)
        self._sprite = cache(partial(die_sprite, px_per_mm=PX_PER_MM))
        self._spots = [(x, y) for x in range(120, SIZE[0] - 100, 180) for y in (100, 280)]
        stream = stack.enter_context(closing(Stream(self._map, frames_a_second=10)))
        pi = stack.enter_context(closing(Pi(folder, self._map)))
        self._cameras: dict[CameraKind, Stream | Pi] = {"stream": stream, "pi": pi}
        self._drivers: dict[CameraKind, Callable[[], Driver]] = {
            "stream": partial(MjpegDriver, stream.url, timeout=patience.stall * 2 / 3),
            "pi": PiCamera(pi.python),
        }
        self.board = stack.enter_context(closing(Board(folder / "board")))
        self.board.fault = Fault.UNPLUGGED
        self.set_camera("stream", Fault.UNPLUGGED)

        self.home = folder / "home"
        corners = [CameraPoint(x * SIZE[0], y * SIZE[1]) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
        rig = Rig(
            stack.enter_context(
                SupervisedCamera("stand-in", lambda: self._drivers[self.camera_kind](), None, patience)
            ),
            stack.enter_context(AdalightStrip(self.board.port, Wiring(), patience)),
            Display(Window.offscreen(SIZE)),
            Calibration.from_corners(corners, SIZE, SIZE).with_figures(PX_PER_MM, 850),
            projected=self._relight,
        )
        self.kiosk = stack.enter_context(open_kiosk(rig, self.home, "recovery"))
        self.store = self.kiosk.session.store
        self._console = stack.enter_context(Console(self.kiosk.session, self.home, port=0))
        self.kiosk.start_watching()

    @property
    def view(self) -> View:
        return self.kiosk.session.inbox.view

    def set_camera(self, kind: CameraKind, fault: Fault) -> None:
        """The camera of the other kind is unplugged."""
        self.camera_kind = kind
        self._expose()
        for each, camera in self._cameras.items():
            camera.fault = fault if each == kind else Fault.UNPLUGGED

    def shown(self, device: str) -> str:
        """The state of a device, as the GM is shown it."""
        return next(each.state for each in self.view.health if each.device == device)

    def strip_is_right(self) -> bool:
        return bool(self.board.pixels) and self.board.active_phase == lights_of(self.view.players_track).active

    def until(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Runs the kiosk until then, and says whether it came true."""
        give_up = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > give_up:
                return False
            self.kiosk.tick([], wait=0.05)
        return True

    def open_round(self) -> bool:
        """Rolls the dice and confirms them, typing in what the camera has not read. Says whether it read them all."""
        spots = self._deal()

        def unread() -> list[tuple[int, int]]:
            return [spot for spot in spots if not any(_lies_at(mark, spot) for mark in self.view.marks)]

        self.until(lambda: not unread() or self.shown("camera") != "ok", READING_SECONDS)
        missed = unread()
        for _ in missed:
            self.kiosk.tick([intents.AddDie(value=self._chance.randint(1, 10))])
        for _ in range(MOST_KEYS):
            if self.view.stage != "counters":
                return not missed
            unknown = [mark for mark in self.view.marks if mark.role == "proposed" and mark.value is None]
            self.kiosk.tick([intents.Correct(unknown[0].id, 1) if unknown else intents.Next()])
        raise KioskError(f"round {self.view.track.round + 1} would not open")

    def finish_round(self) -> None:
        self._look_on_the_phone()
        for _ in range(MOST_KEYS):
            if self.view.stage == "counters":
                return
            self.kiosk.tick([intents.Next()])
        raise KioskError(f"round {self.view.track.round} would not end")

    def _deal(self) -> list[tuple[int, int]]:
        """On spots that were free last round: a die left where it lay would be asked about."""
        spots = self._chance.sample(self._spots[len(DICE) :], len(DICE))
        self._spots.sort(key=lambda spot: spot not in spots)
        image = self._map.copy()
        for look, ((kind, sides), spot) in enumerate(zip(DICE.items(), spots, strict=True)):
            self._sprite(kind, self._chance.randint(1, sides), look, 0).paste(image, *spot)
        self._table = image
        self._expose()
        return spots

    def _relight(self, projection: Image) -> None:
        self._light = cv2.convertScaleAbs(projection, alpha=1 - ROOM_LIGHT, beta=255 * ROOM_LIGHT)
        self._expose()

    def _expose(self) -> None:
        self._cameras[self.camera_kind].show(cv2.multiply(self._table, self._light, scale=1 / 255))

    def _look_on_the_phone(self) -> None:
        address = urlsplit(self._console.pairing_url)
        with closing(http.client.HTTPConnection("127.0.0.1", address.port, timeout=30)) as phone:
            phone.request("GET", f"/api/state?{address.query}")
            phone.getresponse().read()


def _lies_at(mark: Mark, spot: tuple[int, int]) -> bool:
    if mark.box is None or mark.role != "proposed":
        return False
    x, y = mark.box.centre
    return max(abs(x - spot[0]), abs(y - spot[1])) < DIE_WIDTH_MM * PX_PER_MM / 2
