"""Whatever the rules can do is on the keys' menus, and a digit keeps its meaning."""

import pytest

from kiosk.model import intents
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.session.registry import MENUS
from kiosk.session.steps import AskNumber, AskText, Menu, Submenu
from kiosk.text import LANGUAGES, say
from tests.kiosk.session.keys import about, click, entry, menu, options, skirmish, title, write

SHOT, DODGE = {"label": "shot", "cost": 4}, {"label": "dodge", "cost": 2}


def duel(start, **rule_options):
    """Anastas starts at 19, and the Werewolf at 15."""
    game = start("action-points", **rule_options)
    game.add("Anastas", ap=13, mental=9, costs=[SHOT, DODGE])
    game.add("Werewolf", ap=14)
    game.keys("61 E")
    return game


def test_a_combatant_keeps_its_digit_when_others_die_or_are_reordered(start):
    game = skirmish(start)
    menu(game, "combatants")
    before = options(game)
    about(game, "Goblin", "Dead")
    game.do({"do": "order", "names": ["Ogre", "Ardric"]})
    for name in ("combatants", "damage", "effect-targets"):
        menu(game, name)
        assert (options(game)[1:], game.view.menu.disabled) == (before[1:], {2})


def test_a_hidden_monster_leaves_no_gap_in_a_list(start):
    game = skirmish(start)
    about(game, "Goblin", "Hidden")
    menu(game, "damage")
    assert options(game) == ["Several…", "Ardric", "Ogre", "Close"]


def test_digits_mean_the_same_at_every_stage_and_for_every_combatant(start):
    def words():
        return [text.partition(":")[0] for text in options(game)]

    game, seen = skirmish(start), set()
    for _ in range(4):
        for name in ("Ardric", "Ogre"):
            about(game, name)
            pages = words()
            game.keys("9")
            seen.add((*pages, *words()))
        game.keys("X M")
        assert words()[2:] == ["Add a counter", "Combatant", "Undo", "Redo", "Fight", "Table", "Damage or healing"]
        game.keys("X E")
    assert len(seen) == 1


def test_picking_several_keeps_the_page_and_back_goes_up_one_menu(start):
    game = start()
    game.add(*(f"Rat {n}" for n in range(1, 13)), hp=4)
    game.keys("M9 1 9 2 3")
    assert options(game)[:3] == ["Done: 2 picked", "Rat 8: picked", "Rat 9: picked"]
    game.keys("E B")
    assert options(game)[0] == "Done: 2 picked"
    game.keys("B")
    assert title(game) == "Damage or healing"
    game.keys("B")
    assert title(game) == "Menu"
    game.keys("B")
    assert game.view.menu is None


def test_size_and_features_set_the_next_die(start):
    game = skirmish(start)
    about(game, "Ardric", "Edit", "Size", "Huge")
    about(game, "Ardric", "Edit", "Features", "One step faster")
    menu(game, "action", "Dash")
    assert entry(game, "Ardric").die == "d8"


def test_a_combatant_is_renamed_and_given_hit_points_and_an_attack(start):
    game = start("recovery")
    game.keys("2 E")
    about(game, "#1", "Edit", "Rename")
    write(game, "Вепрь")
    about(game, "Вепрь", "Edit", "Hit point maximum")
    game.keys("11E")
    about(game, "Вепрь", "Edit", "Attacks", "Add a melee")
    write(game, "Tusk")
    assert write(game, "lots").reason.key == "rule.bad_damage"
    write(game, "1к8+1")
    menu(game, "action", "Tusk")
    assert (entry(game, "Вепрь").health.most, entry(game, "Вепрь").die) == (11, "d8")


def test_groups_and_mounts_are_made_and_undone(start):
    game = start("recovery")
    game.add("Ardric", "Horse", "Wolf", "Jackal")
    about(game, "Horse", "Edit", "Ridden by", "Ardric")
    about(game, "Jackal", "Edit", "Share a counter", "Wolf")
    assert [each.shares for each in game.view.track.entries] == ["Ardric", "Ardric", "Wolf", "Wolf"]
    about(game, "Horse", "Edit", "Ridden by", "Nobody")
    about(game, "Jackal", "Split")
    assert len({each.shares for each in game.view.track.entries}) == 4


def test_a_lair_action_is_added_and_given_its_place(start):
    game = skirmish(start)
    menu(game, "fight", "Add a lair")
    about(game, "Lair", "Edit", "Its place")
    game.keys("4E EE")
    assert game.acting == ["Lair"]


def test_the_gm_picks_the_die_of_any_other_action(start):
    game = skirmish(start)
    menu(game, "action", "Object", "Pick the die", "d4")
    assert entry(game, "Ardric").die == "d6"


