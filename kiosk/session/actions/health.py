"""Damage, healing and temporary hit points from the keys. No list here shows hit points: it is on the map."""

from collections.abc import Iterator
from functools import partial

from kiosk.rules import offers
from kiosk.rules.commands import Command
from kiosk.rules.track import Entry
from kiosk.session.actions.knockback import knockback_options
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, MAIN
from kiosk.session.picking import Picked, entries_of, names_of, pick_targets
from kiosk.session.registry import NamedMenu, plain_menu
from kiosk.session.steps import Action, AskNumber, Play, Step, menu
from kiosk.text import Text

MOST = 9999
DAMAGE: NamedMenu[None] = plain_menu("damage")


@MAIN.offers(9)
def damage_menu(context: Context, _: None) -> Iterator[Action]:
    yield Action(Text("menu.damage"), DAMAGE.opener(context, None), enabled=bool(context.entries), keys_only=True)


@DAMAGE.offers(1)
def targets(context: Context, _: None) -> tuple[Action, ...]:
    return pick_targets(context, Text("menu.damage"), partial(ask_damage, context), again=Text("pick.half")).options


@COMBATANT.offers(2)
def damage_and_healing(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("menu.hurt"), ask_damage(context, {who.id: 1}), keys_only=True)
    yield Action(Text("menu.heal"), ask_healing(context, {who.id: 1}), keys_only=True)


@COMBATANT.offers(9)
def temporary_hit_points(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("menu.temporary"), ask_healing(context, {who.id: 1}, temporary=True), keys_only=True)


def ask_damage(context: Context, picked: Picked) -> AskNumber:
    """Those picked twice made their save, and take half."""
    title = Text("ask.damage", (names_of(context, entries_of(context, picked)),))
    return AskNumber(title, partial(_dealt, context, picked), values=range(-MOST, MOST + 1))


def ask_healing(context: Context, picked: Picked, temporary: bool = False) -> AskNumber:
    title = Text("ask.temporary" if temporary else "ask.healing", (names_of(context, entries_of(context, picked)),))
    return AskNumber(title, lambda amount: Play(offers.healing(picked, amount, temporary)), values=range(MOST + 1))


def _dealt(context: Context, picked: Picked, amount: int) -> Step:
    if amount < 0:
        return Play(offers.healing(picked, -amount))
    fight, halved = context.scene.fight, {id for id, times in picked.items() if times > 1}
    hurt: tuple[Command, ...] = offers.damage(fight, picked, amount, halved)
    struck = [who for who in entries_of(context, picked) if who.id not in halved]
    movable = offers.movable(fight, [who.id for who in struck], amount)
    struck = [who for who in struck if who.id in movable]
    if not struck:
        return Play(hurt)
    title = Text("ask.damage_knockback", (names_of(context, struck), amount))
    return menu(title, *knockback_options(context, struck, hurt))
