"""The summary that the map shows for a while after a fight is finished."""

from kiosk.model.view import Sign
from kiosk.session.context import Context
from kiosk.text import Text

SHOWN_S = 20.0
_NAMES_TOLD = 5


def summary_sign(context: Context) -> Sign | None:
    """It makes way for the keys' menus."""
    result = context.open_fight.players_track.result
    if result is None or context.keyboard.opened or context.clock() > context.panels.finished_at + SHOWN_S:
        return None
    lines = [Text("summary.rounds", (result.rounds,))]
    for key, names in (
        ("summary.standing", result.standing),
        ("summary.down", result.down),
        ("summary.dead", result.dead),
    ):
        if names:
            few = ", ".join(names[:_NAMES_TOLD]) + "…" * (len(names) > _NAMES_TOLD)
            lines.append(Text("pair", (Text(key), few)))
    return Sign(Text("summary.over"), tuple(lines))
