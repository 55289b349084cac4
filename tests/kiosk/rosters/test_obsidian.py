import pytest

from kiosk.rosters.detect import parse_roster
from kiosk.rules.commands import Use

JAB = "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage."


def block(name="Newt", more="", action="Jab", desc=JAB):
    head = f"name: {name}\nsize: Small\nhp: 9\nac: 13\nstats: [9, 14]\n{more}\n"
    return f"```statblock\n{head}actions:\n  - name: {action}\n    desc: '{desc}'\n```\n"


def only(text, **options):
    roster = parse_roster(text, **options)
    assert roster.problems == []
    return roster.creatures[-1]


@pytest.mark.parametrize(
    "note",
    [
        block(more="senses: [[Darkvision]] 30 ft.\nlanguages: [[Sylvan]], [[Common]]"),
        block(more="image: ![[newt: young.png|200]]\ntraits: [[[Slimy]], [[Rules/Cold#Blood|cold]]]"),
        block(more='senses: [Darkvision](03 Rules\\senses.md#Dark) 30 ft.\nsource: "[[Books\\Bestiary]]"'),
        block("[[Newt]]", action="[[Weapons/jab|Jab]]"),
        block('"**[Newt](newt%20(young).md)**"', action='"***Jab.***"'),
        block("[[Bestiary/Newt.md]]").replace("Small", "[[Sizes#Small]]"),
        block(desc="*Melee [[Attack Roll]]:* +4, reach 5 ft. *[[Hit]]:* 5 (1d6 + 2) [[Piercing]] damage."),
        block(
            desc="[Melee Weapon Attack](a.md#v1.2): `dice: d20+4` (+4) to hit. Hit: `dice:1d6 + 2|text(5)` (1d6 + 2)"
        ),
        block(desc="@").replace("'@'", "Melee Weapon Attack: +4 to hit, the newt's reach. Hit: 5 (1d6 + 2) damage."),
        block(desc="@").replace("'@'", "*Melee Attack Roll:* +4. *Hit:* 5 (1d6 + 2) damage."),
        block(more="sources:\n  - name: Volume 14: The Ford\nlegendary_actions:\n  - name:\n    desc:"),
        block().replace("hp: 9\nac: 13", '"hp": !!int "9"\n"AC": 13, touch 11'),
        block().replace("  - name: Jab\n    desc: ", "  - - Jab\n    - "),
        "".join(f"> {line}\n" for line in ["[!note] Newt", *block().splitlines()]),
        "".join(f"    {line}\n" for line in block().splitlines()),
        f"````ad-statblock\n{block()}````\n",
        f"<div>\n{block()}</div>\n",
        "---\nname: Newt\nstatblock: inline\n---\n" + block().replace("name: Newt\n", ""),
        block().replace("```statblock", "---\nstatblock: true").replace("```", "---")
        + "```statblock\ncreature: Newt\n```",
    ],
)
def test_a_stat_block_as_vaults_write_it(note):
    assert parse_roster(note) == parse_roster(block())
    assert (only(note).hp, only(note).ac, only(note).attacks[0].damage) == (9, 13, ("1d6+2",))


def test_a_block_with_no_name_is_named_after_its_note():
    assert only(block().replace("name: Newt\n", ""), name="Cave Newt.md").name == "Cave Newt"


@pytest.mark.parametrize(
    ("stored", "asked", "shown"),
    [
        ("Cave Newt (MM)", "Cave Newt", "Cave Newt"),
        ("Cave Newt (ToB1-2023)", "cave newt", "cave newt"),
        ("Cave Newt [2024]", "[[Cave Newt]]", "Cave Newt"),
        ("Cave Newt", "Cave Newt (XMM)", "Cave Newt (XMM)"),
        ("Cave Newt", "[[Beasts/cave-newt|Spot]]", "Spot"),
        ("Cave Newt (MM)", "[[cave-newt-mm|Cave Newt]], 9, 13", "Cave Newt"),
        ("Newt (in lair) (MM)", "Newt (in lair)", "Newt (in lair)"),
    ],
)
def test_an_encounter_finds_its_creature(stored, asked, shown):
    known = parse_roster(block(stored)).creatures
    for note in (f"```encounter\ncreatures:\n  - 2: {asked}\n```", f"`encounter: 2: {asked.split(',')[0]}`"):
        found = only(note, known=lambda: known)
        assert (found.name, found.count, found.size, found.hp) == (shown, 2, "small", 9)


def test_another_form_of_a_creature_is_not_taken_for_it():
    roster = parse_roster(block("Newt (Giant Form)") + "`encounter: Newt`")
    assert roster.creatures[-1].size is None and len(roster.problems) == 1


def test_the_same_file_is_searched_before_the_library():
    known = parse_roster(block().replace("Small", "Huge")).creatures
    assert only(block("Newt (MM)") + "`encounter: Newt`", known=lambda: known).size == "small"


def test_an_encounter_line_gives_hit_points_and_armour():
    newt = only(block() + "```encounter\ncreatures:\n  - Newt, 30, 17\n```")
    assert (newt.hp, newt.ac, newt.size) == (30, 17, "small")


def test_pathfinder_strikes():
    strikes = r"""attacks:
  - name: "**Melee** `pf2:1` Hook"
    desc: "+9 (deadly d8)\n__Damage__ 2d6 + 1 piercing"
  - name: Ranged
    desc: "⬻ dart +7 ([[deadly|deadly d10]]); __Damage__ 1d4+1 (1d4+1) piercing"
melee: 2 claws +5 (1d3+2/19-20), tail +0 (1d8)"""
    found = {one.label: (one.damage[0], one.ranged) for one in only(block(more=strikes)).attacks[1:]}
    assert found == {
        "Hook": ("2d6+1", False),
        "dart": ("1d4+1", True),
        "claws": ("1d3+2", False),
        "tail": ("1d8", False),
    }


@pytest.mark.parametrize(
    ("action", "opening", "spell"),
    [
        ("Grave Ray", "Ranged Spell Attack", "spell"),
        ("Fire Bolt", "Ranged Spell Attack", "cantrip"),
        ("Spark (Cantrip)", "Melee Spell Attack", "cantrip"),
        ("Ray of Frost", "Ranged Attack Roll", "cantrip"),
        ("Spell Sword", "Melee Weapon Attack", None),
    ],
)
def test_spell_attacks_and_cantrips_are_marked(action, opening, spell):
    assert only(block(action=action, desc=JAB.replace("Melee Weapon Attack", opening))).attacks[0].spell == spell


def test_legendary_actions_and_recharges_are_counted():
    more = "legendary_actions:\n  - desc: It can take 2 legendary actions.\ntraits:\n  - name: Shed Skin (3/Day)"
    assert only(block(more=more, action="Jab (Recharge 5–6)")).uses == (
        Use(label="Legendary actions", most=2),
        Use(label="Jab", refill="roll", on=5),
        Use(label="Shed Skin", most=3, refill="never"),
    )


@pytest.mark.parametrize("name", ["Newt (Book of Ponds)", "Newt - MM", "Newt (Young) (Pond Manual)"])
def test_a_books_title_after_a_name_does_not_matter(name):
    wanted = "Newt (Young)" if "Young" in name else "Newt"
    assert only(f"{block(name)}`encounter: {wanted}`").hp == 9
