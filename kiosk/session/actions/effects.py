"""Starting and ending conditions and other effects: on one combatant, on several, or on nobody in particular."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

from kiosk.rules.commands import Dispel, Effect
from kiosk.rules.offers import CONDITIONS, SPELLS, EffectPreset
from kiosk.rules.track import Entry
from kiosk.session.context import Context
from kiosk.session.menus import COMBATANT, about_combatant
from kiosk.session.picking import Picked, entries_of, names_of, pick_one, pick_targets
from kiosk.session.registry import NamedMenu, plain_menu
from kiosk.session.steps import MENU, Action, AskText, Menu, Play, Step, Submenu, menu
from kiosk.text import Text, say, word

_USUAL = ("1 round", "2 rounds", "3 rounds", "1 minute")
_OTHER = ("4 rounds", "5 rounds", "6 rounds", "8 rounds", "10 minutes", "1 hour", "8 hours")

EFFECTS = about_combatant("effects", "menu.effect_on")
EFFECT_TARGETS: NamedMenu[None] = plain_menu("effect-targets")


@COMBATANT.offers(4)
def effects_menu(context: Context, who: Entry) -> Iterator[Action]:
    yield Action(Text("menu.effect"), EFFECTS.opener(context, who), keys_only=True)


@EFFECTS.offers(1)
def on_one(context: Context, who: Entry) -> Iterator[Action]:
    return _options(context, [who])


@EFFECT_TARGETS.offers(1)
def targets(context: Context, _: None) -> tuple[Action, ...]:
    return pick_targets(context, Text("menu.effect"), partial(ask_effect, context), scene=True).options


def ask_effect(context: Context, picked: Picked) -> Menu:
    owners = entries_of(context, picked)
    return menu(Text("menu.effect_on", (names_of(context, owners),)), *_options(context, owners))


def _options(context: Context, owners: Sequence[Entry]) -> Iterator[Action]:
    def starting(preset: EffectPreset) -> Action:
        return Action(preset.text, Submenu(_Draft(context, owners, preset).durations), enabled=bool(owners))

    running: dict[str, list[Dispel]] = {}
    for who in owners or (None,):
        for label in dict.fromkeys(effect.label for effect in (who or context.scene.track).effects):
            running.setdefault(label, []).append(Dispel(id=who.id if who else None, label=label))
    ends = (Action(Text("menu.dispel", (label,)), Play(tuple(commands))) for label, commands in running.items())
    conditions = menu(Text("menu.condition"), *map(starting, CONDITIONS))
    yield Action(Text("menu.end_effect"), menu(Text("menu.end_effect"), *ends), enabled=bool(running))
    yield Action(Text("menu.condition"), conditions, enabled=bool(owners))
    yield Action(Text("menu.other_effect"), Submenu(_Draft(context, owners, None).durations))
    yield from map(starting, SPELLS)


@dataclass(frozen=True)
class _Draft:
    """An effect that lacks its duration. Without a `preset`, its name is asked for last."""

    context: Context
    owners: Sequence[Entry]
    preset: EffectPreset | None
    caster: Entry | None = None

    def durations(self) -> Menu:
        context, title = self.context, self.preset.text if self.preset else Text("menu.effect")
        caster = context.name_of(self.caster) if self.caster else Text("pick.nobody")
        others = menu(Text("menu.other_duration"), *map(self._lasting, _OTHER))
        options = (
            *map(self._lasting, _USUAL),
            Action(Text("until-ended"), self._start()),
            Action(Text("menu.other_duration"), others),
            Action(Text("until-next-turn"), self._start(own_turn=True), enabled=bool(self.owners)),
            Action(Text("menu.until_turn"), Submenu(self._turns), enabled=bool(context.entries), keys_only=True),
            Action(
                Text("menu.caster", (caster,)),
                Submenu(self._casters),
                enabled=bool(context.entries) and not (self.preset and self.preset.concentration),
                keys_only=True,
            ),
        )
        usual = _USUAL.index(self.preset.duration) if self.preset and self.preset.duration else len(_USUAL)
        return Menu(MENU, Text("ask.duration", (title,)), options, highlighted=usual)

    def _lasting(self, duration: str) -> Action:
        return Action(Text(f"for.{duration}"), self._start(duration=duration))

    def _turns(self) -> Menu:
        def edges(who: Entry) -> Menu:
            name = self.context.name_of(who)
            start = Action(Text("menu.until_start", (name,)), self._start(until=who.id))
            end = Action(Text("menu.until_end", (name,)), self._start(until=who.id, edge="end"))
            return menu(Text("menu.until_edge"), start, end)

        own = Action(Text("until-own-end"), self._start(own_turn=True, edge="end"), enabled=bool(self.owners))
        return pick_one(self.context, Text("menu.until_turn"), edges, own)

    def _casters(self) -> Menu:
        def held_by(who: Entry | None) -> Menu:
            return replace(self, caster=who).durations()

        nobody = Action(Text("pick.nobody"), partial(held_by, None))
        return pick_one(self.context, Text("ask.caster"), held_by, nobody)

    def _start(self, own_turn: bool = False, **lasting: Any) -> Step | Callable[[], Step]:
        language, preset = self.context.settings.current.display.language, self.preset

        def started(label: str) -> Play:
            def effect(id: str | None) -> Effect:
                caster = self.caster.id if self.caster else id if preset and preset.concentration else None
                until: dict[str, Any] = {"until": id} if own_turn else {}
                steps = preset.steps if preset else 0
                return Effect(id=id, label=label, steps=steps, concentration=caster, **until, **lasting)

            return Play(tuple(effect(who.id) for who in self.owners) or (effect(None),))

        if preset:
            return partial(started, say(preset.text, language))
        taken = {effect.label for who in self.owners for effect in who.effects}
        taken |= {effect.label for effect in self.context.scene.track.effects}
        free = next(name for n in count(1) if (name := word("effect.numbered", language, n)) not in taken)
        return AskText(Text("ask.effect_name", (free,)), started, free)
