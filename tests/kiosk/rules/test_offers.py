"""What the keys and the phone are offered gives the same results as the fight file."""

import unicodedata

import pytest

from kiosk.rules import offers
from kiosk.rules.commands import Add, Cost
from kiosk.rules.errors import RuleError
from tests.kiosk.rules.playing import Table

MAGE = {"ap": 8, "mental": 12}
SHOT, DODGE = Cost(label="shot", cost=4), Cost(label="dodge", cost=2)


def choice(table, name, wanted, **toggles):
    return next(one for one in offers.choices(table.fight, name, **toggles) if wanted in (one.label, one.key))


@pytest.mark.parametrize(
    ("rules", "keys", "highest"),
    [
        ("recovery", {"size": "small"}, 4),
        ("recovery", {"size": "large", "steps": -1}, 6),
        ("tabletop", {"initiative": 3}, 23),
        ("tabletop", {"initiative": -2}, 18),
        ("action-points", {"ap": 9}, 6),
    ],
)
def test_the_kiosk_rolls_the_die_that_is_due_with_its_modifier(rules, keys, highest):
    table = Table(rules).do("add", "Imp", hidden=True, **keys)
    assert [roll.value for roll in offers.hidden_rolls(table.fight, lambda sides: sides)] == [highest]


def test_after_an_unnamed_action_the_kiosk_rolls_the_size_die():
    table = Table("recovery").open(Imp=(1, {"size": "small", "hidden": True})).finish_round()
    assert offers.hidden_rolls(table.fight, lambda sides: sides)[0].value == 4


def test_a_group_member_whose_ready_is_not_triggered_splits_off_at_1_for_one_round():
    table = Table("recovery")
    table.run(*offers.numbered(None, Add(name="Rat"), 3, grouped=True)).do("roll", "Rat", value=2).do("begin")
    table.do("act", "Rat 1", action="ready")
    assert table.turn == (2, ["Rat 2", "Rat 3"])
    table.do("act", "Rat 2", action="dash").do("act", "Rat 3", action="dash").do("end")
    assert [(due.name, due.die) for due in offers.rolls_due(table.fight)] == [("Rat", "d6")]
    table.do("roll", "Rat 2", value=5).do("begin")
    assert [table[f"Rat {n}"]["counter"] for n in (1, 2, 3)] == [1, 5, 5]
    assert [len(due.members) for due in offers.rolls_due(table.finish_round().fight)] == [3]


@pytest.mark.parametrize(("restrain", "moved"), [("d8", True), ("d6", False)])
def test_the_restrained_die_of_a_bare_attack_decides_the_knockback(restrain, moved):
    table = Table("recovery-full").open(Ardric=1, Wolf=3)
    table.run(choice(table, "Ardric", "d10", restrain=restrain).command)
    assert bool(offers.last_hits(table.fight)) == bool(offers.likely_hits(table.fight)[0].targets) == moved


def test_an_effect_to_its_next_turn_lasts_when_knockback_puts_that_turn_off():
    table = Table("recovery-full").open(Ardric=1, Goblin=(2, {"size": "small"}), Ogre=2)
    table.do("effect", "Goblin", label="Frightened", until="Goblin").do("act", "Ardric", damage="1d8")
    table.do("hit", "Goblin", damage="1d8")
    assert (table.turn, table["Goblin"]["effects"]) == ((2, ["Ogre"]), {"Frightened": None})
    assert table.do("act", "Ogre")["Goblin"]["effects"] == {}


@pytest.mark.parametrize(("spell", "damage", "die"), [("spell", "4d6", "d8"), ("cantrip", "1d10", "d6")])
def test_a_spell_attack_recovers_as_a_spell_and_knocks_back_by_its_damage(spell, damage, die):
    bolt = {"label": "Bolt", "damage": damage, "spell": spell}
    table = Table("recovery-full").open(Mage=(1, {"attacks": [bolt]}), Rat=(3, {"size": "tiny"}))
    table.run(choice(table, "Mage", "Bolt", restrain="d4").command)
    assert (table["Mage"]["die"], offers.last_hits(table.fight)[0].targets) == (die, (table.id("Rat"),))


