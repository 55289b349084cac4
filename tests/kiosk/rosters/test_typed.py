from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.rosters.creature import RosterError
from kiosk.rosters.detect import parse_roster
from kiosk.text import say

SAMPLES = Path(__file__).parent / "samples"
CLEAN = "Name,Size,Count,Attacks\nBrute,Large,2,Club 2d8+4\n"


def attacks(creature):
    return {attack.label: attack.damage[0] for attack in creature.attacks}


def test_an_english_roster():
    ardric, brute, imp, lurker = parse_roster((SAMPLES / "ambush.csv").read_text("utf-8")).creatures
    assert (ardric.player, ardric.initiative, attacks(ardric)) == (True, 2, {"Halberd": "1d10+5", "Longbow": "1d8+2"})
    assert [attack.ranged for attack in ardric.attacks] == [False, True]
    assert (brute.size, brute.player, imp.count) == ("large", False, 3)
    assert (lurker.name, lurker.hidden) == ("Lurker, Elder", True)


def test_a_russian_roster():
    anastas, _, werewolf = parse_roster((SAMPLES / "werewolf.csv").read_text("utf-8")).creatures
    assert (anastas.size, anastas.ap, anastas.player, attacks(anastas)) == ("medium", 13, True, {"Арбалет": "1d8+3"})
    assert [(cost.label, cost.cost) for cost in anastas.costs] == [("выстрел", 4), ("уклонение", 2)]
    assert (werewolf.size, werewolf.count, werewolf.player) == ("large", 2, False)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        f"```csv\n{CLEAN}```\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Name\nThe ford,,,\n\n" + CLEAN + ",,,\n\nTotal,,2,\n",
        "ATTACKS,notes,SIZE,NAME,qty\nClub: 13 (2D8 + 4) bludgeoning,angry,LARGE,Brute,2.0\n",
        "Name,Size,Count,Attack 1,Damage 1,Attack 2,Damage 2\nBrute,L,x2,Club,2d8+4,,\n",
        "| Name | Size | Count | Attacks |\n|---|---|---|---|\n| Brute | Large | 2 | Club 2d8+4 |\n",
    ],
)
def test_the_same_roster_saved_another_way(text):
    assert parse_roster(text) == parse_roster(CLEAN)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1к8 – 1", {"1d8-1": "1d8-1"}),
        ("d6", {"1d6": "1d6"}),
        ("Bite 1", {"Bite": "1"}),
        ("Bite 1 piercing", {"Bite": "1"}),
        ("Bite (1d6), Claw=2d4", {"Bite": "1d6", "Claw": "2d4"}),
        ("Меч 1д8+3; Меч 1к10+3", {"Меч": "1d8+3", "Меч 2": "1d10+3"}),
        ("Sword +1 1d8+4", {"Sword +1": "1d8+4"}),
        ("1d8 sword", {"sword": "1d8"}),
        ("Bow: +4 to hit, range 80/320 ft., 1d6+2, piercing", {"Bow": "1d6+2"}),
        ("**[[Club]]** 1d4<br>Rock 1d6", {"Club": "1d4", "Rock": "1d6"}),
        ("Multiattack. Twice. Bite. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2).", {"Bite": "1d6+2"}),
    ],
)
def test_attacks_as_people_type_them(cell, expected):
    assert attacks(parse_roster(f'Name,Attacks\nBrute,"{cell}"').creatures[0]) == expected


def test_a_row_with_only_an_attack_belongs_to_the_creature_above():
    (brute,) = parse_roster(CLEAN + ",,,Rock 1d10\n").creatures
    assert attacks(brute) == {"Club": "2d8+4", "Rock": "1d10"}


def test_the_attack_of_a_creature_left_out_goes_to_nobody_else():
    roster = parse_roster(CLEAN + "Odd,Large,1,,surplus\n,,,Rock 1d10\n")
    assert roster.creatures == parse_roster(CLEAN).creatures


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Odd,Purple,1,", "size 'Purple'"),
        ("Odd,Large,many,", "count"),
        ("Odd,Large,999999d999999,", "more than 100"),
        ("Odd,Large,1,Doom 999999d999999", "too large"),
        ("Odd,Large,1,Club", "no damage"),
    ],
)
def test_a_bad_cell_is_reported_by_name_and_its_creature_is_kept(row, cause):
    roster = parse_roster(f"{CLEAN}{row}\nImp,Tiny,1,\n")
    assert [creature.name for creature in roster.creatures] == ["Brute", "Odd", "Imp"]
    (problem,) = (say(one, "en") for one in roster.problems)
    assert problem.startswith("Odd: ") and cause in problem


@pytest.mark.parametrize(("row", "cause"), [("Odd,no,Club 1d6, Rock 1d8", "more cells"), ("Odd,maybe,", "yes or no")])
def test_a_bad_row_is_reported_by_name_and_the_rest_load(row, cause):
    roster = parse_roster(f"Name,Hidden,Attacks\n{row}\nImp,yes,\n")
    assert [creature.name for creature in roster.creatures] == ["Imp"]
    (problem,) = (say(one, "en") for one in roster.problems)
    assert problem.startswith("Odd: left out") and cause in problem


def test_an_unclosed_quotation_mark_does_not_swallow_rows_in_silence():
    with pytest.raises(RosterError, match=r"line 3.*quotation mark"):
        parse_roster(CLEAN + 'Odd,Large,1,"Club 1d6\nImp,Tiny,1,Knife 1d4\n')


