import json

import pytest

from kiosk.rosters.detect import parse_roster
from kiosk.text import say

BONUS, ALERT = "system.attributes.init.bonus", "flags.dnd5e.initiativeAlert"


def effect(key, value, mode=2, **more):
    return {"name": "Gift", "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}]} | more


def feat(*effects, **system):
    return {"_id": "f1", "name": "Alert", "type": "feat", "system": system, "effects": list(effects)}


def read(*items, **more):
    system = {"abilities": {"dex": {"value": 14}, "int": {"value": 18}}, "traits": {"size": "med"}}
    items = [{"type": "class", "system": {"levels": 5}}, *items]
    return parse_roster(json.dumps({"name": "Odo", "system": system, "items": items} | more))


@pytest.mark.parametrize(
    ("item", "initiative"),
    [
        (feat(effect(BONUS, "@prof")), 5),
        (feat(effect(BONUS, "+ max(1, @abilities.int.mod) + floor(@prof / 2)")), 7),
        (feat(effect(BONUS, "5", disabled=True)), 2),
        (feat(effect(BONUS, "5", transfer=False)), 2),
        (feat(effect(BONUS, "5"), equipped=False), 2),
        (feat(effect(BONUS, "5"), attunement="required", attuned=False), 2),
        (feat(effect(ALERT, "true", 5)), 7),
        (feat(effect(ALERT, "true", 5), source={"rules": "2024"}), 5),
        (feat({"system": {"changes": [{"key": ALERT, "type": "add", "value": True}]}}), 7),
        (feat(effect("system.abilities.dex.value", "19", 4)), 4),
        (feat(effect("system.attributes.init.ability", "int", 5)), 4),
        (feat(effect("flags.dnd5e.jackOfAllTrades", "1", 5), effect("system.bonuses.abilities.check", "+1")), 4),
    ],
)
def test_effects_on_initiative(item, initiative):
    roster = read(item)
    assert (roster.creatures[0].initiative, roster.problems) == (initiative, [])


def test_alert_as_a_flag_of_the_actor():
    assert read(flags={"dnd5e": {"initiativeAlert": True}}).creatures[0].initiative == 7


def test_an_effect_copied_to_its_owner_counts_once():
    copy = effect(BONUS, "5", origin="Actor.a1.Item.f1", transfer=False)
    assert read(feat(effect(BONUS, "5")), effects=[copy]).creatures[0].initiative == 7


@pytest.mark.parametrize("formula", ["1d8", "@scale.gift", "9**9**9", "1/0", "print(1)"])
def test_a_formula_that_is_not_understood_is_reported(formula):
    roster = read(feat(effect(BONUS, formula)))
    assert roster.creatures[0].initiative == 2 and formula in say(roster.problems[0], "en")


def test_a_spell_and_a_cantrip():
    def spell(name, level):
        return {
            "name": name,
            "type": "spell",
            "system": {"level": level, "actionType": "rsak", "damage": {"parts": [["1d10"]]}},
        }

    assert [one.spell for one in read(spell("Spark", 0), spell("Lance", 2)).creatures[0].attacks] == [
        "cantrip",
        "spell",
    ]


def test_hit_points_armour_and_counters_agree_with_the_bestiary(shared):
    def brief(one):
        return one.hp, one.ac, {use.label: use for use in one.uses}

    bestiary = parse_roster((shared / "rosters/5e-bits/5e-SRD-Monsters.json").read_bytes()).creatures
    expected = {one.name: brief(one) for one in bestiary}
    actors = [
        parse_roster(file.read_bytes()).creatures[0] for file in shared.glob("rosters/foundry*/v?-damage*/*.json")
    ]
    monsters = [actor for actor in actors if not actor.player]
    assert len(monsters) > 20 and [brief(one) for one in monsters] == [expected[one.name] for one in monsters]
    assert expected["Adult Red Dragon"][2].keys() == {"Legendary actions", "Fire Breath", "Legendary Resistance"}


def test_a_level_stored_as_text_counts():
    more_levels = {"type": "class", "system": {"levels": "4"}}
    assert read(feat(effect(BONUS, "@prof")), more_levels).creatures[0].initiative == 6
