"""Counting off legendary actions, recharges and other limited uses."""

from collections.abc import Iterator, Sequence
from functools import partial

from kiosk.rules.commands import Change, Refill, Spend, Use
from kiosk.rules.track import Entry, UseShown
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, about_combatant
from kiosk.session.registry import NamedMenu, plain_menu
from kiosk.session.steps import Action, AskText, Menu, Play, Submenu, menu, play
from kiosk.text import Text, plain, word

MAX_USES = 20
_REFILLS: tuple[Refill, ...] = ("turn", "round", "never")
_USUAL: dict[str, tuple[int, Refill, int]] = {
    "use.legendary": (3, "turn", 6),
    "use.resistance": (3, "never", 6),
    "use.recharge_5": (1, "roll", 5),
    "use.recharge_6": (1, "roll", 6),
    "use.recharge_4": (1, "roll", 4),
    "use.reaction": (1, "turn", 6),
}

USES = about_combatant("uses", "menu.uses_of")
ALL_USES: NamedMenu[None] = plain_menu("all-uses")


@COMBATANT.offers(10)
def uses_menu(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("menu.uses"), USES.opener(context, who), keys_only=True)


@USES.offers(1)
def of_one(context: Context, who: Entry) -> Iterator[Action]:
    kept = [count.use for count in context.scene.fight.find(who.id).uses]
    spent = [use for use in who.uses if use.left < use.most]
    back = (Action(plain(use.label), play(Spend(id=who.id, label=use.label, count=-1))) for use in spent)
    gone = (Action(plain(use.label), _keeping(who, [each for each in kept if each is not use])) for use in kept)
    yield Action(Text("menu.add_use"), Submenu(partial(_new, context, who, kept)), enabled=len(kept) < MAX_USES)
    yield Action(Text("menu.regain"), menu(Text("menu.regain"), *back), enabled=bool(spent))
    yield Action(Text("menu.remove_use"), menu(Text("menu.remove_use"), *gone), enabled=bool(kept))
    yield from (_spending(who, use, plain(use.label)) for use in who.uses)


@ALL_USES.offers(1)
def of_everybody(context: Context, _: None) -> Iterator[Action]:
    for who in context.entries:
        yield from (_spending(who, use, Text("pair", (context.name_of(who), use.label))) for use in who.uses)


def _spending(who: Entry, use: UseShown, label: Text) -> Action:
    spend = play(Spend(id=who.id, label=use.label))
    return Action(Text("menu.spend", (label, use.left, use.most)), spend, enabled=use.left > 0)


def _keeping(who: Entry, uses: Sequence[Use]) -> Play:
    return play(Change(id=who.id, uses=tuple(uses)))


def _new(context: Context, who: Entry, kept: Sequence[Use]) -> Menu:
    def added(most: int, refill: Refill, on: int, label: str) -> Play:
        return _keeping(who, [*kept, Use(label=label, most=most, refill=refill, on=on)])

    def preset(key: str, most: int, refill: Refill, on: int) -> Play | AskText:
        if refill != "roll":
            return added(most, refill, on, word(key, language))
        default = word("use.special", language)
        return AskText(Text("ask.effect_name", (default,)), partial(added, most, refill, on), default)

    def counts(refill: Refill) -> Menu:
        default = word("use.other", language)
        asks = (
            AskText(Text("ask.effect_name", (default,)), partial(added, n, refill, 6), default) for n in range(1, 9)
        )
        return menu(Text("ask.how_many_uses"), *(Action(plain(str(n)), ask) for n, ask in enumerate(asks, 1)))

    language = context.settings.current.display.language
    usual = (Action(Text(key), preset(key, *numbers)) for key, numbers in _USUAL.items())
    refills = (Action(Text(f"comes_back.{refill}"), counts(refill)) for refill in _REFILLS)
    return menu(Text("menu.add_use"), *usual, Action(Text("menu.other_use"), menu(Text("ask.refill"), *refills)))
