"""The screen, or a stand-in for it in memory, and the keys and mouse that belong to it."""

import os
import sys
import time
from typing import Literal, NamedTuple, Self

import cv2
import numpy as np
import pygame

from calibration.spaces import Array, Size
from kiosk.display.modes import frame_rate, open_in_best_mode
from kiosk.errors import KioskError
from kiosk.text import Text

DEFAULT_SIZE = (1280, 720)
NO_SCREEN = (
    "no screen to draw on: plug in the projector or a monitor; with no desktop, "
    "the user must be in the groups video and render, and no other program may hold the screen"
)
POINTER_SECONDS = 5.0
"""How long the pointer stays on a full screen after the mouse was last used."""
_LEAST_MOTIONS = 4
"""SDL sends a motion of its own on going full screen. A hand on the mouse sends dozens."""
_UNSEEN_DRIVERS = {"dummy", "offscreen", "evdev"}
_MOUSE_KINDS: dict[int, Literal["down", "move", "up"]] = {
    pygame.MOUSEBUTTONDOWN: "down",
    pygame.MOUSEMOTION: "move",
    pygame.MOUSEBUTTONUP: "up",
}


class Mouse(NamedTuple):
    """In pixels of the picture last given to `Window.show`, or else of the window."""

    kind: Literal["down", "move", "up"]
    x: float
    y: float
    button: int = 0


def has_screen() -> bool:
    """Whether a person could see a window."""
    try:
        return _start_video() not in _UNSEEN_DRIVERS
    except pygame.error:
        return False


def has_desktop() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _start_video() -> str:
    if not has_desktop():
        os.environ.setdefault("SDL_VIDEODRIVER", "kmsdrm")  # or SDL may silently draw off screen
    if os.environ.get("SDL_VIDEODRIVER", "").lower() == "kmsdrm":
        os.environ.setdefault("SDL_RENDER_VSYNC", "1")  # without it, page flips fail and garble a Pi's picture
    os.environ.setdefault("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0")  # the GM may use the laptop's own screen
    pygame.display.init()
    return pygame.display.get_driver()


def surface_of(image: Array) -> pygame.Surface:
    """A BGR or grey picture, in the layout that blits fastest."""
    pixels = cv2.cvtColor(image, cv2.COLOR_GRAY2BGRA if image.ndim == 2 else cv2.COLOR_BGR2BGRA)
    surface = pygame.image.frombuffer(pixels.data, (image.shape[1], image.shape[0]), "BGRA")
    surface.set_alpha(None)
    return surface


def fit_into(size: Size, area: pygame.Rect) -> pygame.Rect:
    """The largest rectangle of that shape in the middle of the area."""
    return pygame.Rect((0, 0), size).fit(area)


def scaled(image: Array, size: Size) -> pygame.Surface:
    """A picture at another size: halved by averaging while it can be, which is quick, and then interpolated."""
    size = (max(1, size[0]), max(1, size[1]))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return surface_of(image if image.shape[1::-1] == size else cv2.resize(image, size))


