"""The lane's last line: warnings, who has yet to roll, effects, and the keys while they are needed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from pygame import Rect, Surface

from kiosk.display import theme
from kiosk.display.barrel import under_way
from kiosk.display.cells import Cell, states_of, value_of
from kiosk.display.headline import turns
from kiosk.display.layout import NAME
from kiosk.display.sprites import as_many_as_fit, condensed, counted, icon, line_up, pill, row, text, width_of
from kiosk.model.view import View
from kiosk.rules.track import EffectShown
from kiosk.text import say, word

_ARROWS, _ALWAYS = "display.key.arrows", {"Z": "undo", "M": "menu", "Q": "phone"}
_KEYS = {
    "counters": {"Enter": "confirm", "0–9": "correct", _ARROWS: "pick", "+": "add", "−": "ignore", "O": "owner"},
    "play": {"Enter": "next", "PgUp": "back", "A": "action", _ARROWS: "pick"},
    "round-end": {"Enter": "next", "PgUp": "back"},
    "asking": {"Enter": "confirm", "Esc": "close"},
    "menu": {"1–9": "choose", _ARROWS: "move", "Esc": "close"},
}


class Note(NamedTuple):
    words: str
    tone: Literal["plain", "notice", "warning", "doubt", "effect", "ending"] = "plain"
    die: str = ""
    heading: str = ""
    """For the first of a list."""


def key_name(key: str, language: str) -> str:
    return word(key, language) if key.startswith("display.") else key


@lru_cache(maxsize=128)
def key_cap(name: str, unit: float) -> Surface:
    return pill(text(name, 20 * unit, theme.WHITE), theme.RULE, None, 26 * unit)


@lru_cache(maxsize=64)
def key_hint(key: str, does: str, language: str, unit: float) -> Surface:
    return row([key_cap(key_name(key, language), unit), text(word(does, language), 21 * unit, theme.QUIET)], 7 * unit)


def draw_footer(lane: Surface, area: Rect, view: View, notes: Sequence[Note], unit: float, hints: bool) -> None:
    language, gap, small = view.language, 16 * unit, 0.8 * unit
    pinned = [key_hint("H", "display.do.help", language, small)] if hints else []
    if view.simulated:
        pinned.append(pill(text(word("display.simulated", language), 18 * small, theme.NIGHT), theme.QUIET))
    line_up(lane, pinned, (area.right - width_of(pinned, gap), area.centery), gap)
    room = area.w - width_of(pinned, gap) - gap
    x = line_up(lane, note_pictures(notes, room, unit, language), area.midleft, gap)
    if hints and _needs_keys(view):
        keys = _KEYS["menu"] if view.menu else _KEYS["asking"] if view.asking else _KEYS[view.stage] | _ALWAYS
        parts = (key_hint(key, f"display.do.{does}", language, small) for key, does in keys.items())
        line_up(lane, as_many_as_fit(parts, gap, area.x + room - x), (x, area.centery), gap)


def note_pictures(notes: Sequence[Note], room: float, unit: float, language: str) -> list[Surface]:
    def more(count: int) -> Surface:
        return text(word("display.more", language, count), 22 * unit, theme.WHITE)

    widest = room - (more(len(notes)).width + 16 * unit if len(notes) > 1 else 0) - 22 * unit
    return counted((_note_picture(note, widest, unit) for note in notes), len(notes), 16 * unit, room, more)


def _needs_keys(view: View) -> bool:
    """In a fight's first round, and whenever more is wanted than the one key."""
    first_round = view.track.round + (view.stage == "counters") <= 1
    return (first_round and not view.calm) or view.asking or view.menu is not None or view.selected is not None


def notices(view: View) -> Iterator[Note]:
    for notice in reversed(view.notices):
        yield Note(say(notice.text, view.language), "warning" if notice.level == "warning" else "notice")


def messages(view: View) -> Iterator[Note]:
    language = view.language
    yield from notices(view)
    for each in view.health:
        if each.state == "failing":
            yield Note(word(f"display.failing.{each.device}", language), "warning")
    if turns(view)[0] and view.menu is None and view.prompt.key != "prompt.turn":  # the headline says that much
        yield Note(say(view.prompt, language))


def listed(cells: Sequence[Cell]) -> Iterator[Note]:
    """Cells as running text, heroes first."""
    for cell in cells:
        for index, line in enumerate(sorted(cell.lines, key=lambda line: not line.hero)):
            yield Note(line.name, "doubt" if line.tone == "doubtful" else "plain", line.die, "" if index else cell.head)


def remarks(view: View) -> Iterator[Note]:
    """Most pressing first, since the last may not fit."""
    track, language = view.track, view.language
    for mark in view.marks:
        if mark.id == view.selected and mark.doubt and view.stage == "counters" and view.menu is None:
            continue  # the prompt speaks of it
        if (remark := mark.doubt or mark.hint) and mark.role not in ("ignored", "other", "done"):
            words = f"{say(mark.label, language)} {value_of(mark, view)} — {say(remark, language)}"
            yield Note(words, "doubt" if mark.doubt else "plain")
    names = {entry.id: entry.name for entry in track.entries}
    for index, (stave, bar) in enumerate(under_way(track.barrel) if track.barrel else ()):
        heading = "" if index else word("display.landing", language).rstrip(":")
        yield Note(f"{bar.lands} {names.get(stave.id, '')}: {bar.label}", heading=heading)
    bearers: dict[EffectShown, list[str]] = {effect: [] for effect in track.effects}
    states: dict[str, list[str]] = {}
    for entry in track.entries:
        for effect in entry.effects:
            bearers.setdefault(effect, []).append(entry.name)
        for state in states_of(entry, view):
            states.setdefault(state, []).append(entry.name)
    for effect in sorted(bearers, key=lambda effect: not effect.ending):
        words = _on(bearers[effect], effect.label, language)
        if effect.until:
            words = word("display.effect.until", language, words, effect.until)
        elif effect.rounds is not None:
            words = word(
                "display.effect.last" if effect.ending else "display.effect.rounds", language, words, effect.rounds
            )
        yield Note(words, "ending" if effect.ending else "effect")
    yield from (Note(_on(who, state, language), "effect") for state, who in states.items())


def _on(bearers: Sequence[str], what: str, language: str) -> str:
    who = word("display.and-others", language, bearers[0], len(bearers) - 1) if len(bearers) > 1 else "".join(bearers)
    return f"{who}: {what}" if who else what


@lru_cache(maxsize=96)
def _note_picture(note: Note, widest: float, unit: float) -> Surface:
    fill = {"notice": theme.WHITE, "warning": theme.AMBER, "effect": theme.PANEL, "ending": theme.AMBER}.get(note.tone)
    colour = theme.AMBER if note.tone == "doubt" else theme.WHITE if fill in (None, theme.PANEL) else theme.NIGHT
    parts = [icon("warning", 18 * unit, colour)] if note.tone == "warning" else []
    if note.heading:
        parts.append(text(f"{note.heading}: ", 22 * unit, theme.ACTING))
    if note.tone in ("effect", "ending") or note.die:
        widest = min(widest, 420 * unit)
    parts.append(
        condensed(note.words, NAME * unit, colour, widest - width_of(parts, 0) - 4 * unit - 40 * unit * bool(note.die))
    )
    if note.die:
        parts.append(pill(text(note.die, 22 * unit, theme.NIGHT), theme.WHITE, height=25 * unit))
    return pill(row(parts, 4 * unit), fill, None, 28 * unit) if fill else row(parts, 4 * unit)
