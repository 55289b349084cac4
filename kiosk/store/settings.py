"""The settings file: one commented TOML file in the data folder."""

import difflib
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from kiosk.errors import KioskError, Refusal
from kiosk.rules.systems import SYSTEMS
from kiosk.store.files import write_atomically
from kiosk.store.home import data_home
from kiosk.store.text_files import read_text
from kiosk.store.typed_toml import as_toml, parse_toml, plain_key
from kiosk.store.versioned import NewerFile, refuse_newer, report
from kiosk.text import LANGUAGES, Text

VERSION = 1
MAX_BYTES = 64 * 1024


def _folded(value: Any) -> Any:
    return re.sub(r"[ _]", "-", normalize("NFKC", value).strip().lower()) if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _no_truth_value(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value  # or `turn_timer = true` would be one second


def _one_of(names: tuple[str, ...]) -> AfterValidator:
    allowed: Any = Literal[names]
    return AfterValidator(TypeAdapter(allowed).validate_python)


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
    between_fights: Annotated[Literal["map", "light", "black"], _AnyCase] = "map"
    turn_timer: _Number = Field(default=0, ge=0, le=3600)
    language: Annotated[str, _AnyCase, _one_of(LANGUAGES)] = "en"


class PlaySettings(_Section):
    rules: Annotated[str, _AnyCase, _one_of(tuple(SYSTEMS))] = "recovery"
    lift: Annotated[Literal["off", "ends-turn", "starts-turn"], _AnyCase] = "off"


class PhoneSettings(_Section):
    access: bool = False
    hotspot: bool = False
    port: _Number = Field(default=8740, ge=1024, le=65535)


class Settings(_Section):
    version: _Number = Field(default=VERSION, ge=1)
    camera: CameraSettings = CameraSettings()
    strip: StripSettings = StripSettings()
    display: DisplaySettings = DisplaySettings()
    play: PlaySettings = PlaySettings()
    phone: PhoneSettings = PhoneSettings()

    def changed(self, section: str, key: str, value: object) -> "Settings":
        values = self.model_dump()
        before = values.get(section)
        return _validated(values | {section: (before if isinstance(before, dict) else {}) | {key: value}})


class SettingsFile:
    """The settings in force while the kiosk runs."""

    def __init__(self, folder: Path, current: Settings) -> None:
        self._folder, self.current = folder, current
        self.apply: Callable[[Settings], None] = lambda settings: None
        """Is given each change first, and may refuse it."""

    def change(self, section: str, key: str, value: str | int | bool) -> None:
        """It holds for this evening even if it cannot be saved."""
        changed = self.current.changed(section, key, value)
        self.apply(changed)
        self.current = changed
        save_setting(section, key, getattr(getattr(self.current, section), key), self._folder)


def settings_path(folder: Path | None = None) -> Path:
    return (folder or data_home()) / "settings.toml"


def load_settings(folder: Path | None = None) -> Settings:
    """The saved settings, or the defaults when there is no file."""
    return _read(settings_path(folder))[1]


def settings_to_start_with() -> Settings:
    """A mistake in the file must not stop the evening: it is reported, and the last sound settings stand in."""
    path = settings_path()
    try:
        text, settings = _read(path)
    except NewerFile:
        raise
    except KioskError as error:
        report(Text("settings.last_sound", (error.text,)))
        with suppress(KioskError):
            return _read(_last_sound(path))[1]
        return Settings()
    with suppress(OSError):
        _write(_last_sound(path), text)
    return settings


def create_settings() -> None:
    """Writes the commented defaults, unless there is a file already or the disk will not take one."""
    if not (path := settings_path()).exists():
        with suppress(OSError):
            _write(path, _read(path)[0])


def save_setting(section: str, key: str, value: str | int | bool, folder: Path | None = None) -> Settings:
    """Changes one value in the file, and keeps the user's comments. A newer or broken file is left alone."""
    import tomlkit  # slow to import, and seldom needed

    path = settings_path(folder)
    text, before = _read(path)
    settings, document = before.changed(section, key, value), tomlkit.parse(text)
    table = document.setdefault(_as_spelt(section, document), tomlkit.table())
    table[_as_spelt(key, table)] = value
    try:
        for each in (path, _last_sound(path)):
            _write(each, tomlkit.dumps(document))
    except OSError as error:
        raise Refusal("pair", str(path), Text("settings.not_saved", (error.strerror,))) from error
    return settings


def _last_sound(path: Path) -> Path:
    return path.with_suffix(".previous.toml")


def _read(path: Path) -> tuple[str, Settings]:
    typed = read_text(path if path.exists() else Path(__file__).with_name("settings.toml"), MAX_BYTES)
    try:
        text = as_toml(typed)
        values = parse_toml(text)
        if (version := str(values.get("version"))).isdecimal():
            refuse_newer(path, int(version), VERSION)
        return text, _validated(values)
    except NewerFile:
        raise
    except KioskError as error:
        raise Refusal("pair", str(path), error.text) from error


def _write(path: Path, text: str) -> None:
    write_atomically(path, text.encode(), mode=0o600)  # a camera's address may hold a password


def _as_spelt(key: str, table: Any) -> str:
    return next((str(spelt) for spelt in table if plain_key(spelt) == key), key)


def _validated(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise KioskError(_explain(dict(error.errors()[0]))) from error


def _explain(error: dict[str, Any]) -> Text:
    key = ".".join(map(str, error["loc"]))[:60]
    if error["type"] == "extra_forbidden":
        defaults = Settings().model_dump()
        known = [*defaults, *(f"{name}.{k}" for name, keys in defaults.items() if name != "version" for k in keys)]
        misplaced = [name for name in known if name.endswith(f".{error['loc'][-1]}")]
        near = misplaced or difflib.get_close_matches(key, known, n=1)
        return Text("settings.misspelt", (key, " / ".join(near))) if near else Text("settings.unknown", (key,))
    if error["type"] == "model_type":
        return Text("settings.section", (key,))
    kind = next((kind for kind in ("bool", "literal", "greater", "less", "string") if kind in error["type"]), "int")
    wanted = Text(f"settings.wanted.{kind}", named=tuple(error.get("ctx", {}).items()))
    return Text("settings.value", (key, wanted, f"{error['input']!r:.60}"))
