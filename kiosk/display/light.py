"""The bottom layer: even white light on the table or, on a plain monitor, the camera's picture."""

from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.cells import line_of
from kiosk.display.scene import Scene
from kiosk.display.sprites import squeezed
from kiosk.display.window import fit_into, scaled
from kiosk.model.view import View
from kiosk.text import say, word


def draw(scene: Scene) -> None:
    canvas, area = scene.canvas, scene.canvas.on_screen(scene.play_area)
    if scene.view.calm == "black":
        canvas.screen.fill("black")
        return
    canvas.screen.fill((canvas.white,) * 3 if scene.projected else theme.FAINT, None if scene.view.calm else area)
    if scene.backdrop is not None and scene.mapping:
        place = fit_into(scene.mapping.camera_size, area)
        canvas.screen.blit(scaled(scene.backdrop, place.size), place)
    elif not (scene.projected or scene.view.calm or scene.view.sign):
        _draw_poster(canvas.screen, area, scene.view, canvas.unit)


def _draw_poster(screen: Surface, area: Rect, view: View, unit: float) -> None:
    """With no camera's picture to show, the monitor says in large letters whose turn it is."""
    track, language = view.track, view.language
    if track.now:
        heading = word(f"display.{track.unit}", language, track.now)
        detail = ", ".join(line_of(entry, view).name for entry in track.acting)
    else:
        heading, detail = (
            word("display.round", language, track.round + (view.stage == "counters")),
            say(view.prompt, language),
        )
    lines = ((heading, 170, theme.ACTING if track.now else theme.WHITE, -60), (detail, 64, theme.WHITE, 90))
    for words, size, colour, drop in lines:
        picture = squeezed(words, size * unit, colour, 0.94 * area.w)
        screen.blit(picture, picture.get_rect(center=(area.centerx, area.centery + drop * unit)))
