"""The state as JSON. Its top level is documented; what is under `page` serves our own pages, and may change."""

from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from kiosk.console.map_state import map_state
from kiosk.model.view import Mark, View
from kiosk.rules.offers import DURATIONS, EFFECT_PRESETS, RollDue, last_hits, rolls_due, traits
from kiosk.rules.state import Fight
from kiosk.rules.track import Track
from kiosk.session.actions.fights import options_of
from kiosk.session.turn_options import hit_options, turn_options
from kiosk.text import Text, say

Json = dict[str, Any]
_EFFECTS = {"presets": [asdict(preset) for preset in EFFECT_PRESETS], "durations": DURATIONS}


@dataclass(frozen=True, eq=False)
class Moment:
    """A view and the fight that it was made from."""

    view: View
    fight: Fight | None
    run: str
    """Differs each time that the kiosk starts, since the view's numbers then start again."""

    @property
    def revision(self) -> str:
        return f"{self.run}.{self.view.revision}.{self.view.proposal}"


def players_state(view: View, language: str) -> Json:
    view = view.for_players()
    page = {"language": language, "track": _renumbered(_track(_named_by_dice(view, language)))}
    return {**_summary(view.track, [entry.name for entry in view.track.entries]), "page": page}


def gm_state(moment: Moment, language: str) -> Json:
    view = moment.view

    def words(text: Text | None) -> str | None:
        return say(text, language) if text else None

    # Once the round is open, a counter that is not on the table shows only as its combatant's row.
    dice = view.marks if view.stage == "counters" else [mark for mark in view.marks if mark.box]
    page = {
        "language": language,
        "track": _track(_named_by_dice(view, language)),
        "stage": view.stage,
        "count": words(view.count),
        "dice": [_die(mark) | {key: words(getattr(mark, key)) for key in ("label", "doubt", "hint")} for mark in dice],
        "questions": [
            {"id": asked.id, "text": words(asked.text), "options": [*map(words, asked.options)], "mark": asked.mark}
            for asked in view.questions
        ],
        "notices": [{"text": words(notice.text), "level": notice.level} for notice in view.notices],
        "health": [asdict(health) for health in view.health],
        "camera": view.camera_size,
        "zones": view.zones,
        "corners": view.corners or None,
        "mental": sorted(view.mental),
        "canUndo": view.can_undo,
        "canRedo": view.can_redo,
        "blackout": view.blackout,
        "map": map_state(view, language),
        "phoneAccess": view.phone_access,
        "simulated": view.simulated,
        **(_offers(moment.fight, view.track) if moment.fight else {}),
    }
    names = [entry.given_name for entry in view.track.entries]
    return {"revision": moment.revision, **_summary(view.track, names), "page": page}


def _summary(track: Track, names: list[str]) -> Json:
    named = list(zip(names, track.entries, strict=True))
    return {
        "rules": track.rules,
        "round": track.round,
        "stage": track.stage,
        "now": track.now or None,
        "active": [name for name, entry in named if entry.status == "acting"],
        "combatants": [
            {
                "name": name,
                "status": entry.status,
                "counter": entry.counter,
                "die": entry.die,
                "recovering": entry.recovering,
                "delayed": entry.delayed,
                "down": entry.down,
                "hidden": entry.hidden,
                "effects": {one.label: one.rounds for one in entry.effects},
            }
            for name, entry in named
        ],
    }


@cache
def _track_writer() -> TypeAdapter[Track]:
    return TypeAdapter(Track)


def _track(track: Track) -> Json:
    """Entries leave out what is at its default, which is most of each. The page fills it in."""
    whole: Json = _track_writer().dump_python(replace(track, entries=()), mode="json")
    brief: Json = _track_writer().dump_python(track, mode="json", include={"entries"}, exclude_defaults=True)
    return whole | brief


def _named_by_dice(view: View, language: str) -> Track:
    """A counter with no name goes by its die, as on the map: "Red d8" rather than "#3"."""
    labels = {mark.owner: say(mark.label, language) for mark in view.marks if mark.colour}
    entries = (replace(one, name=labels.get(one.id, one.name)) if one.anonymous else one for one in view.track.entries)
    return replace(view.track, entries=tuple(entries))


def _renumbered(track: Json) -> Json:
    """Ids are given out in turn, so a gap among them would betray a hidden monster."""
    entries = track.get("entries", ())
    ids = {entry["id"]: str(place) for place, entry in enumerate(entries)}
    for entry in entries:
        entry.update(id=ids[entry["id"]], shares=ids.get(entry.get("shares"), ids[entry["id"]]))
    for slot in track["slots"]:
        slot["ids"] = [ids[id] for id in slot["ids"]]
    for stave in track["barrel"]["staves"] if track["barrel"] else ():
        stave["id"] = ids[stave["id"]]
    return track


def _die(mark: Mark) -> Json:
    return {key: getattr(mark, key) for key in ("id", "role", "kind", "value", "box", "owner", "corrected", "secret")}


def _offers(fight: Fight, track: Track) -> Json:
    """Only the first to act has its turn worked out. The page asks for any other's."""
    system = traits(fight)
    return {
        "traits": asdict(system) | {"values": _ends(system.values)},
        "due": [_due(due) for due in rolls_due(fight)],
        "casters": [who.id for who in fight.combatants if who.mental] if system.pools else [],
        "turns": {entry.id: turn_options(fight, entry.id) for entry in track.acting[:1]},
        "options": options_of(fight),
        "lastHits": hit_options(last_hits(fight)),
        "effects": _EFFECTS,
    }


def _ends(values: range) -> tuple[int, int]:
    return values[0], values[-1]


def _due(due: RollDue) -> Json:
    kept = ("id", "name", "die", "members", "player", "anonymous", "late", "awaited")
    return {key: getattr(due, key) for key in kept} | {"values": _ends(due.values)}
