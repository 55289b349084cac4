"""A whole evening from the keys alone: the manual's "Your first evening", and two more fights."""

from kiosk.model import intents
from kiosk.text import say
from tests.kiosk.session.keys import about, effects, entry, menu, options, title, write


def add_hero(game, name, size):
    menu(game, "fight", "Party", "Add a hero")
    write(game, name)
    game.choose(size)


def add_monsters(game, name, size, count):
    menu(game, "fight", "Reinforcements", "Somebody else")
    write(game, name)
    game.choose(size)
    game.keys(f"{count}E")
    if game.view.menu:
        game.keys("E")


def finish(game):
    menu(game, "fight", "Finish")
    return game.view.track.result


def test_an_evening_of_three_fights(start):
    game = start("recovery-full")
    game.keys("35 E EE")
    assert (finish(game).rounds, say(game.view.prompt, "en")[:14]) == (1, "Between fights")

    add_hero(game, "Ardric", "Medium")
    add_hero(game, "Mirela", "Small")
    game.keys("X E")
    game.choose("Start with the party")
    add_monsters(game, "Goblin", "Small", 3)
    about(game, "Goblin 2", "Edit", "Hit point maximum")
    game.keys("7E 213 E")
    menu(game, "effect-targets", "Several", "Ardric", "Mirela", "Done", "Bless", "Concentration", "Mirela", "1 minute")
    menu(game, "action", "Spell")
    menu(game, "action", "Attack 1d8")
    menu(game, "damage", "Goblin 2")
    game.keys("5E E")
    assert (entry(game, "Goblin 2").counter, entry(game, "Goblin 2").bloodied) == (4, True)
    menu(game, "damage", "Mirela")
    game.keys("6E")
    assert title(game) == "Mirela: check concentration, DC 10"
    game.keys("E E")
    menu(game, "damage", "Goblin 2")
    game.keys("3E E E")
    assert (game.view.stage, effects(game, "Ardric")) == ("counters", {"Bless": 2})
    assert [entry(game, name).die for name in ("Ardric", "Mirela")] == ["d8", "d8"]
    assert finish(game).dead == ("Goblin 2",)

    menu(game, "fight", "New fight", "Action points", "Start with the party")
    game.keys("61 E")
    menu(game, "action", "Another action", "A new preset")
    write(game, "shot")
    game.keys("4E")
    menu(game, "action", "Chain", "shot", "Declare, repeating")
    game.keys("7E EE")
    assert [each.tick for each in game.view.track.summary] == ["12", "8", "4", "4", "0"]
    assert finish(game).standing == ("Ardric", "Mirela")
    game.send(intents.OpenMenu("fight"))
    game.choose("Resume")
    assert len(options(game)) == 3
