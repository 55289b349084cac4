"""An evening of three fights, prepared and played on the page alone. It takes the manual's pictures."""

import pytest

from tests.kiosk.maps.samples import write

HEROES = """Name,Size,HP,AC,AP,Attacks,Costs
Ardric,Medium,31,18,11,Halberd 1d10+5,swing 5; dodge 2
Bree,Small,22,15,14,Shortsword 1d6+3; Shortbow 1d6+3,stab 3; dodge 2
"""
BEASTS = """Name,Size,HP,AC,AP,Attacks,Costs
Goblin,Small,7,15,12,Scimitar 1d6+2,
Ogre,Large,59,11,8,Greatclub 2d8+4,
Werewolf,Medium,58,12,14,Claws 2d4+2,leap across the hall 5; claw 3
Ghost,Wispy,45,11,10,Withering touch 4d6+3,
"""
FIGHTS = {
    "The ford": ("recovery-full", ["Goblin", "Goblin", "Ogre"]),
    "The mill": ("action-points", ["Werewolf"]),
    "The crypt": ("tabletop", ["Ghost"]),
}


def prepare(phone, tmp_path):
    phone.press("tab.prepare", "nav")
    for part, name, content in (("party", "Heroes.csv", HEROES), ("rosters", "Beasts.csv", BEASTS)):
        phone.press(part, ".segments")
        phone.upload(name, content)
        phone.shows(phone.word("understood"))
        phone.look(f"evening-{part}-file")
        phone.press("keep-roster")
        phone.press("close", ".toast")
        phone.look(f"evening-{part}")
    phone.press("prepared-fights")
    for title, (rules, monsters) in FIGHTS.items():
        phone.press("prepare-fight")
        phone.type("fight-name", title)
        phone.press(f"rules.{rules}")
        phone.tap("Beasts")
        for name in monsters:
            phone.press("more", f".sheet [aria-label={name}]")
        phone.press("done")
        phone.look(f"evening-{rules}-prepared")
        if rules == "tabletop":
            phone.press("flag.hidden")
            phone.page.locator("input[type=file]").last.set_input_files(write(tmp_path))
            phone.press("fogged")
        phone.press("save")


def roll(phone, **rolls):
    for name, value in rolls.items():
        phone.tap(name, f"[aria-label='{phone.word('to-roll')}']")
        phone.tap(str(value), ".sheet .pad")
    phone.press("next.counters")


def hurt(phone, amount, *names):
    phone.press("hit-points-of", "main", names[0])
    phone.number(amount)
    phone.look("evening-keypad")
    for name in names[1:]:
        phone.tap(name, ".sheet section")
        phone.look("evening-targets")
    phone.press("do-damage")


@pytest.mark.slow
def test_an_evening_of_three_fights(any_phone, table, tmp_path):
    phone = any_phone
    table.roll()
    prepare(phone, tmp_path)

    phone.press("tab.fight", "nav")
    phone.look("evening-new")
    phone.tap("The ford")
    table.roll(("d6", 1), ("d8", 2, 7))
    phone.tap("Ardric", "footer")
    phone.look("evening-dice")
    phone.tap("7?", ".dice")
    phone.number(2)
    if table.view.questions:
        phone.tap("Ogre", "footer")
    roll(phone, Bree=3, Goblin=4)
    phone.look("evening-turn")
    phone.tap("Halberd", ".actions")
    phone.look("evening-hit")
    hurt(phone, 11, "Goblin 1", "Goblin 2")
    for _ in range(2):
        phone.press("remind.dead", "footer")
    hurt(phone, 12, "Ardric")
    phone.tap("Ogre", ".order")
    phone.press("effect.prone")
    phone.look("evening-conditions")
    phone.press("until-next-turn")
    phone.press("finish")
    table.roll()
    phone.shows("Goblin 1, Goblin 2", ".result")
    phone.look("evening-between")

    phone.tap("The mill")
    roll(phone, Ardric=2, Bree=3, Werewolf=6)
    for action in ("leap", "stab", "claw", "dodge"):
        phone.tap(action, ".actions")
    phone.look("evening-barrel")
    phone.press("finish")

    phone.tap("The crypt")
    roll(phone, Ardric=14, Bree=9)
    assert [entry.name for entry in table.view.players_track.entries] == ["Ardric", "Bree"]
    phone.look("evening-tabletop")
    phone.press("finish")
    played = [(fight.title, fight.finished) for fight in table.session.store.fights() if fight.title]
    assert played == [(title, True) for title in reversed(FIGHTS)]
    assert table.view.calm == "map" and table.session.store.fight.map.map
