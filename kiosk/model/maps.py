"""The projected map as the display is given it."""

from dataclasses import dataclass

from kiosk.maps.picture import Picture
from kiosk.maps.ruler import Measurement
from kiosk.rules.maps import MapState


@dataclass(frozen=True)
class MapView:
    """Only the display is given the picture, and it paints the fog before anything reaches a screen."""

    state: MapState
    """With a picture, its `squares` are always filled in."""
    picture: Picture | None = None
    """None where templates or a grid lie on the bare table."""
    measurement: Measurement | None = None
    measuring: bool = False
    """The line for the ruler is on show."""
