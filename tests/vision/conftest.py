import numpy as np
import pytest

from vision.reader import Reader
from vision.reading import Viewpoint
from vision.render.maps import battle_map
from vision.render.pieces import die_sprite, mini_sprite, token_sprite


class Table:
    """A small map under a camera, with the truth about what was put on it."""

    def __init__(self, px_per_mm=4.0, size=(900, 600)):
        self.px_per_mm, self.die_px = px_per_mm, 22 * px_per_mm
        self.image = battle_map(3, *size, px_per_mm)
        self.camera = Viewpoint(size[0] / 2, size[1] / 2, 850 * px_per_mm)
        self.dice = []

    def lean(self, x, y):
        return (x - self.camera.x) / self.camera.height, (y - self.camera.y) / self.camera.height

    def die(self, kind, value, x, y, look=1, pose=1, **options):
        box = die_sprite(kind, value, look, pose, self.px_per_mm, self.lean(x, y), **options).paste(self.image, x, y)
        self.dice.append((kind, value, box))
        return box

    def mini(self, x, y, look=1):
        mini_sprite(look, self.px_per_mm, self.lean(x, y)).paste(self.image, x, y)

    def token(self, kind, x, y, look=1):
        return token_sprite(kind, look, self.px_per_mm, self.lean(x, y)).paste(self.image, x, y)

    def row(self, *faces):
        for number, ((kind, value), x) in enumerate(zip(faces, np.linspace(0.1, 0.9, len(faces)), strict=True)):
            self.die(kind, value, x * self.image.shape[1], self.image.shape[0] * (0.3 + 0.4 * (number % 2)), number)
        return self

    def read(self, reader, **options):
        return reader.read(self.image, self.die_px, self.camera, **options)

    def as_read(self, readings):
        """For each die put down, the reading at its place, or None."""
        return [next((r for r in readings if r.box.overlap(box) > 0.5), None) for _, _, box in self.dice]


@pytest.fixture
def new_table():
    return Table


@pytest.fixture(scope="session")
def reader():
    return Reader()
