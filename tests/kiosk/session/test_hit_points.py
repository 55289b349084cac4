"""Damage, healing and what follows from them, by keys alone."""

from kiosk.model import intents
from kiosk.text import say
from tests.kiosk.session.keys import about, click, effects, entry, menu, options, skirmish, title


def left(game, name):
    return entry(game, name).health.left


def test_damage_takes_two_keys_and_a_number_and_a_minus_heals(start):
    game = skirmish(start, "recovery")
    game.send(intents.OpenMenu("damage"))
    game.keys("4 31E")
    assert left(game, "Ogre") == 28
    game.keys("M9 4 -6E")
    assert (left(game, "Ogre"), game.view.menu) == (34, None)


def test_the_same_step_proposes_knockback_and_is_one_undo(start):
    game = skirmish(start)
    game.keys("M9 3 4E")
    assert (title(game), options(game)[game.view.menu.highlighted]) == (
        "Goblin: 4 damage. Knocked back by what?",
        "Ardric: Longsword",
    )
    game.keys("E")
    assert (left(game, "Goblin"), entry(game, "Goblin").counter) == (3, 4)
    game.keys("Z")
    assert (left(game, "Goblin"), entry(game, "Goblin").counter) == (7, 3)


def test_a_die_no_larger_than_the_targets_proposes_no_knockback(start):
    game = skirmish(start)
    game.keys("M9 4 9E E")
    assert (left(game, "Ogre"), entry(game, "Ogre").counter) == (50, 5)


def test_several_take_damage_at_once_and_one_who_saves_takes_half_and_stays_put(start):
    game = skirmish(start)
    game.keys("M9 1 33 4 E 11E")
    game.choose("d10")
    assert [(left(game, name), entry(game, name).counter) for name in ("Goblin", "Ogre")] == [(2, 3), (48, 6)]


def test_temporary_hit_points_go_first(start):
    game = skirmish(start, "recovery")
    about(game, "Ardric", "Temporary")
    game.keys("5E M9 2 8E")
    assert (left(game, "Ardric"), entry(game, "Ardric").health.temporary) == (17, 0)


def test_at_0_enter_kills_a_monster_and_downs_a_hero_whom_healing_raises(start):
    game = skirmish(start)
    game.keys("M9 3 7E")
    assert (title(game), options(game)) == ("Goblin is at 0 hit points", ["Dead", "Down", "Stays up with 1"])
    game.keys("E")
    assert ([each.name for each in game.view.track.entries], game.acting) == (["Ardric", "Ogre"], ["Ardric"])
    game.keys("M9 2 25E 2 E")
    assert (entry(game, "Ardric").down, game.acting) == (True, ["Ardric"])
    about(game, "Ardric", "Healing")
    game.keys("4E")
    assert (entry(game, "Ardric").down, left(game, "Ardric")) == (False, 4)


def test_players_see_bloodied_and_no_number_of_hit_points(start):
    game = skirmish(start, "recovery")
    game.keys("M9 4 30E")
    shown = game.view.for_players().track.entry("Ogre")
    assert (shown.bloodied, shown.health) == (True, None)
    for path in (["Damage"], ["Combatant", "Ogre"], ["Combatant", "Ogre", "Edit"]):
        game.keys("X M")
        game.choose(*path)
        assert not any(number in text for number in ("29", "59") for text in options(game))


def test_a_reminder_stays_off_the_map_when_the_damage_came_from_the_phone(start):
    game = skirmish(start)
    game.session.inbox.submit(intents.Do(({"do": "damage", "id": "Goblin", "amount": 9},)))
    game.session.pump()
    assert [say(asked.text, "en") for asked in game.view.questions] == ["Goblin is at 0 hit points"]
    assert (game.view.menu, game.view.for_players().questions) == (None, ())


def test_damage_calls_for_a_concentration_check_and_a_failed_one_ends_the_spell(start):
    game = skirmish(start, "recovery")
    menu(game, "effect-targets", "Several", "Goblin", "Ardric", "Done", "Bless", "Concentration", "Ogre", "1 minute")
    assert effects(game, "Goblin") == effects(game, "Ardric") == {"Bless": 10}
    game.keys("M9 4 24E")
    assert title(game) == "Ogre: check concentration, DC 12"
    game.choose("Lost")
    assert effects(game, "Goblin") == effects(game, "Ardric") == {}


def test_escape_puts_a_reminder_aside_until_the_next_step(start):
    game = skirmish(start, "recovery")
    game.keys("M9 4 99E X")
    assert (game.view.menu, len(game.view.questions)) == (None, 1)
    game.keys("E")
    assert (game.acting, title(game)) == (["Goblin"], "Ogre is at 0 hit points")


def test_a_clicker_counts_damage_in_tens_and_ones(start):
    game = skirmish(start, "recovery")
    game.keys("M")
    click(game, "Damage", "Ogre")
    game.keys("MM>>> E")
    assert left(game, "Ogre") == 36


def test_a_number_out_of_range_is_refused_and_asked_again(start):
    game = skirmish(start, "recovery")
    about(game, "Ogre", "Healing")
    assert game.keys("-3E").reason.key == "refused.value"
    assert say(game.view.prompt, "en") == "Ogre: type the healing"