class Window:
    """For the main thread only. A dummy video driver is accepted where SDL_VIDEODRIVER asks for it by name."""

    def __init__(self, size: Size | None = None, fullscreen: bool = False, *, in_memory: bool = False) -> None:
        self._memory = pygame.Surface(size or DEFAULT_SIZE, depth=32) if in_memory else None
        self._keys: list[pygame.Event] = []
        self._mouse: list[Mouse] = []
        self._shown: tuple[Size, pygame.Rect] | None = None
        self._painted_over = False
        self._hides_pointer, self._motions, self._mouse_used_at = False, 0, 0.0
        self.problem: Text | None = None
        """Why nobody can see the picture just now."""
        if not in_memory:
            self._open(size or DEFAULT_SIZE, fullscreen)

    @classmethod
    def offscreen(cls, size: Size) -> "Window":
        return cls(size, in_memory=True)

    def _open(self, size: Size, fullscreen: bool) -> None:
        try:
            driver = _start_video()
            if driver in _UNSEEN_DRIVERS and driver != os.environ.get("SDL_VIDEODRIVER"):
                raise KioskError(NO_SCREEN)
            pygame.display.set_caption("phasetrack")
            if fullscreen or driver.lower() == "kmsdrm":
                screens = pygame.display.get_desktop_sizes()  # on a laptop, the projector comes last
                if driver.lower() == "kmsdrm":
                    open_in_best_mode(len(screens) - 1)
                else:
                    pygame.display.set_mode(screens[-1], pygame.FULLSCREEN, display=len(screens) - 1)
                self._hides_pointer, self._motions = True, 0
                pygame.mouse.set_visible(False)
            else:
                pygame.display.set_mode(size, pygame.RESIZABLE)
        except pygame.error as error:
            raise KioskError(f"{NO_SCREEN} ({error})") from error

    @property
    def surface(self) -> pygame.Surface:
        surface = self._memory or pygame.display.get_surface()
        if surface is None:
            raise KioskError("the window is closed")
        return surface

    @property
    def size(self) -> Size:
        return self.surface.get_size()

    @property
    def hz(self) -> int:
        """The screen's refresh rate, which is taken to be the usual one where it is unknown."""
        return frame_rate(pygame.display.get_current_refresh_rate() if self._memory is None else 0)

    def flip(self) -> None:
        """Puts `surface` on the screen."""
        if self._memory is None:
            pygame.display.flip()

    def show(self, image: Array) -> None:
        """Fills the window with a picture, keeping its shape."""
        size = (image.shape[1], image.shape[0])
        place = fit_into(size, self.surface.get_rect())
        self._shown, self._painted_over = (size, place), True
        if place.size != self.size:
            self.surface.fill("black")
        self.surface.blit(scaled(image, place.size), place)
        self.flip()

    def picture(self) -> Array:
        """A BGR copy of what is on show."""
        surface = self.surface
        width, height = surface.get_size()
        if surface.get_bitsize() != 32 or surface.get_masks()[:3] != (0xFF0000, 0xFF00, 0xFF):
            return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1)[..., ::-1])
        rows = np.frombuffer(surface.get_buffer(), np.uint8).reshape(height, -1, 4)  # type: ignore[call-overload]
        return np.asarray(cv2.cvtColor(rows[:, :width], cv2.COLOR_BGRA2BGR))

    def key_events(self) -> list[pygame.Event]:
        """Key presses, and the request to close, since the last call."""
        self._pump()
        events, self._keys = self._keys, []
        return events

    def mouse_events(self) -> list[Mouse]:
        self._pump()
        events, self._mouse = self._mouse, []
        return events

    def _pump(self) -> None:
        if self._memory is not None:
            return
        for event in pygame.event.get():
            if event.type in (pygame.KEYDOWN, pygame.QUIT):
                self._keys.append(event)
            elif event.type in _MOUSE_KINDS:
                self._motions += 1 if event.type == pygame.MOUSEMOTION else _LEAST_MOTIONS
                self._mouse_used_at = time.monotonic()
                mouse = Mouse(_MOUSE_KINDS[event.type], *self._in_picture(*event.pos), getattr(event, "button", 0))
                self._mouse = [*self._mouse[-255:], mouse]
            elif event.type == pygame.WINDOWEXPOSED:
                self.flip()
        if self._hides_pointer:
            self._show_pointer_while_used()

    def _show_pointer_while_used(self) -> None:
        if time.monotonic() - self._mouse_used_at > POINTER_SECONDS:
            self._motions = 0
        if (in_use := self._motions >= _LEAST_MOTIONS) != pygame.mouse.get_visible():
            pygame.mouse.set_visible(in_use)

    def _in_picture(self, x: float, y: float) -> tuple[float, float]:
        if self._shown is None:
            return x, y
        (width, height), place = self._shown
        return (x - place.x) * width / place.w, (y - place.y) * height / place.h

    def take_over(self) -> bool:
        """For whoever paints `surface` directly. Says whether their picture was lost since the last call."""
        lost, self._painted_over, self._shown = self._painted_over, False, None
        return lost

    def close(self) -> None:
        if self._memory is None:
            pygame.display.quit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
