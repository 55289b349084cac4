import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.errors import Refusal
from kiosk.rosters.detect import parse_roster
from kiosk.store.text_files import read_text
from kiosk.text import say

BITE = "Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: 5 (1d8 + 1) piercing damage."
SHAPES = {
    "open5e": {
        "results": [{"name": "Eel", "size": "Large", "dexterity": 14, "actions": [{"name": "Bite", "desc": BITE}]}]
    },
    "improved initiative": {
        "Name": "Eel",
        "Type": "Large beast",
        "Abilities": {"Dex": 14},
        "Actions": [{"Name": "Bite", "Content": BITE}],
    },
    "foundry": {
        "name": "Eel",
        "system": {"traits": {"size": "lg"}, "abilities": {"dex": {"value": 14}}},
        "items": [{"name": "Bite", "system": {"actionType": "mwak", "damage": {"parts": [["1d8 + 1", "piercing"]]}}}],
    },
}
STATBLOCK = f'name: Eel\nsize: Large\nstats: [9, 14]\nactions:\n  - name: Bite\n    desc: "{BITE}"\n'
NOTES = [STATBLOCK, f"# Pond\n```statblock\n{STATBLOCK}```\n", f"---\nstatblock: true\n{STATBLOCK}---\nProse."]


def brief(creature):
    return creature.name, creature.size, creature.initiative, {one.label: one.damage[0] for one in creature.attacks}


@pytest.mark.parametrize("text", [*map(json.dumps, SHAPES.values()), *NOTES])
def test_each_format_is_told_from_its_content(text):
    assert [*map(brief, parse_roster(text).creatures)] == [("Eel", "large", 2, {"Bite": "1d8+1"})]


def test_an_encounter_takes_what_it_lacks_from_known_creatures():
    note = "```encounter\ncreatures:\n  - 2: Eel, hidden\n  - No\n```"
    roster = parse_roster(note, lambda: parse_roster(STATBLOCK).creatures)
    eel, stranger = roster.creatures
    assert (brief(eel), eel.count, eel.hidden) == (("Eel", "large", 2, {"Bite": "1d8+1"}), 2, True)
    assert (stranger.name, stranger.size) == ("No", None)
    assert [say(one, "en") for one in roster.problems] == [
        "No: no size or attacks: first import a bestiary that has No"
    ]


def test_creatures_that_extend_each_other_do_not_hang():
    note = "```statblock\nname: A\nextends: B\n```\n```statblock\nname: B\nextends: A\n```"
    assert len(parse_roster(note).problems) == 2


def test_a_broken_block_is_reported_by_name_and_the_rest_load():
    roster = parse_roster(f"```statblock\nname: Toad\nsize: [\n```\n{NOTES[1]}")
    assert [creature.name for creature in roster.creatures] == ["Eel"]
    assert say(roster.problems[0], "en").startswith("Toad: left out: not valid YAML")


BOMB = "name: Bomb\nsize: Tiny\na0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
REFUSED = {
    "aliases written out": BOMB,
    "nested too deeply": "name: Deep\nsize: " + "[" * 100 + "]" * 100,
    "too deeply: the limit": "[" * 100_000,
    "100,000 lines": "Name\n" + "\n" * 100_000,
    "too many entries": "[" + "{}," * 10_000 + "{}]",
    "empty": " \n",
    "not valid JSON": '{"results": [',
    "not from Open5e": '{"pizza": 1}',
    "no header row": "Dear diary, today I met an ogre.",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_is_no_roster_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        parse_roster(REFUSED[cause])


@pytest.mark.parametrize(
    "text",
    [
        "Name,Email\nAda,ada@example.org\n",
        "Name,Size,Modified\nnotes.txt,14 kB,Monday\nmap.png,2 MB,Friday\n",
        "Name,Type,Length\nid,integer,4\n",
        "Name,Level,School,Damage\nGlow,1,Evocation,1d6\n",
        '[project]\nname = ""\nversion = "1"\n',
        "def f(\n    name,\n    size,\n):\n    return name\n",
        "name:\n  first: Ada\n  last: Byron\n",
        "name: volume\nsize: 10Gi\n",
        "<html><body>\n<th>Name</th>\n<td>Ada</td>\n</body></html>",
        '[{"name": "Shirt", "size": "L", "price": 5}]',
        '{"name": "Pikachu", "abilities": [{"ability": "static"}]}',
        "NAME\n       ls - list the contents of a folder, with one line for each of its files\n",
    ],
)
def test_a_file_of_another_kind_never_loads(text):
    with pytest.raises(Refusal):
        parse_roster(text)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "value", "key"]), inner),
    max_leaves=4,
)


def spoilt(value, data):
    if not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 0:
        return data.draw(JUNK)
    copy = value.copy()
    key = data.draw(st.sampled_from([*value] if isinstance(value, dict) else range(len(value))))
    copy[key] = spoilt(value[key], data)
    return copy


@pytest.mark.parametrize("shape", SHAPES)
@given(data=st.data())
def test_a_wrong_type_anywhere_is_never_a_crash(shape, data):
    try:
        assert parse_roster(json.dumps(spoilt(SHAPES[shape], data))).creatures
    except Refusal as error:
        assert "\n" not in str(error)


def test_foundry_actors_agree_with_the_bestiary(shared):
    expected = json.loads((shared / "rosters/expected.json").read_text("utf-8"))
    actors = [parse_roster(read_text(file)).creatures[0] for file in shared.glob("rosters/foundry*/v?-damage*/*.json")]
    monsters = [actor for actor in actors if not actor.player]
    assert len(monsters) > 20
    for monster in monsters:
        assert monster.size == expected[monster.name]["size"].lower()
        assert expected[monster.name]["attacks"].items() <= brief(monster)[3].items()


def test_every_form_of_an_encounter_line(shared):
    folder = shared / "rosters/obsidian-initiative-tracker"
    (expected,) = json.loads((folder / "expected.json").read_text("utf-8"))["all-forms.md"].values()
    creatures = parse_roster(read_text(folder / "all-forms.md")).creatures
    assert [(one.name, one.count, one.hidden, one.initiative) for one in creatures] == [
        (line["display_name"] or line["name"], line["count"], line["hidden"], line["modifier"]) for line in expected
    ]


def test_a_backup_holds_its_autosaved_fight_once(shared):
    creatures = parse_roster(read_text(shared / "rosters/improved-initiative/full-export.json")).creatures
    fighting = {(one.name, one.hidden): (one.count, one.initiative) for one in creatures if one.encounter}
    assert {one.encounter for one in creatures} == {"", "Ford Ambush"}
    assert (fighting["Goblin", False], fighting["Goblin", True], fighting["Old Gristle", True]) == (
        (2, 2),
        (1, 2),
        (1, 7),
    )


def test_a_file_copied_with_its_fence_reads_as_without():
    newt = "name: Newt\nsize: Ｓｍａｌｌ\nhp: 9\n"
    assert parse_roster(f"```yaml\n{newt}```\n") == parse_roster(newt)
    assert parse_roster(newt).creatures[0].size == "small"


def test_a_comment_above_json_is_named_as_the_fault():
    with pytest.raises(Refusal, match=r"not valid JSON.*line 1"):
        parse_roster('// my monsters\n{\n"name": "Newt",\n"size": "Small"}')
