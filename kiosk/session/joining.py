"""Turns the GM's picks from party and rosters into commands, and rolls the dice that the GM would rather not."""

import random
from collections.abc import Iterable
from contextlib import suppress

from kiosk.errors import Refusal
from kiosk.model.intents import NewFight
from kiosk.model.view import Mark
from kiosk.rules.commands import Add, Start
from kiosk.rules.dice import parse_damage
from kiosk.rules.engine import apply
from kiosk.rules.errors import RuleError
from kiosk.rules.gestures import apply_all
from kiosk.rules.lines import to_json
from kiosk.rules.offers import as_hero, kiosk_roll, numbered, rolls_due, traits
from kiosk.rules.state import Fight, folded
from kiosk.session.dice.confirming import USUAL_POINTS
from kiosk.session.steps import Play
from kiosk.store.encounters import MAX_COUNT, Arrival, Encounter, Foes


def new_fight(encounter: Encounter, party: Iterable[Add], chance: random.Random) -> NewFight:
    """A hero whom the encounter lists as well joins once, as the party has it."""
    fight = apply(None, Start.model_validate({**encounter.options, "rules": encounter.rules}))
    heroes = {folded(hero.name): Foes(creature=hero) for hero in party}
    others = (each for each in encounter.foes if not (each.creature.player and folded(each.creature.name) in heroes))
    adds = _adds(fight, (*heroes.values(), *others), encounter.ap, chance)
    lines = tuple(map(to_json, adds))
    return NewFight(encounter.rules, encounter.options, False, lines, encounter.title)


def reinforce(fight: Fight, arrival: Arrival, chance: random.Random) -> Play:
    adds = _adds(fight, arrival.foes, arrival.ap, chance)
    if not adds:
        raise Refusal("refused.nobody_picked")
    return Play(tuple(adds))


def kinds_in(fight: Fight) -> list[Add]:
    """One fresh creature of each kind of monster in the fight, without its number."""
    kinds = {}
    for who in fight.combatants:
        if not (who.player or who.anonymous or who.lair is not None):
            stem, _, number = who.name.rpartition(" ")
            kinds[stem if stem and number.isdecimal() else who.name] = who
    return [as_hero(who).model_copy(update={"name": name}) for name, who in kinds.items()]


def roll_for_monsters(fight: Fight, marks: Iterable[Mark], chance: random.Random) -> Play:
    """A monster whose real die lies on the table keeps it. In mid-round, only latecomers roll."""
    rolled_by_hand = {mark.owner for mark in marks if mark.role == "proposed"}
    rolls = [
        kiosk_roll(fight, due, lambda sides: chance.randint(1, sides))
        for due in rolls_due(fight)
        if not (due.player or due.anonymous or rolled_by_hand & {due.id, *due.members}) and (due.late or not fight.open)
    ]
    if not rolls:
        raise Refusal("refused.no_monster_rolls")
    return Play(tuple(rolls))


def _adds(fight: Fight, coming: Iterable[Foes], points: int | None, chance: random.Random) -> list[Add]:
    adds: list[Add] = []
    for foes in coming:
        add, count = foes.creature, _head_count(foes.count, chance)
        if traits(fight).base_points and add.ap is None and add.lair is None:
            add = add.model_copy(update={"ap": points or USUAL_POINTS})
        some = numbered(fight, add, count, foes.grouped and not add.group) if count else ()
        fight = apply_all(fight, some)  # so that the next find their names taken
        adds += some
    return adds


def _head_count(count: int | str, chance: random.Random) -> int:
    if isinstance(count, int):
        return count
    with suppress(RuleError, ValueError):
        roll = parse_damage(count)
        more = int(roll.rest or 0)
        if roll.sides and roll.count * roll.sides + more <= MAX_COUNT:
            return max(0, sum(chance.randint(1, roll.sides) for _ in range(roll.count)) + more)
    raise Refusal("encounter.bad_count", count, MAX_COUNT)
