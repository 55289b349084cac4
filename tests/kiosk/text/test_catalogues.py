"""The catalogues against each other, and against the keys that the source and the page use."""

import re
import string
import tomllib
from pathlib import Path

import pytest

import kiosk
from kiosk.rules.offers import SYSTEM_OPTIONS
from kiosk.text import LANGUAGES, catalogue

ROOT = Path(kiosk.__file__).parent
SOURCE = "".join(
    file.read_text("utf-8") for file in ROOT.rglob("*") if file.suffix in (".py", ".js") and "vendor" not in file.parts
)
ENGLISH = catalogue("en")


def fields(phrase):
    return {field for _, field, _, _ in string.Formatter().parse(phrase) if field is not None}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_phrase_with_the_same_arguments(language):
    phrases = tomllib.loads((ROOT / "text" / "languages" / f"{language}.toml").read_text("utf-8"))
    assert sorted(phrases) == sorted(ENGLISH)
    assert [key for key, phrase in phrases.items() if fields(phrase) != fields(ENGLISH[key])] == []


def test_russian_is_in_russian():
    words = {key: re.sub(r"\{.*?\}", "", phrase) for key, phrase in catalogue("ru").items()}
    untranslated = [key for key, left in words.items() if re.search("[a-z]", left) and not re.search("[а-яА-Я]", left)]
    assert [key for key in untranslated if not key.endswith("language")] == []


def test_no_key_is_missing():
    used = set(re.findall(r'\b(?:t|Text|Refusal)\(\s*"([^"]+)"\s*[,)]', SOURCE))
    used |= {f"rule.{key}" for key in re.findall(r'\bRuleError\(\s*"([^"]+)"', SOURCE)}
    used |= {f"rules.{rules}" for rules in SYSTEM_OPTIONS}
    used |= {f"option.{option}" for options in SYSTEM_OPTIONS.values() for option in options}
    assert len(used) > 200 and sorted(used - ENGLISH.keys()) == []


def test_no_key_is_unused():
    """A key is used if the source spells it out, or spells out its parts, as in `f"colour.{name}"` and `"red"`."""
    spelt = set(re.findall(r'(?<=")[^"\n]+(?=")', SOURCE)) | set(re.findall(r"\b(\w+): ", SOURCE))
    starts = set(re.findall(r'(?:f"|`)([a-z][\w.-]*[._-])\$?\{', SOURCE))
    ends = set(re.findall(r'\}([._=][\w.]*)["`]', SOURCE)) | set(re.findall(r'\+= "(_\w+)"', SOURCE))

    def is_used(key):
        shorter = [key.removeprefix(start) for start in starts] + [key.removesuffix(end) for end in ends]
        return key in spelt or any(is_used(part) for part in shorter if part != key)

    assert [key for key in ENGLISH if not is_used(key)] == []
