"""Knockback: by hand, or by the die that hit."""

from collections.abc import Iterator, Sequence

from kiosk.rules import offers
from kiosk.rules.commands import Command, Knock
from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT
from kiosk.session.picking import names_of
from kiosk.session.steps import Action, Menu, Play, Submenu, menu, play
from kiosk.text import Text


@COMBATANT.offers(5)
def knock_back(context: Context, who: Entry) -> Iterator[Action]:
    able = bool(offers.movable(context.scene.fight, [who.id]))
    if not context.scene.traits.base_points:
        yield Action(Text("menu.knock"), play(Knock(id=who.id)), enabled=able)
        yield Action(Text("menu.hit"), Submenu(lambda: ask_hit(context, [who])), enabled=able, keys_only=True)


def ask_hit(context: Context, struck: Sequence[Entry]) -> Menu:
    return menu(Text("ask.knockback", (names_of(context, struck),)), *knockback_options(context, struck))


def knockback_options(context: Context, struck: Sequence[Entry], damage: tuple[Command, ...] = ()) -> Iterator[Action]:
    """The likeliest attack if it moves somebody, then no knockback, by hand, each bare die, and any other attacks."""
    fight, ids = context.scene.fight, [who.id for who in struck]
    names = {entry.id: entry for entry in context.entries}

    def option(hit: offers.HitOffer) -> Action:
        label = Text("hit.bare", (hit.label,))
        if hit.own:
            label = Text("pair", (context.name_of(names[hit.attacker]), hit.label))
        if hit.hit.restrain:
            label = Text("hit.restrained", (label, hit.hit.restrain))
        moves = offers.knockback(fight, ids, hit)
        return Action(label, Play((*damage, *moves)), enabled=bool(moves))

    hits = [hit for hit in offers.likely_hits(fight) if not hit.own or hit.attacker in names]
    likeliest, *others = [option(hit) for hit in hits if hit.own] or [Action(Text("hit.unnamed"), enabled=False)]
    yield likeliest
    yield Action(Text("hit.none"), Play(damage))
    yield Action(Text("hit.by_hand"), Play((*damage, *offers.knockback(fight, offers.movable(fight, ids)))))
    yield from (option(hit) for hit in hits if not hit.own)
    yield Action(Text("hit.cancel" if damage else "menu.close"))
    yield from others
