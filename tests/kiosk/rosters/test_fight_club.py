import pytest

from kiosk.errors import Refusal
from kiosk.rosters.detect import parse_roster
from kiosk.rules.commands import Use
from kiosk.text import say

WYRM = """<monster><name>Fen Wyrm</name><size>H</size><ac>18 (natural armor)</ac><hp>150 (13d12+65)</hp><dex>14</dex>
<action><name>Bite</name><text>Melee Weapon Attack: +9 to hit, one target.</text><text>Hit: 16 (2d10 + 5) damage.</text>
<attack>Piercing Damage|+9|2d10+5</attack></action>
<action><name>Tail</name><attack>Tail|+9|1d8+5</attack></action>
<action><name>Bog Breath</name><recharge>D5</recharge><attack>Acid Damage||8d6</attack></action>
<legendary><name>Legendary Actions (2/Turn)</name></legendary></monster>"""


def test_a_compendium():
    roster = parse_roster(f'<compendium version="5"><spell><name>Glow</name></spell>{WYRM}</compendium>')
    (wyrm,) = roster.creatures
    assert (wyrm.name, wyrm.size, wyrm.hp, wyrm.ac, wyrm.initiative) == ("Fen Wyrm", "huge", 150, 18, 2)
    assert {one.label: one.damage[0] for one in wyrm.attacks} == {"Bite": "2d10+5", "Tail": "1d8+5"}
    assert wyrm.uses == (Use(label="Legendary actions", most=2), Use(label="Bog Breath", refill="roll", on=5))
    assert "spell × 1" in say(roster.remarks[0], "en")


def test_a_campaign_brings_players_and_encounters():
    hero = "<pc><label>Odo</label><name>Elf Bard 3</name><abilities>8,16,10,10,10,10,</abilities><hpMax>20</hpMax></pc>"
    fight = "<encounter><name>Ford</name>" + "<combatant><monster>Fen Wyrm</monster></combatant>" * 2 + "</encounter>"
    known = parse_roster(WYRM).creatures
    odo, wyrms = parse_roster(f"<campaign>{hero}<adventure>{fight}</adventure></campaign>", lambda: known).creatures
    assert (odo.name, odo.player, odo.initiative, odo.hp) == ("Odo", True, 3, 20)
    assert (wyrms.encounter, wyrms.count, wyrms.size) == ("Ford", 2, "huge")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1251"])
def test_the_declared_encoding_is_obeyed(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><compendium>{WYRM.replace("Fen Wyrm", "Я")}</compendium>'
    assert parse_roster(text.encode(encoding)).creatures[0].name == "Я"


REFUSED = {
    "entities": '<!DOCTYPE c [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><compendium>&b;</compendium>',
    "declares": '<!DOCTYPE c [<!ENTITY a SYSTEM "absent.txt">]><compendium>&a;</compendium>',
    "too deeply": "<compendium>" + "<a>" * 100,
    "2,000,000 tags": "<compendium>" + "<a/>" * 2_000_000,
    "not valid XML": '<?xml version="1.0"?><compendium><monster>',
    "not from Fight Club": "<project>\n<name>\nmaven\n</name>\n</project>",
    "no monsters": "<compendium><item><name>Rope</name></item></compendium>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_other_xml_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        parse_roster(REFUSED[cause])
