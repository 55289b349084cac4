import io
import json
import sys

import pytest

from kiosk.cli import main
from kiosk.rosters.library import Library
from kiosk.store.party import load_party


def test_the_same_monsters_come_out_of_five_bestiaries(check):
    assert "200 of 200" in check("rosters.py")


def test_show_prints_first_terms_and_reports_the_rest_on_stderr(tmp_path, capsys, home):
    file = tmp_path / "засада.csv"
    file.write_bytes("Имя;Размер;Атаки\r\nОгр;Большой;Дубина 2к8+4\r\nНечто;Синий;\r\n".encode("cp1251"))
    assert main(["roster", "show", str(file), "--json"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line) for line in out.splitlines()] == [
        {"name": "Огр", "size": "large", "count": 1, "attacks": {"Дубина": "2d8"}, "initiative": None},
        {"name": "Нечто", "size": None, "count": 1, "attacks": {}, "initiative": None},
    ]
    assert err.startswith("phasetrack: Нечто: the size 'Синий'") and "Windows-1251 was assumed" in err
    assert not home.exists()


def test_import_keeps_the_roster_and_the_party(tmp_path, home):
    (tmp_path / "heroes.csv").write_text("Name,Size,Damage\nArdric,Small,1d10\n")
    (tmp_path / "ford.md").write_text("```encounter\nplayers: [Ardric, Bree]\ncreatures: [Wolf]\n```")
    assert main(["roster", "import", str(tmp_path / "heroes.csv"), "--party"]) == 0
    assert main(["roster", "import", str(tmp_path / "ford.md")]) == 0
    assert sorted(Library(home).titles()) == ["ford", "heroes"]
    assert [(member.name, member.size) for member in load_party(home)] == [("Ardric", "small"), ("Bree", "medium")]


def test_a_file_that_is_no_roster_gets_one_line(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("milk\neggs\n")
    assert main(["roster", "show", str(tmp_path / "notes.txt")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "notes.txt: not a roster" in line


@pytest.mark.slow
def test_the_reported_files_read_right(check, shared):
    assert "12 of 12" in check("reports.py", str(shared / "reports"))


@pytest.mark.parametrize(
    ("terminal", "typed", "flags", "size", "titles"),
    [
        (True, "y\ny\n", [], "large", ["heroes"]),
        (True, "y\n\n", [], "small", ["heroes"]),
        (True, "", [], "small", ["heroes 2", "heroes"]),
        (True, "", ["--replace"], "large", ["heroes"]),
        (False, "", [], "large", ["heroes"]),
        (False, "", ["--no-replace"], "small", ["heroes 2", "heroes"]),
    ],
)
def test_only_a_terminal_is_asked_before_replacing(
    tmp_path, home, monkeypatch, capsys, terminal, typed, flags, size, titles
):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: terminal)
    for written in ("Small", "Large"):
        (tmp_path / "heroes.csv").write_text(f"Name,Size\nOdo,{written}\n")
        assert main(["roster", "import", str(tmp_path / "heroes.csv"), "--party", *flags]) == 0
    assert (load_party(home)[0].size, Library(home).titles()) == (size, titles)
    assert "Already in the party, with other values: Odo" in capsys.readouterr().err


def test_the_user_can_name_the_encoding(tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes("Name,Size\nОгр,Large\n".encode("cp1251"))
    assert main(["roster", "show", str(tmp_path / "a.csv"), "--encoding", "cp1251"]) == 0
    assert "Огр" in capsys.readouterr().out
