"""The settings file: one commented TOML file in the data folder."""

import difflib
import re
import tomllib
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from kiosk.errors import KioskError
from kiosk.store.files import write_atomically
from kiosk.store.home import data_home
from kiosk.store.text_files import read_text

VERSION = 1
MAX_BYTES = 64 * 1024

_ASSIGNMENT = re.compile(r"(\s*[\w.-]+(?: \w+)*)\s*[=:]\s*(.*)")
_QUOTED = re.compile(r"""["'“”„«‘’](.*?)["'“”»‘’]\s*[;,]?\s*([#;].*)?""")
_BARE = re.compile(r"(.*?)[;,]?(\s+[#;].*)?")


class SettingsError(KioskError):
    pass


def _folded(value: Any) -> Any:
    return re.sub(r"[ _]", "-", normalize("NFKC", value).strip().lower()) if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _no_truth_value(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value  # or `turn_timer = true` would be one second


_AnyCase = BeforeValidator(_folded)
_Number = Annotated[int, BeforeValidator(_no_truth_value)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class CameraSettings(_Section):
    source: Annotated[str, BeforeValidator(_as_text)] = Field(default="auto", min_length=1)
    max_width: _Number = Field(default=4096, ge=640, le=8192)


class StripSettings(_Section):
    port: str = ""
    count: _Number = Field(default=60, ge=10, le=1000)
    reverse: bool = False
    colour_order: Annotated[Literal["rgb", "rbg", "grb", "gbr", "brg", "bgr"], _AnyCase] = "rgb"
    baud: _Number = Field(default=115200, ge=9600, le=4_000_000)
    max_milliamps: _Number = Field(default=400, ge=50, le=60_000)


class DisplaySettings(_Section):
    window: bool = False
    lane: Annotated[Literal["top", "bottom", "left", "right"], _AnyCase] = "bottom"
    mirror: bool = False
    turn_timer: _Number = Field(default=0, ge=0, le=3600)
    language: Annotated[Literal["en", "ru"], _AnyCase] = "en"


class PlaySettings(_Section):
    rules: Annotated[Literal["recovery", "recovery-full", "tabletop", "action-points"], _AnyCase] = "recovery"
    lift: Annotated[Literal["off", "ends-turn", "starts-turn"], _AnyCase] = "off"


class PhoneSettings(_Section):
    access: bool = False
    port: _Number = Field(default=8740, ge=1024, le=65535)


class Settings(_Section):
    version: _Number = Field(default=VERSION, ge=1)
    camera: CameraSettings = CameraSettings()
    strip: StripSettings = StripSettings()
    display: DisplaySettings = DisplaySettings()
    play: PlaySettings = PlaySettings()
    phone: PhoneSettings = PhoneSettings()


def settings_path() -> Path:
    return data_home() / "settings.toml"


def load_settings() -> Settings:
    """The saved settings, or the defaults when there is no file."""
    return _parse(_current_text())


def create_settings() -> None:
    """Writes the commented defaults, unless there is a file already or the disk will not take one."""
    if not settings_path().exists():
        with suppress(OSError):
            _write(_current_text())


def save_setting(section: str, key: str, value: str | int | bool) -> Settings:
    """Changes one value in the file, and keeps the user's comments."""
    import tomlkit  # slow to import, and seldom needed

    text = _current_text()
    _parse(text)  # a newer or broken file is left alone
    document = tomlkit.parse(text)
    table = document.setdefault(_as_spelt(section, document), tomlkit.table())
    table[_as_spelt(key, table)] = value
    text = tomlkit.dumps(document)
    settings = _parse(text)
    try:
        _write(text)
    except OSError as error:
        raise SettingsError(f"{settings_path()}: not saved: {error.strerror}") from error
    return settings


def _current_text() -> str:
    if not settings_path().exists():
        return resources.files("kiosk.store").joinpath("settings.toml").read_text(encoding="utf-8")
    text = read_text(settings_path(), MAX_BYTES)
    return text if _is_toml(text) else _as_toml(text)


def _write(text: str) -> None:
    write_atomically(settings_path(), text.encode(), mode=0o600)  # a camera's address may hold a password


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _as_toml(text: str) -> str:
    """Mends, line for line, what people type: a title, `;` comments, and values bare or in curly quotes."""
    lines, begun = [], False
    for line in text.replace("\xa0", " ").split("\n"):
        assignment = _ASSIGNMENT.fullmatch(line.rstrip())
        if not begun and assignment and "=" not in line and _plain(assignment[1]) != "version":
            assignment = None  # a title such as "Settings: club table"
        begun = begun or assignment is not None or line.lstrip().startswith("[")
        if _is_toml(line):
            lines.append(line)
        elif assignment:
            lines.append(f'"{assignment[1].strip()}" = {_as_toml_value(assignment[2])}')
        elif not begun or line.lstrip().startswith((";", "//", "```")):
            lines.append(f"# {line}")
        else:
            lines.append(line)
    if not begun:
        raise SettingsError(f"{settings_path()}: this is not a settings file: it has no `key = value` line")
    return "\n".join(lines)


def _as_toml_value(typed: str) -> str:
    match = _QUOTED.fullmatch(typed) or _BARE.fullmatch(typed)
    if match is None or match[1].startswith(('"', "'", "[", "{")):
        return typed
    escaped = match[1].replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"' + (f"  # {match[2].strip('#; ')}" if match[2] else "")


def _parse(text: str) -> Settings:
    try:
        values = _plain_keys(tomllib.loads(text))
        if str(version := values.get("version")).isdecimal() and int(str(version)) > VERSION:
            raise ValueError(f"version {version} is from a newer phasetrack; this one reads version {VERSION}")
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = _explain(dict(error.errors()[0]))
    except tomllib.TOMLDecodeError as error:
        problem = _explain_syntax(str(error), text)
    except ValueError as error:
        problem = str(error)
    except RecursionError:
        problem = "nested too deeply: settings are `key = value` lines under a [section]"
    raise SettingsError(f"{settings_path()}: {problem}")


def _plain(key: str) -> str:
    return re.sub(r"[ -]", "_", key.strip().lower()).replace("color", "colour")


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if _plain(key) in plain:
            raise ValueError(f"{_plain(key)} is given twice")
        plain[_plain(key)] = _plain_keys(value) if isinstance(value, dict) else value
    return plain


def _as_spelt(key: str, table: Any) -> str:
    return next((str(spelt) for spelt in table if _plain(spelt) == key), key)


def _explain(error: dict[str, Any]) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        defaults = Settings().model_dump()
        known = [*defaults, *(f"{name}.{k}" for name, keys in defaults.items() if name != "version" for k in keys)]
        misplaced = [name for name in known if name.endswith(f".{error['loc'][-1]}")]
        near = misplaced or difflib.get_close_matches(key, known, n=1)
        return f"{key[:60]} is not a setting" + (f"; did you mean {' or '.join(near)}?" if near else "")
    if error["type"] == "model_type":
        return f"{key} should be a section, written [{key}]"
    wanted = error["msg"].partition(",  ")[0].partition(", unable")[0].removeprefix("Input ").removeprefix("String ")
    return f"{key} {wanted.replace('a valid boolean', 'true or false')}, not {error['input']!r:.60}"


def _explain_syntax(message: str, text: str) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", message)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    key = lines[number - 1].partition("=")[0].strip(' "')
    cause = message.partition(" (at")[0].replace("Cannot overwrite a value", "given twice")
    return f"line {number}, {key[:60]}: {cause[:1].lower()}{cause[1:]}"
