"""Turns the GM's picks from party and rosters into commands, and rolls the dice that the GM would rather not."""

import random
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field

from kiosk.errors import Refusal
from kiosk.model.intents import Do, NewFight
from kiosk.model.view import Mark
from kiosk.rosters.fields import MAX_COUNT
from kiosk.rosters.joining import as_add, head_count
from kiosk.rosters.library import Library
from kiosk.rules.commands import Add, Command, Name, Number, Roll, Rules, Start, Text
from kiosk.rules.dice import SIZE_DIE, Due, shifted, sides
from kiosk.rules.engine import apply
from kiosk.rules.lines import to_json
from kiosk.rules.offers import numbered, rolls_due, traits
from kiosk.rules.state import Combatant, Fight
from kiosk.session.steps import Play
from kiosk.store.party import load_party

_DICE = random.SystemRandom()


class Pick(BaseModel):
    place: int = Field(ge=0)
    name: str
    """With the place, it shows that the roster is still the one that the page listed."""
    count: int | None = Field(None, ge=0, le=MAX_COUNT)
    """None leaves it to the roster, which may roll for it."""


class _Picks(BaseModel):
    roster: str = ""
    picks: list[Pick] = Field([], max_length=200)
    grouped: bool = True
    ap: Number | None = None
    """For those who have no action points of their own, in a system that needs them."""


class Opening(_Picks):
    rules: Rules
    options: dict[str, bool | str] = {}
    party: list[Name] = []
    title: Text = ""


class Arrival(_Picks):
    typed: Add | None = None
    count: int = Field(1, ge=1, le=MAX_COUNT)
    hidden: bool = False


def new_fight(home: Path, opening: Opening) -> NewFight:
    fight = apply(None, Start.model_validate({**opening.options, "rules": opening.rules}))
    party = [(member, 1) for member in load_party(home) if member.name in opening.party]
    seated = {member.name.casefold() for member, _ in party}
    others = [
        (add, count) for add, count in _picked(home, opening) if not (add.player and add.name.casefold() in seated)
    ]
    adds = _joining(fight, [*party, *others], opening)
    return NewFight(opening.rules, opening.options, party=False, commands=_lines(adds), title=opening.title)


def reinforce(home: Path, fight: Fight, arrival: Arrival) -> Do:
    coming = [(arrival.typed, arrival.count)] if arrival.typed else _picked(home, arrival)
    coming = [(add.model_copy(update={"hidden": add.hidden or arrival.hidden}), count) for add, count in coming]
    adds = _joining(fight, coming, arrival)
    if not adds:
        raise Refusal("refused.nobody_picked")
    return Do(_lines(adds))


def roll_for_monsters(fight: Fight, marks: Iterable[Mark], chance: random.Random) -> Play:
    """A monster whose real die lies on the table keeps it. In mid-round, only latecomers roll."""
    rolled_by_hand = {mark.owner for mark in marks if mark.role == "proposed"}
    rolls = [
        Roll(id=due.id, value=_roll(fight.find(due.id), due.die, chance))
        for due in rolls_due(fight)
        if not (due.player or due.anonymous or rolled_by_hand & {due.id, *due.members})
        and (not fight.open or fight.find(due.id).late)
    ]
    if not rolls:
        raise Refusal("refused.no_monster_rolls")
    return Play(tuple(rolls))


def _roll(who: Combatant, due: Due, chance: random.Random) -> int:
    """After a turn whose action was not named, the size die stands in."""
    die = shifted(sides(SIZE_DIE[who.size or "medium"]), who.steps) if due == "any" else due
    return chance.randint(1, sides(die)) + (who.initiative if die == "d20" else 0)


def _picked(home: Path, picks: _Picks) -> list[tuple[Add, int]]:
    creatures = Library(home).load(picks.roster) if picks.picks else []
    found = []
    for pick in picks.picks:
        if pick.place >= len(creatures) or creatures[pick.place].name != pick.name:
            raise Refusal("refused.roster_changed", picks.roster)
        creature = creatures[pick.place]
        found.append((as_add(creature), head_count(creature, _DICE) if pick.count is None else pick.count))
    return found


def _joining(fight: Fight, coming: Iterable[tuple[Add, int]], picks: _Picks) -> list[Add]:
    adds = []
    for add, count in coming:
        if traits(fight).costs and add.ap is None:
            add = add.model_copy(update={"ap": picks.ap})
        for one in numbered(fight, add, count, picks.grouped) if count else ():
            fight = apply(fight, one)  # so that the next finds its name taken
            adds.append(one)
    return adds


def _lines(commands: Iterable[Command]) -> tuple[dict[str, object], ...]:
    return tuple(to_json(command) for command in commands)
