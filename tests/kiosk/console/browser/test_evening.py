"""Hit points, conditions, reinforcements and a fight's life, on a phone 360 px wide in each language."""

import re

import pytest

from hardware.strip import Lights
from kiosk.store.party import load_party

HALBERD = {"attacks": [{"label": "Halberd", "damage": "1d10+5"}]}
PRESETS = [{"label": "a long-winded feint", "cost": 2}, {"label": "shot", "cost": 4}, {"label": "dodge", "cost": 2}]


@pytest.fixture
def phone(any_phone):
    return any_phone


def begin(table, rules, title="", **combatants):
    """Each combatant is its roll, and the other fields of its `add`."""
    table.ask("POST", "/page/start", {"rules": rules, "title": title})
    adds = [{"do": "add", "name": name, "id": name, **fields} for name, (_, fields) in combatants.items()]
    rolls = [{"do": "roll", "name": name, "value": roll} for name, (roll, _) in combatants.items()]
    table.do(*adds, *rolls, {"do": "begin"})


def test_hit_points_conditions_and_limited_uses(phone, table, open_phone):
    goblin = {"size": "small", "hp": 17, "ac": 15}
    dragon = {"size": "huge", "hp": 178, "ac": 18, "uses": [{"label": "Legendary", "most": 3}]}
    hero = {"hp": 31, "player": True, **HALBERD}
    begin(table, "recovery-full", Ardric=(1, hero), Snik=(3, goblin), Grub=(4, goblin), Dragon=(6, dragon))
    entry = lambda name: table.view.track.entry(name)  # noqa: E731
    phone.shows("Halberd")
    phone.look("turn")

    phone.press("hit-points-of", "main > .chips", "Snik")
    phone.number(12)
    phone.shows("Snik 3 → 4")
    phone.look("hit-points")
    phone.tap(phone.word("damage-and-knock"))
    assert (entry("Snik").health.left, entry("Snik").counter, phone.taps) == (5, 4, 2 + len("12"))

    phone.tap("Dragon", ".order")
    phone.press("fewer", "[aria-label=Legendary]")
    phone.press("effect.concentrating")
    phone.look("combatant")
    phone.press("until-ended")
    assert (entry("Dragon").uses[0].left, entry("Dragon").concentrating) == (2, True)
    phone.tap("Ardric", ".order")
    phone.press("effect.haste")
    phone.press("for.1 minute")
    phone.button("Halberd 1d10+5 d8").wait_for()
    phone.tap("Grub", ".order")
    phone.type("effect-typed", "<i>Hexed")
    phone.press("until-next-turn")
    assert [effect.label for effect in entry("Grub").effects] == ["<i>Hexed"]

    phone.press("hit-points-of", ".order", "Snik")
    phone.number(9)
    phone.tap("Dragon", ".sheet section")
    phone.press("half-for", ".sheet", "Dragon")
    phone.tap("Grub", ".sheet section")
    phone.look("targets")
    phone.press("do-damage")
    assert [entry(name).health.left for name in ("Snik", "Grub", "Dragon")] == [0, 8, 174]
    phone.shows(phone.word("remind.zero", "Snik"))
    phone.look("at-zero")
    phone.press("remind.down", "footer")
    phone.press("remind.lost", "footer")
    assert (entry("Snik").down, entry("Dragon").effects) == (True, ())
    for kind in ("do-temporary", "do-heal"):
        phone.press("hit-points-of", ".order", "Dragon")
        phone.number(3)
        phone.press(kind)
    assert (entry("Dragon").health.left, entry("Dragon").health.temporary) == (177, 3)
    phone.look("order")

    players = open_phone(phone.language, f"{table.console.players_url}&lang={phone.language}")
    for key in ("flag.bloodied", "flag.down", "crib.cantrip"):
        players.shows(phone.word(key))
    players.look("players")
    assert not re.search('health|"ac"|Legendary|177', str(table.ask("GET", "/api/players/state", key="players")))


