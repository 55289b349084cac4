"""The list of combatants, and where each stands in the fight: its place in a tie, down, hidden or gone."""

from collections.abc import Iterator
from functools import partial

from kiosk.rules import commands as rules
from kiosk.rules.offers import movable, reordered
from kiosk.rules.track import Entry
from kiosk.session.actions.effects import ask_effect
from kiosk.session.actions.health import ask_damage, ask_healing
from kiosk.session.actions.knockback import ask_hit
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, MAIN
from kiosk.session.picking import Picked, entries_of, names_of, pick_targets
from kiosk.session.registry import NamedMenu, plain_menu
from kiosk.session.steps import Action, Menu, Play, Submenu, menu, play
from kiosk.text import Text

COMBATANTS: NamedMenu[None] = plain_menu("combatants")


@MAIN.offers(4)
def combatants_menu(context: Context, _: None) -> Iterator[Action]:
    anything = bool(context.entries or context.scene.track.effects)
    yield Action(Text("menu.combatant"), COMBATANTS.opener(context, None), enabled=anything, keys_only=True)


@COMBATANTS.offers(1)
def combatants(context: Context, _: None) -> tuple[Action, ...]:
    return pick_targets(context, Text("menu.combatant"), partial(_about, context), scene=True).options


def _about(context: Context, picked: Picked) -> Menu:
    """For several, the digits are those of one combatant's menu."""
    entries = entries_of(context, picked)
    if len(entries) < 2:
        return COMBATANT.build(context, entries[0]) if entries else ask_effect(context, picked)
    struck = entries_of(context, dict.fromkeys(movable(context.scene.fight, picked), 1))
    surprised = all(who.surprised for who in entries)
    return menu(
        names_of(context, entries),
        Action(Text("menu.temporary"), ask_healing(context, picked, temporary=True)),
        Action(Text("menu.hurt"), ask_damage(context, picked)),
        Action(Text("menu.heal"), ask_healing(context, picked)),
        Action(Text("menu.effect"), Submenu(partial(ask_effect, context, picked))),
        Action(Text("flag.surprised"), _for_all(picked, surprised=not surprised), surprised),
        Action(Text("menu.hit"), Submenu(partial(ask_hit, context, struck)), enabled=bool(struck)),
        Action(Text("menu.hide"), _for_all(picked, hidden=True)),
        Action(Text("menu.dead"), Play(tuple(rules.Remove(id=id, dead=True) for id in picked))),
        Action(Text("remove"), Play(tuple(rules.Remove(id=id) for id in picked))),
    )


def _for_all(picked: Picked, **flags: bool) -> Play:
    return Play(tuple(rules.Change.model_validate({"id": id, **flags}) for id in picked))


@COMBATANT.offers(7)
def down_or_dead(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("flag.down"), play(rules.Change(id=who.id, down=not who.down)), who.down)
    yield Action(Text("menu.dead"), play(rules.Remove(id=who.id, dead=True)), enabled=not who.lair)


@COMBATANT.offers(12)
def ties(context: Context, who: Entry) -> Iterator[Action]:
    """At counters out, a tie is one between the dice on show."""
    proposal, seen = context.situation.proposal, {entry.id for entry in context.entries}
    values = (
        {mark.owner: mark.value for mark in proposal.counters if mark.owner and mark.value is not None}
        if proposal
        else {}
    )
    for key, by in (("earlier", -1), ("later", 1)):
        order = reordered(context.scene.fight, who.id, by, values, among=seen)
        yield Action(Text(key), play(order) if order else None, enabled=order is not None)


@COMBATANT.offers(14)
def standing(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("flag.surprised"), play(rules.Change(id=who.id, surprised=not who.surprised)), who.surprised)
    yield Action(Text("flag.hidden"), play(rules.Change(id=who.id, hidden=not who.hidden)), who.hidden)
    yield Action(Text("remove"), play(rules.Remove(id=who.id)))
    yield Action(Text("split"), play(rules.Change(id=who.id, group="")), enabled=bool(who.group))
