"""Joins a recording to the kiosk: what `--record` notes of the fight, and how a replay follows those notes."""

from functools import partial

from kiosk.model.intents import LIFTS, SetLift
from kiosk.runtime.kiosk import Kiosk
from kiosk.session.open_fight import parse_all
from kiosk.table.projection import Projection
from kiosk.table.recording import Recorder
from kiosk.table.replay import Event, Replay


def record(kiosk: Kiosk, recorder: Recorder) -> None:
    """A gesture is recorded as the whole state that it led to, so that a replay can begin at any of them."""
    session = kiosk.session

    def note(by_gm: bool) -> None:
        recorder.note(
            "state",
            session.clock(),
            by_gm=by_gm,
            lift=session.context.settings.current.play.lift,
            fight=[each.command for each in session.store.journal()],
            notes=session.store.notes,
        )

    kiosk.watcher.recorder, session.open_fight.on_change = recorder, note
    note(by_gm=True)


def play_back(kiosk: Kiosk, replay: Replay) -> None:
    """The GM's gestures are repeated. What the camera did then, it must do again by itself."""
    session, watcher, begun = kiosk.session, kiosk.watcher, False

    def take(event: Event) -> None:
        nonlocal begun
        state = event.fields
        if state["by_gm"] or not begun:
            begun = True
            session.open_fight.start(parse_all(state["fight"]), "", state["notes"])
            if state["lift"] in LIFTS and state["lift"] != session.inbox.view.lift:
                session.press(SetLift(state["lift"]))
            session.refresh()

    def project(projection: Projection) -> None:
        watcher.projection = projection

    watcher.replaying, replay.on_projection = True, project
    replay.on_note = lambda event: session.inbox.call(partial(take, event))
