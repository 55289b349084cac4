"""Rules that must hold however the GM gets there, by way of the page."""

import re
from dataclasses import replace

from tests.kiosk.console.browser.test_evening import begin


def test_a_tie_is_reordered_before_accepting_and_picking_one_of_it_holds_for_that_turn(table, phone):
    table.ask("POST", "/page/start", {"rules": "tabletop"})
    table.do(*({"do": "add", "name": name} for name in ("Ardric", "Bree", "Slug")))
    table.do(*({"do": "roll", "name": name, "value": 12} for name in ("Ardric", "Bree")))
    phone.tap("Slug", "[aria-label='Still to roll']")
    phone.tap("Below zero")
    phone.tap(re.compile("^−1$"))
    phone.tap("Bree", ".order")
    phone.tap("Earlier in the tie")
    phone.tap("Accept all")
    phone.tap("Ardric", "[aria-label='Acting now']")
    turns = []
    for _ in range(4):
        turns.append(phone.page.locator(".turn h2").inner_text())
        phone.tap("Next", "footer")
    assert turns == ["Ardric", "Bree", "Slug", "Bree"]
    assert [each["counter"] for each in table.state()["combatants"] if each["name"] == "Slug"] == [-1]


def test_a_nameless_die_is_knocked_back_readies_and_ends_an_effect(table, phone):
    table.ask("POST", "/page/start", {"rules": "recovery-full"})
    table.roll(("d6", 2), ("d8", 5))
    phone.look("dice")
    phone.tap("Accept all")
    for taps in (["Knock back"], ["Bless", "1 minute"], ["End Bless", "Prone", "Until ended"]):
        phone.tap("d8", ".order")
        for tap in taps:
            phone.tap(tap, ".sheet")
    assert [(each.counter, len(each.effects)) for each in table.view.track.entries] == [(2, 0), (6, 1)]
    phone.tap("Ready", ".actions")
    phone.shows("Readied", ".order")
    phone.look("nameless")
    phone.tap("d6", ".order")
    phone.tap("Trigger")
    phone.tap("Dash", ".sheet")
    phone.tap("Next", "footer")
    phone.tap("End Prone")
    assert table.view.track.effects == ()


def test_a_restrained_bare_die_decides_the_knockback(table, phone):
    begin(table, "recovery-full", Ogre=(1, {}), Imp=(3, {"size": "small"}), Guard=(4, {}))
    phone.tap("d6", "[aria-label='Restrain to']")
    phone.tap(re.compile("^Attack.*d10.*d6$|^Attack.*d6$"), ".actions.own")
    phone.shows("Imp", ".last-attack")
    assert phone.page.locator(".last-attack .target").count() == 1


def test_a_mental_round_offers_no_physical_preset_and_an_aim_outlasts_a_dodge(table, phone):
    presets = [{"label": "dodge", "cost": 2}, {"label": "storm", "cost": 3, "pool": "mental"}]
    table.ask("POST", "/page/start", {"rules": "action-points"})
    table.do({"do": "add", "name": "Mage", "ap": 6, "mental": 9, "costs": presets})
    phone.tap("Mage", "[aria-label='Still to roll']")
    phone.tap("A mental round")
    phone.number(1)
    phone.tap("Accept all")
    assert [text.split()[0] for text in phone.page.locator(".actions.own button").all_inner_texts()] == ["storm"]
    phone.tap("Aim", ".actions")
    phone.tap("Next round")
    table.do({"do": "roll", "name": "Mage", "value": 1}, {"do": "begin"})
    phone.tap("dodge", ".actions")
    phone.shows("Aimed +3", ".turn")


def test_a_tap_during_a_pending_one_and_a_stale_toggle_are_refused_in_sight(table, phone):
    table.roll(("d6", 2))
    phone.tap("d6", ".dice")
    held = []
    phone.page.route("**/page/intent/Ignore*", lambda route: held.append(route))
    phone.button("Ignore this die").tap()
    phone.button("Accept all").tap()
    phone.shows(phone.word("still-sending"))
    assert table.ask("POST", "/page/intent/Ignore", {"mark": table.view.marks[0].id})[0] == 200  # another phone
    held[0].continue_()
    phone.shows(phone.word("refused.stale"))
    assert [mark.role for mark in table.view.marks] == ["ignored"]


def test_a_die_that_is_taught_is_read_again(table, phone):
    table.roll(("d8", 2, 7), ("d6", 2))
    phone.tap("7?", ".dice")
    phone.tap("Teach…")
    table.reader.readings = [replace(one, value=2, sure=True, confidence=0.99) for one in table.reader.readings]
    phone.number(2)
    table.until(lambda: [(mark.value, mark.doubt) for mark in table.view.marks] == [(2, None)] * 2)
