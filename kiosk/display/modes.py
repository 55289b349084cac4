"""Chooses the display's mode where there is no desktop to do so. A projector may prefer 4K, or 30 or 50 Hz."""

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

import pygame

WANTED_HZ = 60
LARGEST = (1920, 1200)
"""More pixels cost a Pi time, and show nothing more on a map."""
LEAST_HEIGHT = 720
_EXCLUSIVE_FULLSCREEN = 1


class Mode(NamedTuple):
    width: int
    height: int
    hz: int
    """0 if it is unknown."""


class _SdlMode(ctypes.Structure):
    _fields_ = (
        ("format", ctypes.c_uint32),
        ("w", ctypes.c_int),
        ("h", ctypes.c_int),
        ("refresh_rate", ctypes.c_int),
        ("driverdata", ctypes.c_void_p),
    )


def is_wanted_rate(hz: int) -> bool:
    return hz in (0, WANTED_HZ - 1, WANTED_HZ)  # 59.94 is reported as either


def frame_rate(hz: int) -> int:
    """The rate to expose for, given the one that the screen reports."""
    return WANTED_HZ if is_wanted_rate(hz) else hz


def best_mode(preferred: Mode, offered: Sequence[Mode]) -> Mode:
    """The largest mode at 60 Hz that has the preferred one's shape and is not too large, or the nearest to that."""

    def merits(mode: Mode) -> tuple[object, ...]:
        return (
            mode.height >= min(LEAST_HEIGHT, preferred.height),
            mode.width <= min(LARGEST[0], preferred.width) and mode.height <= min(LARGEST[1], preferred.height),
            is_wanted_rate(mode.hz),
            abs(mode.width / mode.height - preferred.width / preferred.height) < 0.02,
            mode.width * mode.height,
            -abs(mode.hz - WANTED_HZ),
        )

    return max([preferred, *offered], key=merits)


def open_in_best_mode(display: int) -> None:
    """pygame can neither list nor set refresh rates, so this calls the SDL that pygame has loaded."""
    sdl = ctypes.CDLL(pygame.base.__file__)
    offered: dict[Mode, _SdlMode] = {}
    for index in range(sdl.SDL_GetNumDisplayModes(display)):
        if sdl.SDL_GetDisplayMode(display, index, ctypes.byref(found := _SdlMode())) == 0:
            offered[Mode(found.w, found.h, found.refresh_rate)] = found
    preferred = Mode(*pygame.display.get_desktop_sizes()[display], pygame.display.get_desktop_refresh_rates()[display])
    best = best_mode(preferred, list(offered))
    pygame.display.set_mode((best.width, best.height), pygame.FULLSCREEN, display=display)
    sdl.SDL_GetKeyboardFocus.restype = ctypes.c_void_p
    if best != preferred and (window := ctypes.c_void_p(sdl.SDL_GetKeyboardFocus())):
        sdl.SDL_SetWindowDisplayMode(window, ctypes.byref(offered[best]))
        sdl.SDL_SetWindowFullscreen(window, _EXCLUSIVE_FULLSCREEN)
        pygame.event.pump()