@pytest.mark.parametrize(("presses", "counter"), [(1, 4), (2, 3)])
def test_a_restrained_bare_die_decides_the_knockback(start, presses, counter):
    game = start("recovery-full")
    game.add("Ardric", "Wolf")
    game.keys("13 E")
    menu(game, "action", *["Restrain"] * presses, f"Attack 1d{10 - 2 * presses} → d")
    game.keys("X")
    about(game, "Wolf", "Hit with")
    game.keys("E")
    assert entry(game, "Wolf").counter == counter


def test_a_nameless_die_is_knocked_back_and_told_of_its_untriggered_ready(start):
    game = start("recovery-full")
    game.put(2, 100)
    game.put(5, 400, "d6")
    game.keys("E")
    about(game, "Red d6", "Hit with", "Knock back anyway")
    about(game, "Red d6", "Hit with", "d8")
    assert game.counters == [2, 7]
    menu(game, "action", "Ready")
    game.keys("EE")
    assert "Red d8: Ready was not triggered" in say(game.view.notices[0].text, "en")


def test_a_chain_shows_its_landings_in_order_and_declares_itself(start):
    game = duel(start)
    menu(game, "action", "Chain", "shot", "dodge", "Other cost")
    game.keys("3E")
    assert title(game) == "Anastas: shot → 15, dodge → 13, 3 → 10"
    game.choose("Declare")
    game.keys("E")
    assert [(each.tick, each.label) for each in game.view.track.summary] == [
        ("15", "shot"),
        ("13", "dodge"),
        ("10", ""),
    ]


def test_a_clicker_declares_a_repeating_chain_ahead_of_the_tick(start):
    game = duel(start)
    game.keys("6E M")
    click(game, "Combatant", "Anastas", "Action", "Chain", "shot", "Declare, repeating")
    game.keys("E")
    assert [each.tick for each in game.view.track.summary] == ["13", "9", "5", "1"]


def test_a_new_preset_moves_no_digit_and_can_be_removed(start):
    game = duel(start)
    menu(game, "action")
    before = options(game)
    game.choose("Another action", "A new preset")
    write(game, "reload")
    game.keys("1E")
    menu(game, "action")
    assert options(game)[1:] == [*before[1:-1], "reload: 1", "Close"]
    about(game, "Anastas", "Points and presets", "Remove a preset", "Remove shot")
    assert [cost.label for cost in game.session.store.fight.find("Anastas").costs] == ["dodge", "reload"]


@pytest.mark.parametrize("mixed", [False, True])
def test_a_physical_preset_is_not_offered_in_a_mental_round_unless_mixed(start, mixed):
    game = start("action-points", mixed=mixed)
    game.add("Mage", ap=8, mental=12, costs=[SHOT, {"label": "spark", "cost": 3, "pool": "mental"}])
    about(game, "Mage", "Mental round")
    game.keys("X 3 E")
    menu(game, "action")
    assert ([text.partition(":")[0] for text in options(game)[3:5]], 3 in game.view.menu.disabled) == (
        ["shot", "spark"],
        not mixed,
    )


def test_a_wound_lowers_the_next_rounds_points_and_not_the_base(start):
    game = duel(start)
    about(game, "Werewolf", "Points and presets", "Action points while")
    game.keys("9E EE 11 E")
    assert (entry(game, "Werewolf").counter, entry(game, "Werewolf").wounds) == (10, 5)


def walk(step, seen):
    """Every text that can be reached from a step, answering what is asked on the way."""
    step = step.build() if isinstance(step, Submenu) else step
    if isinstance(step, AskNumber | AskText):
        yield step.text
        yield from walk(step.answer(2 if isinstance(step, AskNumber) else "1d6"), seen)
    elif isinstance(step, Menu) and step.text.key not in seen:
        seen.add(step.text.key)
        yield step.text
        for action in step.options:
            yield action.text
            if action.enabled:
                yield from walk(action.take(), seen)


@pytest.mark.parametrize("rules", SYSTEM_OPTIONS)
def test_every_menu_about_a_combatant_has_words_in_every_language(start, rules):
    game = start(rules)
    game.add("Ardric", ap=9, hp=9, costs=[SHOT], uses=[{"label": "Ki"}], attacks=[{"label": "Axe", "damage": "1d8"}])
    game.keys("3E E" if rules == "tabletop" else "3 E")
    context = game.session.context.on_map
    opened = (MENUS[name].build(context, MENUS[name].find(context, "")) for name in ("combatant", "damage", "all-uses"))
    texts = {text for each in opened for text in walk(each, set())}
    assert len(texts) > 100 and all(say(text, language) for text in texts for language in LANGUAGES)
    assert game.send(intents.OpenMenu("nothing")).status == "refused"
