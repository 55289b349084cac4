"""What the players may know of the situation, for the keys' menus and for the picture on the map."""

from dataclasses import dataclass, replace

from kiosk.model.view import Mark, public
from kiosk.rules.offers import rolls_due
from kiosk.rules.track import Track
from kiosk.rules.tracks import in_view
from kiosk.session.dice import turns
from kiosk.session.dice.situation import Situation, assess, id_of
from kiosk.session.keyboard import Keyboard
from kiosk.session.prompts import prompt
from kiosk.text import Text


def for_players(situation: Situation) -> Situation:
    """Leaves out hidden monsters, with their dice, their due rolls and the questions about them."""
    scene, proposal = situation.scene, situation.proposal
    entries = tuple(entry for entry in scene.track.entries if not entry.hidden)
    if len(entries) == len(scene.track.entries):
        return situation
    dues = {id: due for id, due in scene.dues.items() if not due.hidden}
    return Situation(
        replace(scene, track=replace(scene.track, entries=entries), dues=dues),
        public(situation.marks),
        public(situation.questions),
        proposal and replace(proposal, missing=tuple(due for due in proposal.missing if due.id in dues)),
    )


@dataclass(frozen=True)
class Shown:
    """The part of the view that follows the players' track, and stands still with it while only the hidden act."""

    track: Track
    marks: tuple[Mark, ...]
    prompt: Text
    count: Text | None
    selected: int | None
    turn_started: float


def shown_to_players(
    situation: Situation, track: Track, keyboard: Keyboard, camera_works: bool, before: Shown | None
) -> Shown:
    """`track` is the players', and `before` what this gave last time."""
    scene, seen = situation.scene, for_players(situation)
    keys_in_use = keyboard.opened or keyboard.typed or keyboard.chosen is not None
    if scene.track.held and before and before.track == track and not keys_in_use:
        return before
    if scene.fight.open and _statuses(scene.track) != _statuses(track):
        seen = _following(situation, track, before)
    return Shown(
        track,
        seen.marks,
        prompt(seen, keyboard, camera_works),
        seen.proposal.count_text if seen.proposal else None,
        id_of(keyboard.selected(seen)),
        before.turn_started if before and _turn(before.track) == _turn(track) else scene.now,
    )


def _following(situation: Situation, track: Track, before: Shown | None) -> Situation:
    """Who acts, is next or has passed differs from the GM's track, so the dice take their roles anew."""
    secret = {mark.id for mark in situation.marks if mark.secret}
    table, fight = situation.scene.table, in_view(situation.scene.fight)
    table = replace(table, dice=tuple(die for die in table.dice if die.id not in secret))
    scene = replace(situation.scene, fight=fight, track=track, table=table)
    if not fight.open:  # the round has opened with a hidden monster's turn
        return assess(replace(scene, dues={due.id: due for due in rolls_due(fight)}))
    unchanged = before if situation.scene.track.held and before and before.track == track else None
    return Situation(scene, unchanged.marks if unchanged else turns.marks(scene), public(situation.questions), None)


def _statuses(track: Track) -> list[tuple[str, str]]:
    return [(entry.id, entry.status) for entry in track.entries]


def _turn(track: Track) -> tuple[object, ...]:
    return track.round, track.stage, track.now, [entry.id for entry in track.acting]
