"""The party, prepared fights and a fight's life, with no phone."""

import pytest

from kiosk.rosters.creature import Creature
from kiosk.rosters.library import Library
from kiosk.rules.commands import Add, Attack, Cost
from kiosk.session.actions.encounters import SaveEncounter
from kiosk.session.actions.party import SaveHero
from kiosk.store.encounters import Encounter, Foes, load_encounters
from kiosk.store.party import load_parties, load_party, save_party
from kiosk.text import say
from tests.kiosk.session.keys import click, options, write

GOBLINS, GHOST = Foes(creature=Add(name="Goblin", hp=7), count=3), Foes(creature=Add(name="Ghost", hidden=True))


def fight_menu(game, *choices):
    game.keys("M")
    game.choose("Fight", *choices)


def names(game):
    return [entry.name for entry in game.view.track.entries]


def test_a_clicker_starts_each_prepared_fight_in_turn(start, home):
    game = start()
    save_party(home, [Add(name="Odo")])
    game.send(SaveEncounter(Encounter(title="Ford", rules="action-points", foes=(GOBLINS, GHOST))))
    game.send(SaveEncounter(Encounter(title="Crypt", rules="tabletop", foes=(GHOST,))))
    game.keys("M")
    click(game, "Fight", "New fight", "Prepared fights", "Ford")
    assert (game.view.rules, names(game)) == ("action-points", ["Odo", "Goblin 1", "Goblin 2", "Goblin 3", "Ghost"])
    assert len(game.view.players_track.entries) == 4
    fight_menu(game, "Finish")
    game.keys("E")
    assert options(game)[:4] == ["Crypt", "Ford", "Start with the party", "Start with no names"]
    game.keys("E")
    assert (game.view.rules, names(game)) == ("tabletop", ["Odo", "Ghost"])


def test_between_fights_the_table_is_calm_and_one_key_starts_the_next(start):
    game = start("tabletop", reroll=True)
    game.add("Wolf")
    game.add("Ghost", hidden=True)
    game.do(*({"do": "remove", "name": name, "dead": True} for name in ("Wolf", "Ghost")))
    fight_menu(game, "Finish")
    game.put(3, 100, "d20")
    assert (game.view.calm, game.view.for_players().marks) == ("map", ())
    assert [say(line, "en") for line in game.view.sign.lines] == ["Rounds: 0", "Dead: Wolf", "Press Enter to play on"]
    game.keys("E")
    assert (game.view.calm, game.session.store.fight.options.reroll, len(game.view.marks)) == (None, True, 1)


def test_a_fight_is_named_paused_resumed_deleted_and_brought_back(start, home):
    game = start(folder=home)
    game.keys("35 E")
    game.do({"do": "grid"})
    fight_menu(game, "Name this fight")
    write(game, "Брод 2")
    fight_menu(game, "Pause")
    game.session.store.close()
    game = start(folder=home)
    assert (game.view.calm, game.counters, game.session.store.fight.map.grid) == ("map", [], True)
    assert say(game.view.sign.title, "en") == "Between fights"
    game.now += 21
    game.session.refresh()
    assert game.view.sign is None
    game.keys("E E")
    assert (game.view.calm, game.counters) == (None, [3, 5])
    fight_menu(game, "Delete a fight", "Брод 2, round 1")
    fight_menu(game, "Resume")
    assert options(game) == ["Close"]
    game.keys("X")
    fight_menu(game, "Bring back", "Брод 2")
    fight_menu(game, "Resume", "Брод 2")
    assert game.counters == [3, 5]


