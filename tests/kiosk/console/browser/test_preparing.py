"""The party, rosters, prepared fights and settings, on a phone 360 px wide in each language."""

import pytest

from kiosk.rules.commands import Attack, Cost, Use
from kiosk.store.encounters import load_encounters
from kiosk.store.party import load_parties, load_party
from kiosk.store.settings import load_settings
from tests.kiosk.maps.samples import write

CAVE = "Name,Size,HP,AC,Attacks\nGoblin,Small,7,15,Scimitar 1d6+2\nOgre,Large,59,11,Greatclub 2d8+4\nWolf,Sky,11,13,\n"
CRYPT = "Name,Size,HP\nGhost,Medium,45\n"


@pytest.fixture(params=["ru", pytest.param("en", marks=pytest.mark.slow)])
def phone(request, open_phone):
    """Russian words are the longer, so its screens are the ones that may not fit."""
    return open_phone(request.param)


def test_heroes_are_added_edited_and_retired_in_several_parties(phone, home):
    phone.press("tab.prepare", "nav")
    phone.press("party", ".segments")
    phone.press("add-hero")
    phone.field("name").fill(" <b>Ardric ")
    phone.select("size", "size.small")
    phone.select("features", "steps.faster", 1)
    phone.type("max-hp", 31)
    phone.type("ap", 13, ".creature > .pair")
    phone.look("hero")
    for adding, label, key, value in (
        ("add-attack", "Halberd", "attack-damage", "1к10 + five"),
        ("add-cost", "shot", "cost", 4),
        ("add-use", "Second Wind", "how-many", 1),
    ):
        phone.press(adding)
        phone.type("label", label)
        phone.type(key, value)
    phone.select("refill", "refill.roll", "5–6")
    phone.look("hero-presets")
    phone.press("save")
    phone.shows("five", ".toast")
    phone.type("attack-damage", "1d10+5, 1d4")
    phone.press("save")
    (hero,) = load_party(home)
    assert (hero.name, hero.size, hero.steps, hero.hp, hero.ap) == ("<b>Ardric", "small", -1, 31, 13)
    assert hero.attacks == (Attack(label="Halberd", damage=("1d10+5", "1d4")),)
    assert (hero.costs, hero.uses) == ((Cost(label="shot", cost=4),), (Use(label="Second Wind", refill="roll", on=5),))

    phone.tap("<b>Ardric", "main")
    phone.type("attack-damage", "1d12")
    phone.press("remove-one", ".sheet", "shot")
    phone.press("save")
    assert (load_party(home)[0].attacks[0].damage, load_party(home)[0].costs) == (("1d12",), ())
    phone.look("party")
    phone.tap("<b>Ardric", "main")
    phone.press("retire")
    assert load_party(home) == ()

    phone.press("new-party")
    phone.page.locator(".sheet input").fill("Sunday")
    phone.press("ok")
    assert [party.name for party in load_parties(home)] == ["Sunday", ""]
    phone.press("first-party", "main section")
    phone.shows("<b>Ardric")
    phone.look("parties")
    phone.press("bring-back")
    assert [hero.name for hero in load_party(home)] == ["<b>Ardric"]


def test_a_file_is_previewed_and_replaces_nothing_unasked(phone, table, home):
    table.ask("PUT", "/page/rosters/heroes.csv?party=true", "Name,Size\nOdo,small\n")
    phone.press("tab.prepare", "nav")
    phone.press("rosters")
    phone.upload("photo.csv", b"\x89PNG\r\n\x1a\n\x00\x00")
    phone.page.locator(".toast").wait_for()
    phone.upload("heroes.csv", "Name,Size,Player\nOdo,huge,yes\nBree,sky,yes\n")
    phone.shows(phone.word("roster.replaces_roster", "heroes"))
    phone.shows(phone.word("roster.replaces_heroes", "Odo"))
    phone.shows("sky")
    assert phone.page.locator(".toast").count() == 0
    assert phone.button(phone.word("keep-roster")).is_disabled()
    assert [hero.name for hero in load_party(home)] == ["Odo"]
    phone.press("keep-both")
    phone.press("keep-saved")
    phone.look("import")
    phone.press("keep-roster")
    phone.shows("heroes 2", "main")
    phone.look("rosters")
    assert [(hero.name, hero.size) for hero in load_party(home)] == [("Odo", "small"), ("Bree", "medium")]


