"""One module for each rule system. A new one is listed in `SYSTEMS`, and its words go in the catalogues."""

from kiosk.rules.commands import Rules
from kiosk.rules.state import Fight
from kiosk.rules.systems.action_points import ActionPoints
from kiosk.rules.systems.base import System as System
from kiosk.rules.systems.recovery import Recovery
from kiosk.rules.systems.recovery_full import RecoveryFull
from kiosk.rules.systems.tabletop import Tabletop

SYSTEMS: dict[Rules, type[System]] = {
    "tabletop": Tabletop,
    "recovery": Recovery,
    "recovery-full": RecoveryFull,
    "action-points": ActionPoints,
}


def system_of(fight: Fight) -> System:
    return SYSTEMS[fight.rules](fight.options)
