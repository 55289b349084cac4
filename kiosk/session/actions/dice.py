"""Correcting, adding, ignoring, naming and teaching dice."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.model.view import Mark
from kiosk.session.context import Context
from kiosk.session.dice import editing
from kiosk.session.dice.situation import id_of
from kiosk.session.menus import DIE, MAIN, OWNER, TABLE
from kiosk.session.registry import handles
from kiosk.session.steps import Action, AskNumber, Edit, Menu, Step, Submenu, menu
from kiosk.text import Text, plain
from vision.reading import KINDS, Box, Kind, values_of

ZONE_DICE = 6
"""The side of a zone marked from the keyboard, in die widths."""


@dataclass(frozen=True)
class NotADie(intents.Intent):
    """Teaches the reader that this is a token or the like, and ignores it."""

    mark: int


@handles(intents.Click, intents.Correct, intents.AddDie, intents.Ignore, intents.Assign, intents.SetPool)
def edit_die(context: Context, intent: intents.Intent) -> Step | None:
    step = editing.step_for(intent, context.situation, id_of(context.selected))
    if isinstance(intent, intents.AddDie) and intent.value is None and isinstance(step, Edit):
        context.keyboard.unselect()  # or the new counter's number would go to the die that was selected before
    return step


@handles(Edit)
def keep_edit(context: Context, edit: Edit) -> Step | None:
    context.open_fight.edit(edit.edits)
    return edit.then


@handles(intents.Select)
def select(context: Context, intent: intents.Select) -> None:
    context.keyboard.clear()
    context.keyboard.chosen = intent.mark


@handles(intents.Teach)
def teach(context: Context, intent: intents.Teach) -> None:
    mark = context.situation.mark(intent.mark or id_of(context.selected))
    context.teacher.teach(context.scene.table.die(mark.id), intent.kind, intent.value)
    context.tell(Text("notice.taught", (intent.kind, intent.value)))


@handles(NotADie)
def teach_not_a_die(context: Context, intent: NotADie) -> Step | None:
    mark = context.situation.mark(intent.mark)
    context.teacher.teach_not_a_die(context.scene.table.die(mark.id))
    context.tell(Text("notice.not_a_die"))
    return None if mark.role == "ignored" else intents.Ignore(mark.id)


@handles(intents.Forget)
def forget(context: Context, intent: intents.Forget) -> None:
    context.teacher.forget(intent.lesson)


@handles(intents.SetZones)
def set_zones(context: Context, intent: intents.SetZones) -> None:
    if context.scene.table.size is None:
        raise Refusal("refused.no_camera")
    context.open_fight.zones.replace(intent.zones, context.scene.table.size)


@MAIN.offers(2)
def dice(context: Context, _: None) -> Iterator[Action]:
    mark = context.selected
    label = mark.label if mark else Text("counter")
    yield Action(Text("menu.die", (label,)), DIE.opener(context, mark) if mark else None, enabled=mark is not None)
    yield Action(Text("menu.add"), Submenu(partial(_add, context)))


@DIE.offers(1)
def about_die(context: Context, mark: Mark) -> Iterator[Action]:
    yield Action(Text("menu.value"), _values(context, partial(intents.Correct, mark.id), mark.id))
    yield Action(Text("menu.count" if mark.role == "ignored" else "owner.ignore"), intents.Ignore(mark.id))
    yield Action(Text("menu.owner"), OWNER.opener(context, mark))
    if mark.box and mark.colour:
        zones = (*context.scene.zones, Box.around(mark.box.centre, ZONE_DICE * mark.box.size))
        yield Action(Text("menu.zone"), intents.SetZones(zones))
        kinds = (Action(plain(kind), Submenu(partial(_faces, mark.id, kind))) for kind in KINDS)
        no_die = Action(Text("menu.not_a_die"), NotADie(mark.id))
        yield Action(Text("menu.teach"), menu(Text("menu.teach"), *kinds, no_die, mark=mark.id))


@OWNER.offers(1)
def owners(context: Context, mark: Mark) -> Iterator[Action]:
    scene = context.scene
    for entry in context.entries:
        if entry.shares == entry.id and (entry.id in scene.dues or entry.status not in ("out", "done")):
            yield Action(scene.name(entry.id), intents.Assign(mark.id, entry.id))
    yield Action(Text("owner.nobody"), intents.Assign(mark.id, None))


@TABLE.offers(3)
def zones(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.clear_zones"), intents.SetZones(()), keys_only=True)


def _add(context: Context) -> Menu:
    owners = [(plain(due.name), due.id) for due in context.dues] + [(Text("owner.nobody"), None)]
    values = [(name, _values(context, partial(intents.AddDie, None, owner=id))) for name, id in owners]
    return menu(Text("menu.owner"), *(Action(*each) for each in values)) if context.dues else values[0][1]


def _values(context: Context, then: Callable[[int], Step], mark: int | None = None) -> Menu:
    traits = context.scene.traits
    options = [Action(plain(str(value)), then(value)) for value in range(1, int(traits.counter_kinds[-1][1:]) + 1)]
    if not traits.single_digit:
        options.append(Action(Text("menu.type"), AskNumber(Text("ask.value"), then, mark=mark)))
    return menu(Text("ask.value"), *options, mark=mark)


def _faces(mark: int, kind: Kind) -> Menu:
    options = (Action(plain(str(value)), intents.Teach(mark, kind, value)) for value in values_of(kind))
    return menu(Text("ask.value"), *options, mark=mark)
