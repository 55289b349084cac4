"""Records a story as an animated GIF or WebP, on simulated time."""

import io
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from kiosk.sim.simulation import Autoplay
from kiosk.sim.story.captions import captions_of, with_captions
from kiosk.sim.story.director import Director
from vision.reading import Array

FORMATS = (".gif", ".webp")
WIDTH = 880
_NOISE = 12
"""A pixel that changes by no more than this keeps its old value, so the camera's noise does not fill the file."""


def record(table: Autoplay, story: Director, suffix: str) -> bytes:
    pictures: list[Image.Image] = []
    milliseconds: list[int] = []
    for picture, seconds in _frames(table, story):
        if picture is not None:
            pictures.append(Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))
            milliseconds.append(0)
        milliseconds[-1] += round(1000 * seconds)
    if suffix == ".gif":
        palette = Image.fromarray(
            np.vstack([np.asarray(one) for one in pictures[:: 1 + len(pictures) // 12]])
        ).quantize(255)
        pictures = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]
    file = io.BytesIO()
    pictures[0].save(
        file, suffix[1:], save_all=True, append_images=pictures[1:], duration=milliseconds, loop=0, quality=75, kmax=0
    )
    return file.getvalue()


def _frames(table: Autoplay, story: Director) -> Iterator[tuple[Array | None, float]]:
    """Each picture, or None if it is as the last, with how long it stays."""
    shown: Array | None = None
    scene: object = None
    table.wait(0.5)  # for the first projection to reach the table
    while story.playing:
        caption, started, picture = captions_of(story)[0], table.now, None
        if scene != (scene := (table.camera.scene_key(), caption)):
            whole = with_captions(table.camera.capture().image, caption)
            picture = cv2.resize(whole, (WIDTH, WIDTH * whole.shape[0] // whole.shape[1]), interpolation=cv2.INTER_AREA)
            if shown is not None:
                changed = cv2.dilate((cv2.absdiff(picture, shown).max(axis=2) > _NOISE).view(np.uint8), np.ones((5, 5)))
                picture = cv2.copyTo(picture, changed, shown.copy())
            shown = picture
        table.step()
        yield picture, table.now - started
