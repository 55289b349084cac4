"""The track as a row of cells, each a phase or an initiative count, with those who are in it."""

from typing import Literal, NamedTuple

from kiosk.display.theme import Colour
from kiosk.model.view import Mark, View
from kiosk.rules.track import Entry
from kiosk.text import say, word

Tone = Literal["plain", "acting", "done", "doubtful"]
When = Literal["past", "now", "next", "later", "aside"]
"""An `aside` has no place on the track, and is listed in the footer."""
PHASES = range(1, 11)
ANY_DIE = "d?"


class Line(NamedTuple):
    name: str
    tone: Tone = "plain"
    colour: Colour | None = None
    """Its die's, for a counter with no name."""
    selected: bool = False
    recovering: bool = False
    knocked: int = 0
    hero: bool = False
    bloodied: bool = False
    down: bool = False
    aiming: bool = False
    die: str = ""
    """What it rolls next."""


class Cell(NamedTuple):
    head: str
    when: When
    lines: tuple[Line, ...]
    caption: str = ""


def cells_of(view: View) -> list[Cell]:
    if view.stage == "counters":
        return _proposal(view)
    track = view.track
    if not track.slots:
        return []
    cells, by_id = [], {entry.id: entry for entry in track.entries}
    for slot in track.slots:
        entries = [by_id[id] for id in slot.ids if id in by_id]
        caption = word(f"display.{slot.when}", view.language) if slot.when in ("now", "next") else ""
        cells.append(Cell(str(slot.value), slot.when, lines_of(entries, view), caption))
    placed = {id for slot in track.slots for id in slot.ids}
    for key, delayed in (("delayed", True), ("later", False)):
        if entries := [entry for entry in track.entries if entry.id not in placed and entry.delayed == delayed]:
            cells.append(Cell(word(f"display.{key}", view.language), "aside", lines_of(entries, view)))
    return cells


def line_of(entry: Entry, view: View, members: int = 1) -> Line:
    wants_mark = entry.anonymous or view.selected is not None
    mark = next((mark for mark in view.marks if mark.owner == entry.id), None) if wants_mark else None
    name = say(mark.label, view.language) if mark and entry.anonymous else entry.name
    if members > 1:
        name = f"{entry.group} ×{members}" if entry.group else f"{name} +{members - 1}"
    return Line(
        name,
        "acting" if entry.status == "acting" else "done" if entry.status == "done" else "plain",
        _colour(mark) if entry.anonymous else None,
        mark is not None and mark.id == view.selected,
        entry.recovering,
        entry.knocked,
        entry.player,
        entry.bloodied,
        entry.down,
        entry.aiming,
        ANY_DIE if entry.die == "any" else entry.die or "",
    )


def states_of(entry: Entry, view: View) -> list[str]:
    """What the rules say of a combatant, most pressing first."""
    states = {
        "display.down": entry.down,
        "display.bloodied": entry.bloodied and not entry.down,
        "display.recovering": entry.recovering,
        "display.knocked": entry.knocked,
        "display.surprised": entry.surprised,
        "display.readied": entry.readied,
        "display.aiming": entry.aiming,
        "display.mental": entry.id in view.mental and view.stage == "counters",
    }
    return [word(key, view.language) for key, holds in states.items() if holds]


def conditions_of(entry: Entry, view: View) -> list[str]:
    return states_of(entry, view) + [" ".join(effect.label.split()) for effect in entry.effects]


def value_of(mark: Mark, view: View) -> str:
    if view.track.veiled and mark.id != view.selected:
        return "?" if mark.doubt else ""
    return "?" if mark.value is None else f"{mark.value}?" if mark.doubt else str(mark.value)


def lines_of(entries: list[Entry], view: View) -> tuple[Line, ...]:
    """One for each physical counter: a group, or a rider and its mount, share a line."""
    counters: dict[str, list[Entry]] = {}
    for entry in entries:
        counters.setdefault(entry.shares or entry.id, []).append(entry)
    return tuple(
        line_of(next((entry for entry in sharers if entry.status == "acting"), sharers[0]), view, len(sharers))
        for sharers in counters.values()
    )


def _proposal(view: View) -> list[Cell]:
    """Who has yet to roll, and the order that confirming would give."""
    track = view.track
    marks = sorted((mark for mark in view.marks if mark.role not in ("ignored", "other")), key=lambda mark: mark.id)
    lines: dict[int | None, list[Line]] = {phase: [] for phase in PHASES} if track.unit == "phase" else {}
    for mark in marks:
        tone: Tone = "doubtful" if mark.doubt or mark.value is None else "plain"
        entry = track.entry(mark.owner) if mark.owner else None
        colour = None if entry and not entry.anonymous else _colour(mark)
        line = Line(
            say(mark.label, view.language), tone, colour, mark.id == view.selected, hero=bool(entry and entry.player)
        )
        lines.setdefault(mark.value, []).append(line)
    owners = {entry.shares or entry.id for mark in marks if mark.owner and (entry := track.entry(mark.owner))}
    others = [entry for entry in track.entries if (entry.shares or entry.id) not in owners]
    for value in {_held(entry) for entry in others} - {None}:
        lines.setdefault(value, []).extend(lines_of([entry for entry in others if _held(entry) == value], view))
    due = lines_of([entry for entry in others if entry.die and entry.rolled is None], view)
    values = sorted((value for value in lines if value is not None), reverse=track.unit != "phase")
    cells = [Cell(word("display.to-roll", view.language), "aside", due)] if due else []
    if track.veiled:
        return cells
    cells += [Cell("?", "aside", tuple(lines[None]))] if None in lines else []
    return cells + [Cell(str(value), "later", tuple(lines[value])) for value in values]


def _held(entry: Entry) -> int | None:
    """A roll already in the fight's log, or a counter that stands from round to round."""
    return entry.rolled if entry.rolled is not None or entry.die else entry.counter


def _colour(mark: Mark | None) -> Colour | None:
    return mark.colour[::-1] if mark and mark.colour else None
