"""The players' run of pictures is that of the same fight without its hidden monsters."""

import random
from itertools import groupby

import pytest

from kiosk.console.state import players_state
from kiosk.model import intents
from kiosk.runtime.kiosk import lights_of

SYSTEMS = [("recovery", {}), ("recovery-full", {}), ("tabletop", {}), ("action-points", {})]
SYSTEMS += [("action-points", {"clock": "continuous"})]
VISIBLE, HIDDEN = ("Ardric", "Bree", "Wolf"), ("Lurker", "Shade")


def picture(game):
    """All that the map, the strip and the players' link are drawn from."""
    view = game.view.for_players()
    marks = [(mark.role, mark.value, mark.box, mark.label, mark.doubt) for mark in view.marks]
    return players_state(game.view, "en"), lights_of(view.track), view.stage, view.prompt, view.count, marks, view.menu


def pictures_of(game, seed, hidden):
    """Each combatant has a chance of its own, so that it plays the same whoever else is there."""
    chances = {name: random.Random(f"{seed}{name}") for name in (*VISIBLE, *HIDDEN)}
    for name in sorted((*VISIBLE, *hidden), key=lambda name: random.Random(f"{name}{seed}").random()):
        game.add(name, hidden=name in hidden, ap=chances[name].randint(6, 12), initiative=chances[name].randint(0, 3))
    pictures, timers = [picture(game)], {None}
    for _ in range(60):
        track, dues = game.view.track, game.session.context.dues
        if track.stage == "rolling":
            for die in [id for id, die in game.dice.items() if die.presence == "seen"]:
                game.lift(die)
            for due in dues:
                value = chances[due.id].randint(1, 4)
                if due.hidden:
                    game.do({"do": "roll", "id": due.id, "value": value})
                else:
                    kind = due.die if due.die not in (None, "any") else "d8"
                    game.send(intents.Assign(game.put(value, 200 * (1 + VISIBLE.index(due.id)), kind), due.id))
            pictures.append(picture(game))
            assert game.send(intents.Confirm()).status == "done"
        elif track.acting and track.unit == "tick":
            who = track.acting[0].id
            act = {"do": "act", "id": who, "cost": chances[who].randint(2, 5)}
            if game.send(intents.Do((act,), closes_round=True)).status != "done":
                game.send(intents.Advance(who))
        else:
            assert game.send(intents.Advance()).status == "done"
        pictures.append(picture(game))
        if pictures[-1] == pictures[-2]:
            assert game.view.turn_started in timers, "the turn timer started again"
        timers = {game.view.turn_started}
    return [each for each, _ in groupby(pictures)][:15]


@pytest.mark.parametrize(("rules", "options"), SYSTEMS)
@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))])
def test_hidden_monsters_leave_no_trace(start, rules, options, seed):
    with_them, without = (pictures_of(start(rules, **options), seed, hidden) for hidden in (HIDDEN, ()))
    assert len(without) == 15
    for one, other in zip(with_them, without, strict=True):
        assert one == other


def test_a_hidden_track_shows_no_roll_but_the_one_that_the_gm_selects(start):
    game = start()
    first, second = game.put(3, 100), game.put(7, 400)
    game.send(intents.ToggleTrack())
    assert [mark.value for mark in game.view.for_players().marks] == [None, None]
    game.send(intents.Select(second))
    assert {mark.id: mark.value for mark in game.view.for_players().marks} == {first: None, second: 7}
    game.keys("X E")
    assert {mark.value for mark in game.view.for_players().marks} == {None}
    assert sorted(mark.value for mark in game.view.marks) == [3, 7]
