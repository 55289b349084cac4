"""The named menus. The modules of `actions/` fill them."""

from kiosk.errors import Refusal
from kiosk.model.view import Mark
from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.dice.situation import id_of
from kiosk.session.keyboard import actor_of
from kiosk.session.registry import NamedMenu, plain_menu
from kiosk.text import Text


def _combatant(context: Context, id: str) -> Entry:
    who = context.scene.track.entry(id) if id else actor_of(context.situation, context.selected)
    if who is None:
        raise Refusal("refused.unavailable" if id else "refused.nobody_acting")
    return who


def _die(context: Context, id: str) -> Mark:
    return context.situation.mark(int(id) if id.lstrip("-").isdecimal() else id_of(context.selected))


def about_combatant(name: str, title: str) -> NamedMenu[Entry]:
    """A menu whose subject is one combatant. `title` is a phrase with a place for its name."""
    return NamedMenu(name, lambda context, who: Text(title, (context.name_of(who),)), _combatant)


MAIN, FIGHT, TABLE, PHONE = map(plain_menu, ("main", "fight", "table", "phone"))
COMBATANT = NamedMenu("combatant", Context.name_of, _combatant)
TURN = about_combatant("action", "menu.action_of")
DIE = NamedMenu("die", lambda context, mark: mark.label, _die, id_of)
OWNER = NamedMenu("owner", lambda context, mark: Text("ask.owner", (mark.label, mark.value or "?")), _die, id_of)
