"""What every layer is given to draw one picture."""

from dataclasses import dataclass

from pygame import Rect, Surface

from calibration.model import Calibration
from calibration.spaces import Array
from kiosk.display.canvas import Canvas
from kiosk.model.view import View


@dataclass(frozen=True)
class Scene:
    view: View
    """Always the players' view."""
    canvas: Canvas
    lane: Rect
    play_area: Rect
    """What no lane covers. Like `lane`, it is in the canvas's turned coordinates."""
    mirrored: bool
    projected: bool
    """False on a plain monitor."""
    mapping: Calibration | None
    """Camera pixels to the screen's. None on a monitor with no camera."""
    backdrop: Array | None
    seconds_left: int | None
    covered: list[Rect]
    """The lanes and panels, in pixels of the screen."""

    def cover(self, panel: Surface, centre: tuple[int, int]) -> None:
        self.canvas.centre(panel, centre)
        self.covered.append(self.canvas.on_screen(panel.get_rect(center=centre)))
