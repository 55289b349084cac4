"""The projected map, as the display and the GM's phone are given it."""

from dataclasses import dataclass
from typing import Literal

from calibration.spaces import Array
from kiosk.maps.library import Entry
from kiosk.maps.placement import Tabletop
from kiosk.rules.fog import Point
from kiosk.rules.maps import MapState

Asking = Literal["ruler", "width"]
"""The length of the line on the table, or how many squares wide the map is."""


@dataclass(frozen=True, eq=False)
class MapFrame:
    """The whole screen as painted. It holds nothing of what the fog covers."""

    pixels: Array
    """Blue, green, red, unused."""
    labels: tuple[tuple[Point, int], ...] = ()
    """Each template's middle on the screen, and its feet."""


@dataclass(frozen=True)
class MapView:
    frame: MapFrame | None = None
    """None where there is no map, grid or template. It follows a change of `state` by a moment."""
    cursor: tuple[Point, ...] = ()
    """The corners, on the screen, of what the keys would cover or reveal."""
    asking: Asking | None = None

    state: MapState = MapState()  # noqa: RUF009 (it is frozen)
    entry: Entry | None = None
    """None if no map is up, or the library has lost it."""
    tabletop: Tabletop | None = None
    """None with no screen."""

    def for_players(self) -> "MapView":
        return MapView(self.frame, self.cursor, self.asking)
