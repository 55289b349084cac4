"""The GM's choices of layout."""

from dataclasses import dataclass
from typing import Literal

from kiosk.store.settings import DisplaySettings

Edge = Literal["bottom", "top", "left", "right"]


@dataclass(frozen=True)
class Look:
    lane: Edge = "bottom"
    """The edge along which the track runs. It faces whoever sits there."""
    mirrored: bool = False
    """A second track faces the opposite edge."""
    turn_seconds: int = 0
    """The turn timer's length; 0 for none."""

    @classmethod
    def from_settings(cls, settings: DisplaySettings) -> "Look":
        return cls(settings.lane, settings.mirror, settings.turn_timer)
