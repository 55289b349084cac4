"""Preparing fights ahead, and starting them."""

from dataclasses import dataclass, replace

from kiosk.errors import Refusal
from kiosk.model.intents import Intent
from kiosk.rules.lines import to_json
from kiosk.rules.state import folded
from kiosk.session import joining
from kiosk.session.context import Context
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Step
from kiosk.store.encounters import Encounter, Encounters, change_encounters, load_encounters
from kiosk.store.party import load_party
from kiosk.text import plain


@dataclass(frozen=True)
class StartEncounter(Intent):
    """Starts it with the party, less those who are `absent`."""

    encounter: Encounter
    absent: tuple[str, ...] = ()


@dataclass(frozen=True)
class SaveEncounter(Intent):
    encounter: Encounter
    was: str | None = None
    """The title of the one that it replaces."""


@dataclass(frozen=True)
class DeleteEncounter(Intent):
    title: str


@handles(StartEncounter)
def start(context: Context, intent: StartEncounter) -> Step:
    """A map that has since been deleted does not hold the fight up."""
    encounter, party = intent.encounter, (hero for hero in load_party(context.home) if hero.name not in intent.absent)
    fight = joining.new_fight(encounter, party, context.chance)
    if not encounter.map:
        return fight
    try:
        shown = context.shown_map.library.find(encounter.map).command(covered=encounter.fogged)
    except Refusal as refusal:
        context.tell(refusal.text, warning=True)
        return fight
    return replace(fight, commands=(to_json(shown), *fight.commands))


@handles(SaveEncounter)
def save(context: Context, intent: SaveEncounter) -> None:
    new = intent.encounter
    if not new.title:
        raise Refusal("refused.no_name")
    joining.new_fight(new, (), context.chance)  # what could not start is refused now, and not at the table

    def with_it(encounters: Encounters) -> Encounters:
        if any(folded(each.title) == folded(new.title) and each.title != intent.was for each in encounters):
            raise Refusal("refused.name_taken", new.title)
        if any(each.title == intent.was for each in encounters):
            return tuple(new if each.title == intent.was else each for each in encounters)
        return (*encounters, new)

    change_encounters(context.home, with_it)


@handles(DeleteEncounter)
def delete(context: Context, intent: DeleteEncounter) -> None:
    change_encounters(context.home, lambda encounters: (each for each in encounters if each.title != intent.title))


def starts(context: Context) -> list[Action]:
    """An action for each prepared fight. Those that have been played come last, so that the next is the first."""
    played = {each.title for each in context.open_fight.store.fights()}
    encounters = sorted(load_encounters(context.home), key=lambda each: each.title in played)
    return [Action(plain(each.title), StartEncounter(each)) for each in encounters]
