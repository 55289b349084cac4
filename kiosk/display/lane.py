"""The lane's layer: whose turn it is, the track, and what is worth knowing. Nothing in it ever covers the map."""

from dataclasses import replace

from pygame import Rect, Surface

from kiosk.display import barrel, footer, lists, theme
from kiosk.display.cells import PHASES, cells_of
from kiosk.display.compensation import yellow_on_blue
from kiosk.display.headline import draw_headline
from kiosk.display.large_lane import draw_large, draw_large_menu
from kiosk.display.layout import FOOTER, HEADLINE, NAME
from kiosk.display.scene import Scene
from kiosk.display.sprites import pill, row, text
from kiosk.display.track import draw_cells
from kiosk.text import word

MARGIN = 8
INITIATIVE_CELLS = 8


def draw(scene: Scene) -> None:
    view = scene.view
    if view.calm and not (view.menu or view.typed or view.asking or view.show_help or view.show_crib):
        _draw_notices(scene)
        return
    _draw_facing(scene)
    if scene.mirrored:
        _draw_facing(replace(scene, canvas=scene.canvas.opposite))


def _draw_notices(scene: Scene) -> None:
    """Between fights they stand alone, at the lane's edge."""
    unit, notes = 1.2 * scene.text_unit, list(footer.notices(scene.view))
    if notes:
        line = row(footer.note_pictures(notes, 0.95 * scene.lane.w, unit, scene.view.language), 16 * unit)
        scene.cover(
            pill(line, theme.NIGHT, None, 40 * unit), (scene.lane.centerx, scene.lane.bottom - round(28 * unit))
        )


def _draw_facing(scene: Scene) -> None:
    canvas, light = scene.canvas, list[Rect]()

    def paint(lane: Surface) -> None:
        light.extend(_paint(lane, scene))
        if scene.busy and not scene.view.show_help:  # its colours tell the devices apart
            yellow_on_blue(lane)

    canvas.paint(scene.lane, paint)
    scene.covered.append(canvas.on_screen(scene.lane))
    if scene.surface:
        light = [rect.move(scene.lane.topleft).clip(scene.lane) for rect in light]
        kept = [canvas.screen.subsurface(canvas.on_screen(rect)).copy() for rect in light]
        scene.even_out(scene.lane, light_ground=False)
        for rect, picture in zip(light, kept, strict=True):
            canvas.screen.blit(picture, canvas.on_screen(rect))
            scene.even_out(rect, light_ground=True)


def _paint(lane: Surface, scene: Scene) -> list[Rect]:
    """Gives the parts that have a light ground."""
    view, unit = scene.view, scene.text_unit
    lane.fill(theme.NIGHT)
    if view.show_help:
        lane.blit(lists.help_picture(lane.size, view.language))
        return []
    inside = lane.get_rect().inflate(-2 * MARGIN * unit, 0)
    crib = bool(view.show_crib and view.track.crib)
    if scene.busy and view.menu:
        return draw_large_menu(lane, inside, scene, view.menu)
    if scene.busy and not (crib or view.calm):
        return draw_large(lane, inside, scene)
    top = Rect(inside.x, 0, inside.w, HEADLINE * unit)
    bottom = Rect(inside.x, inside.bottom - FOOTER * unit, inside.w, FOOTER * unit)
    body = Rect(top.bottomleft, (inside.w, bottom.y - top.bottom))
    cells = [] if view.calm else cells_of(view)
    asides = [cell for cell in cells if cell.when == "aside"]
    notes = [
        *footer.messages(view),
        *([] if view.menu or view.calm else [*footer.listed(asides), *footer.remarks(view)]),
    ]
    footer.draw_footer(lane, bottom, view, notes, unit, hints=True)
    light = draw_headline(lane, top, scene)
    if view.menu:
        light += lists.draw_menu(lane, body, view.menu, view.language, unit)
    elif crib:
        lists.draw_crib(lane, body, view, unit)
    elif view.calm:
        pass  # the last fight's track is of no interest
    elif view.track.barrel and view.stage != "counters":
        barrel.draw_barrel(lane, body, view.track.barrel, view, unit)
    elif placed := [cell for cell in cells if cell.when != "aside"]:
        light += draw_cells(lane, body, placed, unit, len(PHASES) if view.track.unit == "phase" else INITIATIVE_CELLS)
    elif view.track.summary:
        barrel.draw_summary(lane, body, view.track.summary, view.language, unit)
    elif view.track.veiled:
        note = text(word("display.veiled", view.language), NAME * unit, theme.QUIET, body.w)
        lane.blit(note, note.get_rect(center=body.center))
    return light
