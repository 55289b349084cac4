"""Drives a `Game` through its menus, and reads what the map shows."""

from kiosk.model import intents
from kiosk.text import say

SWORD = {"label": "Longsword", "damage": ["1d8+3"]}


def menu(game, name, *wanted):
    """Presses the letter key that opens this menu, and goes on by the start of each option's words."""
    game.send(intents.OpenMenu(name))
    game.choose(*wanted)


def about(game, name, *wanted):
    game.keys("X M")
    game.choose("Combatant", name, *wanted)


def write(game, text):
    for character in text:
        game.send(intents.Character(character))
    return game.keys("E")


def click(game, *wanted):
    """As `choose`, with only a clicker's Start and Forward."""
    for words in wanted:
        for _ in range(40):
            shown = game.view.menu
            on = say(shown.options[shown.highlighted], "en")
            if on.startswith(words):
                break
            game.keys("E" if on == "More…" else ">")
        else:
            raise AssertionError(f"no {words} among {options(game)}")
        game.keys("E")


def title(game):
    return say(game.view.menu.text, "en") if game.view.menu else None


def options(game):
    return [say(option, "en") for option in game.view.menu.options]


def entry(game, name):
    return next(each for each in game.view.track.entries if each.name == name)


def effects(game, name):
    return {each.label: each.rounds for each in entry(game, name).effects}


def skirmish(start, rules="recovery-full", **rule_options):
    """Ardric acts in phase 1, the Goblin in 3 and the Ogre in 5."""
    game = start(rules, **rule_options)
    game.add("Ardric", hp=20, player=True, attacks=[SWORD])
    game.add("Goblin", hp=7, size="small")
    game.add("Ogre", hp=59, size="large")
    game.keys("135 E")
    return game
