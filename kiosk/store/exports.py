"""A fight's journal written out: as a fight file, as a log to read, or as CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from kiosk.store.journal import Logged
from kiosk.text import LANGUAGES as LANGUAGES
from kiosk.text import catalogue

_SWITCHES = ("ranged", "bonus", "object", "in_turn", "hidden", "surprised", "down", "repeat", "aiming", "lasting")
_VALUES = ("rename", "size", "steps", "ap", "mental", "hp", "ac", "lair", "restrain", "die", "cost", "duration")
_LISTS = ("attacks", "costs", "uses")


def fight_file(journal: Iterable[Logged]) -> str:
    return "".join(json.dumps(entry.command, ensure_ascii=False) + "\n" for entry in journal)


def readable_log(journal: Iterable[Logged], language: str = "en") -> str:
    return "".join(log_line(entry, language) + "\n" for entry in journal)


def csv_log(journal: Iterable[Logged], language: str = "en") -> str:
    """Opens with a byte-order mark, without which Excel garbles Cyrillic."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_word("columns", language).split(","))
    for entry in journal:
        when = datetime.fromtimestamp(entry.at).isoformat(" ", "seconds")
        writer.writerow([when, entry.round, entry.now, as_text(entry.who), as_text(describe(entry, language))])
    return "\ufeff" + out.getvalue()


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from taking the cell for a formula, even if it splits the row at semicolons."""
    parts = cell.split(";")
    return ";".join("'" + part if part.lstrip(' "').startswith(tuple("=+-@\t\r＝＋－＠")) else part for part in parts)


def log_line(entry: Logged, language: str = "en") -> str:
    place = f"{entry.round}" + (f" | {entry.now}" if entry.now else "")
    return f"{place:<10} {describe(entry, language)}"


def _phrase(entry: Logged) -> str:
    """The key of the command's words, after `log.`."""
    match entry.command:
        case {"do": "effect" | "dispel" as verb} if not entry.who:
            return f"{verb}_all"
        case {"do": "veil", "on": False}:
            return "unveil"
        case {"do": "remove", "dead": True}:
            return "dies"
        case {"do": "heal", "temporary": True}:
            return "temporary"
        case {"do": "concentrate", "kept": False}:
            return "concentration_lost"
        case {"do": "spend", "count": int(count)} if count <= 0:
            return "regain" if count else "not_recharged"
    return str(entry.command["do"])


def describe(entry: Logged, language: str = "en") -> str:
    command = entry.command
    deed = command.get("label") or _word(command.get("action", "turn"), language)
    fields = {"label": "", "count": 1, **command, "who": entry.who, "round": entry.round, "deed": deed}
    text = _word(_phrase(entry), language).format_map(fields | {"others": ", ".join(entry.others)})
    if details := ", ".join(_details(entry, language)):
        text += f" ({details})"
    text = ". ".join([text, *_results(entry, language)])
    return f"{text} [{_word('override', language)}]" if command.get("override") else text


def _details(entry: Logged, language: str) -> Iterator[str]:
    command = entry.command
    if "damage" in command:
        yield " / ".join(command["damage"]) if isinstance(command["damage"], list) else command["damage"]
    yield from (f"{step.get('label', '')} {step['cost']}".strip() for step in command.get("actions", ()))
    if command["do"] == "start":
        options = (key for key in command if key not in ("do", "rules", "override"))
        yield from (f"{key}: {_setting(command[key], language)}" for key in options)
    if command["do"] == "change":
        for key in (key for key in _LISTS if key in command):
            labels = " / ".join(each.get("label") or str(each.get("cost")) for each in command[key])
            yield _word(f"{key}=", language).format(labels or _word("none", language))
    if "concentration" in command:
        yield _word("concentration", language)
    for key in _VALUES:
        if key in command:
            yield _word(f"{key}=", language).format(_word(command[key], language) if key == "size" else command[key])
    if "group" in command:
        yield _word("group=" if command["group"] else "split", language).format(command["group"])
    if "rider" in command:
        yield _word("rider=" if command["rider"] else "dismounted", language).format(*entry.others)
    if "until" in command:
        yield _word(f"until_{command.get('edge', 'start')}", language).format(*entry.others)
    if command.get("pool") == "mental":
        yield _word("mental", language)
    yield from (_word(key if command[key] else f"not_{key}", language) for key in _SWITCHES if key in command)


def _results(entry: Logged, language: str) -> Iterator[str]:
    if entry.moved_to is not None:
        yield _word("moved_to", language).format(entry.moved_to)
    if entry.delayed:
        yield _word("delayed", language)
    if entry.die not in ("", "any"):
        yield _word("next_die", language).format(entry.die)
    if ticks := [tick for tick in entry.lands if tick]:
        yield _word("lands", language).format(", ".join(ticks))
    if "" in entry.lands:
        yield _word("runs_on", language)
    for tick, name, label in entry.landed:
        yield _word("landed", language).format(tick, name, label or _word("action", language))
    if entry.hp:
        yield _word("hp_now", language).format(*entry.hp)
    if entry.known_as:
        yield _word("known_as", language).format(entry.known_as)
    if entry.ended:
        yield _word("ended", language).format(", ".join(entry.ended))


def _setting(value: Any, language: str) -> str:
    return _word("on" if value else "off", language) if isinstance(value, bool) else str(value)


def _word(key: str, language: str) -> str:
    return catalogue(language).get(f"log.{key}", key)
