"""The story's minis, seen from above, each with its weapon in plain sight."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from kiosk.sim.story.ink import Colour, Pen, bar, colour, oval, shaded
from vision.reading import Array
from vision.render.sprite import Shadow, Sprite

_FINER, _REACH = 4, 1.6
_STEEL, _WOOD, _SKIN, _FLAME = map(colour, ("ffffff", "c08850", "ffd4ac", "ff9a2e"))


@dataclass(frozen=True)
class Figure:
    clothes: str
    head: str
    weapon: Literal["dagger", "sword", "maul", "staff", "club", "gun", "claws"]
    monster: bool = False
    radius_mm: float = 13.0

    @property
    def sleeve(self) -> tuple[int, int, int]:
        """Its player wears the same colour."""
        blue, green, red, _ = map(round, shaded(colour(self.clothes), 0.8))
        return blue, green, red

    def draw(self, px_per_mm: float) -> Sprite:
        """Heroes face right and monsters left. The drawing's unit is the base's radius."""
        radius = self.radius_mm * px_per_mm
        half = round(_REACH * radius)
        pen = Pen(np.zeros((2 * half * _FINER, 2 * half * _FINER, 4), np.uint8), radius * _FINER, _FINER + 1)
        facing = np.array([[-0.97, -0.24], [0.24, -0.97]]) * (1 if self.monster else -1)
        for outline, paint in _parts(self):
            pen.solid(outline @ facing + half / radius, paint)
        small = cv2.resize(pen.image, (2 * half, 2 * half), interpolation=cv2.INTER_AREA)
        base, clear = oval((0, 0), radius), cv2.merge([255 - small[..., 3]] * 3)
        return Sprite(
            small[..., :3].copy(), clear, (-half, -half), base, (Shadow(base + radius / 8, 0.45, radius / 9),)
        )


def _parts(figure: Figure) -> list[tuple[Array, Colour]]:
    """From the bottom up, facing along x."""
    clothes, head = colour(figure.clothes), colour(figure.head)
    skin = head if figure.monster else _SKIN
    ears = [(bar((0, side * 0.15), (-0.28, side * 0.58), 0.3, tip=0.1), head) for side in (-1, 1) if figure.monster]
    return [
        (oval((0, 0), 1), colour("ff4a3c" if figure.monster else "4a90ff")),
        (oval((0, 0), 0.86), colour("d8d2c4")),
        (oval((-0.3, 0), 0.42, 0.56), shaded(clothes, 0.8)),
        *((bar((-0.05, side * 0.5), (0.5, side * 0.46), 0.28, tip=0.8), clothes) for side in (-1, 1)),
        *_weapon(figure.weapon),
        *((oval((0.52, side * 0.46), 0.14), skin) for side in (-1, 1)),
        (oval((-0.08, 0), 0.32, 0.68), clothes),
        *ears,
        (oval((0.24, 0), 0.42 if figure.weapon == "claws" else 0.19, 0.17), skin),
        (oval((0.02, 0), 0.3), head),
    ]


def _weapon(weapon: str) -> list[tuple[Array, Colour]]:
    match weapon:
        case "dagger" | "sword":
            point = (1.25, 0.3) if weapon == "dagger" else (1.5, 0.1)
            return [(bar((0.6, 0.45), point, 0.22, tip=0.1), _STEEL), (bar((0.64, 0.24), (0.7, 0.64), 0.11), _WOOD)]
        case "maul":
            return [(bar((0.5, -0.75), (0.54, 0.9), 0.14), _WOOD), (bar((0.08, 1), (1, 1), 0.52), shaded(_STEEL, 0.85))]
        case "staff":
            return [(bar((-0.7, 0.75), (1.1, 0.33), 0.13), _WOOD), (oval((1.15, 0.32), 0.25), _FLAME)]
        case "club":
            return [(bar((0.35, 0.5), (1.3, 0.15), 0.16, tip=2.8), _WOOD)]
        case "gun":
            return [(bar((0.2, 0.42), (1.45, 0.2), 0.15), _STEEL), (bar((0.1, 0.44), (0.85, 0.31), 0.24), _WOOD)]
    return [
        (bar((0.55, side * 0.46), (1.05, side * 0.46 + spread), 0.13, tip=0.1), _STEEL)
        for side in (-1, 1)
        for spread in (-0.2, 0, 0.2)
    ]
