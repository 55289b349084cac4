"""The layer of marks on the map: a ring round each die, and the outlines of the ignored zones."""

import numpy as np
import pygame

from calibration.model import Calibration
from kiosk.display import theme
from kiosk.display.rings import Style, ring
from kiosk.display.scene import Scene
from kiosk.display.sprites import pill, text
from kiosk.model.view import Mark, Role
from kiosk.text import word

_STYLES: dict[Role, Style] = {
    "proposed": "sure", "waiting": "waiting", "next": "next", "acting": "acting", "ignored": "ignored"
}  # fmt: skip


def draw(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    if scene.mapping and not scene.view.calm:
        _draw_zones(scene, scene.mapping)
    for mark, patch, _ in sorted(scene.dice, key=lambda spot: spot.mark.role != "acting"):
        style = style_of(mark)
        if style and not (view.track.veiled and style in ("waiting", "next")):
            canvas.centre(ring(style, patch.radius, canvas.unit, scene.busy), (patch.x, patch.y))
    for mark, patch, _ in scene.dice:
        if mark.id == view.selected:
            canvas.centre(ring("selected", patch.radius, canvas.unit, scene.busy), (patch.x, patch.y))


def style_of(mark: Mark) -> Style | None:
    return "doubtful" if mark.doubt and mark.role not in ("ignored", "acting") else _STYLES.get(mark.role)


def _draw_zones(scene: Scene, mapping: Calibration) -> None:
    """Outlines only: the light inside stays as it is."""
    canvas, unit = scene.canvas, scene.canvas.unit
    for x, y, w, h in scene.view.zones:
        outline = np.clip(mapping.project(np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h]])), -2e4, 2e4)
        pygame.draw.lines(canvas.screen, canvas.dimmed(theme.RULE), True, outline.tolist(), max(1, round(3 * unit)))
        label = pill(text(word("display.ignored-zone", scene.view.language), 24 * unit, theme.WHITE), theme.NIGHT)
        corners = sorted((canvas.from_screen(*corner) for corner in outline), key=lambda corner: corner[1])
        canvas.centre(label, np.mean(corners[:2], axis=0).tolist())
