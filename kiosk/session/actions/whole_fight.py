"""What concerns everybody in the fight at once: ending the round, revealing, and what the table shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from kiosk.model import intents
from kiosk.rules import commands as rules
from kiosk.rules.offers import end_early, lair
from kiosk.session import joining
from kiosk.session.context import Context
from kiosk.session.menus import FIGHT
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Step, play
from kiosk.text import Text, word


@dataclass(frozen=True)
class SetBlackout(intents.Intent):
    on: bool


@dataclass(frozen=True)
class SetCrib(intents.Intent):
    on: bool


@handles(SetBlackout)
def set_blackout(context: Context, intent: SetBlackout) -> None:
    context.panels.blackout = intent.on


@handles(SetCrib)
def set_crib(context: Context, intent: SetCrib) -> None:
    context.panels.crib = intent.on


@handles(intents.ToggleTrack)
def toggle_track(context: Context, intent: intents.ToggleTrack) -> Step:
    return play(rules.Veil(on=not context.scene.fight.veiled))


@handles(intents.RollForMonsters)
def roll_for_monsters(context: Context, intent: intents.RollForMonsters) -> Step:
    return joining.roll_for_monsters(context.scene.fight, context.situation.marks, context.chance)


@FIGHT.offers(3)
def this_fight(context: Context, _: None) -> Iterator[Action]:
    fight, everyone = context.scene.fight, context.open_fight.track.entries
    going, ending = not fight.finished, end_early(fight)
    lair_action = play(lair(fight, word("flag.lair", context.settings.current.display.language)))
    # Enabled whether or not anybody is hidden, or the menu would give them away.
    revealing = play(*(rules.Change(id=who.id, hidden=False) for who in everyone if who.hidden))
    yield Action(Text(ending.key), play(ending.command), enabled=fight.open)
    yield Action(Text("menu.lair"), lair_action, enabled=going and not any(entry.lair for entry in context.entries))
    yield Action(Text("menu.reveal"), revealing, enabled=going)
    yield Action(Text("hide-track"), intents.ToggleTrack(), fight.veiled, enabled=going)
    yield Action(Text("roll-for-monsters"), intents.RollForMonsters(), enabled=going, keys_only=True)


@FIGHT.offers(12)
def on_the_table(context: Context, _: None) -> Iterator[Action]:
    crib = context.panels.crib
    yield Action(Text("menu.crib"), SetCrib(not crib), crib, enabled=bool(context.scene.track.crib))
    yield Action(Text("blackout"), SetBlackout(True), keys_only=True)
