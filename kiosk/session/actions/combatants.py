"""What the GM may do to one combatant."""

from collections.abc import Iterator

from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, MAIN
from kiosk.session.steps import Action, AskNumber, Menu, Submenu, menu, play
from kiosk.text import Text

DURATIONS = ("1 round", "2 rounds", "3 rounds", "1 minute")
_WAITING = ("waiting", "next", "acting")


@MAIN.offers(4)
def combatants(context: Context, _: None) -> Iterator[Action]:
    def listed() -> Menu:
        selected = context.selected
        entries = sorted(context.entries, key=lambda entry: selected is None or entry.shares != selected.owner)
        actions = (Action(context.name_of(who), COMBATANT.opener(context, who), id=who.id) for who in entries)
        return menu(Text("menu.combatant"), *actions)

    yield Action(Text("menu.combatant"), Submenu(listed), enabled=bool(context.entries))


@COMBATANT.offers(2)
def knock_back(context: Context, who: Entry) -> Iterator[Action]:
    if context.scene.traits.knockback:
        yield Action(Text("menu.knock"), play(rules.Knock(id=who.id)), enabled=who.status in _WAITING)


@COMBATANT.offers(3)
def action_points(context: Context, who: Entry) -> Iterator[Action]:
    scene = context.scene
    if not scene.traits.costs:
        return
    physical = AskNumber(Text("menu.points"), lambda points: play(rules.Change(id=who.id, ap=points)))
    mental = AskNumber(Text("menu.mental_points"), lambda points: play(rules.Change(id=who.id, mental=points)))
    yield from (Action(ask.text, ask, keys_only=True) for ask in (physical, mental))
    if scene.traits.pools:
        on = who.id in scene.round.edits.mental
        other = intents.SetPool(who.id, "physical" if on else "mental")
        yield Action(Text("menu.mental_round"), other, on, enabled=who.id in scene.dues)
    under_way = any(action.owner == who.id and not action.landed for action in scene.fight.actions)
    yield Action(Text("action.cancel"), play(rules.Cancel(id=who.id)), enabled=under_way)


@COMBATANT.offers(4)
def effects(context: Context, who: Entry) -> Iterator[Action]:
    starts = [Action(Text(f"for.{d}"), play(rules.Effect(id=who.id, label="*", duration=d))) for d in DURATIONS]
    ends = [Action(Text("menu.dispel", (e.label,)), play(rules.Dispel(id=who.id, label=e.label))) for e in who.effects]
    yield Action(Text("menu.effect"), menu(Text("menu.effect"), *starts, *ends), keys_only=True)


@COMBATANT.offers(5)
def ties(context: Context, who: Entry) -> Iterator[Action]:
    """Moves a counter, with all who share it, one place among those that it ties with."""
    slot = next((slot.ids for slot in context.scene.track.slots if who.id in slot.ids), None)
    entries = {entry.id: entry for entry in context.entries if entry.status in _WAITING}
    tied = [entries[id] for id in slot or entries if id in entries and entries[id].counter == who.counter]
    counters = list(dict.fromkeys(entry.shares for entry in tied))
    for key, by in (("earlier", -1), ("later", 1)):
        place = counters.index(who.shares) + by if who.shares in counters else -1
        order = [shares for shares in counters if shares != who.shares]
        order.insert(place, who.shares)
        names = tuple(entry.id for shares in order for entry in tied if entry.shares == shares)
        possible = 0 <= place < len(counters)
        yield Action(Text(key), play(rules.Order(names=names)) if possible else None, enabled=possible)


@COMBATANT.offers(6)
def standing(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("split"), play(rules.Change(id=who.id, group="")), enabled=bool(who.group))
    yield Action(Text("flag.down"), play(rules.Change(id=who.id, down=not who.down)), who.down)
    yield Action(Text("flag.surprised"), play(rules.Change(id=who.id, surprised=not who.surprised)), who.surprised)
    yield Action(Text("flag.hidden"), play(rules.Change(id=who.id, hidden=not who.hidden)), who.hidden)
    yield Action(Text("remove"), play(rules.Remove(id=who.id)))
