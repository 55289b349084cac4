"""The strip above the demo's picture: the story's caption, and under it what the viewer can do."""

from functools import lru_cache

import numpy as np
import pygame

from kiosk.display.sprites import squeezed
from kiosk.sim.story.director import Director
from kiosk.text import Text, say
from vision.reading import Array

HEIGHT, SIZE = 120, 46
_GROUND, _CAPTION, _HINT = (22, 24, 30), (255, 244, 214), (168, 176, 190)


def captions_of(story: Director) -> tuple[str, str]:
    caption, hint = story.caption or Text("plain", ("",)), Text("story.take_over" if story.playing else "notice.demo")
    return say(caption, story.view.language), say(hint, story.view.language)


def with_captions(picture: Array, caption: str, hint: str = "") -> Array:
    return np.vstack([_strip(caption, hint, picture.shape[1]), picture])


@lru_cache(maxsize=2)
def _strip(caption: str, hint: str, width: int) -> Array:
    strip = pygame.Surface((width, HEIGHT))
    strip.fill(_GROUND)
    for words, size, paint, down in ((caption, SIZE, _CAPTION, 0.35 if hint else 0.5), (hint, 25, _HINT, 0.8)):
        if words:
            large = squeezed(words, 3 * size, paint, 3 * (width - 60))  # small letters are spaced unevenly
            line = pygame.transform.smoothscale_by(large, 1 / 3)
            strip.blit(line, line.get_rect(center=(width / 2, down * HEIGHT)))
    return np.ascontiguousarray(pygame.surfarray.array3d(strip).swapaxes(0, 1)[..., ::-1])
