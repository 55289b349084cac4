"""The layer of the projected map, with its templates' sizes, the keys' cursor and the line for the ruler."""

import numpy as np
import pygame

from calibration.spaces import Array
from kiosk.display import theme
from kiosk.display.layout import NAME
from kiosk.display.scene import Scene
from kiosk.display.sprites import pill, text
from kiosk.display.window import surface_of
from kiosk.maps.ruler import line_on
from kiosk.text import word

_USUAL_MASKS = (0xFF0000, 0xFF00, 0xFF, 0)


def draw(scene: Scene) -> None:
    view, canvas = scene.view, scene.canvas
    if view.map.frame and view.calm in (None, "map"):
        area = canvas.screen.get_rect() if view.calm else canvas.on_screen(scene.play_area)
        _copy(view.map.frame.pixels, canvas.screen, area)
        for place, feet in view.map.frame.labels:
            if area.collidepoint(place):
                _label(scene, word("map.feet", view.language, feet), canvas.from_screen(*place))
    if view.map.cursor:
        for colour, width in ((theme.NIGHT, 12), (theme.AMBER, 6)):
            pygame.draw.lines(canvas.screen, canvas.dimmed(colour), True, view.map.cursor, round(width * canvas.unit))
    if view.map.asking == "ruler":
        _draw_ruler_line(scene)


def _copy(pixels: Array, screen: pygame.Surface, area: pygame.Rect) -> None:
    area = area.clip(0, 0, pixels.shape[1], pixels.shape[0])  # the window may have just been resized
    part = np.s_[area.top : area.bottom, area.left : area.right]
    if screen.get_bitsize() == 32 and screen.get_masks() == _USUAL_MASKS:  # four times as quick as a blit
        pygame.surfarray.pixels2d(screen).T[part] = pixels.view(np.uint32)[..., 0][part]
    else:
        screen.blit(surface_of(pixels[part][..., :3]), area)


def _label(scene: Scene, words: str, at: tuple[float, float]) -> None:
    scene.canvas.centre(pill(text(words, NAME * scene.text_unit, theme.WHITE), theme.NIGHT), at)


def _draw_ruler_line(scene: Scene) -> None:
    """A dark bar on white, whose ends are sharp."""
    canvas, unit = scene.canvas, scene.canvas.unit
    (left, y), (right, _) = line_on(canvas.screen.get_size()).round().tolist()
    bar = pygame.Rect(left, y - 10 * unit, right - left, 20 * unit)
    canvas.screen.fill(canvas.dimmed(theme.WHITE), bar.inflate(120 * unit, 120 * unit))
    canvas.screen.fill("black", bar)
