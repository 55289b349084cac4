"""Alignment by hand: four handles, dragged over the camera's picture to the corners of the projection."""

import math
import time
from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Rect

from calibration.errors import CalibrationError
from calibration.geometry import corners_of
from calibration.model import Calibration
from calibration.spaces import Array, CameraPoint, Size
from hardware.camera import Camera
from kiosk.display import theme
from kiosk.display.align import Cancelled
from kiosk.display.canvas import Canvas
from kiosk.display.footer import key_hint
from kiosk.display.keys import intent_of
from kiosk.display.sprites import pill, row, squeezed, text
from kiosk.display.window import Mouse, Window, fit_into, scaled
from kiosk.model.intents import Cancel, Digit, Next, Quit
from kiosk.text import word

SETTLE_S = 1.2
_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_HINTS = (
    ("1–4", "display.corners.corner"),
    ("display.key.arrows", "display.do.move"),
    ("Enter", "display.corners.save"),
    ("R", "display.corners.retake"),
    ("Esc", "display.corners.cancel"),
)


@dataclass
class Handles:
    """In camera pixels, in the order of `Calibration.from_corners`."""

    points: list[CameraPoint]
    chosen: int = 0
    held: bool = False

    def drag(self, kind: str, to: CameraPoint) -> None:
        if kind == "down":
            self.chosen = min(range(4), key=lambda index: math.dist(self.points[index], to))
        self.held = kind == "down" or (self.held and kind == "move")
        if self.held:
            self.points[self.chosen] = to

    def nudge(self, dx: float, dy: float) -> None:
        x, y = self.points[self.chosen]
        self.points[self.chosen] = CameraPoint(x + dx, y + dy)


def align_by_hand(window: Window, camera: Camera, previous: Calibration | None, language: str) -> Calibration:
    photo = _photograph_corners(window, camera)
    size = (photo.shape[1], photo.shape[0])
    inset = [CameraPoint(x, y) for x, y in (0.1 * np.array(size) + 0.8 * corners_of(size)).tolist()]
    start = previous.resized(size, window.size) if previous else Calibration.from_corners(inset, size, window.size)
    handles, prompt = Handles(start.corners), "display.corners.drag"
    pygame.mouse.set_visible(True)
    pygame.key.set_repeat(300, 30)
    try:
        while True:
            place = _draw(window, photo, handles, word(prompt, language), language)
            keys, mouse = _wait_for_input(window)
            for move in mouse:
                scale = size[0] / place.w
                handles.drag(move.kind, CameraPoint((move.x - place.x) * scale, (move.y - place.y) * scale))
            for event in keys:
                intent = intent_of(event)
                if intent in (Cancel(), Quit()):
                    raise Cancelled
                if intent == Next():
                    try:
                        return start.with_corners(handles.points)
                    except CalibrationError:
                        prompt = "display.corners.crossed"
                elif isinstance(intent, Digit) and 1 <= intent.digit <= 4:
                    handles.chosen = intent.digit - 1
                elif event.key in _ARROWS:
                    step = size[0] / (100 if event.mod & pygame.KMOD_SHIFT else 1200)
                    handles.nudge(*(step * way for way in _ARROWS[event.key]))
                elif event.scancode == pygame.KSCAN_R:
                    photo = _photograph_corners(window, camera)
    finally:
        pygame.key.set_repeat()


def _photograph_corners(window: Window, camera: Camera) -> Array:
    """A still picture: a live one would show the handles themselves."""
    window.take_over()
    screen, unit = window.surface, Canvas(window.surface).unit
    screen.fill(theme.WHITE)
    for number, corner in enumerate(corners_of(window.size), 1):
        label = text(str(number), 150 * unit, theme.NIGHT)
        inwards = np.where(corner > 0, -1, 1) * 120 * unit
        screen.blit(label, label.get_rect(center=(corner + inwards).tolist()))
    window.flip()
    return camera.capture(after=time.monotonic() + SETTLE_S, timeout=10.0).image


def _wait_for_input(window: Window) -> tuple[list[pygame.Event], list[Mouse]]:
    while True:
        keys, mouse = window.key_events(), window.mouse_events()
        if keys or mouse:
            return keys, mouse
        pygame.time.wait(15)


def photo_place(screen_size: Size, photo_size: Size) -> Rect:
    """With a margin, for corners that lie outside the camera's view."""
    return fit_into(photo_size, Rect((0, 0), screen_size).scale_by(0.8))


def _draw(window: Window, photo: Array, handles: Handles, prompt: str, language: str) -> Rect:
    screen, unit = window.surface, Canvas(window.surface).unit
    place = photo_place(window.size, (photo.shape[1], photo.shape[0]))
    screen.fill(theme.NIGHT)
    screen.blit(scaled(photo, place.size), place)
    points = (np.array(handles.points) * place.w / photo.shape[1] + place.topleft).tolist()
    pygame.draw.lines(screen, theme.DEEP, True, points, max(1, round(3 * unit)))
    for index, (x, y) in enumerate(points):
        colour = theme.AMBER if index == handles.chosen else theme.ACTING
        pygame.draw.circle(screen, theme.NIGHT, (x, y), 29 * unit, max(1, round(4 * unit)))
        pygame.draw.circle(screen, colour, (x, y), 26 * unit, round((9 if index == handles.chosen else 4) * unit) or 1)
        label = pill(text(str(index + 1), 34 * unit, theme.NIGHT), colour)
        screen.blit(label, label.get_rect(midleft=(x + 32 * unit, y)))
    heading = squeezed(prompt, 38 * unit, theme.WHITE, 0.95 * screen.width)
    hints = row([key_hint(key, does, language, 1.2 * unit) for key, does in _HINTS], 30 * unit)
    screen.blit(heading, heading.get_rect(center=(screen.width / 2, 40 * unit)))
    screen.blit(hints, hints.get_rect(center=(screen.width / 2, screen.height - 40 * unit)))
    window.flip()
    return place