def test_too_many_rows_are_refused():
    with pytest.raises(RosterError, match="10,000"):
        parse_roster("Name\n" + "Rat\n" * 10_001)


@given(st.text('dк0189+-(),;:"| \nClub', max_size=60))
def test_any_typing_gives_creatures_or_a_named_problem(typed):
    try:
        roster = parse_roster(f"{CLEAN}Odd,Large,1,{typed}")
    except RosterError as error:
        assert "line" in str(error)
    else:
        assert roster.creatures[0].name == "Brute"
        assert len(roster.creatures) > 1 or roster.problems


@pytest.mark.parametrize(
    ("text", "modifiers"),
    [
        ("name,initiative,initiativeBonus\nA,17,3\nB,4,-1", [3, -1]),
        ("Name,Init (mod),Init (rolled)\nA,3,2\nB,-1,4", [3, -1]),
        ("Name,Initiative,Dex\nA,17,16\nB,4,8", [3, -1]),
        ("Name,Initiative\nA,17\nB,4", [None, None]),
        ("Name,Initiative\nA,+12 (22)\nB,d20-1", [12, -1]),
        ("Name,Initiative Modifier\nA,12\nB,9", [12, 9]),
        ("Name,Dex\nA,+2\nB,-1", [2, -1]),
        ("monster,dex\nA,3\nB,0\nC,-2", [3, 0, -2]),
        ("Name,DEX\nA,14 (+2)\nB,3", [2, -4]),
        ("Name,Dex,Dex Mod\nA,14,2", [2]),
        ("Party Member Name,Dexterity Score\nA,4", [-3]),
        ("Player,Init bonus\nA,4", [4]),
        ("Имя персонажа;Бонус инициативы\nA;4", [4]),
    ],
)
def test_the_initiative_modifier_whatever_the_columns(text, modifiers):
    roster = parse_roster(text)
    assert ([one.initiative for one in roster.creatures], roster.problems) == (modifiers, [])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("HP,AC", "22,15"),
        ("Hit Points,Armor Class", '22 (5d8),"15 (hide, shield)"'),
        ("Current HP,Max HP,armour_class", "3,22,15"),
        ("Хиты,КД", "9/22,15"),
        ("hp,ac", "5d8,15.0"),
    ],
)
def test_hit_points_and_armour_class(header, cells):
    (one,) = parse_roster(f"Name,{header}\nA,{cells}").creatures
    assert (one.hp, one.ac) == (22, 15)


def test_an_attack_without_dice_costs_only_that_attack():
    roster = parse_roster("Name,Attacks\nBrute,Net; Club 2d8; Shove")
    assert attacks(roster.creatures[0]) == {"Club": "2d8"} and len(roster.problems) == 2


def test_typed_spells_and_cantrips():
    (mage,) = parse_roster(
        "Name,Attacks,Cantrips\nA,Staff 1d6; Lance 2d8 spell; Огненный снаряд 1к10,Zap 1d4"
    ).creatures
    assert [one.spell for one in mage.attacks] == [None, "spell", "cantrip", "cantrip"]


def test_a_player_column_may_name_the_person():
    assert [one.player for one in parse_roster("Player,Character\nSam,Odo\nDM,Ogre\n,Rat").creatures] == [
        True,
        False,
        False,
    ]


def test_a_second_header_starts_a_second_table():
    odo, ogre = parse_roster("Name,HP,AC,Dex\nOdo,20,15,14\n\nMonster name,Size,HP\nOgre,Large,59").creatures
    assert (odo.ac, ogre.size, ogre.hp) == (15, "large", 59)


def test_a_note_gives_its_tables_without_their_markup_and_not_its_prose():
    note = """# Ford
| **Name** | Size |
|:--|--|
| [[Beasts/goblin|Goblin]] | *Small* |
| **[Ogre](ogre.md)** | Large |
| rat_2* | Tiny |

They wait, and then attack.

| Loot | Gold |
|--|--|
| Ring | 5 |
"""
    roster = parse_roster(note)
    assert ([one.name for one in roster.creatures], roster.problems) == (["Goblin", "Ogre", "rat_2*"], [])


@pytest.mark.parametrize(
    ("table", "bonuses"),
    [
        ("Name,Initiative,Bonus\nA,7,3\nB,4,-1", [3, -1]),
        ("Name,Roll,Bonus,Total\nA,7,3,10", [3]),
        ("Name,HP,Bonus\nA,7,3", [None]),
        ("Name,Initiative,Dex\nA,7,16\nB,4,8", [3, -1]),
        ("Name,Initiative,Dex\nA,8,16\nB,0,10", [8, 0]),
        ("Name,Str,Dex\nA,18,1\nB,14,3", [-5, -4]),
        ("Name,Str,Dex\nA,4,1\nB,-1,6", [1, 6]),
        ("Participant Name,Dex\nA,12", [1]),
    ],
)
def test_the_columns_beside_one_tell_what_it_holds(table, bonuses):
    assert [one.initiative for one in parse_roster(table).creatures] == bonuses


def test_a_picture_is_no_part_of_a_name():
    assert parse_roster("| Name | Size |\n|-|-|\n| ![[rat.png|40]] Rat | Tiny |").creatures[0].name == "Rat"
