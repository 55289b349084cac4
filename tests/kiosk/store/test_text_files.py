import pytest

from kiosk.store.text_files import TextError, decode, parse_json, read_text, to_text
from kiosk.text import say

RUSSIAN = "Имя;Размер\nОгр;Большой\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"])
def test_every_usual_encoding_gives_the_same_text(encoding, newline):
    assert decode(RUSSIAN.replace("\n", newline).encode(encoding)) == RUSSIAN


def test_valid_utf8_is_never_taken_for_a_code_page():
    assert to_text("Name,Size\nОгр,Large\n".encode()) == ("Name,Size\nОгр,Large\n", None)


@pytest.mark.parametrize(("text", "page"), [(RUSSIAN, "1251"), ("Name,Size\nCœur noir,Tiny\n", "1252")])
def test_an_assumed_encoding_is_named(text, page):
    decoded = to_text(text.encode(f"cp{page}"))
    assert decoded.text == text and f"Windows-{page} was assumed" in say(decoded.assumed, "en")


def test_western_accents_are_not_taken_for_cyrillic():
    assert decode("Éowyn,Faerûn".encode("cp1252")) == "Éowyn,Faerûn"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"x" * 2049, "limit is 2 kB"),
        (b"PK\x03\x04", "workbook"),
        (b"GIF\x01\x02", "not a text"),
    ],
)
def test_what_is_not_text_is_refused_with_its_cause(tmp_path, data, cause):
    path = tmp_path / "party.csv"
    path.write_bytes(data)
    with pytest.raises(TextError, match=f"party.csv: .*{cause}"):
        read_text(path, max_bytes=2048)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TextError, match=r"absent\.csv: No such file"):
        read_text(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 65 + "]" * 65, "too deeply"),
        ("[" * 100_000, "too deeply"),
        ("[NaN]", "NaN"),
        ("9" * 5000, "digits"),
        ('{\n"a": }', "line 2, column 6"),
    ],
    ids=["deep", "deeper", "nan", "long", "broken"],
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(TextError, match=cause):
        parse_json(text)


def test_json_at_the_depth_limit_is_read():
    assert parse_json("[[[1], []]]", max_depth=3) == [[[1], []]]