def test_the_haste_preset_is_one_step_faster_while_it_lasts():
    haste = next(preset for preset in offers.EFFECT_PRESETS if preset.key == "haste")
    table = Table("recovery").open(Ardric=1)
    table.do("effect", "Ardric", label="Haste", steps=haste.steps, duration="1 round")
    assert table.do("act", "Ardric", action="spell")["Ardric"]["die"] == "d6"
    table.do("end").do("roll", "Ardric", value=1).do("begin")
    assert table.do("act", "Ardric", action="spell")["Ardric"]["die"] == "d8"


def test_a_physical_preset_is_refused_in_a_mental_round_by_name_by_cost_and_in_a_chain():
    table = Table("action-points").seat("Mage", 5, "mental", costs=[SHOT], **MAGE).do("begin")
    assert table.refusal("act", "Mage", label="shot") == "mixing"
    assert table.refusal("act", "Mage", label="shot", cost=4) == "mixing"
    assert table.refusal("chain", "Mage", actions=[SHOT]) == "mixing"
    assert "shot" not in [one.label for one in offers.choices(table.fight, "Mage")]


def test_aim_stays_on_show_through_a_dodge_and_goes_with_the_shot():
    table = Table("action-points").open(Anastas=(6, {"ap": 13}))
    table.do("act", "Anastas", action="aim").do("end").do("roll", "Anastas", value=1).do("begin")
    table.do("act", "Anastas", label="dodge", cost=2)
    assert table.entry("Anastas", gm=False).aiming
    table.do("act", "Anastas", label="shot", cost=4)
    assert ([action.aimed for action in table.fight.actions], table.entry("Anastas").aiming) == ([False, True], False)


def test_a_chains_preview_is_in_landing_order():
    table = Table("action-points").open(Anastas=(6, {"ap": 13}))
    preview = offers.chain_preview(table.fight, "Anastas", [SHOT, DODGE, SHOT], repeat=True)
    assert [f"{each.label} {each.tick}" for each in preview] == ["shot 15", "dodge 13", "shot 9", "shot 5", "shot 1"]


def test_a_correction_may_be_what_the_die_showed_plus_its_knockback():
    table = Table("recovery-full").open(Ardric=1, Rat=(3, {"size": "tiny"})).do("knock", "Rat")
    assert offers.correction(table.fight, "Rat", 5).value == 5
    with pytest.raises(RuleError, match="cannot show 6") as refused:
        offers.correction(table.fight, "Rat", 6)
    assert refused.value.overridable


@pytest.mark.parametrize(("roll", "turn"), [(3, (0, [])), (2, (11, ["Wolf"]))])
def test_an_awaited_roll_earns_its_place_unless_that_is_before_the_last_turn(roll, turn):
    table = Table("action-points").open(Anastas=(6, {"ap": 5})).do("add", "Wolf", ap=9)
    table.run(*offers.with_closing(table.fight, offers.next_commands(table.fight)))
    assert table.do("roll", "Wolf", value=roll, awaited=True).turn == turn


def test_two_unicode_spellings_of_a_name_are_one_combatant():
    composed, apart = (unicodedata.normalize(form, "Zoë Йорк") for form in ("NFC", "NFD"))
    table = Table("recovery").do("add", apart)
    assert table.refusal("add", composed) == "taken"
    assert table.do("roll", composed.upper().replace(" ", "\xa0"), value=2).do("begin").turn == (2, [composed])


def test_more_of_a_kind_take_the_free_numbers_up_to_a_limit():
    table = Table("recovery")
    for count in (1, 2, 1):
        table.run(*offers.numbered(table.fight, Add(name="Rat"), count))
    assert list(table.state["combatants"]) == ["Rat", "Rat 2", "Rat 3", "Rat 4"]
    with pytest.raises(RuleError, match="at most 1000"):
        offers.numbered(table.fight, Add(name="Rat"), 997)
