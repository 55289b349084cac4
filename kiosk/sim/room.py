"""What the room does to the light from moment to moment: a flickering lamp, a second lamp, and people's shadows."""

import math

import cv2
import numpy as np

from kiosk.sim.world import HALF_HEIGHT, HALF_WIDTH, Place, World
from vision.reading import Array

MM_PER_CELL = 2
ONE = 100
"""The level in a picture of gains that changes nothing."""
_SHAPE = (round(2 * HALF_HEIGHT / MM_PER_CELL), round(2 * HALF_WIDTH / MM_PER_CELL))
_BANDS, _FLICKER, _BAND_HZ = 3.6, 0.25, 1.7
_LAMP_TINT = np.array([0.6, 0.9, 1.2], np.float32)


def room_light(world: World) -> float:
    """The room's steady part of the light under projected white."""
    return 0.15 if "dim" in world.hardships else 0.35 if world.hardships else 0.1


def gains(world: World, now: float, thrown: Array, exposure: float) -> Array | None:
    """By how much each cell is brighter than in the steady light, of which `thrown` is the projector's part."""
    hardships, steady = world.hardships, room_light(world)
    reaching = [(hand.shoulder, hand.at(now)) for hand in world.hands if math.dist(hand.at(now), hand.shoulder) > 1]
    shadows = reaching if "shadows" in hardships else []
    if not (shadows or world.lamp or "flicker" in hardships or exposure != 1):
        return None
    room = np.full(_SHAPE, steady, np.float32)
    if "flicker" in hardships:
        room *= (
            1
            + _FLICKER * np.sin(math.tau * (np.linspace(0, _BANDS, _SHAPE[0], dtype="f") + _BAND_HZ * now % 1))[:, None]
        )
    projector = thrown
    if shadows:
        room *= 0.5 + 0.5 * cv2.blur(_lit(shadows, (35, -25), 110), (21, 21))
        projector = cv2.multiply(thrown, cv2.merge([_lit(shadows, (12, 16), 55)] * 3))
    light = cv2.add(cv2.merge([room] * 3), projector)
    if world.lamp:
        fall = np.linspace(0.1, 0.6, _SHAPE[0], dtype="f")[:, None] * np.linspace(1, 0.6, _SHAPE[1], dtype="f")
        light += cv2.merge([fall * steady * tint for tint in _LAMP_TINT])
    return cv2.convertScaleAbs(cv2.sqrt(cv2.divide(light, thrown + np.float32(steady))), alpha=ONE * exposure)


def _lit(arms: list[tuple[Place, Place]], offset: tuple[float, float], width_mm: float) -> Array:
    lit = np.ones(_SHAPE, np.float32)
    for arm in arms:
        start, end = (
            ((np.array(at) + offset + (HALF_WIDTH, HALF_HEIGHT)) / MM_PER_CELL).astype(int).tolist() for at in arm
        )
        cv2.line(lit, start, end, [0], round(width_mm / MM_PER_CELL))
    return lit
