"""The layer of steady white on each die, over whatever the other layers put there. A die that glares gets black."""

import pygame

from kiosk.display.scene import Scene


def draw(scene: Scene) -> None:
    canvas = scene.canvas
    for mark, patch, _ in sorted(scene.dice, key=lambda spot: spot.mark.dark) if scene.projected else ():
        square = canvas.on_screen(patch.square())
        in_lane = any(lane.collidepoint(square.center) for lane in scene.covered)
        if not (in_lane and mark.role in ("ignored", "other")):
            pygame.draw.circle(canvas.screen, (0 if mark.dark else canvas.white,) * 3, square.center, patch.radius - 1)
