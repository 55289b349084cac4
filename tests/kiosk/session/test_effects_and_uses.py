"""Conditions, named effects and limited uses, by keys alone."""

from tests.kiosk.session.keys import about, click, effects, entry, menu, options, skirmish, title, write


def test_conditions_and_typed_effects_stand_side_by_side(start):
    game = skirmish(start)
    about(game, "Goblin", "Effect", "Condition", "Prone", "Until ended")
    about(game, "Goblin", "Effect", "Another effect", "2 rounds")
    write(game, "Hex of 3")
    for _ in range(2):
        about(game, "Goblin", "Effect", "Another effect", "Another duration", "10 minutes")
        game.keys("E")
    assert effects(game, "Goblin") == {"Prone": None, "Hex of 3": 2, "Effect 1": 30, "Effect 2": 30}
    about(game, "Goblin", "Effect", "End an effect", "End Prone")
    assert "Prone" not in effects(game, "Goblin")


def test_haste_is_a_step_faster_while_it_lasts_and_slow_a_step_slower(start):
    game = skirmish(start)
    menu(game, "effect-targets", "Ardric", "Haste", "1 round")
    menu(game, "effect-targets", "Goblin", "Slow", "1 round")
    menu(game, "action", "Longsword")
    menu(game, "action", "Dash")
    assert [entry(game, name).die for name in ("Ardric", "Goblin")] == ["d6", "d6"]
    game.keys("E 135 E")
    menu(game, "action", "Longsword")
    menu(game, "action", "Dash")
    assert [entry(game, name).die for name in ("Ardric", "Goblin")] == ["d8", "d4"]


def test_an_effect_lasts_through_somebody_elses_turn(start):
    game = skirmish(start)
    menu(game, "effect-targets", "Ogre", "Condition", "Stunned", "To somebody", "Goblin", "Goblin: the end")
    game.keys("E")
    assert "Stunned" in effects(game, "Ogre")
    game.keys("E")
    assert effects(game, "Ogre") == {}


def test_an_effect_to_its_next_turn_outlasts_the_attack_and_its_knockback(start):
    game = start("recovery-full")
    game.add("Ardric", attacks=[{"label": "Maul", "damage": ["2d6"]}])
    game.add("Goblin", size="small")
    game.add("Ogre", size="large")
    game.keys("125 E")
    menu(game, "effect-targets", "Goblin", "Condition", "Frightened", "To its next turn")
    menu(game, "action", "Maul")
    game.do({"do": "correct", "id": "Ogre", "value": 2})
    about(game, "Goblin", "Hit with", "Ardric: Maul")
    assert (entry(game, "Goblin").counter, effects(game, "Goblin")) == (3, {"Frightened": None})


def test_an_effect_on_a_nameless_die_can_be_ended_then_and_in_a_later_round(start):
    game = start("recovery-full")
    game.keys("25 E")
    for condition in ("Prone", "Blinded"):
        menu(game, "effect-targets", "#2", "Condition", condition, "Until ended")
    about(game, "#2", "Effect", "End an effect", "End Prone")
    game.keys("EE")
    assert [each.label for each in game.view.track.effects] == ["Blinded"]
    about(game, "Several", "Nobody in particular", "End an effect", "End Blinded")
    assert game.view.track.effects == ()


def test_enter_takes_the_usual_duration(start):
    game = skirmish(start)
    for path in (["Bless"], ["Condition", "Prone"]):
        menu(game, "effect-targets", "Ogre", *path)
        game.keys("E")
    assert effects(game, "Ogre") == {"Bless": 3, "Prone": None}


def test_a_clicker_sets_a_condition(start):
    game = skirmish(start)
    game.keys("M")
    click(game, "Combatant", "Ogre", "Effect", "Condition", "Restrained", "3 rounds")
    assert effects(game, "Ogre") == {"Restrained": 3}


def test_legendary_actions_come_back_as_their_owners_turn_starts(start):
    game = skirmish(start)
    about(game, "Ogre", "Limited uses", "Add one", "Legendary actions")
    for _ in range(3):
        menu(game, "all-uses", "Ogre: Legendary")
    menu(game, "all-uses")
    assert (options(game)[0], game.view.menu.disabled) == ("Ogre: Legendary actions (0 of 3)", {0})
    game.keys("X E")
    assert entry(game, "Ogre").uses[0].left == 0
    game.keys("E")
    assert (game.acting, entry(game, "Ogre").uses[0].left) == (["Ogre"], 3)


def test_a_spent_recharge_is_rolled_for_as_its_owners_turn_starts(start):
    game = skirmish(start)
    about(game, "Goblin", "Limited uses", "Add one", "Recharge 5")
    write(game, "Breath")
    about(game, "Goblin", "Limited uses", "Breath")
    game.keys("E")
    assert title(game) == "Goblin: roll a d6. Breath recharges on 5–6"
    game.choose("Recharged")
    assert (entry(game, "Goblin").uses[0].left, game.view.menu, game.acting) == (1, None, ["Goblin"])


def test_a_counter_of_ones_own_is_added_given_back_and_removed(start):
    game = skirmish(start)
    about(game, "Ardric", "Limited uses", "Add one", "Another kind")
    game.keys("3 4")
    write(game, "Ki")
    for step in ("Ki", "Ki"):
        about(game, "Ardric", "Limited uses", step)
    about(game, "Ardric", "Limited uses", "Give one back", "Ki")
    assert [(use.label, use.left, use.most, use.refill) for use in entry(game, "Ardric").uses] == [
        ("Ki", 3, 4, "never")
    ]
    about(game, "Ardric", "Limited uses", "Remove one", "Ki")
    assert entry(game, "Ardric").uses == ()