def test_a_fight_is_prepared_from_two_rosters_and_started(phone, table, home, tmp_path):
    table.ask("PUT", "/page/rosters/heroes.csv?party=true", "Name\nOdo\nBree\n")
    table.ask("PUT", "/page/rosters/cave.csv", CAVE)
    table.ask("PUT", "/page/rosters/crypt.csv", CRYPT)
    phone.press("tab.prepare", "nav")
    phone.press("prepare-fight")
    phone.type("fight-name", "Ambush")
    phone.press("rules.recovery-full")
    phone.tap("cave")
    phone.shows("Ogre")
    assert phone.page.locator(".sheet output").all_inner_texts() == ["0"] * 3
    for _ in range(3):
        phone.press("more", ".sheet [aria-label=Goblin]")
    phone.look("pick")
    phone.tap("crypt", ".sheet")
    phone.press("more", ".sheet [aria-label=Ghost]")
    phone.press("done")
    phone.press("tab.play", "nav")
    phone.page.reload()
    phone.press("tab.prepare", "nav")
    phone.press("flag.hidden", "[aria-label=Ghost]")
    phone.look("encounter")
    phone.page.locator(f"[aria-label='{phone.word('map-of-fight')}'] input").set_input_files(
        write(tmp_path, "Cave.dd2vtt")
    )
    phone.press("fogged")
    phone.look("encounter-map")
    phone.press("save")
    phone.shows("Goblin ×3, Ghost")
    phone.look("encounters")

    phone.tap("Ambush")
    phone.press("delete")
    assert load_encounters(home) == ()
    phone.press("bring-back")
    table.ask("DELETE", "/page/rosters/cave")
    phone.press("tab.fight", "nav")
    phone.tap("Bree")
    phone.look("new-fight")
    phone.tap("Ambush")
    fight = table.session.store.fight
    assert (fight.rules, table.session.store.fights()[0].title) == ("recovery-full", "Ambush")
    assert (fight.map.map, bool(fight.map.fog)) == ("Cave", True)
    assert [(each.name, each.group, each.hp, each.hidden) for each in fight.combatants] == [
        ("Odo", "", None, False),
        *((f"Goblin {number}", "Goblin", 7, False) for number in (1, 2, 3)),
        ("Ghost", "", 45, True),
    ]


def test_settings_apply_at_once_and_are_saved(phone, table):
    table.start("recovery", Ardric=1)
    phone.press("tab.rig", "nav")
    phone.shows("640 × 360")
    phone.look("devices")
    phone.press("settings")
    phone.press("lift.ends-turn")
    phone.look("settings")
    before = table.projection()
    phone.press("setting.display.mirror")
    assert (table.projection() != before).any()
    phone.select("setting.display.lane", "lane.left")
    phone.select("setting.display.turn_timer", "n-seconds", 30)
    phone.select("setting.camera.source", "camera.none")
    phone.shows(phone.word("notice.from_command_line", phone.word("device.camera")))
    saved = load_settings()
    assert (saved.play.lift, saved.camera.source, table.view.display) == ("ends-turn", "none", saved.display)
    assert (saved.display.mirror, saved.display.lane, saved.display.turn_timer) == (True, "left", 30)
    phone.press("menu.test_strip")
    phone.shows(phone.word("notice.strip_test"))
    phone.look("settings-strip")

    table.roll(("d6", 4))
    table.ask("POST", "/page/intent/SetCorners", {"corners": [[99, 99], [1199, 99], [1199, 899], [99, 899]]})
    table.until(lambda: table.view.corners)
    phone.press("devices")
    phone.press("menu.unalign")
    phone.press("menu.unalign", ".sheet")
    phone.shows(phone.word("notice.unaligned"))
    table.until(lambda: not table.view.corners)
