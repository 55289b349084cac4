"""The keys' lists of combatants, in which each keeps its digit: for picking one, or several."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.paging import DIGITS, PAGE
from kiosk.session.steps import Action, Menu, Step, Submenu, menu
from kiosk.text import Text, plain

Picked = Mapping[str, int]
"""The ids that are picked, each with how often: a second pick may mean something, such as half damage."""
_MOST_NAMES = 3


def names_of(context: Context, picked: Sequence[Entry]) -> Text:
    if not picked:
        return Text("pick.scene")
    if len(picked) > _MOST_NAMES:
        return Text("pick.many", (context.name_of(picked[0]), len(picked) - 1))
    first, rest = context.name_of(picked[0]), picked[1:]
    return Text("pick.and", (first, names_of(context, rest))) if rest else first


def entries_of(context: Context, picked: Picked) -> list[Entry]:
    return [entry for entry in context.entries if entry.id in picked]


def pick_one(context: Context, title: Text, then: Callable[[Entry], Step], first: Action) -> Menu:
    """`first` heads each page, so that a combatant has the same digit in every list."""
    actions = (
        Action(name, partial(then, who), id=who.id) if who else Action(name, enabled=False)
        for name, who in _places(context)
    )
    return _headed(title, first, list(actions))


def pick_targets(
    context: Context, title: Text, then: Callable[[Picked], Step], again: Text | None = None, scene: bool = False
) -> Menu:
    """One digit picks one combatant, and the first option several. With `scene`, picking none is allowed."""

    def toggles(picked: Picked) -> Iterator[Action]:
        for name, who in _places(context):
            if who is None:
                yield Action(name, enabled=False)
                continue
            times = picked.get(who.id, 0)
            others = {id: each for id, each in picked.items() if id != who.id}
            turned = others | {who.id: times + 1} if times < (2 if again else 1) else others
            label = (name, Text("pick.picked", (name,)), Text("pair", (name, again)))[times]
            yield Action(label, Submenu(partial(several, turned)), id=who.id)

    def several(picked: Picked) -> Menu:
        label = Text("pick.done", (len(picked),)) if picked or not scene else Text("pick.scene")
        done = Action(label, partial(then, picked), enabled=bool(picked) or scene)
        return _headed(Text("pick.several_of", (title,)), done, list(toggles(picked)))

    first = Action(Text("pick.several_or_none" if scene else "pick.several"), Submenu(partial(several, {})))
    return pick_one(context, title, lambda who: then({who.id: 1}), first)


def _headed(title: Text, first: Action, actions: Sequence[Action]) -> Menu:
    if len(actions) < DIGITS:
        return menu(title, first, *actions)
    pages = ((first, *actions[start : start + PAGE - 1]) for start in range(0, len(actions), PAGE - 1))
    return menu(title, *(action for page in pages for action in page))


def _places(context: Context) -> list[tuple[Text, Entry | None]]:
    """One who has left the fight leaves a gap, until gaps make up most of a list that needs several pages."""
    keyboard, fight = context.keyboard, context.scene.fight
    entries = {entry.id: entry for entry in context.entries}
    present = {each.id for each in fight.combatants}
    known = keyboard.places.get(context.open_fight.store.fight_id, {})
    places = {id: name for id, name in known.items() if id in entries or id not in present}
    places |= {id: plain(entry.name) for id, entry in entries.items() if not entry.anonymous}
    if len(places) >= DIGITS and 2 * len(entries) < len(places):
        places = {id: name for id, name in places.items() if id in entries}
    keyboard.places = {context.open_fight.store.fight_id: places}
    labels = {mark.owner: mark.label for mark in context.situation.marks}

    def nameless(entry: Entry) -> Text:
        label = labels.get(entry.id, plain(entry.name))
        return label if entry.counter is None or fight.veiled else Text("pair", (label, entry.counter))

    listed = [(name, entries.get(id)) for id, name in places.items()]
    return [*listed, *((nameless(entry), entry) for entry in entries.values() if entry.anonymous)]