def test_a_fight_is_named_paused_resumed_finished_and_deleted(phone, table):
    begin(table, "recovery", Ardric=(1, {"player": True, "hp": 30}), Wolf=(2, {}))
    table.do({"do": "damage", "name": "Ardric", "amount": 7}, {"do": "remove", "name": "Wolf", "dead": True})
    store = table.session.store
    phone.press("blackout", "header")
    assert not table.projection().any()
    phone.look("blackout")
    phone.press("blackout", "header")

    phone.press("tab.fight", "nav")
    phone.press("rename")
    phone.page.locator(".sheet input").fill("The ford")
    phone.press("ok")
    phone.press("menu.crib")
    assert (store.fights()[0].title, table.view.show_crib) == ("The ford", True)
    phone.look("this-fight")
    phone.press("pause")
    table.until(lambda: table.view.calm and table.strip.lights == Lights())
    phone.shows("The ford")
    phone.look("paused")
    phone.tap("The ford")
    assert (table.view.calm, table.state()["active"]) == (None, ["Ardric"])

    phone.press("finish")
    phone.shows("Ardric −7", ".result")
    phone.shows("Wolf", ".result")
    phone.look("summary")
    phone.tap(phone.word("same-rules"))
    assert (table.view.calm, table.view.track.round) == (None, 0)
    phone.press("tab.fight", "nav")
    phone.press("earlier-fights")
    phone.look("earlier")
    phone.tap("The ford")
    phone.look("earlier-fight")
    phone.press("delete")
    assert "The ford" not in [fight.title for fight in store.fights()]
    phone.look("deleted")
    phone.press("bring-back", ".toast")
    assert "The ford" in [fight.title for fight in store.fights()]


def test_a_reinforcement_is_asked_for_its_roll_in_view_and_the_round_waits(phone, table):
    begin(table, "recovery", **{f"Imp {number}": (1, {}) for number in range(1, 12)})
    table.do(*({"do": "act", "name": f"Imp {number}"} for number in range(1, 11)))
    phone.press("reinforce")
    phone.shows(phone.word("more-of"))
    phone.type("name", "Ogre")
    phone.look("reinforce")
    phone.press("add")
    box = phone.button("Ogre", "footer").bounding_box()
    assert box["y"] > 0 and box["y"] + box["height"] < 700
    phone.look("late-roll")
    phone.press("next.play", "footer")
    assert table.view.stage == "round-end"
    phone.tap("Ogre", "footer")
    phone.type("other-number", 9)
    phone.look("roll")
    phone.press("ok")
    phone.shows(phone.word("override"), ".toast")
    phone.number(5)
    assert (table.view.track.round, table.state()["active"]) == (1, ["Ogre"])


def test_action_points_say_what_is_given_up_and_cut_no_label(phone, table, home):
    hero = {"ap": 13, "player": True, "costs": PRESETS}
    begin(table, "action-points", Anastas=(6, hero), Werewolf=(1, {"ap": 14, "costs": PRESETS}))
    table.ask("PUT", "/page/rosters/heroes.csv?party=true", "Name,AP\nAnastas,13\nAbsent,9\n")
    phone.shows(phone.word("pass.points", 19), "footer")
    phone.press("chain")
    for label in ("feint", "dodge", "shot"):
        phone.tap(label, ".actions")
    phone.shows("a long-winded feint → 17 · dodge → 15 · shot → 11", ".chain")
    phone.look("chain")
    phone.press("declare-chain")
    phone.shows("a long-winded feint → 17", ".barrel")
    phone.tap(phone.word("action.aim"), ".actions")
    phone.shows(phone.word("flag.aiming"), ".barrel")
    phone.look("barrel")

    phone.tap("Anastas", ".order")
    phone.press("edit")
    phone.type("ap", 10, ".creature > .pair")
    phone.look("edit")
    phone.press("remove-one", ".sheet", "dodge")
    phone.press("save")
    phone.shows(phone.word("flag.wounds", 3))
    phone.press("tab.fight", "nav")
    phone.press("save-party")
    anastas, absent = load_party(home)
    assert (anastas.ap, [cost.label for cost in anastas.costs], absent.name) == (
        13,
        [PRESETS[0]["label"], "shot"],
        "Absent",
    )
