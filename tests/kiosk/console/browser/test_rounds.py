import re

HEROES = "Name,Size,Player,Attacks\nArdric,Medium,yes,Halberd 1d10+5\nBree,Small,yes,Shortsword 1d6+3\n"
FORD = "Name,Size,Attacks\nOgre,Large,Greatclub 2d8+4\n"
WEREWOLF = "Name,AP,Costs\nAnastas,13,shot 4; dodge 2\nWerewolf,14,leap 5; claw 3\nDobrynya,9,burst 6\n"


def exactly(text):
    return re.compile(f"^{text}$")


def test_a_round_of_full_recovery_from_the_camera(table, phone):
    assert "key" not in phone.page.url
    table.ask("PUT", "/page/rosters/heroes.csv", HEROES)
    table.ask("PUT", "/page/rosters/ford.csv", FORD)
    phone.tap("Fight", "nav")
    phone.tap("Full recovery")
    phone.tap("ford")
    phone.tap("Add them all")
    phone.tap("Start the fight")
    assert phone.taps <= 6
    assert [entry.name for entry in table.view.track.entries] == ["Ardric", "Bree", "Ogre"]

    table.roll(("d6", 4), ("d4", 3), ("d8", 2, 7))
    for kind, name in (("d6", "Ardric"), ("d4", "Bree"), ("d8", "Ogre")):
        if any(mark.kind == kind and mark.owner is None for mark in table.view.marks):
            phone.tap(kind, ".dice")
            phone.tap(name, ".sheet")
    first = phone.page.locator(".die").first
    assert "7?" in first.inner_text()
    table.until(lambda: first.locator("img").evaluate("picture => picture.naturalWidth") > 40)
    phone.tap("7?", ".dice")
    phone.tap(exactly("2"), ".sheet")
    pictures = [table.projection()]
    phone.tap("Accept all")
    table.until(lambda: table.strip.lights.active == 2)
    pictures.append(table.projection())

    phone.tap("Greatclub", ".actions")
    phone.tap("Bree", ".last-attack")
    table.until(lambda: table.strip.lights.active == 4)
    pictures.append(table.projection())
    assert [entry.name for entry in table.view.players_track.acting] == ["Ardric", "Bree"]

    phone.button("Halberd 1d10+5 d10").wait_for()
    phone.tap("d6", "[aria-label='Restrain to']")
    phone.button("Halberd 1d6+5 d6").wait_for()
    phone.tap("Halberd", ".actions")
    phone.tap("Bonus action")
    phone.tap("Shortsword 1d6+3 d8", ".actions")
    phone.shows("Round 2", "header")
    pictures.append(table.projection())
    assert {entry.name: entry.die for entry in table.view.track.entries} == {"Ardric": "d6", "Bree": "d8", "Ogre": "d8"}
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_the_werewolf_round(table, phone, tmp_path):
    (tmp_path / "werewolf.csv").write_text(WEREWOLF, "utf-16")
    phone.tap("Fight", "nav")
    phone.tap("Action points")
    phone.page.locator("input[type=file]").first.set_input_files(tmp_path / "werewolf.csv")
    phone.shows("Dobrynya")
    phone.tap("Keep the roster")
    phone.tap("Add them all")
    phone.tap("Start the fight")
    for name, roll in (("Anastas", "6"), ("Werewolf", "1"), ("Dobrynya", "3")):
        phone.tap(name, "[aria-label='Still to roll']")
        phone.tap(exactly(roll), ".sheet")
    phone.tap("Accept all")
    before = table.projection()

    phone.tap("shot", ".actions")
    phone.tap("Repeat", ".actions")
    phone.shows("secret", ".barrel")
    assert [bar.lands for bar in table.view.players_track.barrel.staves[0].bars] == ["15"]
    phone.tap("leap", ".actions")
    assert [bar.lands for bar in table.view.players_track.barrel.staves[0].bars] == ["15", "11"]
    for actions in (["burst"], ["dodge", "shot"], ["claw"]):
        phone.tap("Chain")
        for action in actions:
            phone.tap(action, ".actions")
        phone.tap("Declare, repeating")
    while table.view.stage == "play":  # a point each is left, too few for another action
        phone.tap("Pass", ".actions")

    landings = {}
    for landing in table.view.players_track.summary:
        landings.setdefault(landing.name, []).append(int(landing.tick))
    assert landings == {"Anastas": [15, 11, 9, 5, 1], "Werewolf": [10, 7, 4, 1], "Dobrynya": [6, 0]}
    told = phone.page.locator(".landed li").all_inner_texts()
    assert told.index("10\nWerewolf: leap") < told.index("9\nAnastas: dodge")
    assert (table.projection() != before).any()
