"""Hidden monsters leave no trace."""

import random
from functools import partial
from itertools import groupby

import pytest

from kiosk.rules import offers
from kiosk.rules.commands import Act, Add, Begin, Change, Effect, Hit, Hurt, Remove, Roll, Veil
from kiosk.rules.errors import RuleError
from kiosk.rules.gestures import apply_all
from kiosk.rules.systems import system_of
from kiosk.rules.tracks import track
from tests.kiosk.rules.playing import EVERY_SYSTEM, Table, system_name


def picture(fight):
    """The players' track, with places for ids, as their link has it."""
    shown = track(fight, gm=False)
    words = repr(shown)
    for place, entry in enumerate(shown.entries):
        words = words.replace(repr(entry.id), str(place))
    return words


def names(table, gm=False):
    return [entry.name for entry in track(table.fight, gm).entries]


def monsters(fight, rng, hidden):
    add = Add(name=rng.choice(["Goblin", "Wolf"]), size=rng.choice(["small", "huge"]), ap=rng.randint(1, 20), hp=9)
    add = add.model_copy(update={"hidden": hidden, "surprised": rng.random() < 0.15})
    return offers.numbered(fight, add, rng.choice([1, 1, 2, 3]), grouped=rng.random() < 0.5)


def turn_of(fight, who, rng):
    if offers.traits(fight).costs and rng.random() < 0.7:
        return [Act(id=who.id, label="shot", cost=rng.randint(1, 12))]
    return [rng.choice(offers.choices(fight, who.id)).command]


def befalls(who, rng):
    lasting = rng.choice([{"duration": "2 rounds"}, {"until": who.id}, {"until": who.id, "edge": "end"}])
    effect = Effect(id=who.id, label="Haste", steps=-1, **lasting)
    return [rng.choice([effect, Hurt(id=who.id, amount=3), Hit(id=who.id, damage="1d12")])]


class Evening:
    """A fight, and every picture that its players have seen. Its gestures follow from a seed."""

    def __init__(self, options):
        self.fight = Table(**options).do("add", "Ardric", ap=9).fight
        self.pictures, self.roll = [picture(self.fight)], partial(random.Random(0).randint, 1)

    def play(self, commands, turn=False):
        try:
            commands = offers.with_closing(self.fight, commands, self.roll) if turn else commands
            self.fight = apply_all(self.fight, commands)
        except RuleError:
            return
        self.pictures.append(picture(self.fight))

    def active(self, hidden):
        return [each for each in system_of(self.fight).active(self.fight) if each.hidden == hidden]

    def in_view(self, rng):
        fight, luck = self.fight, rng.random()
        seen = [each for each in fight.combatants if not each.hidden]
        due = [due for due in offers.rolls_due(fight) if not due.hidden and (due.late or not fight.open)]
        if due:
            self.play([Roll(id=due[0].id, value=rng.randint(1, 4))])
        elif luck < 0.08 and len(seen) < 6:
            self.play(monsters(fight, rng, hidden=False))
        elif luck < 0.1:
            self.play([Veil(on=not fight.veiled)])
        elif luck < 0.25:
            self.play(befalls(rng.choice(seen), rng))
        elif not fight.open:
            self.play([*offers.hidden_rolls(fight, self.roll), Begin()])
        elif acting := self.active(hidden=False):
            self.play(turn_of(fight, rng.choice(acting), rng), turn=True)
        else:
            self.play(offers.next_commands(fight), turn=True)

    def out_of_sight(self, rng):
        """The hidden come, suffer and go at any time, and take their turns until somebody in view is up."""
        hidden, luck = [each for each in self.fight.combatants if each.hidden], rng.random()
        if luck < 0.15 and len(hidden) < 4:
            self.play(monsters(self.fight, rng, hidden=True))
            self.play(offers.hidden_rolls(self.fight, self.roll))
        elif luck < 0.3 and hidden:
            self.play(befalls(rng.choice(hidden), rng))
        elif luck < 0.33 and hidden:
            self.play([Remove(id=rng.choice(hidden).id, dead=True)])
        while (acting := self.active(hidden=True)) and (not self.active(hidden=False) or rng.random() < 0.5):
            self.play(turn_of(self.fight, acting[0], rng), turn=True)
        if self.fight.held:
            self.play(offers.next_commands(self.fight), turn=True)


@pytest.mark.parametrize("seed", [3, 5, 38, *(pytest.param(n, marks=pytest.mark.slow) for n in range(40, 70))])
@pytest.mark.parametrize("options", EVERY_SYSTEM, ids=system_name)
def test_the_run_of_pictures_is_that_of_the_same_fight_without_the_hidden(options, seed):
    plain, haunted, secret = Evening(options), Evening(options), random.Random(seed)
    for step in range(50):
        haunted.out_of_sight(secret)
        for evening in (plain, haunted):
            evening.in_view(random.Random(f"{seed}/{step}"))
    haunted.out_of_sight(secret)
    runs = [[each for each, _ in groupby(evening.pictures)] for evening in (plain, haunted)]
    assert len(runs[0]) > 20 and runs[1] == runs[0]


def test_hiding_the_second_of_four_goblins_leaves_no_gap():
    table = Table("recovery").run(*offers.numbered(None, Add(name="Goblin"), 4))
    table.do("change", "Goblin 2", hidden=True)
    assert names(table) == ["Goblin 1", "Goblin 2", "Goblin 3"]
    table.do("change", "Goblin 2", hidden=False)
    assert sorted(names(table)) == ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]


def test_a_fast_hidden_monster_shifts_nobodys_ticks_on_the_continuous_clock():
    table = Table("action-points", clock="continuous")
    table.open(Ardric=(3, {"ap": 9}), Wolf=(1, {"ap": 9}), Ghost=(6, {"ap": 18, "hidden": True}))
    assert [table[name]["counter"] for name in ("Ardric", "Wolf")] == [0, 2]
    assert table.turn == (-12, ["Ghost"])


def test_a_pass_on_a_shared_tick_shows_only_once_the_others_have_declared():
    table = Table("action-points").open(Ardric=(3, {"ap": 9}), Wolf=(3, {"ap": 9}))
    table.do("pass", "Ardric")
    passed = table.entry("Ardric", gm=False)
    assert (passed.counter, passed.status) == (12, "waiting")
    table.do("act", "Wolf", cost=2)
    assert (table.entry("Ardric", gm=False).counter, table.entry("Ardric", gm=False).status) == (0, "done")


def test_a_hidden_track_shows_no_roll():
    table = Table("recovery").seat("Ardric", 4).do("veil")
    assert (table.entry("Ardric", gm=False).rolled, table.entry("Ardric").rolled) == (None, 4)
    assert table.do("begin").entry("Ardric", gm=False).counter is None


def test_hiding_the_one_who_acts_leaves_no_empty_turn():
    table = Table("recovery").open(Wolf=1, Ardric=4)
    table.run(Change(name="Wolf", hidden=True))
    alone = Table("recovery").open(Ardric=4)
    assert track(table.fight, gm=False) == track(alone.fight, gm=False)
