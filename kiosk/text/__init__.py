"""The words of map, phone and messages. A language is one file in `languages/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "languages"
LANGUAGES = tuple(sorted(file.stem for file in _FOLDER.glob("*.toml")))


@dataclass(frozen=True)
class Text:
    """A phrase that is not yet in any language: a key of the catalogues, and the values for its `{0}` or `{name}`."""

    key: str
    args: tuple[object, ...] = ()
    named: tuple[tuple[str, object], ...] = ()


def plain(words: str) -> Text:
    """Words that are the same in every language, such as a name."""
    return Text("plain", (words,))


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every phrase by its key. English stands in for those that the language lacks."""
    own = tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))
    return own if language == "en" else catalogue("en") | own


def say(text: Text, language: str) -> str:
    def worded(value: object) -> object:
        return say(value, language) if isinstance(value, Text) else value

    return catalogue(language)[text.key].format(*map(worded, text.args), **{k: worded(v) for k, v in text.named})


def next_language(language: str) -> str:
    return LANGUAGES[(LANGUAGES.index(language) + 1) % len(LANGUAGES)]


def word(key: str, language: str, *args: object) -> str:
    return say(Text(key, args), language)
