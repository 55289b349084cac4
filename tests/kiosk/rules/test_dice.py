import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.rules.dice import parse_damage
from kiosk.rules.effects import rounds_of
from kiosk.rules.errors import RuleError


@pytest.mark.parametrize(
    ("text", "base"),
    [("2d8+6", 8), ("1d4+3+2d6", 4), ("3d12", 12), ("2d6", 12), ("2d6+1d4", 12), ("3d6", 6), ("8d6", 6), ("1", 0),
     ("1+2d6", 0), ("1d3", 3)],
)  # fmt: skip
def test_the_base_die_is_that_of_the_first_term(text, base):
    assert parse_damage(text).base == base


@pytest.mark.parametrize(
    "text",
    ["1к8-1", "1К8 – 1", " 1D8 − 1 ", "d8-1", "1d8 + -1", "3 (1d8 - 1) slashing", "1d8[fire]-1", "1d8-1 рубящий"],
)
def test_damage_reads_as_people_write_it(text):
    assert str(parse_damage(text)) == "1d8-1"


@pytest.mark.parametrize(
    "text", ["", "sword", "1d", "1d0", "0d6", "1d8+", "999999d999999", "1d6" + "+1" * 500, "1d6x2"]
)
def test_junk_and_absurd_damage_are_refused(text):
    with pytest.raises(RuleError):
        parse_damage(text)


@given(st.text("0123456789dк+-− ()[]a", max_size=30))
def test_whatever_is_read_reads_the_same_once_normalised(text):
    try:
        damage = parse_damage(text)
    except RuleError:
        return
    assert parse_damage(str(damage)) == damage


@pytest.mark.parametrize(
    ("text", "die", "rolled"),
    [("1d10+5", "d6", "1d6+5"), ("2d6+3", "d8", "1d8+3"), ("2d8+6", "d6", "2d6+6"), ("1d8+3+2d6", "d4", "1d4+3+2d6")],
)
def test_restraint_keeps_modifiers_and_extra_dice(text, die, rolled):
    assert parse_damage(text).restrained(die) == rolled


@pytest.mark.parametrize(
    ("text", "rounds"),
    [("1 minute", 3), ("10 Minutes", 30), ("2 rounds", 2), ("1 round", 1), ("4", 4), ("1 hour", 180), ("6 seconds", 1),
     ("2 раунда", 2), ("1 мин.", 3), ("минута", 3)],
)  # fmt: skip
def test_durations(text, rounds):
    assert rounds_of(text, rounds_a_minute=3) == rounds


@pytest.mark.parametrize("text", ["", "0 rounds", "-1 round", "a while", "1.5 minutes", "9" * 50])
def test_unreadable_durations_are_refused(text):
    with pytest.raises(RuleError):
        rounds_of(text, 3)
