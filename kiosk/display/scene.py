"""What every layer is given to draw one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pygame import Rect, Surface

from calibration.model import Calibration
from calibration.spaces import Array
from kiosk.display.canvas import Canvas
from kiosk.display.compensation import PLAIN, Compensation
from kiosk.display.placement import Memory
from kiosk.display.spots import Circle, Mini, Spot, mini_circles, spots_of
from kiosk.model.view import View
from kiosk.rules.track import Entry


@dataclass(frozen=True)
class Scene:
    """Its rectangles are in the canvas's turned coordinates, unless they say otherwise."""

    view: View
    """Always the players' view."""
    canvas: Canvas
    text_unit: float
    """Screen pixels to the unit in which lettering is sized, so that names keep their height in millimetres."""
    lane: Rect
    play_area: Rect
    """What no lane covers. It stays the same between fights, when no lane is drawn."""
    mirrored: bool
    projected: bool
    """False on a plain monitor."""
    mapping: Calibration | None
    """Camera pixels to the screen's. None on a monitor with no camera."""
    backdrop: Array | None
    surface: Compensation | None
    """None until the camera has learnt the surface."""
    busy: bool
    """The surface under the lane allows only large, plain lettering."""
    seen_minis: Sequence[Mini]
    seconds_left: int | None
    label_places: Memory
    covered: list[Rect]
    """The lanes and panels drawn so far, in pixels of the screen."""

    @cached_property
    def dice(self) -> list[Spot]:
        return spots_of(self.view, self.canvas, self.mapping) if self.mapping and not self.view.calm else []

    @cached_property
    def entries(self) -> dict[str | None, Entry]:
        return {entry.id: entry for entry in self.view.track.entries}

    @cached_property
    def minis(self) -> list[Circle]:
        return mini_circles(self.seen_minis, self.canvas, self.mapping) if self.mapping else []

    def difficulty(self, rect: Rect) -> float:
        return self.surface.difficulty(self.canvas.on_screen(rect)) if self.surface else PLAIN

    def difficulties(self, boxes: Array) -> Array:
        """Like `difficulty`, for rows of left, top, right and bottom. Only with a surface."""
        assert self.surface
        return self.surface.difficulties(self.canvas.boxes_on_screen(boxes))

    def wants_light_ground(self, rect: Rect) -> bool:
        return self.surface is not None and self.surface.wants_light_ground(self.canvas.on_screen(rect))

    def even_out(self, rect: Rect, light_ground: bool) -> None:
        if self.surface:
            self.surface.even_out(self.canvas.screen, self.canvas.on_screen(rect), light_ground)

    def cover(self, panel: Surface, centre: tuple[int, int]) -> None:
        self.canvas.centre(panel, centre)
        self.covered.append(self.canvas.on_screen(panel.get_rect(center=centre)))
