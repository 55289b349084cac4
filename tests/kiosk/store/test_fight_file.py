"""`replay` and `export`, through the command line."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from kiosk.cli import main
from kiosk.rules.commands import Act, Add, Begin, Hit, Roll, Start
from kiosk.store.fight_file import replay
from kiosk.store.fights import Store

FIGHT = """{"do": "start", "rules": "recovery"}
{"do": "add", "name": "Маг", "size": "medium"}
{"do": "roll", "name": "Маг", "value": 4}
{"do": "begin"}
"""


@pytest.fixture
def run(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


@pytest.fixture
def replayed(run, tmp_path):
    def replayed(content):
        path = tmp_path / "бой.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status, out, err = run("replay", path, "--json")
        return status, [json.loads(line) for line in out.splitlines()], err

    return replayed


def test_the_worked_fights_replay_as_expected(check, shared):
    assert re.search(r"(\d+) of \1 fights", check("rules.py", *sorted((shared / "cases").glob("*.json"))))


def test_a_state_is_printed_after_each_command(replayed):
    status, states, _ = replayed(FIGHT + '{"do": "undo"}\n{"do": "undo"}\n{"do": "redo"}')
    mage = {"counter": 4, "die": None, "recovering": False, "delayed": False, "effects": {}}
    assert states[3] == {"round": 1, "now": 4, "active": ["Маг"], "landed": [], "combatants": {"Маг": mage}}
    assert (status, states[4:]) == (0, [states[2], states[1], states[2]])


@pytest.mark.parametrize(
    "saved",
    [
        FIGHT.encode("utf-8-sig"),
        FIGHT.encode("utf-16"),
        FIGHT.replace("\n", "\r\n").encode("cp1251"),
        "Friday's fight\n\n" + FIGHT.replace("\n", "\n \n# a remark\n"),
        FIGHT.upper().replace("МАГ", "Маг", 1),
        FIGHT.replace("4", '"4"').replace('"begin"', '"begin", "override": null'),
    ],
    ids=["bom", "utf-16", "windows-1251", "title and gaps", "capitals", "quoted numbers"],
)
def test_a_file_reads_the_same_however_it_was_saved(replayed, saved):
    status, states, remark = replayed(saved)
    assert (status, states) == replayed(FIGHT)[:2]
    assert ("Windows-1251 was assumed" in remark) if "Маг".encode("cp1251") in _as_bytes(saved) else not remark


def _as_bytes(saved):
    return saved if isinstance(saved, bytes) else saved.encode()


def test_the_log_puts_a_landing_under_its_own_action_and_the_summary_in_landing_order(run, tmp_path):
    lines = [{"do": "start", "rules": "action-points"}]
    for name, ap in (("Anastas", 13), ("Werewolf", 12)):
        lines += [{"do": "add", "name": name, "ap": ap}, {"do": "roll", "name": name, "value": 1}]
    lines += [{"do": "begin"}, {"do": "act", "name": "Anastas", "label": "burst", "cost": 9}]
    lines += [{"do": "act", "name": "Werewolf", "label": "leap", "cost": 2}, {"do": "end", "override": True}]
    (file := tmp_path / "fight.jsonl").write_text("\n".join(map(json.dumps, lines)))
    *_, burst, leap, end = run("replay", file)[1].splitlines()
    assert burst.endswith("Anastas: burst (cost 9). Lands at 5") and leap.endswith(
        "Werewolf: leap (cost 2). Lands at 11"
    )
    assert "Lands at 11: Werewolf, leap. Lands at 5: Anastas, burst" in end


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"do": "end"}', "turns are left: Маг"),
        ('{"do": "roll", "name": "Маг", "value": 1}', "no roll is due"),
        ('{"do": "act", "name": "Bob"}', "nobody called Bob"),
        ('{"do": "act"}', "needs a `name`"),
        ('{"do": "act", "name": "Маг", "bonsu": true}', "did you mean `bonus`"),
        ('{"do": "act", "name": "Маг", "action": "fly"}', "'fly' for `action`"),
        ('{"do": "roll", "name": "Маг", "value": true}', "must be a number"),
        ('{"do": "add", "name": "\\ud800"}', "for `name`"),
        ('{"do": "add", "name": "a\\u001b[2J"}', "control characters"),
        ('{"do": "hit", "name": "Маг", "damage": "999999d999999"}', "too large"),
        ('{"do": "effect", "name": "Маг", "label": "Bless", "duration": "soon"}', "not a duration"),
        ('{"do": "start", "rules": "tabletop"}', "already started"),
        ('{"do": "redo"}', "nothing to redo"),
        ('{"do": "begni"}', "did you mean `begin`"),
        ('{"do": "begin"', "not valid JSON"),
        ("[1]", "JSON object"),
        pytest.param("[" * 50_000, "nested too deeply", id="deep"),
        pytest.param("x" * 200_000, "too long", id="long"),
    ],
)
def test_a_bad_line_stops_the_replay_with_its_number_and_cause(replayed, line, cause):
    status, states, err = replayed(f"{FIGHT}\n{line}\n")
    assert (status, len(states), err.count("\n")) == (2, 4, 1)
    assert "line 6: " in err and cause in err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no commands"),
        ('[\n{"do": "begin"}\n]', "one command a line"),
        ('{"do": "begin"}', "must open with `start`"),
        (b"\xff\xd8\xff\x01\x02", "not a text"),
    ],
)
def test_what_is_no_fight_file_is_refused(replayed, content, cause):
    status, _, err = replayed(content)
    assert status == 2 and cause in err


def test_the_log_tells_of_hit_points_and_uses(run, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "fight-file.md").read_text("utf-8")
    (file := tmp_path / "fight.jsonl").write_text(re.findall(r"```jsonl\n(.*?)```", page, re.S)[-1])
    assert [line[11:] for line in run("replay", file)[1].splitlines()[-6:]] == [
        "Mirela gets 5 temporary HP",
        "Dragon uses Legendary actions ×2",
        "Mirela takes 17 damage. 10 of 22 HP left",
        "Mirela loses concentration. Runs out: Haste (Ardric)",
        "Dragon dies",
        "The fight ends",
    ]
    assert "Haste (Ardric)" in run("replay", file, "--language", "ru")[1]


def test_the_manuals_fights_replay():
    docs = Path(__file__).parents[3] / "docs"
    pages = [docs / "fight-file.md", *(docs / "rules").glob("*.md")]
    fights = [block for page in pages for block in re.findall(r"```jsonl\n(.*?)```", page.read_text("utf-8"), re.S)]
    assert len(fights) >= 5
    for fight in fights:
        assert len(list(replay(fight))) == len(fight.splitlines())


@pytest.fixture
def running(home):
    with Store(home) as store:
        store.start([Start(rules="recovery-full"), Add(name="=SUM(A1)"), Add(name="Ogre;@x", size="large")])
        store.do([Roll(name="=SUM(A1)", value=2), Roll(name="Ogre;@x", value=5), Begin()])
        store.do([Hit(name="Ogre;@x", damage="2d6"), Act(name="Ogre;@x", action="spell", override=True)])
        yield store


def test_an_export_beside_a_running_kiosk_replays_to_its_state(run, running):
    status, out, _ = run("export")
    assert (status, list(replay(out))[-1][2]) == (0, running.fight)


def test_the_readable_log_gives_results_and_overrides(run, running):
    assert run("export", "--log")[1].splitlines()[-2:] == [
        "1 | 2      Ogre;@x is hit (2d6). Knocked back to 6",
        "1 | 2      Ogre;@x: spell. Rolls d8 next [GM override]",
    ]


def test_names_stay_text_in_csv(run, running, tmp_path):
    assert run("export", tmp_path / "log.csv")[0] == 0
    text = (tmp_path / "log.csv").read_text("utf-8-sig")
    assert "'=SUM(A1)" in list(csv.reader(io.StringIO(text)))[2]
    assert not any(cell.lstrip('" ').startswith(("=", "@")) for cell in re.split("[,;\n]", text))


def test_export_picks_a_fight_and_overwrites_nothing_unasked(run, running, tmp_path):
    running.start([Start(rules="tabletop")], title="Bridge")
    assert "tabletop, round 0  Bridge" in run("export", "--list")[1]
    path = tmp_path / "fight.jsonl"
    assert run("export", path)[0] == 0
    assert "--force" in run("export", path, "--fight", 1)[2] and "tabletop" in path.read_text()
    assert run("export", path, "--fight", 1, "--force")[0] == 0 and "recovery-full" in path.read_text()
    assert "no fight 9" in run("export", "--fight", 9)[2]


def test_export_with_nothing_stored_says_so_and_creates_nothing(run, home):
    assert "no fight is stored" in run("export")[2]
    assert not home.exists()
