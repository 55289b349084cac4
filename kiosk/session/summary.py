"""The sign that the map shows as the table turns calm: the fight's summary, and how to go on."""

import math

from kiosk.model.view import Sign
from kiosk.session.context import Context
from kiosk.text import Text

SHOWN_S = 20.0
_NAMES_TOLD = 5


def summary_sign(context: Context) -> Sign | None:
    """It makes way for the keys' menus. A kiosk that starts between fights shows it too, or it would seem dead."""
    result, panels, now = context.open_fight.players_track.result, context.panels, context.clock()
    if panels.calm_since is None:
        panels.calm_since = now if result else -math.inf
    if result is None or context.keyboard.opened or now > panels.calm_since + SHOWN_S:
        return None
    named = {"summary.standing": result.standing, "summary.down": result.down, "summary.dead": result.dead}
    lines = [Text("pair", (Text(key), _few(names))) for key, names in named.items() if names]
    if not (result.rounds or lines):
        return Sign(Text("between-fights"), (Text("summary.go_on"),))
    return Sign(Text("summary.over"), (Text("summary.rounds", (result.rounds,)), *lines, Text("summary.go_on")))


def _few(names: tuple[str, ...]) -> str:
    return ", ".join(names[:_NAMES_TOLD]) + "…" * (len(names) > _NAMES_TOLD)
