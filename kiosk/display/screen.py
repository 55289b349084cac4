"""Puts a view on the screen: projected on the table, or on a plain monitor over the camera's picture."""

import logging
import math
import time
from dataclasses import replace

import pygame
from pygame import Rect

from calibration.geometry import as_matrix, rescaling
from calibration.model import Calibration
from calibration.spaces import Array, ProjectorPoint, Size
from kiosk.display import lane, light, marks, panels, theme
from kiosk.display.canvas import Canvas
from kiosk.display.keys import intent_of
from kiosk.display.look import Look
from kiosk.display.scene import Scene
from kiosk.display.sprites import pill, text
from kiosk.display.window import Window, fit_into
from kiosk.model.intents import Click, Intent
from kiosk.model.view import View
from kiosk.text import word

LAYERS = (light, lane, marks, panels)
"""Bottom first. Each is a module with `draw(scene)`. Marks follow the lane, so that a die lying in it is lit."""


class Display:
    """For one thread only, and the main one if the window is real."""

    def __init__(self, window: Window, look: Look | None = None) -> None:
        self.window, self.look = window, look or Look()
        self.lanes: list[tuple[int, int, int, int]] = []
        """Where the last picture has its lanes and any panel over the map, in pixels of the screen."""
        self.failures: dict[str, str] = {}
        """The layers that raised in the last picture, by name, each with its error."""
        self._logged: set[tuple[str, type]] = set()
        self._drawn: tuple[object, ...] = ()
        self._backdrop: Array | None = None
        self._mapping: Calibration | None = None

    def intents(self, window: Window | None = None) -> list[Intent]:
        """What the GM has pressed and clicked. Given another window, only its keys."""
        pressed = [intent for event in (window or self.window).key_events() if (intent := intent_of(event))]
        for mouse in [] if window not in (None, self.window) else self.window.mouse_events():
            in_lane = any(Rect(rect).collidepoint(mouse.x, mouse.y) for rect in self.lanes)
            if mouse.kind == "down" and mouse.button == pygame.BUTTON_LEFT and self._mapping and not in_lane:
                x, y = self._mapping.to_camera(ProjectorPoint(mouse.x, mouse.y))
                if Rect((0, 0), self._mapping.camera_size).collidepoint(x, y):
                    pressed.append(Click((x, y)))
        return pressed

    def draw(
        self, view: View, calibration: Calibration | None, backdrop: Array | None = None, now: float | None = None
    ) -> bool:
        """Draws what the players may see, unless that is on show already. Says whether it drew."""
        view = replace(view.for_players(), revision=0, proposal=0)
        backdrop = None if calibration else backdrop
        seconds_left = self._seconds_left(view, time.monotonic() if now is None else now)
        wanted = (view, calibration, seconds_left, self.window.size, self.look)
        if not self.window.take_over() and backdrop is self._backdrop and wanted == self._drawn:
            return False
        self._drawn, self._backdrop = wanted, backdrop
        self._paint(view, calibration, seconds_left)
        self.window.flip()
        return True

    def picture(self) -> Array:
        return self.window.picture()

    def _seconds_left(self, view: View, now: float) -> int | None:
        if not self.look.turn_seconds or view.turn_started is None or view.stage != "play":
            return None
        return math.ceil(self.look.turn_seconds - max(0.0, now - view.turn_started))

    def _paint(self, view: View, calibration: Calibration | None, seconds_left: int | None) -> None:
        screen, mirrored = self.window.surface, self.look.mirrored
        canvas = Canvas(screen, self.look.lane, calibration.light.white) if calibration else Canvas(screen)
        bounds, thickness = canvas.bounds, lane.thickness(view, canvas.unit, mirrored)
        strip = Rect(0, bounds.h - thickness, bounds.w, thickness)
        free = Rect(0, thickness * mirrored, bounds.w, bounds.h - thickness * (1 + mirrored))
        covered = [each.on_screen(strip) for each in (canvas, canvas.opposite)[: 1 + mirrored]]
        mapping = calibration.resized(view.camera_size, screen.get_size()) if calibration else self._fitted(view, free)
        projected = calibration is not None
        scene = Scene(view, canvas, strip, free, mirrored, projected, mapping, self._backdrop, seconds_left, covered)
        self.failures = {}
        for layer in LAYERS:
            name = layer.__name__.rpartition(".")[2]
            try:
                layer.draw(scene)
            except Exception as error:
                self.failures[name] = f"{type(error).__name__}: {error}"
                if (name, type(error)) not in self._logged:
                    self._logged.add((name, type(error)))
                    logging.getLogger(__name__).exception("the %s layer failed", name)
        if self.failures:
            words = word("display.failed", view.language, ", ".join(self.failures))
            sign = pill(text(words, 36 * canvas.unit, theme.NIGHT), theme.AMBER)
            scene.cover(sign, (free.centerx, free.bottom - sign.height))
        self._mapping, self.lanes = mapping, [(rect.x, rect.y, rect.w, rect.h) for rect in covered]

    def _fitted(self, view: View, area: Rect) -> Calibration | None:
        """From the camera's pixels to a monitor's, if there is a picture to show."""
        if self._backdrop is None:
            return None
        camera_size: Size = view.camera_size or (self._backdrop.shape[1], self._backdrop.shape[0])
        place = fit_into(camera_size, area)
        matrix = rescaling(camera_size, (max(1, place.w), max(1, place.h)))
        matrix[:2, 2] += place.topleft
        return Calibration(camera_size, self.window.size, as_matrix(matrix))
