"""Puts a view on the screen: projected on the table, or on a plain monitor over the camera's picture."""

import math
import time
from dataclasses import replace

import pygame
from pygame import Rect

from calibration.geometry import as_matrix, rescaling
from calibration.model import Calibration
from calibration.spaces import Array, ProjectorPoint, Size
from kiosk.display import lane, marks, panels, theme
from kiosk.display.keys import intent_of
from kiosk.display.look import Look
from kiosk.display.seat import Seat
from kiosk.display.window import Window, fit_into, scaled
from kiosk.model.intents import Click, Intent
from kiosk.model.view import View


class Display:
    """For one thread only, and the main one if the window is real."""

    def __init__(self, window: Window, look: Look | None = None) -> None:
        self.window, self.look = window, look or Look()
        self.lanes: list[tuple[int, int, int, int]] = []
        """Where the last picture has its lanes and any panel over the map, in pixels of the screen."""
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
        screen = self.window.surface
        seat = Seat(screen, self.look.lane, calibration.light.white) if calibration else Seat(screen)
        mirrored = self.look.mirrored and calibration is not None
        bounds, thickness = seat.bounds, lane.thickness(view, seat.unit, mirrored)
        strip = Rect(0, bounds.h - thickness, bounds.w, thickness)
        free = Rect(0, thickness * mirrored, bounds.w, bounds.h - thickness * (1 + mirrored))
        seats = [seat, seat.opposite] if mirrored else [seat]
        lanes = [each.on_screen(strip) for each in seats]

        if calibration:
            self._mapping = calibration.resized(view.camera_size, screen.get_size())
            screen.fill((seat.white,) * 3, seat.on_screen(free))
        else:
            self._mapping = self._paint_monitor(view, seat, free)
        if self._mapping:
            marks.draw_zones(view, seat, self._mapping)
        painted = seat.paint(strip, lambda surface: lane.draw_lane(surface, view, seat.unit, seconds_left))
        if mirrored:
            screen.blit(pygame.transform.flip(painted, True, True), lanes[1])
        spots = marks.place(view, seat, self._mapping) if self._mapping else []
        marks.draw_marks(view, seat, spots, free, mirrored)
        if calibration:
            marks.draw_patches(seat, spots, lanes)
        if panel := panels.panel_of(view, free.size, seat.unit):
            seat.centre(panel, free.center)
            lanes.append(seat.on_screen(panel.get_rect(center=free.center)))
        self.lanes = [(rect.x, rect.y, rect.w, rect.h) for rect in lanes]

    def _paint_monitor(self, view: View, seat: Seat, free: Rect) -> Calibration | None:
        """Gives the way from the camera's pixels to the screen's, if there is a picture."""
        seat.screen.fill(theme.FAINT, free)
        if self._backdrop is None:
            panels.draw_poster(seat.screen, free, view, seat.unit)
            return None
        camera_size: Size = view.camera_size or (self._backdrop.shape[1], self._backdrop.shape[0])
        place = fit_into(camera_size, free)
        seat.screen.blit(scaled(self._backdrop, place.size), place)
        matrix = rescaling(camera_size, (max(1, place.w), max(1, place.h)))
        matrix[:2, 2] += place.topleft
        return Calibration(camera_size, seat.screen.get_size(), as_matrix(matrix))
