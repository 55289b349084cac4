"""The situation as the players may know it."""

from dataclasses import replace

from kiosk.model.view import public
from kiosk.session.dice.situation import Situation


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
