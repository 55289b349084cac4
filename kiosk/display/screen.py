"""Puts a view on the screen: projected on the table, or on a plain monitor over the camera's picture."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import pygame
from pygame import Rect

from calibration.geometry import as_matrix, rescaling
from calibration.model import Calibration
from calibration.spaces import Array, ProjectorPoint, Size
from kiosk.display import battle_map, labels, lane, layout, light, marks, panels, patches, theme
from kiosk.display.canvas import Canvas
from kiosk.display.compensation import BareMap, Compensation
from kiosk.display.keys import gesture_of
from kiosk.display.placement import Memory
from kiosk.display.scene import Scene
from kiosk.display.spots import Mini
from kiosk.display.sprites import pill, text
from kiosk.display.window import Window, fit_into
from kiosk.model.intents import Click, Intent
from kiosk.model.view import View
from kiosk.text import word

LAYERS = (light, battle_map, marks, labels, lane, patches, panels)
"""Bottom first. Each is a module with `draw(scene)`."""


class Display:
    """For one thread only, and the main one if the window is real."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.lanes: list[tuple[int, int, int, int]] = []
        """Where the last picture has its lanes and any panel over the map, in pixels of the screen."""
        self.failures: dict[str, str] = {}
        """The layers that raised in the last picture, by name, each with its error."""
        self.advice: layout.Advice | None = None
        """What to do, while the surface under the lane allows no readable track."""
        self._logged: set[tuple[str, type]] = set()
        self._drawn: tuple[object, ...] = ()
        self._backdrop: Array | None = None
        self._mapping: Calibration | None = None
        self._bare: BareMap | None = None
        self._surface: Compensation | None = None
        self._busy = False
        self._label_places: Memory = {}

    def intents(self, window: Window | None = None) -> list[Intent]:
        """What the GM has pressed and clicked. Given another window, only its keys."""
        pressed = [intent for event in (window or self.window).key_events() if (intent := gesture_of(event))]
        for mouse in [] if window not in (None, self.window) else self.window.mouse_events():
            in_lane = any(Rect(rect).collidepoint(mouse.x, mouse.y) for rect in self.lanes)
            if mouse.kind == "down" and mouse.button == pygame.BUTTON_LEFT and self._mapping and not in_lane:
                x, y = self._mapping.to_camera(ProjectorPoint(mouse.x, mouse.y))
                if Rect((0, 0), self._mapping.camera_size).collidepoint(x, y):
                    pressed.append(Click((x, y)))
        return pressed

    def draw(
        self,
        view: View,
        calibration: Calibration | None,
        backdrop: Array | None = None,
        now: float | None = None,
        surface: BareMap | None = None,
        minis: Sequence[Mini] = (),
    ) -> bool:
        """Draws what the players may see, unless that is on show already. Says whether it drew."""
        view = replace(view.for_players(), revision=0, proposal=0)
        backdrop = None if calibration or view.map.frame else backdrop
        mapping = calibration and calibration.resized(view.camera_size, self.window.size)
        with self._guarded("compensation"):
            self._learn(surface, mapping)
        seconds_left = self._seconds_left(view, time.monotonic() if now is None else now)
        wanted = (view, mapping, seconds_left, self.window.size, self._surface, tuple(minis))
        if not self.window.take_over() and backdrop is self._backdrop and wanted == self._drawn:
            return False
        self._drawn, self._backdrop, self.failures = wanted, backdrop, {}
        if view.blackout:
            self.window.surface.fill("black")
        with self._guarded("layout"):
            self._paint(self._scene(view, mapping, minis, seconds_left))
        if view.blackout:
            self.lanes = [(0, 0, *self.window.size)]
        self.window.flip()
        return True

    def picture(self) -> Array:
        return self.window.picture()

    @contextmanager
    def _guarded(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failures[name] = f"{type(error).__name__}: {error}"
            if (name, type(error)) not in self._logged:
                self._logged.add((name, type(error)))
                logging.getLogger(__name__).exception("drawing failed: %s", name)

    def _learn(self, bare: BareMap | None, mapping: Calibration | None) -> None:
        """Keeps the old compensation through small changes: the camera sees each change of the projection too."""
        known, self._bare = self._bare, bare
        if self._surface and self._surface.mapping != mapping:
            known = self._surface = None
        if mapping is None:
            self._bare = None
        elif bare is not None and bare is not known and not (self._surface and self._surface.still_fits(bare)):
            self._surface = Compensation(bare, mapping)
            self._label_places.clear()

    def _seconds_left(self, view: View, now: float) -> int | None:
        if not view.display.turn_timer or view.turn_started is None or view.stage != "play":
            return None
        return math.ceil(view.display.turn_timer - max(0.0, now - view.turn_started))

    def _scene(self, view: View, mapping: Calibration | None, minis: Sequence[Mini], seconds_left: int | None) -> Scene:
        screen, mirrored, surface = self.window.surface, view.display.mirror, self._surface
        canvas = Canvas(screen, view.display.lane, mapping.light.white) if mapping else Canvas(screen)
        difficulty = layout.lane_difficulty(surface, canvas) if surface else 0
        self._busy = difficulty > (layout.QUIET_AGAIN if self._busy else layout.BUSY)
        self.advice = layout.advice(surface, canvas) if surface else None
        bounds, unit = canvas.bounds, layout.text_unit(canvas, mapping)
        depth = layout.thickness(view.track, canvas, unit, mirrored, self._busy)
        play_area = Rect(0, depth * mirrored, bounds.w, bounds.h - depth * (1 + mirrored))
        self._mapping = mapping or self._fitted(view, play_area)
        return Scene(
            view=view,
            canvas=canvas,
            text_unit=unit,
            lane=Rect(0, bounds.h - depth, bounds.w, depth),
            play_area=play_area,
            mirrored=mirrored,
            projected=mapping is not None,
            mapping=self._mapping,
            backdrop=self._backdrop,
            surface=surface,
            busy=self._busy,
            seen_minis=minis,
            seconds_left=seconds_left,
            label_places=self._label_places,
            covered=[],
        )

    def _paint(self, scene: Scene) -> None:
        for layer in (panels,) if scene.view.blackout else LAYERS:
            with self._guarded(layer.__name__.rpartition(".")[2]):
                layer.draw(scene)
        if self.failures:
            words = word("display.failed", scene.view.language, ", ".join(self.failures))
            sign = pill(text(words, layout.NAME * scene.text_unit, theme.NIGHT), theme.AMBER)
            scene.cover(sign, (scene.play_area.centerx, scene.play_area.bottom - sign.height))
        self.lanes = [(rect.x, rect.y, rect.w, rect.h) for rect in scene.covered]

    def _fitted(self, view: View, area: Rect) -> Calibration | None:
        """From the camera's pixels to a monitor's, if there is a picture to show."""
        if self._backdrop is None:
            return None
        camera_size: Size = view.camera_size or (self._backdrop.shape[1], self._backdrop.shape[0])
        place = fit_into(camera_size, area)
        matrix = rescaling(camera_size, (max(1, place.w), max(1, place.h)))
        matrix[:2, 2] += place.topleft
        return Calibration(camera_size, self.window.size, as_matrix(matrix))
