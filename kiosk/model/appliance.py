"""What the service knows of its computer's Wi-Fi and power. A kiosk that was started by hand manages neither."""

import re
from dataclasses import dataclass, field
from typing import Literal

from kiosk.errors import Refusal
from kiosk.text import Text

RadioState = Literal["absent", "off", "idle", "connecting", "joined", "hotspot"]
"""From doing the least to doing the most."""
Stop = Literal["poweroff", "reboot"]


@dataclass(frozen=True)
class Network:
    """A Wi-Fi network. It is open if it has no password."""

    name: str
    password: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not 0 < len(self.name.encode(errors="replace")) <= 32 or re.search(r"[\0-\x1f\ud800-\udfff]", self.name):
            raise Refusal("wifi.bad_name")
        if not re.fullmatch(r"|[ -~]{8,63}|[0-9a-fA-F]{64}", self.password):
            raise Refusal("wifi.bad_password")


@dataclass(frozen=True)
class WifiStatus:
    state: RadioState = "absent"
    name: str = ""
    """Of the network that it has joined, or is joining."""
    nearby: tuple[str, ...] = ()
    news: Text | None = None
    """What came of the GM's last request, or what is wrong."""


@dataclass(frozen=True)
class ApplianceStatus:
    """The newest one is among the session's services."""

    wifi: WifiStatus
    hotspot: Network
    hotspot_allowed: bool
    stopping: Stop | None = None
