import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.store.settings import Settings, create_settings, load_settings, save_setting, settings_path

VERSION_1 = """version = 1
[camera]
source = "/home/gm/Стол.jpg"
max_width = 1920
[strip]
port = "/dev/ttyUSB0"
count = 144
reverse = true
colour_order = "grb"
baud = 500000
max_milliamps = 2000
[display]
window = true
lane = "left"
mirror = true
turn_timer = 45
language = "ru"
[play]
rules = "action-points"
lift = "ends-turn"
[phone]
access = true
port = 9000
"""


def saved(data):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_bytes(data.encode() if isinstance(data, str) else data)


def test_the_commented_file_lists_every_default():
    assert load_settings() == Settings() and not settings_path().exists()
    create_settings()
    assert tomllib.loads(settings_path().read_text()) == Settings().model_dump()


@pytest.mark.parametrize(
    "data",
    [
        VERSION_1,
        VERSION_1.encode("utf-8-sig"),
        VERSION_1.encode("utf-16"),
        VERSION_1.encode("cp1251"),
        VERSION_1.replace("\n", "\r\n\r\n"),
        VERSION_1.replace("[strip]", "[Strip]").replace("count", "COUNT").replace("true", "True").replace("grb", "GRB"),
        "Settings: the club's table\n\n" + VERSION_1,
        "Настройки\n" + VERSION_1.replace("[strip]", "; the LEDs\n[strip]"),
        VERSION_1.replace('"', ""),
        VERSION_1.replace('= "', "= “").replace('"\n', "”  # why\n"),
        VERSION_1.replace("144\n", "144;\n").replace('"left"', '"left";'),
        VERSION_1.replace("colour_order", "color-order").replace("true", "yes").replace("ends-turn", "Ends turn"),
        VERSION_1.replace("version = 1\n", ""),
        f"```toml\n{VERSION_1}```\n",
    ],
    ids=range(14),
)
def test_version_1_reads_however_it_was_saved(data):
    saved(data)
    read = load_settings().model_dump()
    for section, values in tomllib.loads(VERSION_1).items():
        assert read[section] == values if section == "version" else values.items() <= read[section].items()
    assert save_setting("strip", "count", 30).strip.count == load_settings().strip.count == 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[strip]\ncount = 5", "strip.count should be greater than or equal to 10, not 5"),
        ("[strip]\ncount = many", "strip.count should be a valid integer, not 'many'"),
        ("[display]\nturn_timer = true", "display.turn_timer should be a valid integer"),
        ("[display]\nmirror = 'both'", "display.mirror should be true or false, not 'both'"),
        ("[display]\nlane = 'up'", "display.lane should be 'top', 'bottom', 'left' or 'right', not 'up'"),
        ("[strip]\ncuont = 60", "strip.cuont is not a setting; did you mean strip.count?"),
        ("baud = 9600", "baud is not a setting; did you mean strip.baud?"),
        ("camera = 'auto'", "camera should be a section"),
        ("[strip]\ncount = 60\ncount = 30\n", "line 3, count: given twice"),
        ("[strip]\ncount = 60\nCount = 30", "count is given twice"),
        ('[strip]\nport = "/dev/ttyUSB0\ncount = 60', "line 2, port: "),
        ("[strip]\ncount =\n", "strip.count"),
        ("name,size\nOgre,large", "not a settings file"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 100_000, "too large"),
    ],
    ids=range(15),
)
def test_errors_name_the_key(text, cause):
    saved(text)
    with pytest.raises(KioskError) as error:
        load_settings()
    assert cause in str(error.value) and "settings.toml" in str(error.value)


def test_a_newer_file_is_refused_and_left_alone():
    saved(text := "version = 2\n[sound]\nvolume = 3\n")
    with pytest.raises(KioskError, match="newer phasetrack"):
        save_setting("phone", "access", True)
    create_settings()
    assert settings_path().read_text() == text


def test_saving_keeps_comments():
    saved("# the club's rig\n[display]\nlanguage = 'ru'  # for Thursdays\n")
    assert save_setting("phone", "access", True).display.language == "ru"
    assert "for Thursdays" in settings_path().read_text() and load_settings().phone.access


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(VERSION_1.splitlines()) | st.text("[]=\"'.:;#\\ aversion1²", max_size=12), max_size=6))
def test_any_text_loads_or_is_explained(lines):
    saved("\n".join(lines))
    try:
        assert isinstance(load_settings(), Settings)
    except KioskError as error:
        assert "settings.toml" in str(error)