def test_heroes_and_parties_are_kept(start, home):
    game = start()

    def hero(*choices):
        game.keys("X")
        fight_menu(game, "Party", "Odo", *choices)

    fight_menu(game, "Party", "Add a hero")
    write(game, "Odo")
    game.choose("Small")
    hero("Attacks", "Add")
    write(game, "Maul")
    write(game, "2d6")
    for label in ("shot", "dodge"):
        hero("Actions", "Add")
        write(game, label)
        game.keys("4E")
    hero("Actions", "Remove shot")
    hero("Action points")
    game.keys("12E")
    maul, dodge = Attack(label="Maul", damage=("2d6",)), Cost(label="dodge", cost=4)
    odo = Add(name="Odo", size="small", ap=12, player=True, attacks=(maul,), costs=(dodge,))
    assert load_party(home) == (odo,)
    hero("Retire")
    fight_menu(game, "Party", "Another party", "New party")
    write(game, "Sunday")
    assert [(party.name, party.retired) for party in load_parties(home)] == [("Sunday", ()), ("", (odo,))]
    fight_menu(game, "Party", "Another party", "The party")
    fight_menu(game, "Party", "Retired", "Odo")
    assert load_party(home) == (odo,)


def test_saving_the_party_keeps_the_absent_and_no_wound(start, home):
    save_party(home, [Add(name="Absent"), Add(name="Odo", ap=12, hp=30)])
    game = start("action-points")
    game.add("Odo", player=True, ap=13, hp=30)
    game.do({"do": "change", "name": "Odo", "ap": 9}, {"do": "damage", "name": "Odo", "amount": 11})
    fight_menu(game, "Party", "Save")
    assert [(hero.name, hero.ap, hero.hp) for hero in load_party(home)] == [("Absent", None, None), ("Odo", 13, 30)]


def test_reinforcements_are_typed_or_come_from_a_bestiary(start, home):
    Library(home).save("beasts", [Creature(f"{letter}nt", "tiny") for letter in "ABCDEFGHIJKLMNOPQ"])
    game = start()
    game.add("Ghost", hidden=True)
    fight_menu(game, "Reinforcements", "Somebody else")
    write(game, "Ogre")
    game.choose("Large")
    game.keys("E")
    fight_menu(game, "Reinforcements", "beasts", "B", "Bnt")
    game.keys("2E")
    fight_menu(game, "Reinforcements", "More of the same")
    assert options(game) == ["Ogre", "Bnt", "Close"]
    game.keys("1 E")
    assert names(game) == ["Ghost", "Ogre", "Bnt 1", "Bnt 2", "Ogre 2"]


def test_the_fight_menu_keeps_its_released_digits(start):
    game = start()
    fight_menu(game)
    starts = ["New", "Resume", "End", "Add", "Reveal", "Hide", "Roll", "Pause"]
    assert [option.split()[0] for option in options(game)[:8]] == starts


@pytest.mark.parametrize(
    ("intent", "key"),
    [
        (SaveHero(Add(name="ODO")), "refused.name_taken"),
        (SaveHero(Add(name="Bree", attacks=(Attack(label="Bow", damage=("lots",)),))), "rule.bad_damage"),
        (SaveEncounter(Encounter(title="ford", rules="recovery")), "refused.name_taken"),
        (SaveEncounter(Encounter(rules="recovery")), "refused.no_name"),
        (SaveEncounter(Encounter(title="Chess", rules="chess")), "rule.no_system"),
    ],
)
def test_what_could_not_be_played_is_not_saved(start, home, intent, key):
    game = start()
    game.send(SaveHero(Add(name="Odo")))
    game.send(SaveEncounter(Encounter(title="Ford", rules="recovery")))
    assert game.send(intent).reason.key == key
    assert (len(load_party(home)), len(load_encounters(home))) == (1, 1)


def test_a_prepared_fight_whose_map_is_gone_starts_without_it_and_says_so(start):
    game = start()
    game.send(SaveEncounter(Encounter(title="Ford", rules="recovery", foes=(GOBLINS,), map="River")))
    fight_menu(game, "New fight", "Prepared", "Ford")
    assert len(names(game)) == 3 and "River" in say(game.view.notices[0].text, "en")
